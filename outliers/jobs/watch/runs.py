"""A run: visit what is due, follow the sites' windows, and empty the outbox."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from outliers.errors import OutliersError
from outliers.jobs.watch.sites import move_window
from outliers.jobs.watch.visits import Visitor
from outliers.sources.http import Fetcher, Request
from outliers.store.events import TERMINAL
from outliers.store.opening import Store
from outliers.watching.records import DAY, LoggedEvent, WatchedPage
from outliers.watching.schedule import scale_for

MAX_ALERTS_PER_MESSAGE = 15

_MAX_ROUNDS = 60  # A site's first crawl takes one for each level.
_MAX_EARLY_SECONDS = 60
_MAX_EARLY_SHARE = 0.05  # of the least interval


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    budget: int | None = None
    """The most visits in any 24 hours."""
    notify: Sequence[str] = ()
    clock: Callable[[], float] = time.time
    progress: Callable[[Iterable, int], Iterable] = lambda items, total: items


@dataclass
class Run:
    visited: int = 0
    put_off: int = 0
    """Pages that were due, and past the budget."""
    full_sites: set[str] = field(default_factory=set)


def visit_due(
    store: Store, fetcher: Fetcher, settings: RunSettings, chosen: Iterable[WatchedPage] = ()
) -> Run:
    """Visit what is due or chosen, and the pages that this brings to light. Hold the run lock."""
    run, started = Run(), settings.clock()
    visitor = None
    with store.transaction():
        store.visits.forget_old(started)
        for page in chosen:
            store.pages.bring_forward(page.id, started)
    for _ in range(_MAX_ROUNDS):
        _move_windows(store, started, run)
        due = due_pages(store, started)
        pages = due[: _allowance(store, settings)]
        run.put_off = len(due) - len(pages)
        if not pages:
            break
        visitor = visitor or _visitor(store, fetcher, settings)
        replies = fetcher.fetch_each(_requests(store, visitor, pages), lambda pair: pair[1])
        for (page, _request), reply in settings.progress(replies, len(pages)):
            visitor.record(page, reply, settings.clock())
            run.visited += 1
    return run


def due_pages(store: Store, now: float) -> list[int]:
    """A page due in a moment counts, or an hourly cron would see an hourly page every two hours."""
    return store.pages.due(now) + store.pages.nearly_due(now, _MAX_EARLY_SECONDS, _MAX_EARLY_SHARE)


def send_alerts(
    store: Store, send: Callable[[str, list[LoggedEvent]], None], resting: Iterable[str] = ()
) -> dict[str, OutliersError]:
    """Send what waits for each target, in order, and return the error of each that failed.

    An alert leaves the outbox after it was sent, so a crash in between sends it twice.
    """
    failures = {}
    for target in sorted(store.outbox.counts().keys() - {TERMINAL, *resting}):
        while entries := store.outbox.waiting(target, MAX_ALERTS_PER_MESSAGE):
            try:
                send(target, entries)
            except OutliersError as error:
                failures[target] = error
                break
            with store.transaction():
                store.outbox.mark_delivered(target, entries)
    return failures


def _visitor(store: Store, fetcher: Fetcher, settings: RunSettings) -> Visitor:
    scale = scale_for(settings.budget, store.learned.wanted_gaps()) if settings.budget else 1
    obey = not fetcher.settings.ignore_robots
    return Visitor(store, notify=settings.notify, scale=scale, obey_nofollow=obey)


def _move_windows(store: Store, now: float, run: Run) -> None:
    for marked in store.watches.with_moved_links():
        with store.transaction():
            if (watch := store.watches.get(marked.id)) and move_window(store, watch, now):
                run.full_sites.add(watch.url)


def _allowance(store: Store, settings: RunSettings) -> int | None:
    if settings.budget is None:
        return None
    now = settings.clock()
    return max(settings.budget - store.visits.count(now - DAY, now), 0)


def _requests(store: Store, visitor: Visitor, pages: list[int]) -> Iterator[tuple[int, Request]]:
    for page in map(store.pages.get, pages):
        if page and (watch := store.watches.get(page.watch)):
            yield page.id, visitor.request(watch, page)
