"""Share a few threads among many hosts.

A job is a generator. It yields a `Turn` when it wants to talk to a host, and is resumed on a
worker thread, holding one of that host's connections until it yields again or returns. So a job
that waits, for a busy host or to retry, holds no thread, and a redirect queues at its new host.
A job may also yield a future, such as that of a page in the browser, and goes on once it is done.
"""

import heapq
import itertools
import threading
import time
from collections.abc import Generator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from outliers.sources.http.rate_limit import RateLimit

T = TypeVar("T")

MAX_THREADS = 64

_NO_HOST = ""
_URGENT = 2**62


class Turn(NamedTuple):
    host: str
    after: float = 0
    """Seconds to wait first."""


Steps = Generator[Turn | Future[Any], None, T]


class _Job(NamedTuple):
    number: int
    steps: Steps[Any]
    outcome: Future[Any]


@dataclass(slots=True)
class _Host:
    rate_limit: RateLimit
    queue: list[_Job] = field(default_factory=list)
    """A heap, so that the job that was started first goes first."""
    active: int = 0
    on_agenda: bool = False


class Scheduler:
    def __init__(self, *, per_host: int, delay: float) -> None:
        self._per_host = per_host
        self._delay = delay
        self._hosts: dict[str, _Host] = {}
        # By time: a host that may have work to hand out, or a job that is due to join its queue.
        self._agenda: list[tuple[float, int, _Host, _Job | None]] = []
        self._numbers = itertools.count()
        self._changed = threading.Condition()
        self._threads = self._idle = 0
        self._closed = False

    def start(self, steps: Steps[T], *, urgent: bool = False) -> Future[T]:
        """Run a job up to its first turn on this thread, and the rest in the background.

        An urgent job goes before all others at its host, since one of them is waiting for it.
        """
        if self._closed:
            raise RuntimeError("the fetcher is closed")
        job = _Job(next(self._numbers) - _URGENT * urgent, steps, Future())
        self._advance(job)
        return job.outcome

    def rate_limit(self, host: str) -> RateLimit:
        with self._changed:
            return self._host(host).rate_limit

    def close(self) -> None:
        """Start nothing more. Workers are daemons, so a stalled request delays no exit."""
        with self._changed:
            self._closed = True
            waiting = [job for host in self._hosts.values() for job in host.queue]
            for job in waiting + [entry[3] for entry in self._agenda if entry[3]]:
                job.outcome.cancel()
            self._changed.notify_all()

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            self._hosts[name] = _Host(RateLimit(self._delay))
        return self._hosts[name]

    def _advance(self, job: _Job) -> None:
        if job.outcome.cancelled():
            return
        with suppress(InvalidStateError):  # Cancelled while it ran.
            try:
                awaited = next(job.steps)
                if isinstance(awaited, Turn):
                    self._enqueue(job, awaited)
                else:
                    job.outcome.add_done_callback(lambda _: awaited.cancel())
                    awaited.add_done_callback(lambda _: self._enqueue(job, Turn(_NO_HOST)))
            except StopIteration as end:
                job.outcome.set_result(end.value)
            except Exception as error:  # noqa: BLE001 - raised again in whoever awaits the job
                job.outcome.set_exception(error)

    def _enqueue(self, job: _Job, turn: Turn) -> None:
        with self._changed:
            if self._closed:
                job.outcome.cancel()
                return
            host = self._host(turn.host)
            if turn.after:
                self._plan(time.monotonic() + turn.after, host, job)
            else:
                heapq.heappush(host.queue, job)
                self._offer(host)

    def _offer(self, host: _Host) -> None:
        if host.queue and host.active < self._per_host and not host.on_agenda:
            host.on_agenda = True
            now = time.monotonic()
            self._plan(
                now if host.rate_limit.is_closed(now) else max(now, host.rate_limit.opens_at), host
            )

    def _plan(self, moment: float, host: _Host, job: _Job | None = None) -> None:
        heapq.heappush(self._agenda, (moment, next(self._numbers), host, job))
        self._wake()

    def _wake(self) -> None:
        if self._idle:
            self._changed.notify()
        elif self._threads < MAX_THREADS:
            self._threads += 1
            threading.Thread(target=self._work, name="fetch", daemon=True).start()

    def _work(self) -> None:
        while taken := self._take():
            host, job = taken
            self._advance(job)
            with self._changed:
                host.active -= 1
                self._offer(host)

    def _take(self) -> tuple[_Host, _Job] | None:
        with self._changed:
            while not self._closed:
                wait = self._agenda[0][0] - time.monotonic() if self._agenda else None
                if wait is None or wait > 0:
                    self._idle += 1
                    self._changed.wait(wait)
                    self._idle -= 1
                    continue
                _, _, host, rested = heapq.heappop(self._agenda)
                if rested:
                    heapq.heappush(host.queue, rested)
                    self._offer(host)
                    continue
                host.on_agenda = False
                host.active += 1
                job = heapq.heappop(host.queue)
                self._offer(host)
                if self._agenda:
                    self._wake()
                return host, job
        return None
