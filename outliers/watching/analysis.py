"""The analyses of Kaczmarek and Węckowski, "Web Forums Change Analysis", for any watched pages.

The paper counts every changed byte. Each figure is given that way and for the content alone.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import accumulate, pairwise
from typing import NamedTuple

from outliers.watching.page_statistics import PageFigures, figures_of
from outliers.watching.records import DAY, HOUR, VisitRecord, moment

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
TRANSITIONS = ("N/A-N/A", "N/A-1", "1-1", "1-N/A", "1-0", "0-0", "0-N/A", "0-1")

_LIMITS = {"2 h": 2, "4 h": 4, "8 h": 8, "12 h": 12, "1 day": 24, "1 week": 168, "30 days": 720}
_LIFESPANS = ("0-2 h", "2-4 h", "4-8 h", "8-12 h", "12-24 h", "1 day-1 week", "over 1 week")
_TOLERANCE = 1.01  # Visits "every two hours" come a few seconds late.
_MARKS = {None: "N/A", 0: "0", 1: "1"}


class Track(NamedTuple):
    url: str
    selector: str | None
    visits: Sequence[VisitRecord]
    depth: int | None = None
    """Links from its site's start page, if it is in a site's window."""
    born_on: str | None = None
    """If it appeared after the watch began, the page that first linked to it."""
    born_at: int | None = None
    """That page's depth."""
    ended: bool = False
    """It is gone or has left its window, which an outage is not."""


@dataclass(frozen=True)
class Day:
    date: date
    new: int
    gone: int
    changes: int


@dataclass(frozen=True)
class Weekday:
    """The means over the days of that name."""

    weekday: str
    new: float
    gone: float
    changes: float


@dataclass(frozen=True)
class Within:
    """The shares of the revisited pages whose figure is at most so long."""

    within: str
    bytes: float
    content: float


@dataclass(frozen=True)
class Lifespan:
    lifespan: str
    pages: int
    share: float


@dataclass(frozen=True)
class Birthplace:
    url: str
    new_pages: int


@dataclass(frozen=True)
class DepthStatistics:
    """The pages that now lie so many links from their site's start page."""

    depth: int
    pages: int
    changes: int
    new_pages: int
    """Those that were first linked from this level."""


@dataclass(frozen=True, kw_only=True)
class SiteStatistics:
    start: datetime
    end: datetime
    visits: int
    mean_pages: float
    """How many pages existed at a time."""
    daily_turnover: float | None
    """New pages a day, as a share of `mean_pages`; None before a day has passed."""
    byte_changes: int
    content_changes: int
    transitions: dict[str, int]
    days: list[Day]
    weekdays: list[Weekday]
    changes_by_hour: list[int]
    change_intervals: list[Within]
    first_changes: list[Within]
    lifespans: list[Lifespan]
    levels: list[DepthStatistics]
    birthplaces: list[Birthplace]
    pages: list[PageFigures]


class _Tally:
    def __init__(self) -> None:
        self.start, self.end = float("inf"), float("-inf")
        self.pages: list[PageFigures] = []
        self.stays: list[tuple[float, float | None]] = []
        self.transitions: Counter[str] = Counter()
        self.births: Counter[str] = Counter()
        self.levels: defaultdict[int, list[PageFigures]] = defaultdict(list)
        self.births_by_depth: Counter[int | None] = Counter()
        self.hours: Counter[int] = Counter()
        self.new: Counter[date] = Counter()
        self.gone: Counter[date] = Counter()
        self.changes: Counter[date] = Counter()

    def add(self, track: Track) -> None:
        visits = track.visits
        self.start, self.end = min(self.start, visits[0].time), max(self.end, visits[-1].time)
        marks = ["N/A", *(_MARKS[visit.mark] for visit in visits)]
        self.transitions.update(map("-".join, pairwise(marks)))
        if (figures := figures_of(track.url, track.selector, visits)) is None:
            return
        self.pages.append(figures)
        if track.depth is not None:
            self.levels[track.depth].append(figures)
        seen = [index for index, visit in enumerate(visits) if visit.mark is not None]
        came, after = visits[seen[0]].time, visits[seen[-1] + 1 :]
        went = after[0].time if track.ended and after else None
        self.stays.append((came, went))
        if track.born_on:
            self.new[moment(came).date()] += 1
            self.births[track.born_on] += 1
            self.births_by_depth[track.born_at] += 1
        if went is not None:
            self.gone[moment(went).date()] += 1
        for time in (moment(visits[index].time) for index in seen[1:] if visits[index].changed):
            self.changes[time.date()] += 1
            self.hours[time.hour] += 1


