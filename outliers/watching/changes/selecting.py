"""The part of a page or of XML that CSS or XPath selects, or leaves out."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any

from lxml import etree

from outliers.scrapers.selectors import compile_selector, owner_of, parse_page, value_of
from outliers.text.content import ReadError
from outliers.text.formats.json_paths import is_json_path, parse_json
from outliers.text.formats.surrogates import with_whole_characters
from outliers.text.pages.markup import parse_html, with_end_tags
from outliers.text.pages.structured_data import StructuredData
from outliers.watching.changes.html_blocks import html_blocks
from outliers.watching.changes.json_blocks import json_blocks
from outliers.watching.changes.snapshots import Block

_XML_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_FEED_START = re.compile(r"\s*<(?:rss|feed|rdf:RDF)\b")
_HTML_ROOT = re.compile(r"<html\b", re.IGNORECASE)
_PAGE_ROOTS = ("html", "body", "main", "article", "section", "div", "p")
_TABLE_PARTS = ("tr", "td", "th", "tbody", "thead", "tfoot")
_MAX_VALUE_LENGTH = 80


def selected_blocks(markup: str, selector: str, left_out: Sequence[str], host: str) -> list[Block]:
    if is_json_path(selector):
        data = StructuredData(markup)
        scripts = (*data.json_ld, *data.app_data)
        return [block for value in scripts for block in json_blocks(value, selector)]
    is_xml = _XML_DECLARATION.match(markup) or _FEED_START.match(markup)
    in_xml = (_matches(root, selector, left_out) for root in (_xml_trees(markup) if is_xml else ()))
    if matches := max(in_xml, key=len, default=None):
        return _blocks([_xml_markup(match) for match in matches], host)
    matches = _matches(parse_page(with_end_tags(markup)), selector, left_out)
    values = [_json_in(match) for match in matches]
    from_json = [block for value in values if value is not None for block in json_blocks(value)]
    others = [match for match, value in zip(matches, values, strict=True) if value is None]
    return _blocks([_html_markup(match) for match in others], host) + from_json


def xml_blocks(markup: str, left_out: Sequence[str]) -> Iterator[Block]:
    """Yield a line for each element of XML data, whose values are often in its attributes."""
    root = next(_xml_trees(markup), None)
    if root is None or root.tag in _PAGE_ROOTS:
        return
    _leave_out(root, left_out)
    for number, record in enumerate([root, *root.iterchildren(etree.Element)]):
        for element in record.iter(etree.Element) if number else [root]:
            name = _local(element.tag)
            values = [f"{_local(key)}={value}" for key, value in element.items()]
            values += [element.text or "", *(child.tail or "" for child in element)]
            if text := " ".join(" ".join(values).split()):
                yield Block(f"{name}: {text}", place=name, records=(number,))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def without_matches(html: str, selectors: Sequence[str]) -> str:
    root = parse_page(with_end_tags(html))
    _leave_out(root, selectors)
    return etree.tostring(root, encoding="unicode", method="html")


def _matches(root: Any, selector: str, left_out: Sequence[str]) -> list[Any]:
    # Selecting comes first, since positions such as :nth-child count the whole page.
    found = [(match, owner_of(match)) for match in compile_selector(selector).matches(root)]
    gone = _leave_out(root, left_out)
    return [match for match, owner in found if owner not in gone]


def _leave_out(root: Any, selectors: Sequence[str]) -> set[Any]:
    usable = [compile_selector(one) for one in selectors if not is_json_path(one)]
    found: list[Any] = [
        match for one in usable for match in one.matches(root) if owner_of(match) is match
    ]
    gone = {inner for element in found for inner in element.iter()}
    for element in found:
        element.clear(keep_tail=True)
    return gone


def _xml_trees(markup: str) -> Iterator[Any]:
    """Yield XML as it is written, then with its names in lower case, as CSS asks for them."""
    if _HTML_ROOT.search(markup, 0, 2000):
        return
    declaration = _XML_DECLARATION.match(markup)
    data = markup[declaration.end() if declaration else 0 :].encode(errors="replace")
    for spell in (str, str.lower):
        parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
        try:
            root = etree.fromstring(with_whole_characters(data), parser)
            for element in root.iter(etree.Element) if root is not None else ():
                # Without its default namespace, `entry > title` finds what it says.
                name = etree.QName(element)
                space = f"{{{name.namespace}}}" if element.prefix else ""
                element.tag = space + spell(name.localname)
        except (etree.XMLSyntaxError, ValueError):
            return
        if root is not None:
            yield root


def _xml_markup(match: Any) -> str:
    is_element = owner_of(match) is match
    texts = match.itertext() if is_element else [value_of(match)]
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text.strip())


def _html_markup(match: Any) -> str:
    if isinstance(match, str) or match.tag in ("script", "title", "textarea", "svg"):
        return escape(value_of(match))
    markup = etree.tostring(match, encoding="unicode", method="html", with_tail=False)
    return f"<table>{markup}</table>" if match.tag in _TABLE_PARTS else markup


def _json_in(match: Any) -> Any:
    owner = owner_of(match)
    try:
        return parse_json(value_of(match)) if owner is not None and owner.tag == "script" else None
    except ReadError:
        return None


def _blocks(parts: Sequence[str], host: str) -> list[Block]:
    body = parse_html("".join(f"<article>{part}</article>" for part in parts)).body
    found = [one.block for one in html_blocks(body, host)] if body else []
    only_adverts = all(block.zone == "advert" for block in found)
    shared = {a.records[:1] for a, b in pairwise(found) if a.records[:1] == b.records[:1]}
    return [
        block._replace(
            zone="advert" if block.zone == "advert" and not only_adverts else "main",
            is_followed=block.records[:1] not in shared and len(block.text) <= _MAX_VALUE_LENGTH,
        )
        for block in found
    ]
