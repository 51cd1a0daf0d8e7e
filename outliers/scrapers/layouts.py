"""What a recipe asks for, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass

from outliers.scrapers.selectors import Element, records_of
from outliers.scrapers.verifying import Rules

Record = dict[str, str | list[str] | None]
PAGE_KEY = "_page"
"""The key under which `scrape` names a record's page."""

MAX_LAYOUTS = 5


@dataclass(frozen=True)
class Layout:
    """The selectors for one design of a site."""

    fields: Mapping[str, str]
    each: str | None = None
    """The selector of a repeated record. The fields are then looked for inside each match."""


@dataclass(frozen=True)
class RecordSchema:
    """What every page must deliver, whatever its layout."""

    names: tuple[str, ...]
    lists: frozenset[str]
    rules: Rules
    """A list's rule holds for each of its items. The numbers of records are those of one page."""

    def records(self, page: Element, layout: Layout) -> list[Record]:
        """A single value is the first match, as with Scrapy's `get`."""
        return [
            {
                name: values if name in self.lists else next(iter(values), None)
                for name, values in found.items()
            }
            for found in records_of(page, layout.fields, layout.each)
        ]


def items_of(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []
