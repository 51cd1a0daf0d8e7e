"""Plan which stored versions can go, and delete them."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from outliers.jobs.histories import stored_trail
from outliers.store.opening import Store
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.vacuuming import plan_vacuum
from outliers.watching.records import WatchedPage


class PagePlan(NamedTuple):
    page: WatchedPage
    name: str
    versions: int
    dropped: dict[int, datetime]
    """The times of the versions to drop, by their ids."""
    error: timedelta


def plan_pages(
    store: Store, pages: Iterable[WatchedPage], accuracy: timedelta, metric: Metric
) -> Iterator[PagePlan]:
    """Yield a plan for each page that has something to drop."""
    for page in pages:
        if len(store.versions.times(page.id)) < 3:
            continue
        trail, ids = stored_trail(store, page)
        plan = plan_vacuum(trail.versions, accuracy, metric) if trail.versions else None
        if plan and plan.dropped:
            dropped = {ids[at]: trail.versions[at].time for at in plan.dropped}
            yield PagePlan(page, trail.id, len(ids), dropped, plan.error)


def carry_out(store: Store, plans: Iterable[PagePlan]) -> int:
    """Delete the versions, and return the bytes freed."""
    freed = sum(store.versions.delete(plan.page.id, list(plan.dropped)) for plan in plans)
    store.shrink()
    return freed
