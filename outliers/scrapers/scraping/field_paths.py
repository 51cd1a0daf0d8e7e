"""The paths at which a selector finds its values. A move shows what a value's look cannot."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from sys import intern
from typing import NamedTuple

from outliers.scrapers.layouts import Layout, RecordSchema
from outliers.scrapers.scraping.memory import GoodPage
from outliers.scrapers.selectors import (
    Element,
    compile_selector,
    owner_of,
    parse_page,
    scopes_of,
    value_of,
)

_MAX_RECORDS, _MAX_ITEMS, _MAX_LEVELS = 10, 50, 8
_NUMBERS = re.compile(r"\d+")


class FieldPath(NamedTuple):
    name: str
    selector: str
    path: str


@dataclass(frozen=True)
class FieldPaths:
    known: frozenset[FieldPath] = frozenset()
    """Those that the fields have on good pages."""
    wrong: Mapping[FieldPath, str] = field(default_factory=dict)
    """Those that were found to hold something else, each with the reason."""

    @classmethod
    def of(cls, pages: Iterable[GoodPage], schema: RecordSchema) -> "FieldPaths":
        found = (paths_on(parse_page(page.html), page.layout, schema) for page in pages)
        return cls(frozenset().union(*found))


def paths_on(page: Element, layout: Layout, schema: RecordSchema) -> frozenset[FieldPath]:
    scopes = scopes_of(page, layout.each)
    return frozenset(
        FieldPath(name, selector, intern(path))
        for name, selector in layout.fields.items()
        for scope in scopes[:_MAX_RECORDS]
        for path in _paths(scope, selector, name in schema.lists)
    )


def _paths(scope: Element, selector: str, is_list: bool) -> set[str]:
    if query := compile_selector(selector).json:
        # A path such as `$.name` may slip to the name of another item.
        nodes = query.nodes(scope)[:1]
        return {
            " ".join([one.kind, *(at for at in one.location if isinstance(at, str))])
            for one in nodes
        }
    owners = map(owner_of, filter(value_of, compile_selector(selector).matches(scope)))
    elements = list(islice((one for one in owners if one is not None), _MAX_ITEMS))
    if is_list:
        return set(map(_path, elements))
    # A single value is the first match, so a second match may be the one that is meant.
    return {_path(first) + " …" * (len(elements) > 1) for first in elements[:1]}


def _path(element: Element) -> str:
    """An ancestor's later classes, and numbers in any, often belong to the item."""
    steps = [".".join([element.tag, *element.get("class", "").split()])]
    for above in islice(element.iterancestors(), _MAX_LEVELS):
        if above.tag not in ("body", "html"):
            steps.append(".".join([above.tag, *above.get("class", "").split()[:1]]))
    return _NUMBERS.sub("9", " ".join(steps))
