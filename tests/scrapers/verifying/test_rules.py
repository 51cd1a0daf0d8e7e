import random
from contextlib import suppress
from pathlib import Path

import pytest

from outliers import OutliersError, Profile, verify
from outliers.scrapers.amounts import first_amount
from outliers.scrapers.verifying.profile import altered
from outliers.scrapers.verifying.profile_file import load_rules
from tests.mistyping import mistyped
from tests.scrapers.verifying.shop import alarms, changed, products


def ruled(**rule):
    return Profile().with_rules({"fields": {"x": rule}})


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ({"required": True}, [0, False, {"a": 1}], [None, " ", [], float("nan")]),
        ({"type": "integer"}, [3, "3.0", "1,200", None], ["3.5", "3 left", True]),
        ({"type": "number"}, [-1.5, "1e-05", "12,99"], ["$3", "inf", "1.2.3"]),
        ({"type": "text"}, ["a1"], [12]),
        ({"type": "boolean"}, [True, "FALSE"], ["yes"]),
        ({"type": "date"}, ["2024-02-29", "2024-02-01T10:00:00Z"], ["2023-02-29", "today"]),
        ({"type": "url"}, ["https://example.org/a"], ["/a", "https://"]),
        ({"type": "email"}, ["a@b.example"], ["a@b", "a b@c.example"]),
        ({"min": 0, "max": 1500}, [0, "$1,499.99", "1.499,99 €"], ["-$1", "$1,500.01", "free"]),
        ({"pattern": r"[A-Z]{2}\d+"}, ["AB12"], ["AB12x", "xAB12"]),
        ({"list": True, "max": 5}, [[1, 5], "2, 3"], [[1, 6]]),
    ],
)
def test_each_rule(rule, right, wrong):
    profile = ruled(**rule)
    verdict = verify([{"x": value} for value in (*wrong, *right)], against=profile)
    assert [odd.row for odd in verdict.odd_rows] == list(range(1, len(wrong) + 1))


def test_one_record_that_breaks_a_rule_breaks_its_field():
    profile = Profile.build(products(60), rules={"fields": {"rating": {"max": 5}}})
    verdict = verify(changed(products(60, seed=1), "rating", lambda r: 5.1, 99), against=profile)
    assert verdict.status == "broken"
    assert alarms(verdict) == {
        "rating": "1 record breaks a rule: it must be at most 5, but is '5.1'"
    }
    assert [(odd.row, odd.reason) for odd in verdict.odd_rows] == [(1, "must be at most 5")]


@pytest.mark.parametrize(("count", "status"), [(9, "broken"), (10, "ok"), (21, "broken")])
def test_a_rule_on_the_count_replaces_the_learned_one(count, status):
    profile = Profile.build(products(300), rules={"records": {"min": 10, "max": 20}})
    assert verify(products(count), against=profile).status == status


@pytest.mark.parametrize(
    "rule",
    [
        {"requried": True},
        {"required": "yes"},
        {"type": "money"},
        {"type": []},
        {"min": "1"},
        {"min": float("nan")},
        {"min": 2, "max": 1},
        {"pattern": 5},
        {"pattern": "(a"},
        {"pattern": "((a{999}){999}){999}"},
        {"pattern": "(" * 900 + ")" * 900},
    ],
)
def test_a_bad_rule_is_refused_with_its_field(rule):
    with pytest.raises(OutliersError, match=r"^rules, x: "):
        ruled(**rule)


@pytest.mark.parametrize(("length", "count"), [(80, 1), (24, 100_000)])
def test_a_pattern_cannot_hang_the_run_on_one_value_or_on_many(length, count):
    records = ({"x": "a" * length + "!"} for _ in range(count))
    with pytest.raises(OutliersError, match="takes too long"):
        verify(records, against=ruled(pattern="(a|aa)+"))


def test_amounts_are_read_in_any_grouping():
    draw = random.Random(0)
    for _ in range(300):
        number = round(draw.uniform(-1, 1) * 10 ** draw.randint(0, 9), 2)
        for marks in (",.", ".,", " ,", "'."):
            text = f"{number:,.2f}".translate(str.maketrans(",.", marks))
            assert first_amount(f"only {text} € each") == number


@pytest.mark.parametrize(
    ("fits", "too_large"), [("a" * 2000, "a" * 2001), ("a{100000}", "a{100001}")]
)
def test_the_limits_on_a_pattern(fits, too_large):
    assert verify([{"x": "b"}], against=ruled(pattern=fits)).status == "broken"
    with pytest.raises(OutliersError, match="too large"):
        ruled(pattern=too_large)


def test_a_mutated_rules_file_is_refused_or_works():
    text = "[records]\nmin = 1\n[fields.x]\ntype = 'number'\nmax = 5.5\npattern = '(\\d+){1,2}'\n"
    draw, verdicts = random.Random(0), 0
    for _ in range(300):
        Path("rules.toml").write_text(mistyped(text, draw), encoding="utf-8")
        with suppress(OutliersError):
            profile = altered(Profile(), rules=load_rules("rules.toml"))
            verdicts += bool(verify([{"x": 12}], against=profile).reason)
    assert 20 < verdicts < 280


@pytest.mark.parametrize(
    ("column", "rule", "odd"),
    [
        (["1.149 €", "2.399 €", "189,95 €"], {"min": 50, "max": 2000}, ["2.399 €"]),
        (["1.149 €", "2.399 €", "899 €"], {"min": 50, "max": 2000}, ["2.399 €"]),
        (["1.659 €", "1.719 €"], {"max": 3}, []),
        (["1,659 €", "1,70 €"], {"max": 3}, []),
        (["1.149", "12.5", "899"], {"min": 2}, ["1.149"]),
        (["$1,149", "$12.50"], {"max": 1000}, ["$1,149"]),
        (["1.149", "1.200.000"], {"type": "integer"}, []),
    ],
)
def test_a_column_decides_between_a_thousand_and_a_fraction(column, rule, odd):
    verdict = verify([{"x": text} for text in column], against=ruled(**rule))
    assert [row.value for row in verdict.odd_rows] == odd


def test_good_runs_decide_where_the_new_column_does_not():
    profile = Profile.build([{"x": "189,95 €"}], rules={"fields": {"x": {"min": 50}}})
    assert verify([{"x": "1.149 €"}], against=profile).status == "ok"
