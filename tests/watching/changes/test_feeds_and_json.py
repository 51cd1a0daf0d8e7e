import json

import pytest

from tests.watching.changes.pages import outcomes, page, past, verdict

ITEM = """<item><title><![CDATA[Log {0} is out]]></title><link>https://a.test/{0}</link>
<guid isPermaLink="false">{1}</guid><pubDate>Mon, 0{0} Mar 2026 08:00:00 GMT</pubDate>
<description><![CDATA[<p>{2}</p>]]></description></item>"""
ENTRY = """<entry><id>urn:{1}</id><title type="html"><![CDATA[Log {0} is out]]></title>
<link href="https://a.test/{0}"/><content type="html"><![CDATA[<p>{2}</p>]]></content></entry>"""


def rss(*numbers, salt="", text="Mends the export."):
    items = "".join(ITEM.format(n, f"{salt}{n}", text) for n in numbers)
    return f"<?xml version='1.0'?><rss version='2.0'><channel><title>Log</title>{items}</channel></rss>".encode()  # noqa: E501


def atom(*numbers, salt="", text="Mends the export."):
    entries = "".join(ENTRY.format(n, f"{salt}{n}", text) for n in numbers)
    return f"<feed xmlns='http://www.w3.org/2005/Atom'><title>Log</title>{entries}</feed>".encode()


@pytest.mark.parametrize("feed", [rss, atom])
def test_only_a_new_or_edited_item_is_a_change(feed):
    visit = verdict(feed(2, 1), feed(3, 2))
    assert visit.summary == 'new item "Log 3 is out" https://a.test/3'
    assert [(edit.old, edit.new) for edit in visit.edits] == [
        ("", "Log 3 is out"),
        ("", "https://a.test/3"),
    ]
    # It ages out, comes back from a stale cache, moves, and gets another id.
    quiet = feed(2, 1), feed(2), feed(), feed(2, 1), feed(1, 2), feed(1, 2, salt="x")
    assert "changed" not in outcomes(*quiet)
    assert "became" in verdict(feed(1), feed(1, text="Breaks the export.")).summary
    assert outcomes(feed(1), feed(2, 1), ignore=["log 2"]) == ["noise"]


@pytest.mark.parametrize(
    ("feed", "selector", "added"),
    [
        (rss, "item > title", "Log 2 is out"),
        (rss, "//item/pubDate/text()", "Mon, 02 Mar 2026 08:00:00 GMT"),
        (rss, "//item/pubdate", "Mon, 02 Mar 2026 08:00:00 GMT"),
        (rss, "item > pubDate", "Mon, 02 Mar 2026 08:00:00 GMT"),
        (rss, "channel > title, item > pubDate", "Mon, 02 Mar 2026 08:00:00 GMT"),
        (rss, "link", "https://a.test/2"),
        (atom, "entry > title", "Log 2 is out"),
        (atom, "//entry/link/@href", "https://a.test/2"),
    ],
)
def test_a_selector_reads_a_feed_as_xml(feed, selector, added):
    assert [edit.new for edit in verdict(feed(1), feed(2, 1), selector=selector).edits] == [added]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2022-09-22T08:08:36Z", "2024-03-01T10:00:00Z"),
        ("2026-03-02T09:17:00Z", "2026-03-02T10:17:00Z"),
        ("9f86d081884c7d659a2feaa0c55ad015", "60303ae22b998861bce3b28f33eec1be"),
        ("2 days ago", "3 days ago"),
    ],
)
def test_a_selected_value_is_never_noise_on_sight(old, new):
    values = (old, new)
    lists = (json.dumps([{"updated_at": old}] * 5 + [{"updated_at": one}]) for one in values)
    assert outcomes(*lists, selector="$[*].updated_at") == ["changed"]
    cells = (page(f"<b>Updated {old}</b>" * 5 + f"<b>Updated {one}</b>") for one in values)
    assert outcomes(*cells, selector="b") == ["changed"]


def test_a_selected_region_keeps_its_noise_but_an_old_stamp_is_no_clock():
    pages = (page(f"<p>Posted {n} days ago</p>") for n in (2, 3))
    assert outcomes(*pages, selector="main") == ["noise"]
    stamps = [json.dumps({"updated_at": f"{year}-01-05T08:08:36Z"}) for year in (2022, 2024)]
    assert outcomes(*stamps) == ["changed"]


def test_a_list_that_empties_is_a_change_but_a_renamed_key_is_a_loss():
    def slots(*days, key="day"):
        return ")]}',\n" + json.dumps({"slots": [{key: day, "free": day < 5} for day in days]})

    visits = past(slots(12), slots(2, 12), slots(), slots(2, key="date"), selector="$.slots[*].day")
    assert [visit.outcome for visit in visits.visits[1:]] == ["changed", "changed", "lost-selector"]
    assert visits.visits[1].summary == 'added "slots.day: 2"'
    assert outcomes(slots(12), slots(2, 12), selector="$.slots[?@.free == true].day") == ["changed"]


@pytest.mark.parametrize("selector", [None, "$[*].Notes"])
@pytest.mark.parametrize("notes", [("closed", "open"), ("shut " * 20, "shut " * 19 + "now")])
def test_an_edit_in_a_record_names_it(selector, notes):
    records = (
        json.dumps(
            [{"Id": 1, "Name": "Quay", "Notes": "open"}, {"Id": 2, "Name": "Weir", "Notes": n}]
        )
        for n in notes
    )
    assert [edit.item for edit in verdict(*records, selector=selector).edits] == ["Weir"]


def test_a_summary_shows_where_two_long_words_differ():
    summary = verdict(*(page(f"<b>{'x' * 9000}{n}</b>") for n in "ab"), selector="b").summary
    assert 'xa" became' in summary and summary.endswith('xb"')


def outages(*items):
    form = (
        "<item><title>Outage</title><link>https://a.test/</link><guid isPermaLink='false'>{}</guid>"
        "<pubDate>0{} Mar 2026 08:00:00 GMT</pubDate></item>"
    )
    listed = "".join(form.format(*item) for item in items)
    return f"<rss version='2.0'><channel><title>Status</title>{listed}</channel></rss>".encode()


@pytest.mark.parametrize("items", [("b1", "a1"), ("b2",), ("a2", "a1")])
def test_an_item_that_reads_like_an_earlier_one_is_new(items):
    assert verdict(outages("a1"), outages(*items)).summary == 'new item "Outage" https://a.test/'


def test_items_that_are_repeated_or_all_drawn_anew_are_not_new():
    feeds = outages("a1", "b2"), outages("a1", "b2", "a1"), outages("c3", "d3")
    assert not any("new item" in visit.summary for visit in past(*feeds).visits)


def test_a_json_feed_is_a_feed():
    def feed(*numbers):
        items = [{"id": n, "title": f"Log {n}", "url": f"https://a.test/{n}"} for n in numbers]
        return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [*items, 7]})

    assert verdict(feed(2, 1), feed(3, 2)).summary == 'new item "Log 3" https://a.test/3'
    assert outcomes(feed(2, 1), feed(2)) == ["noise"]


@pytest.mark.parametrize("start", ["<?xml version='1.0'?><rates>", "<rates xmlns='urn:a'>"])
def test_xml_data_is_watched_by_its_elements_and_attributes(start):
    form = start + "<from>Bank</from><rate of='USD' is='{}'/><a>{}</a><b>{}</b></rates>"
    visit = verdict(form.format("1.08", 1, 23), form.format("1.09", 1, 23))
    assert visit.summary == '"rate: of=USD is=1.08" became "rate: of=USD is=1.09"'
    assert outcomes(form.format(1, 1, 23), form.format(1, 12, 3)) == ["changed"]
