"""What a profile keeps of one field: how often it was filled, and a sample of its values."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.scrapers.verifying.model.field_statistics import FieldStatistics

MAX_VALUES = 500
_MIN_SHARE_OF_LATEST = 0.25


@dataclass(frozen=True)
class FieldProfile:
    filled: tuple[int, ...]
    """How many records had a value, in each of the latest runs since the field appeared."""
    sample: tuple[str, ...]

    @cached_property
    def _statistics(self) -> FieldStatistics:
        return FieldStatistics(self.sample)


def statistics_of(field: FieldProfile) -> FieldStatistics:
    return field._statistics


def latest_values(field: FieldProfile) -> tuple[str, ...]:
    """Return values of the last of several runs, which end the sample."""
    count = min(field.filled[-1], round(_MIN_SHARE_OF_LATEST * MAX_VALUES))
    return field.sample[-count:] if count and len(field.filled) > 1 else ()


def blended_sample(earlier: Sequence[str], latest: Sequence[str], share: float) -> tuple[str, ...]:
    """Fill the sample from both, with `share` of it, or more, for the latest run."""
    share = max(share, _MIN_SHARE_OF_LATEST)
    from_latest = min(len(latest), max(round(share * MAX_VALUES), MAX_VALUES - len(earlier)))
    return _draw(earlier, MAX_VALUES - from_latest) + _draw(latest, from_latest)


def _draw(values: Sequence[str], most: int) -> tuple[str, ...]:
    places = random.Random(len(values)).sample(range(len(values)), min(most, len(values)))
    return tuple(values[place] for place in sorted(places))
