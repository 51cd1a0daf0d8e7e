from html import escape
from pathlib import Path

import pytest

from outliers import Document
from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.text.pages import phrase_book
from outliers.text.pages.stand_in_phrases import phrases

LINES = Path(__file__).with_name("stand_ins.txt").read_text(encoding="utf-8").splitlines()
CASES = [[part.strip() for part in line.split("¦")] for line in LINES if line[0] != "#"]
KINDS = {
    "parked": "gone",
    "not found": "gone",
    "placeholder": "gone",
    "busy": "unreachable",
    "JavaScript": "needs-javascript",
}
MENU = "<nav><a href=/a>Kayaks</a> <a href=/b>Paddles</a></nav>"
FOOTER = "<footer>Riverside Boats, 4 Weir Road. Tours leave daily from the lower quay.</footer>"
BANNER = "<div class=consent>We use cookies to personalise ads. <button>Accept all</button></div>"
LOG_IN = "<form><label>Email</label><input><label>Password</label><input type=password></form>"
SCRIPT = "<script src=app.js></script>"
NOTICE = "<noscript>Please enable JavaScript.</noscript>"


@pytest.mark.parametrize("form", ["html", "text"])
@pytest.mark.parametrize("case", CASES, ids=[f"{n}-{case[0]}" for n, case in enumerate(CASES)])
def test_stand_ins_are_named_and_look_alikes_are_not(case, form):
    verdict, title, *blocks = case
    paragraphs = "".join(f"<p>{escape(block)}</p>" for block in blocks)
    if form == "html":
        document = Document.from_html(f"<title>{title}</title>{MENU}{paragraphs}{FOOTER}", id="a")
    else:
        document = Document("a", "\n".join(blocks))
    if verdict == "real":
        assert document.skipped is None
    else:
        assert document.skipped.kind == KINDS.get(verdict, "wall")
        assert verdict in document.skipped.reason


@pytest.mark.parametrize("extract", ["main", "all"])
@pytest.mark.parametrize(
    ("html", "kind", "cause"),
    [
        (f"<title>Shop</title><div id=root></div>{SCRIPT}", "needs-javascript", "JavaScript"),
        (f"{MENU}<app-root></app-root>{FOOTER}{SCRIPT}", "needs-javascript", "JavaScript"),
        (f"{NOTICE}<h1>Riverside</h1>{SCRIPT}", "needs-javascript", "JavaScript"),
        ("<script>start()</script><div></div>", "needs-javascript", "JavaScript"),
        (f"{MENU}{BANNER}", "wall", "cookie"),
        (f"{MENU}<h1>Riverside</h1>{LOG_IN}{FOOTER}", "wall", "log-in"),
        ("<h1>Riverside</h1><form id=challenge-form></form>", "wall", "bot"),
        ("<form><div class=g-recaptcha></div></form>", "wall", "bot"),
        ("<html data-adblockkey=x><div id=target></div>", "gone", "parked"),
        ("<meta http-equiv=Refresh content='0;url=/b'>", "empty", "forwards"),
        ("<frameset><frame src=a></frameset>", "empty", "frames"),
        (f"<img src=poster.png>{SCRIPT}", "empty", "no text"),
    ],
)
def test_markup_tells_what_a_bare_page_is(html, kind, cause, extract):
    problem = read_body(Body(html, "text/html"), extract).problem
    assert problem.kind == kind and cause in problem.reason


@pytest.mark.parametrize("extra", [BANNER, LOG_IN, NOTICE + SCRIPT, "<div id=app></div>" + SCRIPT])
def test_a_short_real_page_is_not_what_stands_beside_it(extra):
    text = "Canoes for hire from April until October, by the hour or the day."
    document = Document.from_html(f"{MENU}{extra}<p>{text}</p>{FOOTER}", id="a")
    assert (document.skipped, document.text) == (None, text)


def test_every_phrase_compiles_and_can_be_reached():
    known = phrases()
    for book in (known.statements, known.headlines, known.marks):
        for anchor, entries in book._by_anchor.items():
            assert " ".join(phrase_book.words_of(anchor)) == anchor
            assert all(phrase_book._compiled(phrase) for phrase, _ in entries)
