"""One page with everything that is worked out about it, each part once and on first use."""

import re
from collections import Counter
from functools import cached_property

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree, Html
from outliers.scrapers.repairing.parsing.groups import Groups, groups_of
from outliers.scrapers.repairing.parsing.matches import TEXT, Getter, Values, all_matches
from outliers.scrapers.repairing.parsing.metadata import metadata_values
from outliers.scrapers.repairing.parsing.regions import Regions
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.scrapers.repairing.parsing.soup import Soup
from outliers.scrapers.selectors import Element, Selector

ORIGIN = re.compile(r"https?://[^/?#]+(?=/)")


class ParsedPage(FlatTree):
    def __init__(self, page: Html) -> None:
        super().__init__(page)
        self.regions = Regions(self)
        self.soup = Soup(self)
        self._groups: dict[Getter, Groups] = {}

    def groups(self, getter: Getter) -> Groups:
        if getter not in self._groups:
            self._groups[getter] = groups_of(all_matches(self, getter), self.regions.labels)
        return self._groups[getter]

    @cached_property
    def declared(self) -> dict[str, Values]:
        return {name: Values(texts) for name, texts in metadata_values(self).items()}

    @cached_property
    def heading_text(self) -> str:
        heading = self.regions.heading
        return "" if heading is None else self.text_of(heading, 300)

    @cached_property
    def titles(self) -> list[str]:
        """Give the keys of the heading, if there is one, and of the other titles of the page."""
        titles = [self.text_of(index, 300) for index in self.by_tag.get("title", [])[:1]]
        for name in ("og:title", "headline", "name"):
            titles += self.declared[name].texts[:1] if name in self.declared else []
        return [key_of(title) for title in (self.heading_text, *titles) if title]

    @cached_property
    def keys(self) -> frozenset[str]:
        """Give the key of every element's text and of every text node."""
        return frozenset((*self.groups(TEXT).matches.keys, *self.node_keys))

    @cached_property
    def origins(self) -> frozenset[str]:
        """Give the sites that the page's links and images name in full, as more than a rarity."""
        addresses = self.root.xpath("//a/@href | //img/@src | //img/@data-src")
        named = Counter(origin[0] for one in addresses if (origin := ORIGIN.match(one)))
        relative = sum(one.startswith("/") for one in addresses)
        return frozenset(origin for origin, count in named.items() if count * 4 > relative)

    def scopes(self, each: Selector | None) -> list[Element]:
        """Return the elements from which the fields' selectors start."""
        return each.elements(self.root) if each else [self.root]
