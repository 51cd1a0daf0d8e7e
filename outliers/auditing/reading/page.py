"""All that an audit looks at in one page: every block and link, whether a reader sees it or not."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from outliers.auditing.addresses import folder_of, host_in, key_of, link_key
from outliers.auditing.reading.hidden import MAY_HIDE_TAGS, NO_SCRIPT, hidden_elements, style_sheets
from outliers.auditing.reading.styles import Hiding
from outliers.text.blocks import BREAK
from outliers.text.content import Body, Content, ReadError
from outliers.text.document import Document, content_of, origin_of
from outliers.text.formats.html import read_html
from outliers.text.formats.loading import load_body
from outliers.text.limits import MAX_RANKED
from outliers.text.pages.markup import (
    BLOCKS,
    BREAK_BYTES,
    NOT_TEXT,
    insert_after,
    insert_before,
    parse_as_written,
    tag_ids,
)

MAX_HIDDEN_ELEMENTS = 2_000
_UNREAD = (NOT_TEXT - tag_ids("template")) | tag_ids("svg select textarea")
_LINKS = tag_ids("a area frame")
# Breaks are much of a page's cost. Rows break through their cells, and what ends an item or a cell
# is the next one, or the end of its list or table.
_BLOCKS = BLOCKS - tag_ids("body tr title")
_BREAK_BEFORE_ONLY = tag_ids("br hr li dt dd td th")
_CODE = "pre,code,kbd,samp,tt,xmp"
[_NOSCRIPT], [_IFRAME] = tag_ids("noscript"), tag_ids("iframe")
# The walk gathers these, since each search of the tree would cost half as much as the walk.
_GATHERED = MAY_HIDE_TAGS | {_IFRAME}
_NOTABLE = _UNREAD | _LINKS | _BLOCKS | _GATHERED
_DESCRIPTIONS = ("description", "keywords", "og:description", "og:title")
_WEB_LINK = re.compile(r"\s*(?:https?:)?//", re.IGNORECASE)
# A search for one character is many times sooner than one for two.
_MAY_BE_LEFT_OVER = {
    "{": re.compile(r"\{(?:[{%]|(?<=\$\{)[a-z]\w*\.)"),
    "<": re.compile(r"<[%?]"),
    "[": re.compile(r'\[(?:obj|/?[a-z]{2,6}_|[\w-]{7,14} \w+=")'),
}
_MAX_FORWARDER_SIZE = 2_000
_FORWARDING = re.compile(
    rb"(?:;\s*url\s*=|location(?:\.href)?\s*=|location\.(?:replace|assign)\()"
    rb"""[\s'"]*(http[^\s'">]+)""",
    re.IGNORECASE,
)
_RENDERED_IN_BROWSER = re.compile(rb"\s(?:data-)?(?:ng-[a-z]|v-(?:cloak|if|for|model|bind|on)\b)")


class Link(NamedTuple):
    """A link to another host."""

    url: str
    key: str
    anchor: str
    hidden: int
    """The hidden part of the page that holds it, or -1."""


class HiddenPart(NamedTuple):
    blocks: tuple[str, ...]
    hiding: Hiding


@dataclass
class Markup:
    """What is read from a page's tree before its main text is cut out of it."""

    blocks: tuple[str, ...] = ()
    main: frozenset[str] = frozenset()
    """The blocks that are the page's main text."""
    hidden: list[HiddenPart] = field(default_factory=list)
    links_out: list[Link] = field(default_factory=list)
    links_in: set[str] = field(default_factory=set)
    """The keys of the pages of its own host that it links to."""
    descriptions: list[str] = field(default_factory=list)
    language: str = ""
    """As the page declares it."""
    translations: list[str] = field(default_factory=list)
    canonical: str = ""
    forwards_to: str = ""
    """The key of the page to which a meta tag or a bare script sends the browser."""
    frames: list[str] = field(default_factory=list)
    """The keys of the pages that it loads in an `<iframe>`."""
    code: str | None = None
    """The text of its code samples, if any of its text may be a template's, an error or filler."""
    is_template: bool = False
    """A script fills it in, so its braces are no fault."""


def read_page(document: Document, location: str) -> tuple[Content, Markup]:
    origin, markup = origin_of(document), Markup()
    try:
        loaded = load_body(origin) if isinstance(origin, Body) else None
        if loaded is None or loaded.format != "html":
            content = content_of(document)
        else:
            content = read_html(loaded, "main", partial(_inspect, location=location, markup=markup))
    except ReadError as error:
        return Content(problem=error.problem), markup
    # Some text is in no element: it waits in a script, or behind a tag that was not closed.
    main = raw_blocks(content.raw_text[:MAX_RANKED])
    markup.main = frozenset(main)
    if unseen := markup.main.difference(markup.blocks):
        markup.blocks += tuple(filter(unseen.__contains__, main))
    return content, markup


def _inspect(tree: LexborHTMLParser, source: bytes, location: str, markup: Markup) -> None:
    """This adds breaks to the tree, and takes no text that a reader could see."""
    if tree.body is None:
        return
    base = _read_head(tree, location, markup)
    if len(source) < _MAX_FORWARDER_SIZE and (found := _FORWARDING.search(source)):
        markup.forwards_to = link_key("", found[1].decode(errors="replace")) or ""
    body, sheets = tree.body, style_sheets(tree)
    links, fallbacks, by_tag = _walk(body)
    sources = (node.attrs.get("src") or "" for node in by_tag[_IFRAME])
    markup.frames = [key for url in sources if (key := link_key(base, url))]
    tagged = [node for tag in MAY_HIDE_TAGS for node in by_tag[tag]]
    hidden = hidden_elements(tree, source, sheets, tagged)[-MAX_HIDDEN_ELEMENTS:]
    for node, _ in hidden:
        insert_before(node, BREAK_BYTES)
        insert_after(node, BREAK_BYTES)
    text = body.text_lexbor()[:MAX_RANKED]
    markup.blocks = raw_blocks(text)
    holders: dict[int, int] = {}
    for node, hiding in _outermost(hidden, len(text)):
        _add_hidden(node, hiding, holders, markup)
    _read_links(links, base, holders, markup)
    for html in fallbacks[-MAX_HIDDEN_ELEMENTS:]:
        if "href" in html.lower() and (fallback := parse_as_written(html).body):
            links, holders = _walk(fallback)[0], {}
            _add_hidden(fallback, NO_SCRIPT, holders, markup)
            _read_links(links, base, holders, markup)
    marks = (sign in text and mark.search(text) for sign, mark in _MAY_BE_LEFT_OVER.items())
    if any(marks) or "psum" in text or ".php on" in text:
        samples = [node.text_lexbor() for node in body.css(_CODE)]
        markup.code = " ".join(" ".join(samples).split())
        markup.is_template = _RENDERED_IN_BROWSER.search(source) is not None


def _walk(root: LexborNode) -> tuple[list[LexborNode], list[str], dict[int, list[LexborNode]]]:
    """Mark the blocks and empty the scripts.

    Return the links, what `<noscript>` holds, and the gathered elements by their tag.
    """
    links, fallbacks, by_tag = [], [], defaultdict(list)
    for node in root.traverse():
        tag = node.tag_id
        if tag not in _NOTABLE:
            continue
        if tag in _LINKS:
            links.append(node)
            continue
        if tag in _GATHERED:
            by_tag[tag].append(node)
        if tag in _BLOCKS:
            insert_before(node, BREAK_BYTES)
            if tag not in _BREAK_BEFORE_ONLY:
                insert_after(node, BREAK_BYTES)
        elif tag in _UNREAD:
            if tag == _NOSCRIPT:
                fallbacks.append(node.text())
            while child := node.first_child:
                child.decompose(False)
    return links, fallbacks, by_tag


