"""Up-to-dateness: a change in one page's freshness flows along typed links to others."""

import heapq
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import NamedTuple

from outliers.watching.freshness.dating import Stage

FACTORS = {"background": 0.25, "part": 0.5}
"""The paper's "background information" and "essential part of"."""
_NEGLIGIBLE = 1.0
"""Seconds."""


class Link(NamedTuple):
    """News on any of the sources makes all the targets more up to date."""

    type: str
    sources: tuple[str, ...]
    targets: tuple[str, ...]


class LinkGraph:
    def __init__(self, links: Iterable[Link], factors: Mapping[str, float] = FACTORS) -> None:
        self._outgoing: dict[str, list[tuple[float, tuple[str, ...]]]] = defaultdict(list)
        for link in links:
            for source in link.sources:
                self._outgoing[source].append((factors[link.type], link.targets))

    def spread(self, changes: Mapping[str, float]) -> dict[str, float]:
        """Return every page's change in seconds. Where paths meet, the largest wins.

        No factor is above 1, so taking the largest change first settles each page at once.
        """
        waiting = [(-change, page) for page, change in changes.items()]
        heapq.heapify(waiting)
        best = dict(changes)
        while waiting:
            negated, page = heapq.heappop(waiting)
            for factor, targets in self._outgoing.get(page, ()) if -negated == best[page] else ():
                passed = -negated * factor
                for target in targets:
                    if passed > best.get(target, _NEGLIGIBLE):
                        best[target] = passed
                        heapq.heappush(waiting, (-passed, target))
        return best

    def up_to_dateness(self, stages: Mapping[str, Sequence[Stage]]) -> dict[str, datetime]:
        """Replay all the pages' updates in order. No page gets ahead of the update at hand."""
        updates: dict[datetime, dict[str, float]] = defaultdict(dict)
        dates = {}
        for page, history in stages.items():
            # A gain that a later version took back is not passed on.
            lasting = list(accumulate((stage.effective for stage in history[::-1]), min))[::-1]
            dates[page] = lasting[0]
            for stage, (before, after) in zip(history[1:], pairwise(lasting), strict=True):
                gain = (after - before).total_seconds()
                updates[stage.time][page] = updates[stage.time].get(page, 0) + gain
        for time in sorted(updates):
            for page, gain in self.spread(updates[time]).items():
                if page in stages and stages[page][0].time <= time:
                    dates[page] = min(dates[page] + timedelta(seconds=gain), time)
        return {page: max(date, stages[page][-1].effective) for page, date in dates.items()}


def derived_links(hyperlinks: Mapping[str, Iterable[str]]) -> list[Link]:
    """News flows against a hyperlink. A page that its section's index links to is part of it."""
    return [
        Link("part" if _is_below(linked, page) else "background", (linked,), (page,))
        for page, others in hyperlinks.items()
        for linked in sorted(others)
        if linked != page
    ]


def _is_below(linked: str, page: str) -> bool:
    folder, name = posixpath.split(page)
    if posixpath.splitext(name)[0].lower() in ("", "index", "_index", "readme"):
        return linked.startswith(f"{folder}/" if folder else "")
    return linked.startswith(f"{posixpath.splitext(page)[0]}/")
