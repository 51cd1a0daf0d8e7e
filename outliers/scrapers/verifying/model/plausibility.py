"""How well a few values, even one, fit a field: the check for a repair or a single page."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from outliers.scrapers.verifying.flattening import clipped, text_of
from outliers.scrapers.verifying.model.differences import difference, typical
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.leak_patterns import LEAK_PATTERNS
from outliers.scrapers.verifying.wording import quoted

_NEUTRAL = 0.5


@dataclass(frozen=True)
class Plausibility:
    score: float
    """From 0, foreign, to 1, at home. It is 0.5 when there is nothing to compare with."""
    reason: str


def plausibility_of(values: Iterable[Any], good_values: Iterable[Any]) -> Plausibility:
    """Say how well values fit some good ones, of which one is enough."""
    good = _texts(good_values)
    return plausibility_given(FieldStatistics(good) if good else None, values)


def plausibility_given(stats: FieldStatistics | None, values: Iterable[Any]) -> Plausibility:
    texts = _texts(values)
    if not texts:
        return Plausibility(0.0, "there is no value")
    if stats is None:
        return Plausibility(_NEUTRAL, "there are no good values to compare with")
    scores = {text: 0 if _leak(stats, text) else 1 - stats.odd_probability(text) for text in texts}
    score, example = fmean(scores[text] for text in texts), quoted(typical(stats))
    if score >= _NEUTRAL:
        return Plausibility(score, f"looks like the good values, such as {example}")
    worst = min(scores, key=scores.__getitem__)
    alarm = _leak(stats, worst) or difference(stats, worst)
    return Plausibility(score, f"{quoted(worst)} {alarm}, unlike good values such as {example}")


def _leak(stats: FieldStatistics, text: str) -> str | None:
    for name, pattern in LEAK_PATTERNS.items():
        if pattern.search(text) and not any(map(pattern.search, stats.counts)):
            return f"holds {name}"
    return None


def _texts(values: Iterable[Any]) -> list[str]:
    values = [values] if isinstance(values, str) else values
    return [clipped(text) for value in values if (text := text_of(value))]
