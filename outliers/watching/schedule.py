"""When to return to a page."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from outliers.watching.calendar import Calendar
from outliers.watching.rates import GapHistory, Horizon
from outliers.watching.records import DAY, Intervals

# Changes come in bursts: one estimate follows the last few visits, the other the last few dozen.
RECENT = Horizon(decay=0.65, prior_weight=0.1)
LASTING = Horizon(decay=0.97, prior_weight=0.5)

_PRIOR_GAP = 2  # usual intervals
# With this, a page that changes at every visit settles near an eighth of the usual interval, and
# one that never changes near eight times it.
_GAP_AT_ONE_CHANGE_AN_INTERVAL = 0.45
_NEW_PAGES_DECAY = 0.8
_MAX_NEW_PAGES = 10
_BUDGET_SHARE = 0.9  # The rest is for busy hours, new pages and second looks at a fault.


class RateEstimate(NamedTuple):
    """What the visits to a page have shown so far."""

    seen: float | None = None
    """When it was last read."""
    recent: GapHistory = GapHistory()
    lasting: GapHistory = GapHistory()
    rate: float | None = None
    """Changes a second; None before the second reading."""
    new_pages: float = 0
    """How many new pages a visit has lately led to."""
    age: float = 0


def observe(
    estimate: RateEstimate,
    calendar: Calendar,
    intervals: Intervals,
    *,
    now: float,
    changed: bool,
    new_pages: int = 0,
) -> RateEstimate:
    """Take in a visit at which the page was read, and teach the calendar too."""
    if estimate.seen is None or now - estimate.seen < 1:
        return estimate._replace(seen=now)
    changed = changed or new_pages > 0
    gap = calendar.exposure(estimate.seen, now)
    recent = estimate.recent.after(gap, changed, RECENT)
    lasting = estimate.lasting.after(gap, changed, LASTING)
    prior_gap = _PRIOR_GAP * intervals.usual
    lasting_rate = lasting.rate(prior_gap, LASTING)
    age = estimate.age + now - estimate.seen
    calendar.learn(estimate.seen, now, lasting_rate, changed=changed, age=age)
    found = min(new_pages, _MAX_NEW_PAGES)
    return RateEstimate(
        now,
        recent,
        lasting,
        rate=(recent.rate(prior_gap, RECENT) + lasting_rate) / 2,
        new_pages=found + _NEW_PAGES_DECAY * (estimate.new_pages - found),
        age=age,
    )


def wanted_gap(estimate: RateEstimate, intervals: Intervals) -> float:
    """Return the gap that a page deserves, before any budget, calendar or bound."""
    if estimate.rate is None:
        return intervals.usual
    # A late visit to the place where pages appear makes each of those pages late as well.
    changes_an_interval = estimate.rate * intervals.usual * (1 + estimate.new_pages)
    return intervals.usual * _GAP_AT_ONE_CHANGE_AN_INTERVAL / math.sqrt(changes_an_interval)


def next_visit(
    estimate: RateEstimate,
    calendar: Calendar,
    intervals: Intervals,
    *,
    now: float,
    scale: float = 1,
) -> float:
    if estimate.rate is None:
        return now + intervals.usual
    gap = calendar.after(now, scale * wanted_gap(estimate, intervals)) - now
    return now + min(max(gap, intervals.minimum), intervals.maximum)


def next_try(failures: int, intervals: Intervals, *, now: float, scale: float = 1) -> float:
    """Look again soon at a page that could not be read, and then ever less often."""
    gap = max(scale, 1) * intervals.usual / 8 * 2 ** min(failures - 1, 10)
    return now + min(max(gap, intervals.minimum), intervals.maximum)


def scale_for(budget: int, gaps: Iterable[tuple[float, float, float]]) -> float:
    """Return the factor on every wanted gap at which the pages take `budget` visits a day.

    `gaps` holds each page's wanted, least and greatest gap.
    """
    wanted, least, greatest = np.fromiter(gaps, dtype=(float, 3)).T
    low, high = 1e-3, 1e3
    while high > low * 1.001:
        scale = math.sqrt(low * high)
        visits = (DAY / np.clip(scale * wanted, least, greatest)).sum()
        low, high = (scale, high) if visits > budget * _BUDGET_SHARE else (low, scale)
    return high
