"""What a field's good values have in common, and how far one value departs from that.

Everything is counted over distinct values: thirty rows of one team say no more than one does.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from statistics import fmean
from typing import Any

from outliers.scrapers.verifying.model.traits import Traits, traits_of
from outliers.scrapers.verifying.model.weights import VALUE_MODEL

CATEGORIES = ("first", "last", "decimals")
SETS = ("contents", "marks", "pairs", "words")
_MIN_USUAL_SHARE = 0.7
_MAX_Z_SCORE = 8.0
_MIN_SERIAL_VALUES = 8
_USUAL_SIZE = 2
"""In standard deviations."""
_PLAIN_TRAITS = attrgetter(*CATEGORIES, "contents", "marks", "pairs", "length", "tokens", "digits")


class CategoryCounts:
    """A trait of which each value has one, such as the kind of its first token."""

    def __init__(self, seen: Iterable[str]) -> None:
        self.counts = Counter(seen)
        self._total = self.counts.total()
        self._singletons = sum(count == 1 for count in self.counts.values())

    def surprise(self, trait: str, left_out: bool) -> float:
        """Where many good values are one of a kind, one more is no surprise (Good-Turing)."""
        count = self.counts[trait] - left_out
        singletons = self._singletons - (left_out and count == 0)
        return -math.log(min(1, (count + singletons + 0.5) / (self._total - left_out + 1)))

    def is_new(self, trait: str, left_out: bool) -> bool:
        return self.counts[trait] == left_out


class SetCounts:
    """A trait of which each value has several, such as its punctuation marks."""

    def __init__(self, seen: Sequence[frozenset[str]]) -> None:
        self.counts = Counter(part for parts in seen for part in parts)
        self._total = len(seen)
        self.usual = sorted(p for p, n in self.counts.items() if n >= _MIN_USUAL_SHARE * len(seen))
        self._singletons = {part for part, count in self.counts.items() if count == 1}
        self._with_singletons = sum(not self._singletons.isdisjoint(parts) for parts in seen)

    def new_share(self, parts: frozenset[str], left_out: bool) -> float:
        new = parts & self._singletons if left_out else parts.difference(self.counts)
        return len(new) / len(parts) if parts else 0

    def surprise_of_new(self, parts: frozenset[str], left_out: bool) -> float:
        if not self.new_share(parts, left_out):
            return 0
        return -math.log((self._with_singletons - left_out + 0.5) / (self._total - left_out + 1))

    def surprise_of_lack(self, parts: frozenset[str], left_out: bool) -> float:
        most = max((self.counts[part] for part in self.usual if part not in parts), default=0)
        others = self._total - left_out
        return -math.log((others - most + 0.5) / (others + 1)) if most else 0


class Distribution:
    """A measure on a logarithmic scale. `slack` sets the least standard deviation."""

    def __init__(self, seen: Sequence[float], slack: float) -> None:
        self.middle = fmean(seen)
        deviation = math.dist(seen, [self.middle] * len(seen)) / math.sqrt(len(seen))
        self._deviation = math.hypot(deviation, slack * (1 + 4 / len(seen)))

    def distance(self, measure: float) -> float:
        return max(-_MAX_Z_SCORE, min(_MAX_Z_SCORE, (measure - self.middle) / self._deviation))


class FieldStatistics:
    def __init__(self, values: Iterable[str]) -> None:
        self.values = tuple(values)
        self.counts = Counter(self.values)
        self.traits = seen = [traits_of(value) for value in self.counts]
        self.shapes = {one.shape for one in seen}
        self.traits_by_value = dict(zip(self.counts, seen, strict=True))
        self._probabilities: dict[tuple[Any, ...], float] = {}
        self.categories = {
            name: CategoryCounts(getattr(t, name) for t in seen) for name in CATEGORIES
        }
        self.sets = {name: SetCounts([getattr(t, name) for t in seen]) for name in SETS}
        self.length = Distribution([math.log(t.length + 2) for t in seen], 0.06)
        self.tokens = Distribution([math.log(t.tokens + 1) for t in seen], 0.06)
        self.digits = Distribution([math.log(t.digits + 2) for t in seen], 0.1)
        amounts = [t.amount for t in seen if t.amount is not None]
        numeric = len(amounts) >= _MIN_USUAL_SHARE * len(seen)
        self.magnitude = (
            Distribution([math.log10(n + 1) for n in amounts], 0.12) if numeric else None
        )
        self.grows = numeric and self._is_serial(amounts)

    def _is_serial(self, amounts: Sequence[int]) -> bool:
        """Ids are whole, never repeat, and come in order or close together."""
        count = len(amounts)
        if count < _MIN_SERIAL_VALUES or self.categories["decimals"].counts["0"] < count:
            return False
        rises = sum(a < b for a, b in pairwise(amounts)) / (count - 1)
        is_dense = max(amounts) - min(amounts) < 3 * count
        return len(set(amounts)) >= 0.9 * self.counts.total() and (
            is_dense or not 0.1 < rises < 0.9
        )

    def odd_probability(self, value: str) -> float:
        """Return the probability that a value belongs somewhere else."""
        return 0 if value in self.counts else self._probability(traits_of(value), left_out=False)

    @cached_property
    def leave_one_out_probability(self) -> dict[str, float]:
        """How odd each good value would be, had it not been seen."""
        return {
            v: self._probability(t, left_out=True)
            for v, t in zip(self.counts, self.traits, strict=True)
        }

    def _probability(self, traits: Traits, left_out: bool) -> float:
        """Most of a field's values differ in nothing that the model sees, so it runs once."""
        words = self.sets["words"]
        key = (
            *_PLAIN_TRAITS(traits),
            words.new_share(traits.words, left_out),
            traits.words.intersection(words.usual),
            self._size(traits) if abs(self._size(traits)) > _USUAL_SIZE else 0,
            left_out,
        )
        if key not in self._probabilities:
            log_odds = VALUE_MODEL.log_odds(self.features(traits, left_out))
            self._probabilities[key] = 1 / (1 + math.exp(-log_odds))
        return self._probabilities[key]

    def _size(self, traits: Traits) -> float:
        if self.magnitude is None or traits.amount is None:
            return 0
        return self.magnitude.distance(math.log10(traits.amount + 1))

    def features(self, traits: Traits, left_out: bool = False) -> dict[str, float]:
        """Measure each way of being different. A good value is `left_out` of its counts."""
        found: dict[str, float] = {}
        for name, counts in self.categories.items():
            trait = getattr(traits, name)
            found[f"rare {name}"] = counts.surprise(trait, left_out)
            found[f"new {name}"] = counts.is_new(trait, left_out)
        for name, parts in self.sets.items():
            held = getattr(traits, name)
            found[f"extra {name}"] = parts.surprise_of_new(held, left_out)
            found[f"share of new {name}"] = parts.new_share(held, left_out)
            found[f"lacks {name}"] = parts.surprise_of_lack(held, left_out)
        return found | self._distances(traits)

    def _distances(self, traits: Traits) -> dict[str, float]:
        length = self.length.distance(math.log(traits.length + 2))
        tokens = self.tokens.distance(math.log(traits.tokens + 1))
        digits = self.digits.distance(math.log(traits.digits + 2))
        size = self._size(traits)
        excesses = {
            "longer": length - 1,
            "shorter": -length - 1,
            "more tokens": tokens - 1,
            "fewer tokens": -tokens - 1,
            "more digits": 0 if self.grows else digits - 1.5,
            "fewer digits": -digits - 1.5,
            "larger": 0 if self.grows else size - _USUAL_SIZE,
            "smaller": -size - _USUAL_SIZE,
        }
        return {name: max(excess, 0) for name, excess in excesses.items()}
