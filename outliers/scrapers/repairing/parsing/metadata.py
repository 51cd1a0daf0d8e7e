"""What a page says about itself to machines, in JSON-LD and meta tags."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml import etree

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.names import words_in
from outliers.scrapers.selectors import collapsed
from outliers.text.formats.loading import decode_html
from outliers.text.pages.structured_data import StructuredData

_MAX_DEPTH = 8
_MAX_VALUES = 200
_ASIDES = re.compile("Organization|WebSite|BreadcrumbList|ImageObject|VideoObject|Review$|Comment")
_PLAIN_PARTS = frozenset({"name", "text", "itemListElement", "item", "@graph", "mainEntity"})
_TAG = re.compile(r"<[^<>]*>")
_MEANING_WORDS = """
    title author summary tag ingredient instruction date price image rating brand sku
"""
_MEANINGS = frozenset(_MEANING_WORDS.split())


def metadata_values(page: FlatTree) -> dict[str, list[str]]:
    """Return values by property, such as `og:title` or `offers.price`."""
    found: dict[str, list[str]] = defaultdict(list)
    source = decode_html(page.source) if isinstance(page.source, bytes) else page.source
    data = StructuredData(source or etree.tostring(page.root, encoding="unicode", method="html"))
    meta = [(name, value) for name, values in data.meta.items() for value in values]
    linked = [pair for item in data.json_ld for pair in _properties(item, (), 0)]
    for name, value in (*_title_parts(page), *meta, *linked):
        found[name].append(collapsed(html.unescape(_TAG.sub("", value[:1000]))))
    return {
        name: values
        for name, given in found.items()
        if (values := list(filter(None, dict.fromkeys(given)))[:_MAX_VALUES])
    }


def meaning_of(name: str) -> str | None:
    """Return what a property holds, so that `og:title` and `headline` can stand for each other."""
    if name == "name":
        return "title"
    words = words_in(re.split("[.:]", name)[-1]) - {"recipe", "value", "news", "article"}
    if "." in name and not words & {"price", "rating"}:
        return None
    return next(iter(words)) if len(words) == 1 and words <= _MEANINGS else None


def is_aside(kind: str) -> bool:
    """Tell a type of JSON-LD item that is seldom what its page is about."""
    return bool(_ASIDES.search(kind))


def _title_parts(page: FlatTree) -> Iterator[tuple[str, str]]:
    """Yield both ends of "Blue kettle | Shop". Only an old page can tell which is the item."""
    for index in page.by_tag.get("title", [])[:1]:
        parts = re.split(r" [-|–—·»] ", page.text_of(index, 300))
        yield from (("title.start", parts[0]), ("title.end", parts[-1]))


def _properties(data: Any, path: tuple[str, ...], depth: int) -> Iterator[tuple[str, str]]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(data, list):
        for item in data:
            yield from _properties(item, path, depth + 1)
    elif isinstance(data, dict):
        if not path and (aside := _ASIDES.search(str(data.get("@type")))):
            path = (aside[0],)
        for key, value in data.items():
            if key in _PLAIN_PARTS and not (key == "name" and "text" in data):
                yield from _properties(value, path, depth + 1)
            elif not key.startswith("@"):
                yield from _properties(value, (*path, key), depth + 1)
    elif isinstance(data, str | int | float):
        yield ".".join(path) or "name", str(data)
