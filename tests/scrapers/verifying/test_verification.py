import random
import re
import tracemalloc
from datetime import date

import pytest

from outliers import OutliersError
from outliers.scrapers.verifying import Profile, verify
from tests.scrapers.verifying.shop import BRANDS, alarms, changed, products, swapped

GOOD = Profile.build(products(200))
NEW = products(80, seed=1, first=201)


def column(values):
    return [{"x": value} for value in values]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("good", "new"), [(30, 10), (200, 60)])
def test_a_healthy_run_is_ok(seed, good, new):
    verdict = verify(products(new, seed=seed + 50, first=900), against=products(good, seed=seed))
    assert (verdict.status, alarms(verdict)) == ("ok", {})


DRIFTS = {
    "one known brand": products(60, seed=2, first=201, brands=BRANDS[:1]),
    "one new brand": products(60, seed=2, first=201, brands=["Ironwood"]),
    "new brands": products(60, seed=2, first=201, brands=["Juniper", "Kestrel Works", "LMN"]),
    "later dates and far larger ids": products(60, seed=3, first=25_000),
    "the cheapest": sorted(products(600, seed=4), key=lambda r: r["cost"])[:60],
    "the dearest": sorted(products(600, seed=4), key=lambda r: -float(r["price"][1:]))[:60],
    "a rare field absent": [{k: v for k, v in r.items() if k != "note"} for r in NEW],
    "a rare new field": [r | {"badge": "New"} if i % 40 == 0 else r for i, r in enumerate(NEW)],
    "one day's additions": changed(NEW, "added", lambda r: "2026-11-30"),
    "the same items": products(200),
    "a much larger run": products(1500, seed=5),
    "another letter case in the names": [{k.upper(): v for k, v in r.items()} for r in NEW],
}


@pytest.mark.parametrize("drift", DRIFTS)
def test_honest_drift_is_quiet(drift):
    verdict = verify(DRIFTS[drift], against=GOOD)
    assert (verdict.status, alarms(verdict)) == ("ok", {})


@pytest.mark.parametrize(
    ("good", "new"),
    [
        ([f"May {d}, 2024" for d in range(1, 31)], [f"September {d}, 2025" for d in range(9, 29)]),
        ([f"{d}. März 2024" for d in range(1, 31)], [f"{d}. September 2025" for d in range(9, 29)]),
        ([f"0{d % 3 + 1}/01/2024" for d in range(40)], [f"{d}/12/2025" for d in range(15, 31)]),
        (["2024-05-01T10:00:00"] * 40, ["2024-06-09T23:15:41"] * 40),
        ([f"SKU-{n}" for n in range(1, 90)], [f"SKU-{n}" for n in range(10_000, 10_040)]),
        (range(1_700_000_000, 1_700_004_000, 100), range(1_800_000_000, 1_800_004_000, 100)),
        (["USD"] * 40, ["USD"] * 40),
        (
            [f"{a}の{b}" for a in "春夏秋冬朝夜" for b in "海山川空花雪"],
            ["星の森", "月の道", "風の丘"] * 2,
        ),
    ],
)
def test_values_that_move_on_are_quiet(good, new):
    assert alarms(verify(column(new), against=column(good))) == {}


BREAKS = {
    "a button": ("price", lambda r: r["button"], "look like the field `button`|from the field `bu"),
    "ratings for prices": ("price", lambda r: r["rating"], "`rating`"),
    "ratings for bare prices": ("cost", lambda r: round(7.5 - r["rating"], 1), "`rating`"),
    "cents": ("cost", lambda r: round(r["cost"] * 100), "far larger"),
    "no cents": ("price", lambda r: r["price"][:-3], "decimals"),
    "no currency": ("price", lambda r: r["price"][1:], r"no '\$'"),
    "merged": ("title", lambda r: f"{r['title']} {r['price']}", "merged with the field `price`"),
    "glued": ("brand", lambda r: r["brand"] + r["colour"], "merged with the field `colour`"),
    "one title": ("title", lambda r: NEW[0]["title"], "every value is now"),
    "one price": ("price", lambda r: "$19.99", "every value is now"),
    "zero": ("rating", lambda r: 0, "every value is now '0'"),
    "a placeholder": ("brand", lambda r: "N/A", "every value is now 'N/A'"),
    "emptied": ("price", lambda r: " ", "empty in every record"),
    "an empty list": ("tags", lambda r: [], "empty in every record"),
    "cut": ("title", lambda r: r["title"][:18], "truncated at 18"),
    "cut prose": ("about", lambda r: r["about"][:60], "truncated at 60"),
    "an ellipsis": ("about", lambda r: r["about"][:70] + "...", "ellipsis"),
    "markup": ("title", lambda r: f"<span>{r['title']}</span>", "HTML markup"),
    "entities": ("price", lambda r: r["price"] + "&nbsp;", "HTML entities"),
    "doubled": ("title", lambda r: f"{r['title']} {r['title']}", "the same text twice"),
    "a label": ("brand", lambda r: f"Brand: {r['brand']}", "the label 'Brand:'"),
    "no spaces": ("title", lambda r: r["title"].replace(" ", ""), "such as"),
    "a relative link": ("url", lambda r: r["url"][20:], "now none do"),
}


