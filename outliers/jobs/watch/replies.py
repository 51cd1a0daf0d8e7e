"""Fetch many pages, and hand over each reply as soon as it is there."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import NamedTuple

from outliers.sources.http import Fetcher, Reply, Request

MAX_UNDER_WAY = 200

_IDLE_SECONDS = 0.25


class Errand(NamedTuple):
    page: int
    lane: str
    width: int
    """How many errands of its lane may be under way at once."""


def replies_as_ready(
    fetcher: Fetcher,
    errands: Iterable[Errand],
    request_for: Callable[[int], Request | Reply | None],
    on_idle: Callable[[], None],
) -> Iterator[tuple[int, Reply]]:
    """Yield each page with its reply. A stalled host holds up only its own lane.

    A request is made only once there is room in its lane, so it can carry the cookies of the
    reply before it. `request_for` gives a reply for a page that cannot be asked for.
    """
    lanes: dict[str, deque[Errand]] = defaultdict(deque)
    for errand in errands:
        lanes[errand.lane].append(errand)
    ready, busy = deque(lanes), Counter[str]()
    under_way: dict[Future[Reply], Errand] = {}
    finished: SimpleQueue[Future[Reply]] = SimpleQueue()
    try:
        while ready or under_way:
            while ready and len(under_way) < MAX_UNDER_WAY:
                lane = lanes[ready.popleft()]
                if not lane or busy[lane[0].lane] >= lane[0].width:
                    continue
                errand = lane.popleft()
                ready.append(errand.lane)
                if isinstance(request := request_for(errand.page), Request):
                    busy[errand.lane] += 1
                    job = fetcher.start(request)
                    under_way[job] = errand
                    job.add_done_callback(finished.put)
                elif request:
                    yield errand.page, request
            if under_way:
                job = _next(finished, on_idle)
                errand = under_way.pop(job)
                yield errand.page, job.result()
                busy[errand.lane] -= 1
                ready.append(errand.lane)
    finally:
        for job in under_way:
            job.cancel()


def _next(finished: SimpleQueue[Future[Reply]], on_idle: Callable[[], None]) -> Future[Reply]:
    while True:
        try:
            return finished.get(timeout=_IDLE_SECONDS)
        except Empty:
            on_idle()
