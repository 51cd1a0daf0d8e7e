import gzip
import json
from itertools import product
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.text.content import Body
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory, SlotEvidence
from outliers.watching.changes.reading import take_snapshot
from tests.watching.changes.pages import START, outcomes, page, past, verdict

ROOT = Path(__file__).parents[3]
BUSY = "<h1>Server busy</h1><p>Please try again later.</p>"


def lines(data, content_type="", selector=None):
    return take_snapshot(Body(data, content_type), time=START, selector=selector).lines


@pytest.mark.parametrize(
    ("stand_in", "outcome"),
    [
        (BUSY, "busy"),
        ("<p>Our hamsters are resting. Come back in a jiffy.</p>", "busy"),
        (
            "<h1>Just a moment...</h1><p>Checking your browser before accessing the site.</p>",
            "wall",
        ),
        ("<meta http-equiv='refresh' content='0; url=/new'><p>Off we go.</p>", "wall"),
        ("<title>404 Not Found</title><h1>Page not found</h1>", "gone"),
        ("<h1>This domain is for sale</h1><p>Buy this domain.</p>", "parked"),
        ("", "unreadable"),
        (b"\x89PNG\r\n\x1a\n", "unreadable"),
    ],
)
def test_a_stand_in_is_not_a_version(stand_in, outcome):
    assert outcomes(page(), stand_in, page()) == [outcome, "same"]


def test_a_selector_narrows_what_is_watched():
    pages = [
        page("<b id=p>$19</b>"),
        page("<b id=p>$19</b><p>More</p>"),
        page(),
        page("<b id=p>$18</b>"),
    ]
    for selector in ("#p", "//b[@id='p']", "#p::text"):
        assert outcomes(*pages, selector=selector) == ["same", "lost-selector", "changed"]


def test_a_busy_page_is_not_mistaken_for_the_selected_element():
    assert outcomes(page(), BUSY, selector="h1") == ["busy"]


def test_a_counter_that_the_user_selected_is_followed():
    pages = [page(f"<b>{n} followers</b>") for n in range(5)]
    assert outcomes(*pages, selector="b") == ["changed"] * 4


def test_selectors_reach_cells_attributes_and_scripts():
    html = "<table><tr><td>a</td><td>b</td></tr></table><meta content='&lt;9'><script>x=1</script>"
    assert lines(html, "text/html", "tr") == ("a", "b")
    assert lines(html, "text/html", "meta::attr(content)") == ("<9",)
    assert lines(html, "text/html", "script") == ("x=1",)


def test_json_is_judged_by_value():
    def reply(price, stamp, order=1):
        items = [{"name": "lid", "price": price}, {"price": 7, "name": "spout"}][::order]
        return json.dumps({"items": items, "requestId": f"r{stamp}x", "timestamp": stamp})

    replies = [reply(5, 1772443020), reply(5, 1772446620, -1), reply(6, 1772450220)]
    assert outcomes(*replies) == ["noise", "changed"]
    assert outcomes(*(reply(price, 1772443020) for price in range(6))) == ["changed"] * 5
    assert outcomes('{"at": [1, 2]}', '{"at": [2, 1]}') == ["changed"]
    assert lines(replies[0], selector="$.items[*].price") == ("items.price: 5", "items.price: 7")
    assert lines(replies[0], selector="$['items'][-1].name") == ("items.name: spout",)
    assert outcomes(replies[0], "{}", selector="$.items") == ["lost-selector"]


@pytest.mark.parametrize("data", [b'{"a": ', b"[" * 100_000])
def test_broken_json_is_not_a_version(data):
    assert take_snapshot(Body(data, "application/json"), time=START).problem.outcome == "unreadable"


def test_pdf_text_and_gzip():
    pdfs = [path.read_bytes() for path in sorted((ROOT / "corpora/resumes").glob("*.pdf"))]
    assert outcomes(pdfs[0], pdfs[0] + b"\n%saved again", pdfs[1]) == ["same", "changed"]
    assert outcomes("pay within\n30 days", "pay\nwithin 30 days", "pay\nwithin 20 days") == [
        "noise",
        "changed",
    ]
    assert lines(gzip.compress(page().encode())) == lines(page())


