"""A JSON field as it was, and the JSON in which it is sought."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from outliers.scrapers.page_json import JsonNode, JsonQuery, json_texts, scalars_of
from outliers.scrapers.repairing.json_fields.outline import JsonValues, Leaf, Outline
from outliers.scrapers.repairing.parsing.matches import Values
from outliers.scrapers.repairing.parsing.similarity import is_figure, measures_of, shape_of
from outliers.scrapers.selectors import Element, Selector

_FILTER = re.compile(r"\[\s*\?(?:[^\[\]]|\[[^\[\]]*\])*\]")
_KEY = re.compile(r"""\[\s*(?:'([^']*)'|"([^"]*)")\s*\]|\.([^.\[\]*]+)""")
_LITERAL = re.compile(r"""==\s*(?:'([^']*)'|"([^"]*)")""")
_MIN_TELLING_LENGTH = 4
_FORMAT = re.compile(
    r"(?P<address>https?:|/)|(?P<date>\d{4}-\d\d-\d\d)|(?P<duration>P(?=.*\d)[\dYMWDTHS.]+$)"
    r"|(?P<flag>(?i:true|false)$)|(?P<figure>\W{0,2}\d[\d.,]*(?: ?\S{1,12})?$)"
)


class JsonPage:
    """One page, and the records on it from which the fields' paths start."""

    def __init__(self, root: Element, each: Selector | None) -> None:
        self.root, self.each = root, each
        self.scopes = each.elements(root) if each else [root]
        self._outlines: dict[str, Outline] = {}

    @cached_property
    def _records(self) -> list[JsonNode] | None:
        return self.each.json.records(self.root) if self.each and self.each.json else None

    def outline(self, query: JsonQuery) -> Outline:
        """Return the JSON that a query looks into or, if that is gone, all that there is."""
        name = "" if self._records is not None else query.source
        name = name if query.holders else name.partition(":")[0]
        if name not in self._outlines:
            starts = self._records
            if starts is None:
                starts = [text for scope in self.scopes for text in query.texts_on(scope)]
                starts = starts or [text for scope in self.scopes for text in json_texts(scope)]
            self._outlines[name] = Outline(starts, are_records=self.each is not None)
        return self._outlines[name]

    def leaves(self, query: JsonQuery) -> list[Leaf]:
        if self._records is None:
            nodes = [node for scope in self.scopes for node in query.nodes(scope)]
        else:
            nodes = [
                record.at(match.value, *match.location)
                for record in self._records
                for match in query.path.find(record.value)
            ]
        return self.outline(query).leaves_at(one for node in nodes for one in scalars_of(node))

    def cells(self, selector: Selector) -> list[list[str]]:
        return [cell for scope in self.scopes if (cell := selector.values(scope))]


class Look(NamedTuple):
    """What some values look like, by the first few."""

    length: float
    """On a logarithmic scale."""
    digits: float
    capitals: float
    shapes: list[str]
    is_address: bool

    @classmethod
    def of(cls, texts: Sequence[str], most: int = 5) -> "Look":
        texts = texts[:most]
        digits, capitals, *_ = map(fmean, zip(*map(measures_of, texts), strict=True))
        length = fmean([math.log(len(text) + 3) for text in texts])
        is_address = texts[0].startswith(("http:", "https:", "/"))
        return cls(length, digits, capitals, list(map(shape_of, texts)), is_address)


@dataclass(frozen=True)
class GoodValues:
    """A field on one good page, or in good records."""

    values: Values
    telling: dict[str, float]
    """The keys of the values round it, each with its weight. They show whether an item recurs."""
    per_record: int
    outline: Outline | None = None
    leaves: Sequence[Leaf] = ()

    @classmethod
    def on_page(cls, page: JsonPage, query: JsonQuery) -> "GoodValues":
        outline, leaves = page.outline(query), page.leaves(query)
        # `$.name` may reach into other scripts too. The first match is the field.
        leaves = [leaf for leaf in leaves if leaf.family.identity == leaves[0].family.identity]
        home = leaves[0].family if leaves else None
        telling = {
            key: 1 / len(keys) ** 0.5 / _distance(family.keys, home.keys) ** 2
            for family, keys in outline.value_keys.items()
            if home and family.kind == home.kind and not "".join(family.keys[-1:]).startswith("@")
            for key in keys
            if len(key) >= _MIN_TELLING_LENGTH
        }
        records = [leaf.record for leaf in leaves]
        most = max(map(records.count, set(records[:200])), default=0)
        return cls(JsonValues([leaf.text for leaf in leaves]), telling, most, outline, leaves)

    def recurrence(self, outline: Outline) -> float:
        """Return how much of what stood round the field a page shows again."""
        shown = sum(weight for key, weight in self.telling.items() if key in outline.shown)
        return shown / (sum(self.telling.values()) or 1)


@dataclass(frozen=True)
class JsonField:
    name: str
    selector: Selector
    query: JsonQuery
    examples: Sequence[GoodValues]
    is_list: bool

    @cached_property
    def values(self) -> Values:
        texts = [text for example in self.examples for text in example.values.texts]
        return JsonValues(texts[:: len(texts) // 200 + 1])

    @cached_property
    def look(self) -> Look:
        return Look.of(self.values.texts, 30)

    @cached_property
    def value_keys(self) -> frozenset[str]:
        return frozenset(key for example in self.examples for key in example.values.keys)

    @cached_property
    def are_figures(self) -> bool:
        """Dates, counts and prices change, and recur by chance."""
        return all(
            is_figure(text[:19] if text[:4].isdigit() else text) for text in self.values.texts
        )

    @cached_property
    def is_optional(self) -> bool:
        return any(not len(example.values) for example in self.examples)

    @cached_property
    def old(self) -> GoodValues | None:
        """Give the field on an old page."""
        return next((example for example in self.examples if example.leaves), None)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        if self.old:
            return self.old.leaves[0].family.keys
        found = ("".join(parts) for parts in _KEY.findall(_FILTER.sub("", self.query.path.text)))
        return tuple(key for key in found if key != "@graph")

    @cached_property
    def labels(self) -> frozenset[str]:
        """Give the type of its item, and what its path's filters ask for."""
        named = {"".join(parts) for parts in _LITERAL.findall(self.query.path.text)}
        if self.old:
            return frozenset({*named, self.old.leaves[0].family.kind} - {""})
        return frozenset({*named, "" if self.query.holders else self.query.source[8:]} - {""})


def format_of(text: str) -> str:
    """Return what stays the same from item to item: "date", say. Any words are "text"."""
    found = _FORMAT.match(text[:40])
    return (found and found.lastgroup) or "text"


def _distance(keys: Sequence[str], other: Sequence[str]) -> int:
    """Return 1 for two keys of one object, and more for each object between them."""
    shared = 0
    while shared < min(len(keys), len(other)) - 1 and keys[shared] == other[shared]:
        shared += 1
    return max(len(keys) + len(other) - 2 * shared - 1, 1)
