"""Fetching what pages ask for. The pages of a run share their scripts and style sheets."""

import asyncio
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from outliers.sources.http.aborting import Abort
from outliers.sources.http.addresses import login_of, root_of
from outliers.sources.http.browser.stopwatch import Stopwatch
from outliers.sources.http.lifetimes import NO_STORE
from outliers.sources.http.messages import MEGABYTE, Reply, Request
from outliers.sources.http.scheduling import Scheduler, Steps

Fetch = Callable[[Request], Steps[Reply]]

SHARED_SECONDS = 30
MAX_SHARED_BYTES = 64 * MEGABYTE

_CACHE_BUSTER = re.compile(r"(?<=[?=])(?:\d{10}|\d{13}|0\.\d+)(?=&|$)")


@dataclass(eq=False)
class Subrequest:
    """A request that is under way, or done."""

    request: Request
    reply: asyncio.Future[Reply]
    watch: Stopwatch
    is_shared: bool
    started: float = field(default_factory=time.monotonic)

    def abandon(self) -> None:
        if self.request.abort and not self.is_shared:
            self.reply.cancel()
            self.request.abort.set()


def identity_of(request: Request) -> int:
    """Return what stays the same each time that a script polls."""
    return hash((request.method, _CACHE_BUSTER.sub("", request.url), request.body))


class Subrequests:
    def __init__(self, scheduler: Scheduler, fetch: Fetch) -> None:
        self.long_polls: set[int] = set()
        """The identities of requests that a page was read without, since they never ended."""
        self._scheduler, self._fetch = scheduler, fetch
        self._shared: dict[str, Subrequest] = {}
        self._closing = Abort()

    def start(self, request: Request) -> Subrequest:
        return self._start(replace(request, abort=Abort()), is_shared=False)

    def share(self, request: Request) -> Subrequest:
        """Start a request, unless another page with the same rights has just made it."""
        paged = request.page_headers
        rights = (
            root_of(request.credentials_url),
            login_of(request.credentials_url),
            request.headers,
        )
        key = repr(
            (request.url, request.from_public, rights, paged.get("cookie"), paged.get("origin"))
        )
        known = self._shared.get(key)
        if known is None or not _is_worth_keeping(known):
            known = self._start(replace(request, abort=self._closing), is_shared=True)
            self._shared[key] = known
        return known

    def forget_old(self) -> None:
        kept, size = {}, 0
        for key, one in self._shared.items():
            if _is_worth_keeping(one) and size < MAX_SHARED_BYTES:
                kept[key] = one
                size += len(one.reply.result().body) if one.reply.done() else 0
        self._shared = kept

    def close(self) -> None:
        self._closing.set()
        for one in self._shared.values():
            one.reply.cancel()

    def _start(self, request: Request, *, is_shared: bool) -> Subrequest:
        watch = Stopwatch()
        job = self._scheduler.start(watch.timing(self._fetch(request)), urgent=True)
        return Subrequest(request, asyncio.wrap_future(job), watch, is_shared)


def _is_worth_keeping(one: Subrequest) -> bool:
    if not one.reply.done():
        return True
    if one.reply.cancelled() or one.reply.exception():
        return False
    return time.monotonic() - one.started < SHARED_SECONDS and may_be_shared(one.reply.result())


def may_be_shared(reply: Reply) -> bool:
    return reply.lifetime != NO_STORE and "Set-Cookie" not in reply.headers
