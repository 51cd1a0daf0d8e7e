"""Fetch one page or a stream of them, through the cache."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import Self, TypeVar

from outliers.sources.http.addresses import normal_url, root_of
from outliers.sources.http.browser.transport import BrowserTransport
from outliers.sources.http.cache import Cache
from outliers.sources.http.cached_transport import CachedTransport
from outliers.sources.http.downloads import HttpTransport
from outliers.sources.http.messages import FetchSettings, Reply, Request, failure
from outliers.sources.http.reply_buffer import ReplyBuffer
from outliers.sources.http.scheduling import Scheduler, Steps
from outliers.sources.http.transport import Transport
from outliers.text.pages.problems import Problem

T = TypeVar("T")

LOOKAHEAD = 20_000
"""Requests read ahead, so that a list sorted by host still keeps many hosts busy."""

_UNFETCHED_WEIGHT = 20
_RENDERED_WEIGHT = 40


class Fetcher:
    """A polite HTTP client. A page that fails is a `Reply` with a problem, never an exception.

    Use it as a context manager. Threads may share one, and then share its limits for each host.
    """

    def __init__(self, settings: FetchSettings | None = None) -> None:
        self.settings = settings = settings or FetchSettings()
        self._scheduler = Scheduler(per_host=settings.per_host, delay=settings.delay)
        self._http = HttpTransport(settings, self._scheduler.rate_limit)
        cache = Cache(settings.cache, settings) if settings.cache else None
        plain = CachedTransport(self._http, cache, settings) if cache else self._http
        self._plain: Transport = plain
        self._browser: Transport = BrowserTransport(
            settings, self._scheduler, cached=plain, uncached=self._http, cache=cache
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._browser.close()  # First, since its pages still make requests.
        self._scheduler.close()
        self._plain.close()

    def fetch(self, request: Request, *, max_bytes: int = 0) -> Reply:
        """Fetch one page. `max_bytes` raises the size limit for it, as a sitemap needs."""
        return self.start(replace(request, max_bytes=max_bytes) if max_bytes else request).result()

    def start(self, request: Request) -> Future[Reply]:
        """Begin to fetch one page in the background."""
        return self._scheduler.start(self._steps(request))

    def declared_sitemaps(self, url: str) -> list[str]:
        """Return the sitemaps in the robots.txt of a normal URL's site, if that was fetched."""
        return self._http.robots.declared_sitemaps(root_of(url))

    def fetch_all(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """Fetch concurrently, and yield one reply for each request, in the requests' order."""
        for _, reply in self.fetch_each(requests, lambda request: request):
            assert reply is not None
            yield reply

    def fetch_each(
        self, items: Iterable[T], request_for: Callable[[T], Request | None]
    ) -> Iterator[tuple[T, Reply | None]]:
        """Yield each item, in order, with its reply, or with None if it needs no request."""
        line: deque[tuple[T, Future[Callable[[], Reply]] | None, int]] = deque()
        buffer = ReplyBuffer()
        weight = 0
        try:
            for item in items:
                request = request_for(item)
                if request is None and not line:
                    yield item, None
                    continue
                job = self._scheduler.start(self._buffered(request, buffer)) if request else None
                line.append((item, job, self._weight(request)))
                weight += line[-1][2]
                while line and (weight >= LOOKAHEAD or line[0][1] is None or line[0][1].done()):
                    first, job, its_weight = line.popleft()
                    weight -= its_weight
                    yield first, job.result()() if job else None
            while line:
                first, job, _ = line.popleft()
                yield first, job.result()() if job else None
        finally:
            for _, job, _ in line:
                if job:
                    job.cancel()
            buffer.clear()

    def _buffered(self, request: Request, buffer: ReplyBuffer) -> Steps[Callable[[], Reply]]:
        return buffer.put((yield from self._steps(request)))

    def _steps(self, request: Request) -> Steps[Reply]:
        try:
            normal_url(request.url)
        except ValueError as error:
            return failure(request, Problem("unsupported", str(error)))
        request = self._completed(request)
        return (yield from (self._browser if request.render else self._plain).fetch(request))

    def _completed(self, request: Request) -> Request:
        settings = self.settings
        wait_for = request.wait_for or settings.wait_for
        render = request.render or settings.render or ("always" if wait_for else None)
        if not render and not settings.cookies:
            return request
        cookies = request.cookies or settings.cookies
        return replace(request, render=render, wait_for=wait_for, cookies=cookies)

    def _weight(self, request: Request | None) -> int:
        """What may wait in memory with a whole text counts for more, so that fewer of them do."""
        if request is None:
            return _UNFETCHED_WEIGHT
        return _RENDERED_WEIGHT if self._completed(request).render else 1
