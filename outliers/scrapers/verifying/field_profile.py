"""What a profile keeps of one field: how often it was filled, and a sample of its values."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.scrapers.verifying.habits import Habits

KEPT_VALUES = 500
_LEAST_SHARE_OF_LATEST = 0.25


@dataclass(frozen=True)
class FieldProfile:
    filled: tuple[int, ...]
    """How many records had a value, in each of the latest runs since the field appeared."""
    sample: tuple[str, ...]

    @cached_property
    def _habits(self) -> Habits:
        return Habits(self.sample)


def habits_of(field: FieldProfile) -> Habits:
    return field._habits


def latest_values(field: FieldProfile) -> tuple[str, ...]:
    """Return values of the last of several runs, which end the sample."""
    count = min(field.filled[-1], round(_LEAST_SHARE_OF_LATEST * KEPT_VALUES))
    return field.sample[-count:] if count and len(field.filled) > 1 else ()


def blended_sample(earlier: Sequence[str], latest: Sequence[str], share: float) -> tuple[str, ...]:
    """Fill the sample from both, with `share` of it, or more, for the latest run."""
    share = max(share, _LEAST_SHARE_OF_LATEST)
    from_latest = min(len(latest), max(round(share * KEPT_VALUES), KEPT_VALUES - len(earlier)))
    return _draw(earlier, KEPT_VALUES - from_latest) + _draw(latest, from_latest)


def _draw(values: Sequence[str], most: int) -> tuple[str, ...]:
    places = random.Random(len(values)).sample(range(len(values)), min(most, len(values)))
    return tuple(values[place] for place in sorted(places))
