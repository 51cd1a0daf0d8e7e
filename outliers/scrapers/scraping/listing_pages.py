"""What a walk keeps of a listing's page: enough to tell whether another page goes on from it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from outliers.scrapers.layouts import FOLLOW, RecordSchema, items_of
from outliers.scrapers.scraping.designs import are_alike, parts_of, texts_of
from outliers.scrapers.scraping.extraction import finished
from outliers.scrapers.scraping.pagers import Address
from outliers.scrapers.scraping.pages import ScrapedPage
from outliers.scrapers.selectors import Element, is_json

_MAX_EMPTY_TEXTS, _MAX_EMPTY_LENGTH = 3, 120
"""What a page past the end may have of its own, such as its number, and "Nothing found"."""


@dataclass(frozen=True)
class ListingPage:
    id: str
    rows: frozenset[int]
    """A hash of each record. None counts if the recipe cannot read the page."""
    item_links: frozenset[str]
    texts: Mapping[int, int]
    """The length of each text, by its hash."""
    parts: frozenset[str]

    @classmethod
    def of(
        cls, page: ScrapedPage, root: Element, schema: RecordSchema, address: Address
    ) -> "ListingPage":
        records = finished(page.extraction, schema)
        links = [link for one in records if schema.follows for link in items_of(one[FOLLOW])]
        is_read = 2 * len(page.extraction.faults) <= len(schema.names)
        rows = links if schema.follows else map(repr, records if is_read else ())
        reads_json = any(map(is_json, page.extraction.layout.fields.values()))
        return cls(
            page.id,
            frozenset(map(hash, rows)),
            frozenset(filter(None, map(address, links))),
            {hash(text): len(text) for text in texts_of(root, reads_json)},
            parts_of(root),
        )

    def adds_to(self, before: "ListingPage", rows: Set[int]) -> bool:
        """Past their end, sites give an empty page or an earlier one again."""
        is_new = not self.rows <= rows
        if is_new or len(self.rows) > 1:  # One record may well equal another page's.
            return is_new
        own = [length for text, length in self.texts.items() if text not in before.texts]
        return len(own) > _MAX_EMPTY_TEXTS or sum(own) > _MAX_EMPTY_LENGTH

    def is_built_like(self, other: "ListingPage") -> bool:
        return are_alike(self.parts, other.parts, 0.5)
