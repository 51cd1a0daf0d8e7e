"""A run: visit what is due, and follow the sites' windows."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from outliers.jobs.watch.replies import replies_as_ready
from outliers.jobs.watch.sites import move_window
from outliers.jobs.watch.visits import Visitor
from outliers.sources.http import Fetcher
from outliers.store.opening import Store
from outliers.watching.records import DAY, WatchedPage
from outliers.watching.schedule import scale_for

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
    meanwhile: Callable[["Run"], None] = lambda run: None
    """Called after each visit and while the run waits, so that alerts need not wait for it."""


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
        errands = filter(None, map(visitor.errand, pages))
        replies = replies_as_ready(
            fetcher, errands, visitor.request, partial(settings.meanwhile, run)
        )
        for page, reply in settings.progress(replies, len(pages)):
            visitor.record(page, reply, settings.clock())
            run.visited += 1
            settings.meanwhile(run)
    return run


def due_pages(store: Store, now: float) -> list[int]:
    """A page due in a moment counts, or an hourly cron would see an hourly page every two hours."""
    return store.pages.due(now) + store.pages.nearly_due(now, _MAX_EARLY_SECONDS, _MAX_EARLY_SHARE)


def _visitor(store: Store, fetcher: Fetcher, settings: RunSettings) -> Visitor:
    scale = scale_for(settings.budget, store.learned.wanted_gaps()) if settings.budget else 1
    return Visitor(store, notify=settings.notify, scale=scale, fetching=fetcher.settings)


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