def raw_blocks(raw_text: str) -> tuple[str, ...]:
    """Return the distinct blocks with their white space as found: few are ever shown."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, raw_text.split(BREAK)))))


def _read_head(tree: LexborHTMLParser, location: str, markup: Markup) -> str:
    """Return the address against which links are resolved."""
    root = tree.root.attributes if tree.root else {}
    markup.language = (root.get("lang") or root.get("xml:lang") or "").lower().split("-")[0]
    base = location
    for node in tree.head.iter() if tree.head else ():
        attributes = node.attributes
        href = attributes.get("href") or ""
        if node.tag == "meta":
            name = (attributes.get("name") or attributes.get("property") or "").lower()
            if name in _DESCRIPTIONS and (words := (attributes.get("content") or "").split()):
                markup.descriptions.append(" ".join(words))
            if (attributes.get("http-equiv") or "").lower() == "refresh":
                target = (attributes.get("content") or "").partition("=")[2].strip("'\" ")
                markup.forwards_to = link_key(base, target) or ""
        elif node.tag == "base" and (key := link_key(location, href)) and host_in(key):
            base = f"https://{key}{'/' * href.endswith('/')}"
        elif "hreflang" in attributes and (key := link_key(base, href)):
            markup.translations.append(key)
        elif attributes.get("rel") == "canonical":
            markup.canonical = link_key(base, href) or ""
    return base


def _outermost(
    hidden: list[tuple[LexborNode, Hiding]], page_size: int
) -> list[tuple[LexborNode, Hiding]]:
    """Leave out what only repeats its parent's hiding, and a page that waits to fade in."""
    kept = {
        node.mem_id: (node, hiding)
        for node, hiding in hidden
        if hiding.is_furtive or not node.css_first("main,h1,article")
        or 2 * len(node.text_lexbor()) < page_size
    }  # fmt: skip
    outermost = []
    for node, hiding in kept.values():
        parent = node.parent
        while parent is not None and (
            parent.mem_id not in kept or kept[parent.mem_id][1].is_furtive < hiding.is_furtive
        ):
            parent = parent.parent
        if parent is None:
            outermost.append((node, hiding))
    return sorted(outermost, key=lambda pair: pair[1].is_furtive)


def _add_hidden(node: LexborNode, hiding: Hiding, holders: dict[int, int], markup: Markup) -> None:
    links = node.css("a[href]")
    link_around = node.parent if node.parent and node.parent.tag == "a" else None
    blocks = raw_blocks(node.text_lexbor()[:MAX_RANKED])
    if link_around and raw_blocks(link_around.text_lexbor()) == blocks:
        links.append(link_around)
    if blocks or links:
        holders.update((link.mem_id, len(markup.hidden)) for link in links)
        markup.hidden.append(HiddenPart(blocks, hiding))


def _read_links(
    links: list[LexborNode], base: str, holders: dict[int, int], markup: Markup
) -> None:
    folder, host = folder_of(base), host_in(key_of(base))
    near: set[str] = set()
    for node in links:
        attributes = node.attrs
        href = attributes.get("href") or attributes.get("src") or ""
        if "//" not in href or not _WEB_LINK.match(href):
            near.add(href if "#/" in href else href.partition("#")[0])
        elif host_in(key := link_key("", href) or "") == host:
            markup.links_in.add(key)
        elif key:
            anchor = " ".join(node.text_lexbor().split())[:300] or _label_of(node)
            markup.links_out.append(Link(href.strip(), key, anchor, holders.get(node.mem_id, -1)))
    keys = (link_key(base if href[0] in "?#" else folder, href) for href in near if href)
    markup.links_in.update(filter(None, keys))


def _label_of(link: LexborNode) -> str:
    image = link.css_first("img[alt]")
    return " ".join((link.attrs.get("title") or (image and image.attrs.get("alt")) or "").split())
