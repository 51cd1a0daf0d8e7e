import json

import pytest

from tests.watching.changes.pages import page
from tests.watching.changes.test_feeds_and_json import rss
from tests.watching.changes.test_products import CART, SOLD, json_ld, offer, shop
from tests.watching.driving import terms

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def alerts(watch, serve):
    """Watch with some options, show each page in turn, and return each later visit's alerts."""

    def show(options, *pages):
        site = serve({})
        outcome = watch("add", site.url(), *options)
        assert outcome.code == 0, outcome.err
        found = []
        for site.pages["/"] in pages:
            events = watch.run("--now", hours=1)["events"]
            found.append(" | ".join(event["summary"] for event in events))
        show.first = found[0]
        return found[1:]

    return show


def told(found):
    return [bool(summary) for summary in found]


def test_keep_watches_only_the_matching_lines_wherever_they_stand(alerts):
    pages = [page(), page("<p>News</p>"), *(page(beside=f"<nav>Version {n}</nav>") for n in (2, 3))]
    assert alerts(["--keep", r"/Version \d/"], *pages, page()) == [
        "",
        'added "Version 2"',
        '"Version 2" became "Version 3"',
        'removed "Version 3"',
    ]


def test_a_text_that_appears_or_goes(alerts, watch):
    texts = ["Closed", "Closed today", "TICKETS on sale", "Tickets still on sale", "Over"]
    found = alerts(
        ["--appears", "tickets", "--disappears", "/sale$/"], *(page(f"<p>{t}") for t in texts)
    )
    assert told(found) == [False, True, False, True]
    assert (found[1].endswith('"tickets" appeared'), found[3].endswith("is gone")) == (True, True)
    assert watch("log").out.count("no condition was met") == 2


def test_a_text_appears_though_it_would_be_noise_or_a_menu_has_it(alerts):
    pages = [page(beside=f"<nav>Sale</nav><aside>{text}</aside>") for text in ("Hello", "Big sale")]
    assert alerts(["--appears", "sale"], *pages) == ['"sale" appeared']


def test_only_additions(alerts):
    bodies = [
        "<p>One job.<p>Two more jobs.",
        "<p>Two more jobs.",
        "<p>Two jobs.",
        "<p>Two jobs.<p>New.",
    ]
    assert told(alerts(["--only-additions"], *map(page, bodies))) == [False, False, True]


@pytest.mark.parametrize(
    ("options", "form"),
    [
        ([], lambda n: shop(f"<p>${n}</p>{CART}")),
        ([], lambda n: shop(f"<p>$25</p>{CART}", json_ld(offer(n)))),
        (["--selector", "b"], lambda n: page(f"<b><del>99,00 €</del> {n},00 €</b>")),
        (["--selector", "b"], lambda n: page(f"<b>{n}</b>")),
        (["--selector", "$[*].cost"], lambda n: json.dumps([{"cost": 50}, {"cost": n}])),
    ],
)
def test_a_price_below_a_bound(alerts, options, form):
    found = alerts([*options, "--price-below", "$20"], *map(form, (25, 22, 20, 19, 17, 18, 30, 19)))
    assert told(found) == [False, False, True, True, False, False, True]
    assert "is below 20" in found[2]


def test_small_falls_add_up_to_a_share(alerts):
    prices = (100, 95, 90, 85, 120, 110, 108)
    found = alerts(["--price-drop", "10%"], *(shop(f"<p>${n}</p>{CART}") for n in prices))
    assert told(found) == [False, True, False, False, False, True]
    assert found[1] == "Steel kettle: $95 → $90; down 10% from $100"


def test_a_restock_below_the_bound_alerts(alerts):
    pages = (shop(f"<p>${n}</p>{sign}") for n, sign in ((19, CART), (19, SOLD), (19, CART)))
    assert alerts(["--price-below", "20"], *pages) == [
        "",
        "Steel kettle: back in stock; it costs $19",
    ]


def test_a_condition_that_cannot_be_met_is_told(alerts):
    found = alerts(["--price-below", "20"], page(), terms(price=25), page())
    assert ("no price" in alerts.first, found[0], "no price" in found[1]) == (True, "", True)


def test_exact_holds_nothing_back_but_what_the_user_ignores(alerts):
    pages = [
        terms(),
        terms(age=3),
        terms(age=3) + "<nav>New</nav>",
        terms(age=3, price=1) + "<nav>New</nav>",
    ]
    assert told(alerts(["--exact", "--ignore", "Delivery costs"], *pages)) == [True, True, False]


