"""At which hours and on which weekdays pages change, in UTC."""

import math
from bisect import bisect_right
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from outliers.watching.records import DAY, HOUR, WEEK

Floats = NDArray[np.float64]

_HOURS_A_WEEK = 168
_FIRST_MONDAY = 4 * DAY
_HOURS, _DAYS = slice(0, 24), slice(24, 31)
# Changes that a slot must be expected to hold before its own record counts as much as the prior.
_PRIOR_WEIGHT = np.array([4.0] * 24 + [30.0] * 7)
_MAX_INFORMATIVE_GAP = 3 * DAY
_MAX_REMEMBERED_CHANGES = 3000
_UPDATES_PER_REFIT = 8


class WeeklyWeights:
    """A weight for each hour of the week, as a clock that runs faster where the weight is high."""

    def __init__(self, weights: Floats) -> None:
        self.weights: Floats = weights / weights.mean()
        self._weights: list[float] = self.weights.tolist()
        self._sums = [0.0, *accumulate(self._weights)]

    def reading(self, time: float) -> float:
        weeks, rest = divmod(time - _FIRST_MONDAY, WEEK)
        hour, part = divmod(rest, HOUR)
        return weeks * WEEK + self._sums[int(hour)] * HOUR + self._weights[int(hour)] * part

    def time_at(self, reading: float) -> float:
        weeks, rest = divmod(reading, WEEK)
        hour = min(bisect_right(self._sums, rest / HOUR), _HOURS_A_WEEK) - 1
        part = (rest - self._sums[hour] * HOUR) / self._weights[hour]
        return _FIRST_MONDAY + weeks * WEEK + hour * HOUR + part


class Calendar:
    """The habits of one host. Until it has shown its own, it borrows those of `wider`."""

    def __init__(self, wider: "Calendar | None" = None, tallies: list[list[float]] | None = None):
        self._wider = wider
        # Changes found, and changes expected if the slot made no difference, by hour and weekday.
        self._tallies: Floats = np.array(tallies) if tallies else np.zeros((2, 31))
        self._refit()

    @property
    def tallies(self) -> list[list[float]]:
        return self._tallies.round(4).tolist()

    def exposure(self, start: float, end: float) -> float:
        """Return the length of a gap in seconds of average activity."""
        return self._changes.reading(end) - self._changes.reading(start)

    def after(self, start: float, gap: float) -> float:
        """Return when a gap ends, shortened in busy hours and stretched in quiet ones."""
        return self._visits.time_at(self._visits.reading(start) + gap)

    def learn(self, start: float, end: float, rate: float, *, changed: bool, age: float) -> None:
        """Share out a gap's changes among its hours: a step of expectation-maximisation.

        `age` is how long the page has been watched. A weekday can be called busy only against
        a rate that has seen the other days.
        """
        if end - start > _MAX_INFORMATIVE_GAP:
            return
        plain = rate * _seconds_by_hour(start, end)
        expected = plain * self._changes.weights.reshape(7, 24)
        found = expected * (changed / -math.expm1(-expected.sum()))
        update = np.array([_by_slot(found), _by_slot(expected) / self._factors])
        update[:, _DAYS] *= age >= WEEK
        self._add(update)
        if self._wider:
            self._wider._add(update)

    def _add(self, update: Floats) -> None:
        self._tallies += update
        self._updates += 1
        if self._updates >= _UPDATES_PER_REFIT:
            self._refit()

    def _refit(self) -> None:
        self._updates = 0
        self._tallies /= max(1.0, self._tallies[1, _HOURS].sum() / _MAX_REMEMBERED_CHANGES)
        prior = self._wider._factors if self._wider else 1.0
        factors = (self._tallies[0] + _PRIOR_WEIGHT * prior) / (self._tallies[1] + _PRIOR_WEIGHT)
        for slots in (_HOURS, _DAYS):
            factors[slots] /= factors[slots].mean()
        self._factors: Floats = factors
        week = np.outer(factors[_DAYS], factors[_HOURS]).ravel()
        # Mean delay is least when visits go as the square root of the rate.
        self._changes, self._visits = WeeklyWeights(week), WeeklyWeights(np.sqrt(week))


def _seconds_by_hour(start: float, end: float) -> Floats:
    """Return how much of each hour of the week a gap of under a week covers, as days by hours."""
    first = (start - _FIRST_MONDAY) % WEEK
    edges = np.clip(np.arange(2 * _HOURS_A_WEEK + 1) * HOUR, first, first + end - start)
    return (edges[1:] - edges[:-1]).reshape(2, 7, 24).sum(axis=0)


def _by_slot(week: Floats) -> Floats:
    return np.concatenate([week.sum(axis=0), week.sum(axis=1)])
