"""How well a few values, even one, fit a field: the check for a repair or a single page."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from outliers.scrapers.verifying.flattening import clipped, text_of
from outliers.scrapers.verifying.model.differences import difference, typical
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.leak_patterns import LEAK_PATTERNS
from outliers.scrapers.verifying.wording import quoted

_MIN_GOOD_VALUES = 10
_MIN_PLAUSIBILITY = 0.05


def why_foreign(values: Iterable[Any], good: FieldStatistics) -> str | None:
    """Say how the values differ from the good ones, if that leaves no doubt."""
    texts = _texts(values)
    if not texts or len(good.values) < _MIN_GOOD_VALUES:
        return None
    if fmean(_score(good, text) for text in texts) >= _MIN_PLAUSIBILITY:
        return None
    worst = min(texts, key=lambda text: _score(good, text))
    fault = _leak(good, worst) or difference(good, worst)
    return f"{quoted(worst)} {fault}, unlike good values such as {quoted(typical(good))}"


def _score(good: FieldStatistics, text: str) -> float:
    return 0 if _leak(good, text) else 1 - good.odd_probability(text)


def _leak(good: FieldStatistics, text: str) -> str | None:
    for name, pattern in LEAK_PATTERNS.items():
        if pattern.search(text) and not any(map(pattern.search, good.counts)):
            return f"holds {name}"
    return None


def _texts(values: Iterable[Any]) -> list[str]:
    return [clipped(text) for value in values if (text := text_of(value))]
