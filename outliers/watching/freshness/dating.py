"""The dates of one page."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.watching.freshness.formulas import FORMULAS, Formula, effective_shares, mean_time
from outliers.watching.freshness.metrics import Metric, check_metric, distance_for, edit_of
from outliers.watching.freshness.syntactic import NodeCounts
from outliers.watching.freshness.versions import Version

_MAX_STAGES = 30
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Contribution:
    """How much of the latest version arrived with this one."""

    time: datetime
    share: float


class Credit(NamedTuple):
    """What one version did, and how much of the latest is owed to it."""

    time: datetime
    author: str
    share: float
    nodes: NodeCounts


class Stage(NamedTuple):
    """The page's freshness as it was just after one version."""

    time: datetime
    effective: datetime
    incremental: datetime


def from_seconds(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def check_options(metric: Metric, formula: str) -> None:
    check_metric(metric)
    if formula not in FORMULAS:
        raise OutliersError(f"unknown formula {formula!r}; use bounded or paper")


class Dating:
    """Versions count from 1, oldest first. A date takes one comparison for each version."""

    def __init__(
        self,
        versions: Sequence[Version],
        metric: Metric = "syntactic",
        formula: Formula = "bounded",
    ) -> None:
        self.versions = versions
        self.distance = distance_for(versions, metric)
        self._metric = metric
        self._formula = formula
        self._times = [version.time.timestamp() for version in versions]

    @cached_property
    def edits(self) -> list[NodeCounts]:
        return [edit_of(self.versions, number) for number in range(1, len(self.versions) + 1)]

    @cached_property
    def steps(self) -> list[float]:
        """Each version's distance from the one that it was made from."""
        if self._metric == "syntactic":
            return [edit.total for edit in self.edits]
        return [self.distance(before, before + 1) for before in range(len(self.versions))]

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        shares = self._shares(len(self.versions))
        return tuple(map(Contribution, (version.time for version in self.versions), shares))

    def credits(self) -> list[Credit]:
        parts = zip(self.contributions, self.edits, strict=True)
        return [Credit(part.time, "", part.share, edit) for part, edit in parts]

    def written_elsewhere(self) -> dict[str, float]:
        """Return the shares of the text that came from other files, largest first."""
        return {}

    @property
    def last_modified(self) -> datetime:
        """A version that differs only in what turned out to be noise is no modification."""
        edited = (
            one.time for one, edit in zip(self.versions, self.edits, strict=True) if edit.total
        )
        return max(edited, default=self.versions[0].time)

    def effective(self, latest: int | None = None) -> datetime:
        latest = latest or len(self.versions)
        return self._mean(self._shares(latest))

    def incremental(self, latest: int | None = None) -> datetime:
        return self._mean(self.steps[:latest])

    def stages(self) -> list[Stage]:
        """Return the paper's Figure 3: of a long history, the largest edits and both ends."""
        count = len(self.versions)
        largest = sorted(range(1, count + 1), key=lambda number: -self.steps[number - 1])
        return [
            Stage(self.versions[number - 1].time, self.effective(number), self.incremental(number))
            for number in sorted({1, *largest[:_MAX_STAGES], count})
        ]

    def lag(self, copy: datetime) -> timedelta | None:
        """Return how far the freshness of the copy from that time is from the latest's.

        There is no answer for a copy older than the first version. Undoing an edit moves the
        freshness back, which leaves a copy just as wrong, so the direction does not count.
        """
        held = bisect_right(self.versions, copy, key=lambda version: version.time)
        return abs(self.effective() - self.effective(held)) if held else None

    def _shares(self, latest: int) -> list[float]:
        to_latest = [self.distance(number, latest) for number in range(latest + 1)]
        return effective_shares(to_latest, self._formula)

    def _mean(self, weights: Sequence[float]) -> datetime:
        times = self._times[: len(weights)]
        seconds = mean_time(times, weights)
        if min(weights) >= 0:  # Rounding must not carry it past either end.
            seconds = min(max(seconds, min(times)), max(times))
        try:
            return from_seconds(seconds)
        except OverflowError as error:
            raise OutliersError(
                "the paper's formula gives no real date here; use bounded"
            ) from error
