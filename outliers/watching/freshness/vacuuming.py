"""Choose the versions that can go without moving a page's freshness by more than an accuracy."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate
from typing import NamedTuple

from outliers.watching.freshness.dating import Dating
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.versions import Version


class VacuumPlan(NamedTuple):
    dropped: list[int]
    """Positions in the history, from 0. Never the first or the last."""
    error: timedelta
    """How far the effective freshness really moves without them."""


def plan_vacuum(versions: Sequence[Version], accuracy: timedelta, metric: Metric) -> VacuumPlan:
    """Drop the cheapest versions while the paper's bounds on their errors add up to the accuracy.

    That covers every version that the paper's rule (a bound below accuracy / n) drops. The bound
    assumes the triangle inequality and a kept predecessor, so the real error is then measured.
    """
    dating = Dating(versions, metric)
    whole = dating.distance(0, len(versions))
    if len(versions) < 3 or not whole:
        return VacuumPlan([], timedelta())
    bounds = {
        at: (versions[at + 1].time - versions[at].time).total_seconds() * dating.steps[at] / whole
        for at in range(1, len(versions) - 1)
    }
    cheapest = sorted(bounds, key=bounds.__getitem__)
    totals = accumulate(map(bounds.__getitem__, cheapest))
    count = sum(total <= accuracy.total_seconds() for total in totals)
    while count:
        dropped = set(cheapest[:count])
        kept = [version for at, version in enumerate(versions) if at not in dropped]
        error = abs(Dating(kept, metric).effective() - dating.effective())
        if error <= accuracy:
            return VacuumPlan(sorted(dropped), error)
        count = count * 2 // 3
    return VacuumPlan([], timedelta())