@pytest.mark.parametrize("kind", BREAKS)
def test_a_break_is_named_and_blames_only_its_field(kind):
    field, change, reason = BREAKS[kind]
    verdict = verify(changed(NEW, field, change), against=GOOD)
    assert (verdict.status, list(alarms(verdict))) == ("broken", [field])
    assert re.search(reason, verdict.fields[field].reason)


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("tags", lambda r: r["tags"][:1]),
        ("in_stock", lambda r: False),
        ("button", lambda r: "Sign In To See"),
    ],
)
def test_plausible_values_that_are_wrong_together_raise_an_alarm(field, change):
    assert list(alarms(verify(changed(NEW, field, change), against=GOOD))) == [field]


@pytest.mark.parametrize("pair", [("brand", "colour"), ("cost", "rating"), ("title", "about")])
def test_swapped_fields_name_each_other(pair):
    found = alarms(verify(swapped(NEW, *pair), against=GOOD))
    assert set(found) == set(pair)
    assert f"`{pair[1]}`" in found[pair[0]]
    assert f"`{pair[0]}`" in found[pair[1]]


@pytest.mark.parametrize(("every", "status"), [(3, "broken"), (10, "warning"), (100, "ok")])
def test_a_break_in_some_rows_lists_those_rows(every, status):
    verdict = verify(changed(NEW, "price", lambda r: "See offers", every), against=GOOD)
    assert verdict.fields["price"].status == status
    assert [(odd.row, odd.field, odd.value) for odd in verdict.odd_rows] == [
        (row, "price", "See offers") for row in range(1, 81, every)
    ]


@pytest.mark.parametrize("form", ["%d.%m.%Y", "%m/%d/%Y", "%B %d, %Y"])
def test_dates_in_another_format_are_a_warning_that_says_so(form):
    new = changed(NEW, "added", lambda r: date.fromisoformat(r["added"]).strftime(form))
    field = verify(new, against=GOOD).fields["added"]
    assert (field.status, "changed their format" in field.reason) == ("warning", True)


@pytest.mark.parametrize(
    ("epoch", "ticks"), [(date(1899, 12, 30), 1), (date(1970, 1, 1), 86_400_000)]
)
def test_serial_dates_are_a_warning_that_says_so(epoch, ticks):
    def serial(records, shift=0):
        return changed(
            records,
            "added",
            lambda r: ((date.fromisoformat(r["added"]) - epoch).days + shift) * ticks,
        )

    for new, good in ((serial(NEW), GOOD), (NEW, serial(products(200)))):
        field = verify(new, against=good).fields["added"]
        assert (field.status, "changed their format" in field.reason) == ("warning", True)
    assert verify(serial(NEW, 20_000), against=GOOD).fields["added"].status == "broken"


@pytest.mark.parametrize("text", ["Just a moment...", "403 Forbidden", "Page not found"])
def test_a_few_rows_from_a_block_page_are_named(text):
    verdict = verify(changed(NEW[:20], "title", lambda r: text, 10), against=products(40))
    assert "error or block page" in alarms(verdict)["title"]
    assert [odd.row for odd in verdict.odd_rows if odd.field == "title"] == [1, 11]


@pytest.mark.parametrize(("good", "new", "judged"), [(15, 5, True), (14, 5, False), (15, 4, False)])
def test_the_least_values_that_are_judged(good, new, judged):
    assert verify(NEW[:new], against=products(good)).fields["price"].judged == judged


@pytest.mark.parametrize(("count", "listed"), [(100, 100), (101, 100)])
def test_a_field_lists_100_odd_rows(count, listed):
    profile = Profile().with_rules({"fields": {"x": {"max": 0}}})
    verdict = verify([{"x": 1}] * count, against=profile)
    assert len(verdict.odd_rows) == listed
    assert verdict.fields["x"].reason.startswith(f"{count} records break")


