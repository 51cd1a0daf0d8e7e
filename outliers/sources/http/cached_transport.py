"""Answer from the cache where that is allowed, and spare the download of what still holds."""

from dataclasses import replace

from outliers.sources.http.cache import Cache, CachedReply
from outliers.sources.http.lifetimes import lifetime_of
from outliers.sources.http.messages import FetchSettings, Headers, Reply, Request, failure
from outliers.sources.http.scheduling import Steps
from outliers.sources.http.transport import Transport
from outliers.text.pages.problems import Problem

_NOT_CACHED = Problem("unreachable", "not in the cache, and the run is offline")
_UPDATED_BY_304 = ("cache-control", "expires", "date", "age", "etag", "last-modified", "vary")


class CachedTransport:
    def __init__(self, inner: Transport, cache: Cache, settings: FetchSettings) -> None:
        self._inner, self._cache, self._settings = inner, cache, settings

    def fetch(self, request: Request) -> Steps[Reply]:
        stored = self._cache.find(request)
        if self._settings.offline:
            return (stored and stored.reply(request.url)) or failure(request, _NOT_CACHED)
        if request.etag or request.last_modified or request.method != "GET":
            stored = None
        if stored and stored.is_current and (cached := stored.reply(request.url)):
            return cached
        reply = yield from self._revalidated_or_new(request, stored)
        self._cache.keep(request, reply)
        return reply

    def close(self) -> None:
        self._inner.close()
        self._cache.sweep()

    def _revalidated_or_new(self, request: Request, stored: CachedReply | None) -> Steps[Reply]:
        if stored and any(stored.validators):
            etag, modified = stored.validators
            reply = yield from self._inner.fetch(
                replace(request, etag=etag, last_modified=modified, validated_url=stored.final_url)
            )
            if not reply.not_modified:
                return reply
            if cached := stored.reply(request.url):
                return _confirmed(cached, reply)
        return (yield from self._inner.fetch(request))


def _confirmed(cached: Reply, not_modified: Reply) -> Reply:
    kept = [pair for pair in cached.headers.items() if pair[0] not in ("age", "set-cookie")]
    said = not_modified.headers.items()
    headers = Headers(kept + [pair for pair in said if pair[0] in (*_UPDATED_BY_304, "set-cookie")])
    lifetime = min(lifetime_of(headers), not_modified.lifetime)
    return replace(cached, headers=headers, lifetime=lifetime, cookies=not_modified.cookies)
