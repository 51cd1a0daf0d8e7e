"""Which pages go to the browser.

`auto` looks at every page of a static site, so it parses only those in which a quick search finds
a sign of an app, or finds no prose.
"""

import re
from itertools import islice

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
_MIN_PROSE_RUNS = 3

_SCRIPT = re.compile(rb"<script", re.IGNORECASE)
_PROSE = re.compile(rb"<(?:p|li|dd|td)(?: [^<>]*+)?>[^<>{}]{40}")
_ROOT_IDS = "|".join(re.findall(r"#([\w-]+)", APP_ROOTS)).encode()
_SIGNS = [
    re.compile(rb" id=[\"']?(?:%s)[\"' >]" % _ROOT_IDS),
    re.compile(rb"<(?:app-root|main[^<>]*+>\s*+(?:<div[^<>]*+>\s*+)*+(?:</|Loading))"),
]
_WAITING = re.compile(r"(?:loading|please wait)\b[\w ]{0,20}\W*|\W*", re.IGNORECASE)
_LOADING_LINE = re.compile(
    r"^(?:loading|please wait)\b[\w ]{0,20}[.…]*$", re.IGNORECASE | re.MULTILINE
)
_UNFILLED = re.compile(r"\{\{ ?[\w.$]+[^{}]{0,40}\}\}")
_MOUNT_POINTS = f"{APP_ROOTS},main,[role=main]"


def is_to_render(request: Request, reply: Reply) -> bool:
    body = html_of(reply)
    if body is None:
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
    if not _SCRIPT.search(source):
        return False
    has_prose = len(list(islice(_PROSE.finditer(source), _MIN_PROSE_RUNS))) == _MIN_PROSE_RUNS
    if has_prose and not any(sign.search(source) for sign in _SIGNS):
        return False
    content = read_html(body, "main")
    if content.problem and content.problem.kind != "empty":
        return content.problem.name == "needs-javascript"
    tree = parse_html(body.as_text())
    if not tree.css_first(PROGRAMS):
        return False
    for root in tree.css(_MOUNT_POINTS):
        if not root.css_first("img,video,form") and _WAITING.fullmatch(_text_of(root.html)):
            return True
    text = content.text
    waits = _LOADING_LINE.search(text) or (
        _UNFILLED.search(text) and not tree.css_first("code,pre")
    )
    return len(text) < _MIN_OWN_TEXT and bool(waits)


def _text_of(html: str | None) -> str:
    return " ".join(split_blocks(html_text(html or "")))