def test_one_price_everywhere_is_seen_though_good_prices_repeat():
    good = [{"price": f"${5 + number % 40}.99"} for number in range(120)]
    assert verify([{"price": "$9.99"}] * 120, against=good).status == "broken"
    assert verify([{"price": "$9.99"}] * 30, against=good).status == "warning"


def test_emptied_rows_are_listed():
    verdict = verify(changed(NEW, "price", lambda r: None, 2), against=GOOD)
    assert verdict.fields["price"].status == "broken"
    assert [odd.row for odd in verdict.odd_rows] == list(range(1, 81, 2))


def test_nested_missing_and_new_fields():
    new = [r | {"seller": {"name": r["seller"]["name"], "town": "Leeds"}} for r in NEW]
    fields = verify(new, against=GOOD).fields
    assert (fields["seller.sales"].status, fields["seller.town"].status) == ("broken", "warning")
    assert "missing" in fields["seller.sales"].reason
    assert "new field" in fields["seller.town"].reason


@pytest.mark.parametrize(("count", "status"), [(0, "broken"), (12, "broken"), (30, "warning")])
def test_a_collapse_in_the_number_of_records(count, status):
    verdict = verify(NEW[:count], against=GOOD)
    assert (verdict.status, alarms(verdict)) == (status, {})
    assert "records" in verdict.reason


@pytest.mark.parametrize(("good", "new"), [(5, 20), (40, 2), (1, 1)])
def test_too_few_values_are_ok_with_a_remark(good, new):
    verdict = verify(changed(NEW[:new], "price", lambda r: "Sold"), against=products(good))
    assert (verdict.status, verdict.fields["price"].judged) == ("ok", False)
    assert "too few" in verdict.fields["price"].reason
    assert "too few" in verdict.reason


def test_a_long_stream_takes_bounded_memory_and_its_one_odd_row_is_found():
    def prices(count):
        return (
            {"x": "Sold out" if n == count - 7 else f"${n % 900}.{n % 89 + 10}"}
            for n in range(count)
        )

    profile, peaks = Profile.build(list(prices(2000))[:1500]), []
    for count in (3_000, 24_000):
        tracemalloc.start()
        verdict = verify(prices(count), against=profile)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert [(odd.row, odd.value) for odd in verdict.odd_rows] == [(count - 6, "Sold out")]
    assert peaks[1] < 2 * peaks[0]


@pytest.mark.parametrize("method", ["adaptive", "vewra"])
def test_any_text_gets_a_verdict(method):
    draw = random.Random(0)
    pieces = [*"aZ9 .,-$<>&[]{}'\"…é中½²٣\u0301\0\ud800", "1e999", "May", "9" * 500, "0.0", "-3"]
    for _ in range(50):
        some = draw.sample(pieces, draw.randint(1, 5))
        good, new = (
            [
                {k: "".join(draw.choices(some, k=draw.randint(1, n))) for k in "xy"}
                for _ in range(25)
            ]
            for n in (draw.randint(1, 6), draw.randint(1, 6))
        )
        good.append({"x": "a"})
        assert verify(new, against=good, method=method).status in ("ok", "warning", "broken")
        assert verify(good, against=good, method=method).status == "ok"


@pytest.mark.parametrize(
    ("new", "options", "message"),
    [
        (["a"], {"against": GOOD}, "must be a dict"),
        ({"a": 1}, {"against": GOOD}, "list of dicts"),
        (None, {"against": GOOD}, "list of dicts"),
        (NEW, {"against": []}, "no records"),
        (NEW, {"against": GOOD, "method": "magic"}, "no method"),
        ([{f"k{n}": 1} for n in range(2100)], {"against": GOOD}, "over 2,000 different fields"),
    ],
)
def test_bad_input_is_refused(new, options, message):
    with pytest.raises(OutliersError, match=message):
        verify(new, **options)


def test_a_swap_is_traced_among_many_fields():
    def run(seed):
        draw = random.Random(seed)
        return [
            {f"n{column}": draw.randrange(1000) for column in range(20)}
            | {"code": f"AB-{draw.randrange(9999)}", "price": f"${draw.random() * 90:.2f}"}
            for _ in range(40)
        ]

    swapped = [row | {"code": row["price"], "price": row["code"]} for row in run(2)]
    fields = verify(swapped, against=run(1)).fields
    assert "the field `price`" in fields["code"].reason
    assert [name for name, one in fields.items() if one.status == "broken"] == ["code", "price"]
