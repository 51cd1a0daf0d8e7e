"""What happened to each watch in a period, for the page that `watch log --report` writes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from outliers.jobs.watch.names import by_watch
from outliers.store.opening import Store
from outliers.watching.records import LoggedEvent, PricePoint, Watch, WatchedPage


@dataclass(frozen=True)
class WatchReview:
    watch: Watch
    pages: Sequence[WatchedPage]
    entries: Sequence[LoggedEvent]
    """Oldest first."""
    prices: dict[str, list[PricePoint]]
    """By page. Each history starts with the price that held when the period began."""
    undelivered: int


def reviews_of(
    store: Store, pages: Sequence[WatchedPage], entries: Sequence[LoggedEvent], since: float
) -> list[WatchReview]:
    of_watch = defaultdict(list)
    for entry in entries:
        of_watch[entry.watch].append(entry)
    undelivered = store.outbox.undelivered()
    reviews = []
    for watch, group in by_watch(store, pages):
        prices = {page.url: _since(store.prices.of(page.id), since) for page in group}
        prices = {url: points for url, points in prices.items() if points}
        reviews.append(
            WatchReview(watch, group, of_watch[watch.id], prices, undelivered.get(watch.id, 0))
        )
    return reviews


def _since(points: list[PricePoint], since: float) -> list[PricePoint]:
    earlier = [point._replace(time=since) for point in points if point.time < since]
    return earlier[-1:] + points[len(earlier) :]
