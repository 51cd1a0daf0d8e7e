"""The transport that gets a page from another one, and then runs its scripts."""

import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.sources.http.browser.stopwatch import Stopwatch
from outliers.sources.http.cache import Cache
from outliers.sources.http.messages import FetchSettings, Reply, Request
from outliers.sources.http.scheduling import Scheduler, Steps
from outliers.sources.http.transport import Transport
from outliers.text.pages.problems import Problem

if TYPE_CHECKING:
    from outliers.sources.http.browser.renderer import Renderer

_NOT_CACHED = Problem("unreachable", "not in the cache as a rendered page, and the run is offline")


class BrowserTransport:
    """Chromium starts with the first page that needs it."""

    def __init__(
        self,
        settings: FetchSettings,
        scheduler: Scheduler,
        *,
        cached: Transport,
        uncached: Transport,
        cache: Cache | None,
    ) -> None:
        self._settings, self._scheduler = settings, scheduler
        self._cached, self._uncached, self._cache = cached, uncached, cache
        self._renderer: Renderer | None = None
        self._closed = False
        self._lock = threading.Lock()

    def fetch(self, request: Request) -> Steps[Reply]:
        from outliers.sources.http.browser.choosing import is_to_render  # It loads the parser.

        if request.render == "always":  # Markup that has not changed says nothing of its data.
            request = replace(request, etag=None, last_modified=None)
        watch = Stopwatch()
        source = yield from watch.timing(self._cached.fetch(request))
        if not is_to_render(request, source):
            return source
        stored = self._cache.find(request, rendered=True) if self._cache else None
        usable = stored and (stored.is_current or self._settings.offline)
        if stored and usable and (cached := stored.reply(request.url)):
            return cached
        if self._settings.offline:
            return replace(source, problem=_NOT_CACHED)
        if source.lost_cookies:
            source = yield from watch.timing(self._uncached.fetch(request))
        reply = yield from self._render(request, source, self._settings.timeout - watch.seconds)
        if self._cache and reply.rendered:
            self._cache.keep(request, reply)
        return reply

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._renderer:
            self._renderer.close()

    def _render(self, request: Request, source: Reply, seconds: float) -> Steps[Reply]:
        if source.problem:
            return source
        try:
            rendering = self._started().render(request, source, seconds)
            yield rendering
            return rendering.result()
        except OutliersError as error:
            if self._settings.render or self._settings.wait_for:
                raise
            # Only this request asked for a browser, so the others can do without.
            return replace(source, problem=Problem("needs-javascript", str(error)))

    def _subrequest(self, request: Request) -> Steps[Reply]:
        if request.method == "GET":
            reply = yield from self._cached.fetch(request)
            if not reply.lost_cookies:
                return reply
        return (yield from self._uncached.fetch(request))

    def _started(self) -> "Renderer":
        with self._lock:
            if self._closed:
                raise RuntimeError("the fetcher is closed")
            if self._renderer is None:
                import_extra("playwright.async_api", extra="render", purpose="rendering")
                from outliers.sources.http.browser.renderer import Renderer

                self._renderer = Renderer(self._settings, self._scheduler, self._subrequest)
            return self._renderer
