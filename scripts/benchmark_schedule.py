"""Replay recorded change times through the scheduler, and compare its delay with other rules.

    python scripts/benchmark_schedule.py DATA_FOLDER [terms|news]

Visits happen in the order of time over all pages, and a rule learns only whether a page changed
since its last visit. Each rule gets one global scale, fitted so that it makes no more visits than
the even schedule. Gaps lie between 1/8 and 8 times the even one, and a last visit at the end
finds what is left.
"""

import heapq
import math
import sys
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path

from ranking_data import read_jsonl

from outliers.watching.calendar import Calendar
from outliers.watching.records import HOUR, WEEK, Intervals
from outliers.watching.schedule import RateEstimate, next_visit, observe

EVEN_GAPS = {"terms": WEEK, "news": 4 * HOUR}


class Even:
    def __init__(self, intervals, scale):
        self.intervals, self.scale = intervals, scale

    def next_visit(self, name, now, changed):
        return now + self.intervals.usual


class Nutch(Even):
    """40% longer after a visit that found nothing, 20% shorter after a change."""

    def __init__(self, intervals, scale):
        super().__init__(intervals, scale)
        self.gaps = {}

    def next_visit(self, name, now, changed):
        least, greatest = self.intervals.minimum, self.intervals.maximum
        gap = self.intervals.usual
        if name in self.gaps:
            gap = self.gaps[name] * (0.8 if changed else 1.4)
        self.gaps[name] = gap = min(max(gap, least), greatest)
        return now + min(max(gap * self.scale, least), greatest)


class Outliers(Even):
    """The calls that `watch run` makes."""

    def __init__(self, intervals, scale):
        super().__init__(intervals, scale)
        everywhere = Calendar()
        self.calendars = defaultdict(lambda: Calendar(everywhere))
        self.rhythms = defaultdict(RateEstimate)

    def next_visit(self, name, now, changed):
        host = name.split("://")[-1].split("/")[0]
        calendar = self.calendars[host]
        self.rhythms[name] = estimate = observe(
            self.rhythms[name], calendar, self.intervals, now=now, changed=changed
        )
        return next_visit(estimate, calendar, self.intervals, now=now, scale=self.scale)


def replay(pages, rule):
    """Return the number of visits after the first, and the mean delay in seconds."""
    queue = [(page["start"], index, 0) for index, page in enumerate(pages)]
    heapq.heapify(queue)
    visits, delay = -len(pages), 0.0
    while queue:
        now, index, known = heapq.heappop(queue)
        page = pages[index]
        found = bisect_right(page["changes"], now)
        visits += 1
        delay += sum(now - change for change in page["changes"][known:found])
        if now < page["end"]:
            due = rule.next_visit(page["name"], now, found > known)
            heapq.heappush(queue, (min(due, page["end"]), index, found))
    return visits, delay / sum(len(page["changes"]) for page in pages)


def fitted(pages, rule, intervals, budget):
    """Search for the scale that spends the budget. The search looks at visits, never at delay."""
    scale, within = 1.0, []
    for _ in range(12):
        visits, delay = replay(pages, rule(intervals, scale))
        if visits <= budget:
            within.append((visits, delay, scale))
            if visits >= 0.995 * budget:
                break
        scale *= math.pow(visits / (0.998 * budget), 1.2)
    return max(within)


def main(folder, *names):
    rows = read_jsonl(Path(folder) / "timelines.jsonl.gz")
    for name in names or EVEN_GAPS:
        pages = [row | {"changes": sorted(row["changes"])} for row in rows if row["set"] == name]
        gap = EVEN_GAPS[name]
        intervals = Intervals(gap, gap / 8, gap * 8)
        budget, even_delay = replay(pages, Even(intervals, 1))
        print(f"{name}: {len(pages)} pages, {budget:,} even visits, {even_delay / HOUR:.2f} h late")
        for rule in (Nutch, Outliers):
            visits, delay, scale = fitted(pages, rule, intervals, budget)
            print(
                f"  {rule.__name__:9} {delay / even_delay:.3f} of that delay"
                f" with {visits:,} visits (scale {scale:.3f})",
                flush=True,
            )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