def test_ignore_rules_hold_back_and_say_so():
    old, new = page("<p>Weather: rain. Lid $5</p>"), page("<p>Weather: sun. Lid $5</p>")
    for rule in ("WEATHER:", r"/Weather: \w+/", r"/weather: \w+/i"):
        visit = verdict(old, new, ignore=[rule])
        assert (visit.outcome, [held.reason for held in visit.held]) == (
            "noise",
            ["an ignore rule"],
        )
    assert outcomes(old, new.replace("$5", "$6"), ignore=[r"/Weather: \w+/"]) == ["changed"]


def test_a_slow_rule_cannot_hang_or_hide_a_change():
    old, new = (take_snapshot(Body(f"{'a' * 60}! {word}"), time=START) for word in ("yes", "no"))
    judgement = judge(old, new, Memory(), ignore=IgnoreRules([r"/(a|aa)+$/"]))
    assert judgement.outcome == "changed"
    assert "took too long" in judgement.remarks[0]


@pytest.mark.parametrize("rule", ["", "/(/", "/((a{999}){999}){999}/", "x" * 2000])
def test_bad_rules_are_refused(rule):
    with pytest.raises(OutliersError, match="ignore rule"):
        IgnoreRules([rule])


def test_a_change_of_topic_is_named():
    casino = "<h1>Lucky slots</h1><p>Win casino jackpots with our poker bonus and casino spins.</p>"
    assert "kettle" in verdict(page(), casino).topic
    assert verdict(page(), "<h1>Hacked by the Night Owls</h1>").topic
    assert verdict(page(), page("<p>Now with a whistle.</p>")).topic is None
    rewrite = "<h1>Copper kettles</h1><p>A walnut handle and a tin lining suit any kettle.</p>"
    assert verdict(page(), rewrite).topic is None


def test_deep_and_wide_pages_are_read():
    assert lines("<div class=a>" * 5_000 + "deep text", "text/html") == ("deep text",)
    rows = ["".join(letters) for letters in product("abcdefghijklm", repeat=4)]
    changes = past("\n".join(rows), "\n".join([*rows[:9], "a new row", *rows[9:]])).changes
    assert [edit.new for edit in changes[0].edits] == ["a new row"]


def test_the_first_format_of_a_memory_opens_and_another_is_learned_again():
    text = (ROOT / "tests/formats/page-memory-1.json").read_text(encoding="utf-8").strip()
    memory = Memory(
        visits=3,
        slots={"9f9743dbca87188c": SlotEvidence(10, 3), "0131430bbb56c992": SlotEvidence(2, 3)},
        falls={"74f23e8d4c83cbb1": "slip"},
        topic_kept=0.8,
        dropped=("9f2917bb7f5c97ed",),
    )
    assert (Memory.from_json(text), memory.to_json()) == (memory, text)
    assert [memory.is_noise(slot) for slot in memory.slots] == [True, False]
    assert Memory.from_json('{"version": 2, "spots": []}') == Memory()


def test_a_value_is_told_with_its_row_or_card():
    row = "<tr><td>Lid</td><td>$5</td></tr><tr><td>Spout</td><td>${}</td></tr>"
    card = "<li><p>New in</p><h3>Spout</h3><p>Now ${}</p></li>"
    for pattern in (page(f"<table>{row}</table>"), page(card)):
        assert verdict(pattern.format(7), pattern.format(6)).summary.startswith('Spout: "')
    old, new = (json.dumps([{"colour": "red", "name": "lid", "price": n}] * 2) for n in (5, 6))
    assert [edit.item for edit in verdict(old, new).edits] == ["lid", "lid"]
    assert verdict(page("<p>$7</p>"), page("<p>$6</p>")).edits[0].item is None


def test_an_empty_key_is_no_wildcard():
    assert lines('{"": 1, "a": 2}', selector="$['']") == ("1",)


def test_words_that_any_page_uses_do_not_keep_a_topic():
    common = "People need good things, and time, work and money help the world live a long life."
    kitchen, stable = (
        f"<p>{words} {common}</p>" * 5
        for words in (
            "Kettles, teapots, colanders, skillets, ladles, whisks, spatulas, graters, woks, urns.",
            "Saddles, bridles, stirrups, halters, girths, martingales, cruppers, snaffles, spurs.",
        )
    )
    assert verdict(kitchen, stable).topic
