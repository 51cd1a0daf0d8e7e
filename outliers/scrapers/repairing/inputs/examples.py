"""What the scraper gave when it worked, and which of it a new page shows again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

from outliers.scrapers.repairing.parsing.matches import Matches, Values, in_step, selected_matches
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import is_figure, key_of
from outliers.scrapers.selectors import Selector, collapsed
from outliers.scrapers.verifying.profile import MAX_RUNS

_MIN_SHARED_TEXT = 0.2
_MIN_SHARED_TEXT_UNTITLED = 0.6


@dataclass(frozen=True)
class Example:
    """The good values of one page. Where the page itself is at hand, they are `Matches` on it."""

    values: Mapping[str, Values]
    page: ParsedPage | None = None
    pooled: bool = False
    """Whether the values come from any number of pages, so that their count says nothing."""
    is_list: bool = True
    """Whether one page shows many of the pooled values."""
    lists: frozenset[str] = frozenset()
    """The fields of which a record has several values."""
    sizes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Of pooled values, how many each page had, where that is known."""

    @classmethod
    def of_page(
        cls, page: ParsedPage, selectors: Mapping[str, Selector], each: Selector | None
    ) -> "Example":
        scopes = page.scopes(each)
        found = {name: selected_matches(page, one, scopes) for name, one in selectors.items()}
        return cls(found, page)

    @classmethod
    def of_records(
        cls, records: Sequence[Mapping[str, Any]], names: Iterable[str], pooled: bool = False
    ) -> "Example":
        values = {
            name: Values([text for record in records for text in texts_in(record.get(name))])
            for name in names
        }
        lists = {name for name in values for one in records if len(texts_in(one.get(name))) > 1}
        return cls(values, pooled=pooled, lists=frozenset(lists))

    @classmethod
    def of_samples(cls, samples: Mapping[str, Sequence[list[str]]], repeated: bool) -> "Example":
        """Make do with a profile's cells, which belong to no page in particular."""
        values = {
            name: Values([text for cell in cells for text in cell])
            for name, cells in samples.items()
        }
        sizes = {name: list(map(len, cells)) for name, cells in samples.items()}
        lists = frozenset(name for name in sizes if max(sizes[name], default=0) > 1)
        return cls(
            values, pooled=True, is_list=repeated, lists=lists, sizes={} if repeated else sizes
        )

    def matches(self, name: str) -> Matches | None:
        values = self.values[name]
        return values if isinstance(values, Matches) and len(values) else None

    @cached_property
    def is_listing(self) -> bool:
        """Tell whether the values are rows that come and go: records, links or table cells."""
        if self.page is None:
            return self.pooled and self.is_list
        lists = [one for one in map(self.matches, self.values) if one and len(one) > 1]
        rows = self.page.regions.in_row
        return any(rows[one.elements].all() for one in lists) or any(
            in_step(one.elements, other.elements) for one, other in combinations(lists, 2)
        )

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for values in self.values.values() for key in values.keys)

    @cached_property
    def visible_keys(self) -> frozenset[str]:
        """Leave out links and image addresses, which a page's text would not show."""
        return frozenset(
            key
            for values in self.values.values()
            for key, text in zip(values.keys, values.texts, strict=True)
            if not text.startswith(("/", "http:", "https:"))
        )


def texts_in(value: Any) -> list[str]:
    """Return a record's cell as the list of texts that a selector would have given."""
    items = value if isinstance(value, list | tuple) else [value]
    return [text for item in items if item is not None and (text := collapsed(str(item)))]


def same_item_of(page: ParsedPage, examples: Sequence[Example]) -> Example | None:
    """Return the example that shows the same item as the page, if any does."""
    for example in examples:
        if example.is_listing:
            # A listing keeps its title and its introduction while all its rows change.
            if _shows_rows(page, example):
                return example
        elif example.page is not None and _is_same_item(example.page, page):
            return example
    records = [example for example in examples if example.page is None and not example.pooled]
    return _same_item_record(page, records) if records else None


def _shows_rows(page: ParsedPage, listing: Example) -> bool:
    names = [key for key in listing.visible_keys if not is_figure(key)] or listing.keys
    shown = sum(key in page.keys for key in names) / max(len(names), 1)
    return shown > _MIN_SHARED_TEXT_UNTITLED


def _is_same_item(old: ParsedPage, new: ParsedPage) -> bool:
    """Ask for the same title and some of the same text: a site's name may be every title."""
    shared = _shared_text(old, new)
    if not (old.titles and new.titles):
        return shared >= _MIN_SHARED_TEXT_UNTITLED
    if old.heading_text and new.heading_text:
        agree = _says(old.titles[0], new.titles) or _says(new.titles[0], old.titles)
    else:
        agree = any(_says(title, new.titles) for title in old.titles)
    if not agree and old.heading_text and shared >= _MIN_SHARED_TEXT_UNTITLED:
        # The site's name may have taken over the `h1`.
        below = new.by_tag.get("h2", [])
        return any(key_of(new.text_of(index, 300)) == old.titles[0] for index in below[:1])
    return agree and shared >= _MIN_SHARED_TEXT


def _says(title: str, others: Sequence[str]) -> bool:
    return any(other.startswith(title) for other in others)


def _shared_text(old: ParsedPage, new: ParsedPage) -> float:
    regions = old.regions
    content = (
        regions.in_main_content & ~regions.boilerplate.any(axis=1) & ~regions.unseen
    ).tolist()
    keys = [key for key, owner in zip(old.node_keys, old.node_owner, strict=True) if content[owner]]
    keys = [key for key in keys if key not in old.titles]
    keys = keys[:: len(keys) // 200 + 1]
    text = "".join(new.node_keys)
    total = sum(len(key) for key in keys if len(key) > 5)
    found = sum(len(key) for key in keys if len(key) > 5 and key[:30] in text)
    return found / total if total else _MIN_SHARED_TEXT


def _same_item_record(page: ParsedPage, records: Sequence[Example]) -> Example | None:
    """Go by the values that only one item has. Other items may be named in a side box."""
    holders = defaultdict(list)
    for record in records:
        for key in record.keys:
            holders[key].append(record.keys)

    def is_own(key: str, keys: frozenset[str]) -> bool:
        """Several runs hold an item several times, and a value may have changed in between."""
        return len(holders[key]) == 1 or (
            len(holders[key]) <= min(MAX_RUNS, len(records) // 2)
            and all(2 * len(keys & one) >= min(len(keys), len(one)) for one in holders[key])
        )

    def shown(record: Example) -> tuple[bool, int, float]:
        own = [key for key in record.visible_keys if is_own(key, record.keys)]
        found = [key for key in own if key in page.keys]
        names = sum(not is_figure(key) for key in found)
        return key_of(page.heading_text) in own, names, len(found) / max(len(own), 1)

    best = max(reversed(records), key=shown)
    is_heading, names, share = shown(best)
    if is_heading or (len(records) == 1 and share >= 0.5):
        return best
    return best if names > 1 and share > 0.5 else None
