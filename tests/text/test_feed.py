import random
from datetime import UTC, datetime

import pytest

from outliers.text.content import Body
from outliers.text.formats.feed import FeedItem, parse_feed
from outliers.text.formats.loading import load_body
from outliers.text.formats.reading import read_body
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.reading import take_snapshot

MAY = datetime(2024, 5, 1, 8, tzinfo=UTC)
RSS = "<rss version='2.0'><channel><title>Orchard</title>{}</channel></rss>"
ITEM = """<item><title><![CDATA[Pears & plums]]></title><link>http://a.test/news/1</link>
<pubDate>Wed, 01 May 2024 10:00:00 +0200</pubDate>
<description>&lt;p&gt;Ripe.&lt;/p&gt;&lt;p&gt;Sweet.&lt;/p&gt;</description></item>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="http://a.test/news/">
<title>Orchard</title><entry><id>urn:1</id><title>Pears &amp; plums</title><link href="1"/>
<updated>2024-05-01T08:00:00Z</updated><summary>Ripe.</summary><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><p>Ripe.</p><p>Sweet.</p></div></content></entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Orchard</title></channel><item rdf:about="http://a.test/news/1">
<title>Pears &amp; plums</title><link>http://a.test/news/1</link><dc:date>2024-05-01T08:00Z</dc:date>
<description><![CDATA[Ripe.<br>Sweet.]]></description></item></rdf:RDF>"""


def items_of(xml):
    return parse_feed(load_body(Body(xml))).items


@pytest.mark.parametrize("codec", [None, "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("xml", [RSS.format(ITEM), ATOM, RDF], ids=["rss", "atom", "rdf"])
def test_each_dialect_gives_the_same_item(xml, codec):
    data = xml.encode(codec) if codec else xml
    assert [item._replace(id="") for item in items_of(data)] == [
        FeedItem("Pears & plums", "http://a.test/news/1", MAY, "Ripe.\nSweet.")
    ]
    assert read_body(Body(data, "text/html")).text == "Orchard\nPears & plums\nRipe.\nSweet."


@pytest.mark.parametrize(
    ("guid", "link"),
    [
        ("<guid>http://a.test/1</guid>", "http://a.test/1"),
        ("<guid isPermaLink='false'>http://a.test/1</guid>", ""),
        ("<guid>4711</guid>", ""),
    ],
)
def test_an_id_is_a_link_only_if_it_is_an_address(guid, link):
    assert items_of(RSS.format(f"<item>{guid}</item>"))[0].link == link


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (RSS.format(ITEM * 2)[:-60], "cut short"),
        ('<!DOCTYPE rss [<!ENTITY a "b">]>' + RSS.format(ITEM), "entities"),
    ],
)
def test_a_bad_feed_says_why(xml, cause):
    assert cause in read_body(Body(xml.encode())).problem.reason


def test_other_xml_that_is_called_feed_keeps_its_text():
    assert read_body(Body(b"<feed><product>Oats</product></feed>")).text == "Oats"


def test_a_watch_reports_a_new_item_and_may_still_select():
    new_item = ITEM.replace("Pears & plums", "Quinces").replace("/1", "/2")
    old, new = (Body(RSS.format(items).encode()) for items in (ITEM, new_item + ITEM))
    judgement = judge(take_snapshot(old, time=MAY), take_snapshot(new, time=MAY), Memory())
    assert judgement.outcome == "changed" and "Quinces" in judgement.summary
    assert take_snapshot(new, time=MAY, selector="channel > title").text == "Orchard"


def test_stray_tags_never_raise():
    chance = random.Random(0)
    strays = ["<", "&#xD800;", "</item>", "<content>", "</entry>", "<![", "<link/>", "<author>"]
    strays += ["</title>", "<source>", "<image>", "<guid>", "<textinput>", "</width>", "<summary>"]
    for _ in range(300):
        parts = chance.choice([RSS.format(ITEM), ATOM, RDF]).split(">")
        for at in chance.sample(range(1, len(parts)), 3):
            parts[at] = chance.choice(strays) + parts[at]
        content = read_body(Body(">".join(parts).encode()))
        assert content.blocks or content.problem