def analyse(tracks: Iterable[Track]) -> SiteStatistics | None:
    """Return None if no page has been available yet."""
    tally = _Tally()
    for track in tracks:
        if track.visits:
            tally.add(track)
    if not tally.pages:
        return None
    pages, span, days = tally.pages, tally.end - tally.start, _days(tally)
    presence = sum((went or tally.end) - came for came, went in tally.stays)
    revisited = [page for page in pages if page.visits > 1]
    return SiteStatistics(
        start=moment(tally.start),
        end=moment(tally.end),
        visits=tally.transitions.total(),
        mean_pages=presence / span if span >= HOUR else len(pages),
        daily_turnover=tally.new.total() * DAY / presence if span >= DAY and presence else None,
        byte_changes=sum(page.bytes.changes for page in pages),
        content_changes=sum(page.content.changes for page in pages),
        transitions={name: tally.transitions[name] for name in TRANSITIONS},
        days=days,
        weekdays=_weekdays(days),
        changes_by_hour=[tally.hours[hour] for hour in range(24)],
        change_intervals=_within(revisited, "mean_interval_hours"),
        first_changes=_within(revisited, "first_change_hours"),
        lifespans=_lifespans(pages),
        levels=_levels(tally),
        birthplaces=[Birthplace(*pair) for pair in tally.births.most_common()],
        pages=pages,
    )


def _days(tally: _Tally) -> list[Day]:
    first, last = moment(tally.start).date(), moment(tally.end).date()
    dates = (first + timedelta(days) for days in range((last - first).days + 1))
    return [Day(day, tally.new[day], tally.gone[day], tally.changes[day]) for day in dates]


def _levels(tally: _Tally) -> list[DepthStatistics]:
    births = tally.births_by_depth
    return [
        DepthStatistics(
            depth, len(pages), sum(page.content.changes for page in pages), births[depth]
        )
        for depth, pages in sorted(tally.levels.items())
    ]


def _weekdays(days: Sequence[Day]) -> list[Weekday]:
    means = []
    for number, name in enumerate(WEEKDAYS):
        counts = [(day.new, day.gone, day.changes) for day in days if day.date.weekday() == number]
        if counts:
            means.append(Weekday(name, *(sum(one) / len(one) for one in zip(*counts, strict=True))))
    return means


def _binned(hours: Iterable[float | None]) -> list[int]:
    """Count the values up to each limit and past the last. A limit belongs to the bin below."""
    limits = [limit * _TOLERANCE for limit in _LIMITS.values()]
    counts = Counter(bisect_left(limits, value) for value in hours if value is not None)
    return [counts[index] for index in range(len(limits) + 1)]


def _within(pages: Sequence[PageFigures], figure: str) -> list[Within]:
    if not pages:
        return []
    by_bytes = accumulate(_binned(getattr(page.bytes, figure) for page in pages))
    by_content = accumulate(_binned(getattr(page.content, figure) for page in pages))
    return [
        Within(name, changed_bytes / len(pages), changed_content / len(pages))
        for name, changed_bytes, changed_content in zip(
            [*_LIMITS, "ever"], by_bytes, by_content, strict=True
        )
    ]


def _lifespans(pages: Sequence[PageFigures]) -> list[Lifespan]:
    *counts, month, longer = _binned(page.lifespan_hours for page in pages)
    return [
        Lifespan(name, count, count / len(pages))
        for name, count in zip(_LIFESPANS, [*counts, month + longer], strict=True)
    ]
