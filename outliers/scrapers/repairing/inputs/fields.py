"""All that is known of a field before the search: its values, its place and its names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.scrapers.layouts import FOLLOW
from outliers.scrapers.repairing.inputs.examples import Example
from outliers.scrapers.repairing.parsing.matches import Getter, Matches, Values, unwrapped
from outliers.scrapers.repairing.parsing.names import words_in
from outliers.scrapers.repairing.parsing.regions import SUPERSEDED
from outliers.scrapers.selectors import Selector

_MAX_SAMPLED = 200


@dataclass(frozen=True)
class Field:
    name: str
    selector: Selector
    examples: Sequence[Example]
    each: Selector | None = None

    @property
    def getter(self) -> Getter:
        return Getter.of(self.selector)

    @cached_property
    def values(self) -> Values:
        """Give an even sample of the good values."""
        pairs = [
            pair
            for example in self.examples
            for pair in zip(
                example.values[self.name].texts, example.values[self.name].lengths, strict=True
            )
        ]
        pairs = pairs[:: len(pairs) // _MAX_SAMPLED + 1]
        return Values([text for text, _ in pairs], [length for _, length in pairs])

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for one in self.examples for key in one.values[self.name].keys)

    @cached_property
    def counts(self) -> list[int]:
        """Give the number of values on each good page that had any."""
        counts = [len(one.values[self.name]) for one in self.examples if not one.pooled]
        counts += [size for one in self.examples for size in one.sizes.get(self.name, ())]
        return [count for count in counts if count]

    @property
    def is_plural(self) -> bool:
        """Tell `authors` from `author`: one value on the old page may be a list of one."""
        return bool(re.search(r"[^sui]s$", self.name.lower())) or self.each is not None

    @cached_property
    def is_optional(self) -> bool:
        return any(not len(example.values[self.name]) for example in self.examples)

    def old_matches(self, same_item: Example | None) -> Matches | None:
        """Return the field on an old page, at best on one of the same item."""
        examples = [same_item, *self.examples] if same_item else self.examples
        return next(filter(None, (example.matches(self.name) for example in examples)), None)

    @cached_property
    def name_words(self) -> frozenset[str]:
        words = words_in("title link" if self.name == FOLLOW else self.name)
        return words | {"title"} if self.name.lower() == "name" else words

    @cached_property
    def selector_words(self) -> frozenset[str]:
        return words_in(self.selector.text)

    @property
    def names_a_former_value(self) -> bool:
        words = self.name_words | self.selector_words
        return self.selector_tag in ("del", "s") or not words.isdisjoint(SUPERSEDED.split())

    @cached_property
    def selector_tag(self) -> str:
        """Give the tag that the selector ends on, if it names one."""
        path = re.sub(
            r"\[[^\]]*\]|::.*|/(?:@.*|text\(\))|\(.*?\)", "", unwrapped(self.selector).text
        )
        tag = re.match(r"[a-z][a-z0-9]*", re.split(r"[\s>+~/]+", path.strip())[-1])
        return tag[0] if tag else ""
