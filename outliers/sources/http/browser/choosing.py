"""Which pages go to the browser.

`auto` looks at every page of a static site, so it parses only those in which a quick search finds
a sign of an app, or finds no prose.
"""

import re
from itertools import accumulate

from outliers.sources.http.addresses import route_of
from outliers.sources.http.messages import Reply, Request
from outliers.text.blocks import split_blocks
from outliers.text.content import Body, ReadError
from outliers.text.formats.html import read_html
from outliers.text.formats.loading import LoadedBody, load_body
from outliers.text.pages.markup import html_text, parse_html
from outliers.text.pages.stand_in_markup import APP_ROOTS, PROGRAMS

_MIN_OWN_TEXT = 500
"""Characters of main text with which a page is taken to be whole, whatever else it waits for."""
_MIN_ARTICLE = 2_000
_MIN_PROSE = 700
"""Bytes in long runs of text with which it is taken to be whole without being parsed."""

_SCRIPT = re.compile(rb"<(?i:script)")
_PROSE = re.compile(rb">[^<>{}]{50,}+<")
_ROOT_IDS = "|".join(re.findall(r"#([\w-]+)", APP_ROOTS)).encode()
_EMPTY = (
    rb"[^<>]*+>(?:\s++|<!--.{0,40}?-->|<(?:div|span|p|i)\b[^<>]*+>|</(?:span|p|i)>"
    rb"|(?i:loading|please wait)[^<>]{0,25})*+(?:</div>\s*+)"
)
_EMPTY_ROOTS = [
    re.compile(rb"id=[\"']?(?:%s)(?=[\"' >])%s" % (_ROOT_IDS, _EMPTY)),
    re.compile(rb"<(?:app-root|main)%s*+</(?:app-root|main)" % _EMPTY),
]
_WAITING = re.compile(r"(?:loading|please wait)\b[\w ]{0,20}\W*|\W*", re.IGNORECASE)
_LOADING_LINE = re.compile(
    r"^(?:loading|please wait)\b[\w ]{0,20}[.…]*$", re.IGNORECASE | re.MULTILINE
)
_UNFILLED = re.compile(r"\{\{ ?[\w.$]+[^{}]{0,40}\}\}")
_NO_SCRIPTS = re.compile(r"(?:^|[;,])\s*sandbox\b(?![^;,]*allow-scripts)", re.IGNORECASE)
_MOUNT_POINTS = f"{APP_ROOTS},main,[role=main]"


def is_to_render(request: Request, reply: Reply) -> bool:
    body = html_of(reply)
    if body is None or _NO_SCRIPTS.search(reply.headers.get("Content-Security-Policy", "")):
        return False
    if request.render == "always" or route_of(request.url):
        return True
    if request.wait_for and not parse_html(body.as_text()).css_first(request.wait_for):
        return True
    try:
        return _seems_to_need_scripts(body)
    except ReadError:
        return False


def html_of(reply: Reply) -> LoadedBody | None:
    if isinstance(origin := reply.origin, Body) and origin.data:
        try:
            body = load_body(origin)
        except ReadError:
            return None
        return body if body.format == "html" else None
    return None


def _seems_to_need_scripts(body: LoadedBody) -> bool:
    source = body.as_bytes()
    has_empty_root = any(root.search(source) for root in _EMPTY_ROOTS)
    if not (has_empty_root or _lacks_prose(source)) or not _SCRIPT.search(source):
        return False
    content = read_html(body, "main")
    if content.problem and content.problem.kind != "empty":
        return content.problem.name == "needs-javascript"
    is_short = len(content.text) < _MIN_OWN_TEXT
    if not (is_short or has_empty_root):
        return False
    tree = parse_html(body.as_text())
    if not tree.css_first(PROGRAMS):
        return False
    if is_short and _LOADING_LINE.search(content.text):
        return True
    if is_short and _UNFILLED.search(content.text) and not tree.css_first("code,pre"):
        return True
    # Beside a whole article, an empty root is a widget's.
    return len(content.text) < _MIN_ARTICLE and any(
        not root.css_first("img,video,form") and _WAITING.fullmatch(_text_of(root.html))
        for root in tree.css(_MOUNT_POINTS)
    )


def _lacks_prose(source: bytes) -> bool:
    sizes = accumulate(len(run[0]) for run in _PROSE.finditer(source))
    return not any(size >= _MIN_PROSE for size in sizes)


def _text_of(html: str | None) -> str:
    return " ".join(split_blocks(html_text(html or "")))
