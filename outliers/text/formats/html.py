"""Read an HTML page: its title, its text, and whether it is only a stand-in for a page."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser

from outliers.text.blocks import BREAK
from outliers.text.content import Content, Extract, ReadError
from outliers.text.formats.loading import LoadedBody
from outliers.text.limits import MAX_MARKUP, MAX_TAGS, too_large
from outliers.text.pages.continuation import MAX_TEASER_SIZE, rest_of_article
from outliers.text.pages.main_text import MainText, main_text
from outliers.text.pages.markup import html_text, parse_as_written, tag_ids, with_end_tags
from outliers.text.pages.problems import Problem
from outliers.text.pages.stand_in_markup import stand_in_by_markup
from outliers.text.pages.stand_ins import stand_in_by_text

_MIN_TEXT_SIZE = 200
"""With fewer characters of main text than this, a page gets a second look."""
_FALLBACK_TAGS = re.compile(r"(</?)(?:noscript|noframes|template|frameset)\b", re.IGNORECASE)
[_META], [_TITLE] = tag_ids("meta"), tag_ids("title")
_NO_TEXT = Problem("empty", "a page with no text")
Inspect = Callable[[LexborHTMLParser, bytes], None]


def read_html(body: LoadedBody, extract: Extract, inspect: Inspect | None = None) -> Content:
    """`inspect` sees the tree and its source first, and puts a break around each block."""
    source = body.as_utf8()
    if len(source) > MAX_MARKUP:
        raise too_large(MAX_MARKUP, "of HTML")
    if len(source) > MAX_TAGS and source.count(b"<") > MAX_TAGS:
        raise ReadError("too-large", f"more than {MAX_TAGS:,} tags")
    tree = parse_as_written(source)
    if inspect:
        inspect(tree, source)
    title, description, main = _read(tree, has_breaks=inspect is not None)
    if main.size < MAX_TEASER_SIZE:
        main = _with_rest_of_article(source, main)
    if main.size >= _MIN_TEXT_SIZE and extract == "main":
        return Content(main.raw_text, title, description, stand_in_by_text(title, main.raw_text))

    html = source.decode(errors="replace")
    if main.size < _MIN_TEXT_SIZE and (mended := with_end_tags(html)) != html:
        html = mended
        title, description, main = _read(parse_as_written(html))
    if main.size < _MIN_TEXT_SIZE:
        main = _with_fallback_content(html, main)
    raw_text = main.raw_text
    problem = (
        stand_in_by_markup(html, title, main)
        if main.size < _MIN_TEXT_SIZE
        else stand_in_by_text(title, raw_text)
    )
    if extract == "all":
        from outliers.text.pages.whole_page import whole_page_text

        raw_text = whole_page_text(html)
    elif not raw_text:
        raw_text = html_text(html)
    return Content(
        raw_text, title, description, problem or (None if raw_text.strip() else _NO_TEXT)
    )


def _read(tree: LexborHTMLParser, *, has_breaks: bool = False) -> tuple[str, str, MainText]:
    title, description = _title_and_description(tree)
    return (
        title,
        description,
        main_text(tree.body, has_breaks=has_breaks) if tree.body else MainText("", "", 0),
    )


def _with_rest_of_article(source: bytes, main: MainText) -> MainText:
    rest = rest_of_article(main.own, source)
    if not rest:
        return main
    text = main.own + BREAK + rest
    return MainText(text, text, main.size + len(rest))


def _with_fallback_content(html: str, main: MainText) -> MainText:
    """Use what the page offers to browsers without scripts, if that is more than a notice."""
    shown, changes = _FALLBACK_TAGS.subn(r"\1div", html)
    if not changes:
        return main
    fallback = _read(parse_as_written(shown))[2]
    return fallback if fallback.size > main.size + 2 * _MIN_TEXT_SIZE else main


def _title_and_description(tree: LexborHTMLParser) -> tuple[str, str]:
    title = None
    descriptions = []
    for node in tree.head.iter() if tree.head else ():
        tag = node.tag_id
        if tag == _META:
            if (node.attrs.get("name") or "").lower() in ("description", "keywords"):
                descriptions.append(node.attrs.get("content") or "")
        elif tag == _TITLE:
            title = title or node
    # A stray tag ends the head early, and the title then lands in the body.
    title = title or tree.css_first("body > title")
    return " ".join(title.text().split()) if title else "", " ".join(" ".join(descriptions).split())
