"""Values that `scripts/fuzz.py` found to crash or stall a parser."""

from datetime import UTC, datetime

import pytest

from outliers.auditing.reading.styles import hiding_rules
from outliers.sources.http.lifetimes import lifetime_of
from outliers.sources.sitemaps import parse_sitemap
from outliers.text.content import Body
from outliers.watching.changes.reading import take_snapshot

HALVES = "caf&#233; &#55357;&#56832; &#xD83D;&#xde00; &#xd800; &#57344;"


@pytest.mark.parametrize(
    ("xml", "selector"),
    [
        (f"<rss><channel><item><title>{HALVES}</title></item></channel></rss>", None),
        (f"<rss><channel><item><title>{HALVES}</title></item></channel></rss>", "item title"),
        (f"<?xml version='1.0'?><stock><item>{HALVES}</item></stock>", None),
    ],
)
def test_an_emoji_that_xml_spells_in_halves(xml, selector):
    snapshot = take_snapshot(Body(xml.encode()), time=datetime.now(UTC), selector=selector)
    assert "café 😀 😀 \ufffd" in snapshot.text


def test_a_sitemap_with_such_an_emoji():
    xml = f"<urlset><url><title>{HALVES}</title><loc>/a</loc></url></urlset>"
    assert parse_sitemap(xml.encode()).pages == ["/a"]


def test_a_date_past_any_number():
    assert lifetime_of({"expires": f"Mon, 03 Mar 2031 10:00:{'9' * 400} GMT"}) > 0


@pytest.mark.parametrize(
    "start",
    ["a{font:" + "1" * 10**6, "-" * 10**6, "a{filter:blur;color:red;clip:" + "a" * 10**6],
    ids=len,
)
def test_a_long_run_in_a_style_sheet(start):
    """Each would take hours if its cost grew with the square of its length."""
    rules = hiding_rules(start + "} .spam{left:var(--far)} :root{--far:-999em}")
    assert [rule.name for rule in rules] == ["spam"]