@pytest.mark.parametrize("options", [[], ["--selector", "main"]])
def test_a_part_can_be_left_out(alerts, options):
    pages = [page(f"<p class=quote>{a}</p><p>{b}</p>") for a, b in ("ax", "bx", "by")]
    assert told(alerts([*options, "--ignore-selector", ".quote"], *pages)) == [False, True]


def test_a_part_of_json_can_be_left_out(alerts):
    replies = [json.dumps({"a": [{"x": a}, {"x": a}], "b": b}) for a, b in ("ax", "bx", "by")]
    assert alerts(["--ignore-selector", "$.a[*]"], *replies) == ["", "b x became y"]


def test_each_new_item_of_a_feed_is_an_alert(alerts):
    assert alerts([], rss(2, 1), rss(4, 3, 2), rss(4)) == [
        'new item "Log 4 is out" https://a.test/4 | new item "Log 3 is out" https://a.test/3',
        "",
    ]


@pytest.mark.parametrize("option", ["--keep", "--appears"])
def test_a_feeds_items_are_chosen_one_by_one(alerts, option):
    assert alerts([option, "/Log [13]/"], rss(1), rss(3, 2, 1)) == [
        'new item "Log 3 is out" https://a.test/3'
    ]


def test_any_other_file_is_watched_by_its_checksum(alerts):
    found = alerts([], PNG + b"a", PNG + b"a", PNG + b"b")
    assert (alerts.first, found[0]) == ("", "")
    assert found[1].startswith("the file changed: SHA-256 ")


def test_a_page_is_watched_by_its_checksum_on_request(alerts):
    assert told(alerts(["--checksum"], page(), page() + "<!-- a -->")) == [True]


def test_a_page_that_turns_into_an_image_is_no_version(alerts):
    assert alerts([], page(), PNG, page()) == ["", ""]


@pytest.mark.parametrize("options", [[], ["--selector", ".price"]])
@pytest.mark.parametrize(
    "form",
    [
        "${}<sup>99</sup>",
        "<sup>$</sup>{} <span class=cents>99</span>",
        "<span>{}</span><span>99 €</span>",
        "Was $30.00 Now ${}.99 Save $5.00",
        "Regular price: $30 Sale price: ${}.99",
        "UVP 30,00 € {},99 €",
    ],
)
def test_a_price_is_read_as_a_shopper_reads_it(alerts, options, form):
    pages = (shop(f"<p class=price>{form.format(n)}</p>{CART}") for n in (19, 15, 14))
    found = alerts([*options, "--price-below", "15"], *pages)
    assert (told(found), "is below 15" in found[1]) == ([False, True], True)


def test_a_text_that_one_more_line_gains_or_loses(alerts):
    jobs = [["Python cook"], ["Python cook", "Baker"], ["Python cook", "Python tester"]]
    pages = [page("".join(f"<p>{job}</p>" for job in some)) for some in (*jobs, jobs[0])]
    found = alerts(["--appears", "python", "--disappears", "python"], *pages)
    assert [summary.rpartition("; ")[2] for summary in found] == [
        "",
        '"python" appeared in another line',
        '"python" is gone from a line',
    ]


@pytest.mark.parametrize("pattern", ["we're open", "/We're open/", "We’re open"])
def test_a_text_matches_in_any_typography(alerts, pattern):
    assert told(alerts(["--appears", pattern], page(), page("<p>We’re o&shy;pen</p>"))) == [True]


@pytest.mark.parametrize(
    ("option", "expected"), [("--disappears", [True, False]), ("--appears", [False, True])]
)
def test_a_text_that_comes_and_goes_with_the_selected_element(alerts, option, expected):
    pages = [page("<p class=notice>Sold out</p>"), page()] * 2
    found = alerts(["--selector", ".notice", option, "sold out"], *pages, pages[0])
    assert told(found) == expected * 2


def test_a_file_that_has_only_become_readable_is_no_news(watch, serve):
    site = serve({"/": PNG + b"a"})
    watch("add", site.url(), "--selector", "p")
    assert watch.visit() == ["unreadable"]
    watch("edit", "1", "--unset", "selector")
    assert watch.visit() == []
    site.pages["/"] = PNG + b"b"
    assert watch.visit() == ["changed"]
