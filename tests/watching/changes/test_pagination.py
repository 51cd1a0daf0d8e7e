import random

import pytest

from outliers.text.content import Body
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.pagination import fingerprints
from outliers.watching.changes.reading import take_snapshot
from tests.watching.changes.pages import START, page

LAYOUTS = [
    "<div class='post'><b>{who}</b><p>{text}</p><small>{age} minutes ago</small></div>",
    "<article><h3>{text}</h3><p>by {who}</p><p>Thanks!</p></article>",
    "<li>{text}</li>",
    "<p>{text}</p>",
]


class Site:
    """Judges pages as a watch on a whole site does."""

    def __init__(self):
        self.seen, self.known = set(), {}

    def visit(self, url, html):
        last, memory = self.known.get(url, (None, Memory()))
        snapshot = take_snapshot(Body(html, "text/html", url), time=START)
        judgement = judge(last, snapshot, memory, seen=self.seen)
        self.seen |= fingerprints(snapshot)
        self.known[url] = snapshot, judgement.memory
        return judgement


def forum(layout, count, chance):
    posts = [
        layout.format(who="ada", text=f"Question {n} on kettles", age=chance.randrange(2, 59))
        for n in reversed(range(count))
    ]
    for number, start in enumerate(range(0, count, 4), 1):
        html = f"<h1>Forum</h1><div>{''.join(posts[start : start + 4])}</div>"
        yield f"http://forum.test/?page={number}", html


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_post_is_reported_once(layout):
    chance, site, count = random.Random(5), Site(), 9
    for url, html in forum(layout, count, chance):
        site.visit(url, html)
    for arrivals in (1, 0, 2, 1, 4, 6, 3, 1, 9):
        count += arrivals
        verdicts = [site.visit(url, html) for url, html in forum(layout, count, chance)]
        reported = [edit.new for one in verdicts for edit in one.edits if "Question" in edit.new]
        assert reported == [f"Question {count - n - 1} on kettles" for n in range(arrivals)]
        assert sum(bool(one.edits) for one in verdicts) == -(-arrivals // 4)


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("<p>Lid $19</p>", "<p>Lid $18</p>"),
        ("", "<p>Closed until further notice</p>"),
        ("<ul><li>Tin lined</li></ul>", "<ul><li>Tin lined</li><li>Free delivery</li></ul>"),
        (
            "<li>Lid $5</li><li>Cup $6</li><li>Pot $7</li>",
            "<li>Lid $4</li><li>Cup $5</li><li>Pot $6</li>",
        ),
        ("<p>We are open.</p><p>Do call in.</p>", "<p>Shut for repairs.</p><p>Write to us.</p>"),
    ],
)
def test_text_that_returns_or_stands_on_another_page_still_alerts(usual, other):
    site = Site()
    site.visit("http://shop.test/b", page(other))
    texts = (usual, other, other, usual, usual, other)
    visits = [site.visit("http://shop.test/a", page(text)).outcome for text in texts]
    assert visits == ["first", "changed", "same", "changed", "same", "changed"]


def test_an_edited_or_deleted_post_alerts():
    site, posts = Site(), [f"<li>Question {n} on kettles</li>" for n in range(5)]
    url = "http://forum.test/?page=2"
    site.visit(url, "".join(posts))
    assert site.visit(url, "".join(posts[:2] + posts[3:])).outcome == "changed"
    assert site.visit(url, "".join(posts[:2] + posts[3:]).replace("4 on", "4 off")).edits


def test_a_new_page_with_shared_parts_is_new():
    site, shared = Site(), "<ul><li>Tin lined</li><li>Free delivery</li></ul>"
    site.visit("http://shop.test/a", f"<h1>Kettle</h1>{shared}")
    assert not site.visit("http://shop.test/b", f"<h1>Teapot</h1>{shared}").pushed
