"""What a recipe asks for, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from outliers.scrapers.selectors import Element, absolute_link, records_of
from outliers.scrapers.verifying import Profile, Rules

Record = dict[str, str | list[str] | None]
PAGE_KEY = "_page"
"""The key under which `scrape` names a record's page."""

FOLLOW = "follow"
"""The field that holds a row's link to its item."""
NOWHERE = ":not(*)"
"""The selector of a field that a design does not show."""

MAX_LAYOUTS = 5


@dataclass(frozen=True)
class Layout:
    """The selectors for one design of a site."""

    fields: Mapping[str, str]
    each: str | None = None
    """The selector of a repeated record. The fields are then looked for inside each match."""


@dataclass(frozen=True)
class Pager:
    """How to get from a listing's page to the next."""

    selectors: tuple[str, ...]
    """The newest first."""
    parameter: str | None = None
    """The query parameter that takes the selected value, if that is a cursor and not a link."""

    def with_selector(self, selector: str) -> "Pager":
        return replace(
            self, selectors=tuple(dict.fromkeys([selector, *self.selectors]))[:MAX_LAYOUTS]
        )


@dataclass(frozen=True)
class RecordSchema:
    """What every page must deliver, whatever its layout."""

    names: tuple[str, ...]
    lists: frozenset[str]
    rules: Rules
    """A list's rule holds for each of its items. The numbers of records are those of one page."""
    follows: bool = False
    """Whether the field `FOLLOW` leads on to other pages."""

    @property
    def kept_names(self) -> tuple[str, ...]:
        """Give the fields that the records keep."""
        return tuple(name for name in self.names if not (self.follows and name == FOLLOW))

    def for_values(self, records: Sequence[Record], profile: Profile | None) -> "RecordSchema":
        """Return the schema with each rule reading numbers as its field writes them."""
        known = profile.fields if profile else {}
        rules = {
            name: rule.for_column(
                (item for record in records for item in items_of(record[name])),
                known[name].sample if name in known else (),
            )
            for name, rule in self.rules.fields.items()
        }
        return replace(self, rules=replace(self.rules, fields=rules))

    def records(self, page: Element, layout: Layout, base_url: str) -> list[Record]:
        """A single value is the first match, as with Scrapy's `get`."""
        records = records_of(page, layout.fields, layout.each)
        for found in records if self.follows else ():
            # A link is the same one, whether a theme writes it in full or not.
            found[FOLLOW] = [absolute_link(base_url, link) for link in found[FOLLOW]]
        return [
            {
                name: values if name in self.lists else next(iter(values), None)
                for name, values in found.items()
            }
            for found in records
        ]


def items_of(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []
