"""Our main text against Chromium's, for each standard way to show, hide or annotate text."""

from datetime import UTC, datetime

import pytest

from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.watching.changes.reading import take_snapshot
from tests.reports.browser import browser  # noqa: F401

PROSE = "Pears ripen best off the tree, in a cool room. " * 6
# What React's own script does with a streamed part.
REACT = """<script>
function $RS(part, place) {
  const from = document.getElementById(part), to = document.getElementById(place);
  to.replaceWith(...from.childNodes);
}
function $RC(place, part) {
  const to = document.getElementById(place);
  while (to.nextSibling.data !== "/$") to.nextSibling.remove();
  $RS(part, place);
}
</script>"""

ALIKE = {
    "hidden attribute": "<div hidden>a</div><p hidden>b<p>c <span hidden>d</span> e",
    "hidden within a word": "pe<b hidden>x</b>ar",
    "hidden item and row": "<ul><li hidden>a<li>b</ul><table><tr hidden><td>c<tr><td>d</table>",
    "hidden headings": "<h1 hidden>a</h1><h2 hidden>b</h2>c",
    "hidden custom element": "<x-tip hidden>a</x-tip> b",
    "hidden note": "<div class=note hidden>a</div>b",
    "hidden but displayed": "<div hidden style='display: block'>a</div>",
    "display none": "<p style='DISPLAY : None !important'>a<p>b <a style='display:none'>c</a>",
    "last declaration": "<div style='display:none; display:block'>a</div>",
    "another property": "<div style='--display:none'>a</div>",
    "visibility": "<p style='visibility:hidden'>a<p>b <i style='visibility: collapse'>c</i>",
    "content-visibility": "<div style='content-visibility:hidden'>a</div>"
    "<div style='content-visibility:auto'>b</div>",
    "display block": "a<span style='display:block'>b</span>c",
    "flex and grid": "<div style='display:flex'><b>a</b><b>b</b></div>"
    "<div style='display:grid'><b>c</b><b>d</b></div>",
    "aria-hidden": "<p aria-hidden=true>a</p>",
    "popover": "<div popover>a</div><span popover=manual>b</span>c",
    "closed dialog": "<dialog>a</dialog>b",
    "open details": "<details open><summary>a</summary>b</details>",
    "template": "<template><p>a</p></template>b",
    "noscript": "<noscript>a</noscript>b",
    "comment": "a<!-- b -->c",
    "datalist": "<datalist><option>a</option></datalist>b",
    "media fallbacks": "<video>a</video> <audio controls>b</audio> <canvas>c</canvas> "
    "<iframe>d</iframe> <noembed>e</noembed> f",
    "gauges": "a <meter value=1>b</meter> <progress value=1>c</progress> d",
    "attributes": "<abbr title=a>b</abbr> <time datetime=2020>c</time> <data value=d>e</data>",
    "word breaks": "or<wbr>chard<br>wall",
    "edits": "<del>a</del> <ins>b</ins> <s>c</s> <mark>d</mark>",
    "scripts above and below": "H<sub>2</sub>O m<sup>2</sup>",
    "direction": "<bdi>a</bdi> <bdo dir=ltr>b</bdo> <span dir=rtl>שלום עולם</span>",
    "ruby brackets": "<ruby>梨<rp>(</rp><rp>)</rp></ruby>",
    "icon labels": "<svg><title>a</title><desc>b</desc></svg> c",
    "formula source": "<math><semantics><mn>12</mn><annotation>twelve</annotation></semantics>",
    "figure and table": "<figure>a<figcaption>b</figcaption></figure>"
    "<table><caption>c</caption><tr><th>d<td>e</table>",
    "rare blocks": "a<search>b</search>c<xmp>d</xmp>e<listing>f</listing>g<address>h</address>i",
    "fieldset": "<fieldset><legend>a</legend>b</fieldset>",
    "preformatted": "<pre>a\n  b</pre>",
    "shadow root": "<div><template shadowrootmode=open><p>a</p></template>unslotted</div>",
    "slots": "<div><template shadowrootmode=closed><h2><slot name=top>x</slot></h2>"
    "<p>b <slot></slot> <slot name=unused>d</slot></p></template>c<b slot=top>a</b></div>",
    "nested shadow roots": "<div><template shadowrootmode=open>a <span>"
    "<template shadowrootmode=open>b <slot></slot></template><slot></slot></span></template>c",
    "streamed part": '<!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>d</p></main>'
    '<div hidden id="S:1"><p>a</p><template id="P:2"></template><p>c</p></div>'
    '<div hidden id="S:2"><p>b</p></div><script>$RS("S:2","P:2");$RC("B:0","S:1")</script>',
    "streamed rows": '<table><tr><td>a</td></tr><template id="P:1"></template></table></main>'
    '<table hidden><tbody id="S:1"><tr><td>b</table><script>$RS("S:1","P:1")</script>',
    "part that never came": '<!--$?--><template id="B:0"></template><p>Loading</p><!--/$-->',
}
# Each is the markup, our words, and the reason why they are not the browser's.
DIFFERENT = [
    ("<details><summary>a</summary>b</details>", "a b", "a reader opens it"),
    ("<h2>a</h2><div hidden=until-found>b</div>", "a b", "a reader opens it"),
    ("<ruby>果<rt>か</rt>樹<rt>じゅ</rt></ruby>園", "果樹園", "a reading would split its word"),
    ("<dialog open>a</dialog>b", "b", "an overlay is boilerplate"),
    ("<label>a</label> <button>b</button> c", "c", "controls are boilerplate"),
    ("<svg><text y=20>a</text></svg> b", "b", "a drawing is not prose"),
    ("<style>.x { display: none }</style><p class=x>a<p>b", "a b", "style sheets are not applied"),
    ("a<div style='display:inline'>b</div>", "a b", "margins usually part them"),
]


def page_with(markup):
    return f"<!doctype html><title>Pears</title>{REACT}<main><p>{PROSE}</p>{markup}"


def after_prose(text):
    return text.split()[len(PROSE.split()) :]


def our_words(markup):
    return after_prose(read_body(Body(page_with(markup), "text/html")).text)


@pytest.fixture(scope="module")
def shown_words(browser):  # noqa: F811
    tab = browser.new_page(offline=True)

    def words(markup):
        tab.set_content(page_with(markup))
        # What has `content-visibility: auto` is laid out only once a frame has been drawn.
        tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))")
        # innerText does not enter shadow roots, and print does.
        if "shadowroot" in markup:
            return after_prose(read_body(Body(tab.pdf())).text)
        return after_prose(tab.inner_text("body"))

    return words


@pytest.mark.parametrize("markup", ALIKE.values(), ids=ALIKE)
def test_we_read_the_words_that_a_browser_shows(markup, shown_words):
    assert our_words(markup) == shown_words(markup) != []


@pytest.mark.parametrize(("markup", "ours", "reason"), DIFFERENT)
def test_where_we_differ_on_purpose(markup, ours, reason, shown_words):
    assert our_words(markup) == ours.split() != shown_words(markup)


@pytest.mark.parametrize("markup", ALIKE.values(), ids=ALIKE)
def test_a_watch_sees_the_same_words(markup):
    snapshot = take_snapshot(Body(page_with(markup), "text/html"), time=datetime.now(UTC))
    assert after_prose(snapshot.text) == our_words(markup)


@pytest.mark.parametrize(
    ("direction", "line"),
    [
        ("rtl", "يقرأ الطلاب 25 كتابا في العام 2024، والسلام."),
        ("rtl", "نستخدم لغة Python Core في العمل"),
        ("rtl", "יש לנו 120 ספרים של New York Times בבית"),
        ("ltr", "The words שלום עולם mean hello world."),
    ],
)
def test_a_printed_line_is_read_in_its_own_direction(direction, line, browser):  # noqa: F811
    tab = browser.new_page(offline=True)
    tab.set_content(f"<p dir={direction} style='font-family: DejaVu Sans'>{line}")
    assert read_body(Body(tab.pdf())).text == line
