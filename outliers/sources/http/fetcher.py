"""Fetch one page or a stream of them, through the cache."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Self, TypeVar

from outliers.sources.http.addresses import login_of, normal_url
from outliers.sources.http.cache import Cache, CachedReply
from outliers.sources.http.downloads import Download, Network
from outliers.sources.http.messages import FetchSettings, Reply, Request
from outliers.sources.http.reply_buffer import ReplyBuffer
from outliers.sources.http.robots import RobotsCache
from outliers.sources.http.scheduling import Scheduler, Steps
from outliers.text.pages.problems import Problem

if TYPE_CHECKING:
    from outliers.sources.http.transport import Transport

T = TypeVar("T")

LOOKAHEAD = 20_000
"""Requests read ahead, so that a list sorted by host still keeps many hosts busy."""

_UNFETCHED_WEIGHT = 20


class Fetcher:
    """A polite HTTP client. A page that fails is a `Reply` with a problem, never an exception.

    Use it as a context manager. Threads may share one, and then share its limits for each host.
    """

    def __init__(self, settings: FetchSettings | None = None) -> None:
        self.settings = settings = settings or FetchSettings()
        self._scheduler = Scheduler(per_host=settings.per_host, delay=settings.delay)
        self._network = Network(settings, self._connect, self._scheduler.rate_limit, RobotsCache())
        self._cache = Cache(settings.cache) if settings.cache else None
        self._transport: Transport | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._scheduler.close()
        if self._transport:
            self._transport.close()
            if self._cache:
                self._cache.sweep()

    def fetch(self, request: Request, *, max_bytes: int = 0) -> Reply:
        """Fetch one page. `max_bytes` raises the size limit for it, as a sitemap needs."""
        return self._scheduler.start(self._steps(request, max_bytes)).result()

    def fetch_all(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """Fetch concurrently, and yield one reply for each request, in the requests' order."""
        for _, reply in self.fetch_each(requests, lambda request: request):
            assert reply is not None
            yield reply

    def fetch_each(
        self, items: Iterable[T], request_for: Callable[[T], Request | None]
    ) -> Iterator[tuple[T, Reply | None]]:
        """Yield each item, in order, with its reply, or with None if it needs no request."""
        line: deque[tuple[T, Future[Callable[[], Reply]] | None]] = deque()
        buffer = ReplyBuffer()
        weight = 0  # Items that need no request may hold whole texts, so fewer of them wait.
        try:
            for item in items:
                request = request_for(item)
                if request is None and not line:
                    yield item, None
                    continue
                job = self._scheduler.start(self._buffered(request, buffer)) if request else None
                line.append((item, job))
                weight += 1 if job else _UNFETCHED_WEIGHT
                while line and (weight >= LOOKAHEAD or line[0][1] is None or line[0][1].done()):
                    first, job = line.popleft()
                    weight -= 1 if job else _UNFETCHED_WEIGHT
                    yield first, job.result()() if job else None
            while line:
                first, job = line.popleft()
                yield first, job.result()() if job else None
        finally:
            for _, job in line:
                if job:
                    job.cancel()
            buffer.clear()

    def _buffered(self, request: Request, buffer: ReplyBuffer) -> Steps[Callable[[], Reply]]:
        return buffer.put((yield from self._steps(request)))

    def _steps(self, request: Request, max_bytes: int = 0) -> Steps[Reply]:
        try:
            url = normal_url(request.url)
        except ValueError as error:
            return _failure(request, Problem("unsupported", str(error)))
        network = self._network
        if max_bytes > self.settings.max_bytes:
            network = replace(network, settings=replace(self.settings, max_bytes=max_bytes))
        key = self._cache_key(url, request)
        stored = self._stored(key, request, network.settings.max_bytes)
        if self.settings.offline:
            missing = Problem("unreachable", "not in the cache, and the run is offline")
            return (stored and stored.reply(request.url)) or _failure(request, missing)
        if request.etag or request.last_modified:
            stored = None
        fresh = stored and stored.is_fresh and not self.settings.revalidate
        if stored and fresh and (cached := stored.reply(request.url)):
            return cached
        reply = yield from _revalidated_or_new(network, request, stored)
        if self._cache and _is_cacheable(reply):
            self._cache.keep(key, reply)
        return reply

    def _cache_key(self, url: str, request: Request) -> object:
        """Everything that may change the reply, or our right to it."""
        settings = self.settings
        headers = sorted({**settings.headers, **request.headers}.items())
        rights = login_of(request.credentials_url), settings.ignore_robots, settings.allow_private
        return url, headers, settings.user_agent, *rights

    def _stored(self, key: object, request: Request, max_bytes: int) -> CachedReply | None:
        stored = self._cache.find(key) if self._cache else None
        if stored is None or stored.size > max_bytes:
            return None
        guarded = request.from_public and not self.settings.allow_private
        return None if guarded and not stored.public else stored

    def _connect(self) -> "Transport":
        with self._lock:
            if self._transport is None:
                from outliers.sources.http.transport import Transport

                self._transport = Transport(self.settings)
            return self._transport


def _revalidated_or_new(
    network: Network, request: Request, stored: CachedReply | None
) -> Steps[Reply]:
    """Fetch a page, sparing its body if the cached one still holds."""
    if stored and any(stored.validators):
        etag, last_modified = stored.validators
        conditional = replace(request, etag=etag, last_modified=last_modified)
        reply = yield from Download(network, conditional, stored.final_url).steps()
        if not reply.not_modified:
            return reply
        if cached := stored.reply(request.url):
            return cached
    return (yield from Download(network, request).steps())


def _is_cacheable(reply: Reply) -> bool:
    """An outage, or a refusal of our own, must not push a good copy out of the cache."""
    if reply.status is None or reply.not_modified:
        return False
    return reply.problem is None or reply.problem.kind in ("gone", "forbidden")


def _failure(request: Request, problem: Problem) -> Reply:
    return Reply(url=request.url, final_url=request.url, problem=problem)
