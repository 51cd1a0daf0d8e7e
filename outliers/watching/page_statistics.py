"""What one page's visits say about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, pstdev

from outliers.watching.rates import estimated_rate
from outliers.watching.records import DAY, HOUR, VisitRecord


@dataclass(frozen=True, slots=True)
class ChangeFigures:
    """How a page changes, by one notion of change. None is a figure that needs more changes."""

    changes: int
    mean_interval_hours: float | None
    """The time watched, over the changes seen."""
    first_change_hours: float | None
    mean_gap_hours: float | None
    gap_deviation_hours: float | None
    """These two describe the gaps between changes, the first sight counting as one."""
    changes_a_day: float | None
    """An estimate that allows for changes that fell between the same two visits. It needs an
    hour of watching."""


@dataclass(frozen=True, slots=True)
class PageFigures:
    url: str
    selector: str | None
    visits: int
    lifespan_hours: float
    bytes: ChangeFigures
    content: ChangeFigures


def figures_of(url: str, selector: str | None, visits: Sequence[VisitRecord]) -> PageFigures | None:
    """Return None for a page that was never available."""
    seen = [visit for visit in visits if visit.mark is not None]
    if not seen:
        return None
    times = [visit.time / HOUR for visit in seen]
    return PageFigures(
        url,
        selector,
        visits=len(seen),
        lifespan_hours=(seen[-1].time - seen[0].time) / HOUR,
        bytes=_change_figures(times, _with_other_bytes(visits)[1:]),
        content=_change_figures(times, [visit.changed for visit in seen[1:]]),
    )


def _with_other_bytes(visits: Sequence[VisitRecord]) -> list[bool]:
    """A page that comes back is marked like a first sight, so there only its content can tell."""
    return [
        visit.mark == 1 and (before.mark is not None or visit.changed)
        for before, visit in pairwise([visits[0], *visits])
        if visit.mark is not None
    ]


def _change_figures(times: Sequence[float], changed: Sequence[bool]) -> ChangeFigures:
    steps = [
        (end - start, flag) for (start, end), flag in zip(pairwise(times), changed, strict=True)
    ]
    moments = [times[0], *(time for time, flag in zip(times[1:], changed, strict=True) if flag)]
    gaps = [end - start for start, end in pairwise(moments)]
    with_change = [step for step, flag in steps if flag and step > 0]
    without = [step for step, flag in steps if not flag and step > 0]
    rate = estimated_rate(with_change, without) if times[-1] - times[0] >= 1 else None
    return ChangeFigures(
        changes=len(gaps),
        mean_interval_hours=(times[-1] - times[0]) / len(gaps) if gaps else None,
        first_change_hours=gaps[0] if gaps else None,
        mean_gap_hours=fmean(gaps) if len(gaps) > 1 else None,
        gap_deviation_hours=pstdev(gaps) if len(gaps) > 1 else None,
        changes_a_day=rate and rate * DAY / HOUR,
    )
