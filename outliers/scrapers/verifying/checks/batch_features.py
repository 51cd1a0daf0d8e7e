"""Ways in which a batch as a whole differs from the good values.

Names in place of titles are each a plausible title. Only together do they give themselves away.
"""

import math
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from statistics import fmean

from outliers.scrapers.verifying.checks.comparison import FieldComparison
from outliers.scrapers.verifying.checks.significance import mann_whitney_auc
from outliers.scrapers.verifying.model.traits import (
    CAPITALIZED,
    CAPITALS,
    LETTERS,
    Traits,
    traits_of,
)

_WORST_PART = 0.3
_FULL_BATCH = 50
_MAX_PREFIX_WORDS = 30


def batch_features(field: FieldComparison) -> dict[str, float]:
    """Measure each sign of a break. The negative ones speak for the batch."""
    good, new = field.good.traits, [traits_of(value) for value in field.counts]
    trust = (1 + 10 / len(good) + 5 / len(new)) ** -0.5
    odd_probability = sorted((field.odd_probability[value] for value in field.values), reverse=True)
    worst = odd_probability[: max(2, round(_WORST_PART * len(odd_probability)))]
    worst_values = sum(chance >= worst[-1] for chance in field.odd_probability.values())
    unseen = field.share(lambda value: value not in field.good.counts)
    draws = min(len(field.values), field.good.counts.total(), _FULL_BATCH)
    good_variety = variety(field.good.counts, draws)
    new_variety = variety(field.counts, draws)
    change = unseen * (new_variety - good_variety)
    names = fmean(map(_is_name, good)) * fmean(map(_is_name, new))
    digits = 2 * mann_whitney_auc([t.digits for t in new], [t.digits for t in good]) - 1
    prefixes = field.good.counts
    extended = [fmean(extends(v, prefixes) for v in side) for side in (prefixes, field.counts)]
    return {
        "worst part": _log_odds(fmean(worst)),
        "best of the worst": _log_odds(worst[-1]),
        "size": min(len(field.values) / _FULL_BATCH, 1),
        "few among few": -(1 - good_variety) * worst[0] / max(worst_values, 1),
        "other categories": -(1 - good_variety) * (1 - new_variety) * names,
        "kept contents": -_kept([t.contents for t in good], [t.contents for t in new]),
        "kept start": -_kept([[t.first] for t in good], [[t.first] for t in new]),
        "varied": max(change, 0),
        "uniform": max(-change, 0) * good_variety**4,
        "last token": _gain([t.last for t in good], [t.last for t in new], trust),
        "last word": _gain([t.ending for t in good], [t.ending for t in new], trust),
        "fewer digits": max(digits, 0) ** 2 * trust,
        "extended": max(extended[1] - extended[0], 0),
    }


def variety(counts: Counter[str], draws: int) -> float:
    """Return the expected share of distinct values in so many draws, to compare unequal sizes."""
    total = counts.total()

    def chance_to_miss(count: int) -> float:
        return math.comb(total - count, draws) / math.comb(total, draws)

    alike = Counter(counts.values())
    return sum(values * (1 - chance_to_miss(count)) for count, values in alike.items()) / draws


def extends(value: str, prefixes: Container[str]) -> bool:
    """Tell whether a value is a known one with more words after it."""
    words = value.split(" ", _MAX_PREFIX_WORDS)
    return any(" ".join(words[:end]) in prefixes for end in range(1, len(words)))


def _is_name(traits: Traits) -> bool:
    """Brands and towns take turns in a sorted run, and each is spelled in its own way."""
    capitals = (CAPITALIZED, CAPITALS)
    return traits.first in capitals and traits.last in capitals and traits.tokens <= 3


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))


def _kept(good: Sequence[Collection[str]], new: Sequence[Collection[str]]) -> float:
    """Return how many new values keep a trait of the good ones that not all text has."""
    stats = Counter(part for parts in good for part in parts)
    telling = {p for p, n in stats.items() if n >= 0.9 * len(good)} - {CAPITALIZED, LETTERS}
    return max((fmean(part in parts for parts in new) for part in telling), default=0)


def _gain(good: Iterable[str], new: Iterable[str], trust: float) -> float:
    """Return the greatest rise of any trait, on a scale where noise is the same at any share."""
    before, now = Counter(good), Counter(new)

    def angle(counts: Counter[str], trait: str) -> float:
        return math.asin(math.sqrt((counts[trait] + 0.25) / (counts.total() + 0.5)))

    rise = max((angle(now, trait) - angle(before, trait) for trait in now if trait), default=0)
    return max(rise * trust - 0.15, 0)
