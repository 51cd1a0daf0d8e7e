"""Reading the store back: the list of watches, differences between versions, and statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.jobs.watch.names import by_watch
from outliers.phrases import counted
from outliers.store.opening import Store
from outliers.watching.analysis import SiteStatistics, Track, analyse
from outliers.watching.changes.differences import Held
from outliers.watching.changes.word_diffs import DiffLine, word_diff
from outliers.watching.narrowing import snapshot_of
from outliers.watching.records import Watch, WatchedPage, moment

_MAX_NOISY_VISITS = 5

Pick = int | datetime | None
"""A version, by its number from 1 or by a time at which it held."""


class Pair(NamedTuple):
    watch: Watch
    page: WatchedPage
    version_ids: list[int]
    numbers: tuple[int, int]


@dataclass(frozen=True)
class Diff:
    url: str
    selector: str
    numbers: tuple[int, int]
    """Each version's place among the page's, from 1."""
    times: tuple[float, float]
    lines: Sequence[DiffLine]
    held: Sequence[Held]
    """The latest differences between the two that raised no alert."""
    name: str = ""


def pairs_to_compare(
    store: Store, pages: Sequence[WatchedPage], older: Pick, newer: Pick
) -> list[Pair]:
    """Return the pages that have two such versions, the one that changed last first.

    Unless told, the two are the newest and the one before it.
    """
    pairs = []
    for watch, group in by_watch(store, pages):
        for page in group:
            times = store.versions.times(page.id)
            last = _number(newer, times) or len(times)
            first = _number(older, times) or max(last - 1, 1)
            if max(first, last) <= len(times) and first != last:
                pairs.append(Pair(watch, page, list(times), (first, last)))
            elif len(pages) == 1 and max(first, last) > max(len(times), 1):
                raise OutliersError(
                    f"{page.url} has {counted(len(times), 'version')},"
                    f" so there is no version {max(first, last)}"
                )
    return sorted(pairs, key=lambda pair: pair.page.changed or 0, reverse=True)


def _number(pick: Pick, times: dict[int, float]) -> int | None:
    """A time stands for the version that held then, or for the first before there was any."""
    if isinstance(pick, datetime):
        return max(sum(moment(time) <= pick for time in times.values()), 1)
    return pick


def diff_of(store: Store, pair: Pair) -> Diff:
    watch, page, (older, newer) = pair.watch, pair.page, pair.numbers
    old, new = (store.versions.get(pair.version_ids[number - 1]) for number in pair.numbers)
    before, after = (snapshot_of(version, page.url, watch.rules).lines for version in (old, new))
    lines = word_diff(before, after)
    entry = store.events.of_version(page.id, new.id) if newer == older + 1 else None
    if entry:
        # An alert may also come from beside the main text: a price, or where a link leads.
        shown = set(before) ^ set(after)
        for edit in entry.event.edits:
            if edit.old and edit.new and shown.isdisjoint((edit.old, edit.new)):
                lines += word_diff([edit.old], [edit.new])
    events = store.events.latest([page.id], since=old.time, alerts_only=False, limit=None)
    between = [one for one in events if old.time < one.time <= new.time and one.event.held]
    # Each visit names only the noise that was new to it.
    held = [difference for one in between[-_MAX_NOISY_VISITS:] for difference in one.event.held]
    held = list(dict.fromkeys([*held, *(entry.event.held if entry else ())]))
    times, rules = (old.time, new.time), watch.rules
    return Diff(page.url, rules.selector, (older, newer), times, lines, held, rules.name)


def analysis_of(store: Store, pages: Sequence[WatchedPage], since: float) -> SiteStatistics | None:
    return analyse(_tracks(store, pages, since))


def _tracks(store: Store, pages: Sequence[WatchedPage], since: float) -> Iterator[Track]:
    for watch, group in by_watch(store, [page for page in pages if page.status != "alias"]):
        for page in group:
            visits = store.visits.of(page.id, since)
            if visits and visits[0].mark == 0:
                visits[0] = visits[0]._replace(mark=1)  # Within the period, it is a first sight.
            is_new = any(visit.time == page.first_read for visit in visits)
            parent = store.pages.get(page.born_on) if page.born_on and is_new else None
            yield Track(
                url=page.url,
                selector=watch.rules.selector or None,
                visits=visits,
                depth=page.depth if watch.rules.window else None,
                born_on=parent and parent.url,
                born_at=parent and parent.depth,
                ended=page.status in ("gone", "left"),
            )
