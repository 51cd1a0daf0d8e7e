"""Values that once crashed, stalled or misled a parser."""

import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from outliers.auditing.reading.styles import hiding_rules
from outliers.sources.frames import frame_of
from outliers.sources.group_labels import labels_of
from outliers.sources.http.lifetimes import lifetime_of
from outliers.sources.sitemaps import parse_sitemap
from outliers.text.batches import Page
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


def test_a_date_of_polars_that_python_cannot_hold():
    import polars

    frame = polars.DataFrame({"until": polars.Series([10**7]).cast(polars.Date)})
    assert "29349" in frame_of(frame).column("until")[0]


def test_a_label_with_its_accent_apart_is_the_same_group():
    names = ["Café", "Café", "Cafe\u0301"]
    pages = [Page("a", "", None, None, {"group": name}, "en") for name in names]
    assert {label.name for label in labels_of(pages, "group")} == {"Café"}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs timers and limits of Unix")
def test_the_fuzzer_reads_its_own_samples(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = Path(__file__).parents[1] / "scripts" / "fuzz.py"
    subprocess.run([sys.executable, script, "--seconds", "0"], check=True, capture_output=True)
