"""One page in the browser: which of its requests are made, and what its reply then is."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from outliers.phrases import shortened
from outliers.sources.http.addresses import (
    are_related,
    normal_url,
    root_of,
    route_of,
    without_login,
)
from outliers.sources.http.answers import REDIRECTS
from outliers.sources.http.browser.choosing import html_of
from outliers.sources.http.browser.devtools import Paused, Response
from outliers.sources.http.browser.subrequests import (
    SHARED_SECONDS,
    Subrequest,
    Subrequests,
    identity_of,
    may_be_shared,
)
from outliers.sources.http.cookies import Cookies
from outliers.sources.http.downloads import MAX_REDIRECTS
from outliers.sources.http.messages import FetchSettings, Headers, Reply, Request
from outliers.text.pages.problems import Problem

MAX_SUBREQUESTS = 2_000
MAX_TOTAL_SIZES = 5
"""All that a page loads may be this many times the size limit."""
MAX_POLLS = 5
"""A request that is repeated more often than this is left unanswered."""
PATIENCE = 0.5
"""The share of the timeout for which a page that shows text waits for one request."""

_KNOWN_POLL_SECONDS = 1.0
_SHARED_KINDS = ("Script", "Stylesheet")
_WANTED_KINDS = (*_SHARED_KINDS, "Document", "XHR", "Fetch", "Preflight", "Other")
_READING_METHODS = ("GET", "HEAD", "OPTIONS", "POST")  # GraphQL reads with POST.
_HTML = "text/html; charset=utf-8"

Decision = Response | Literal["refuse", "ignore"]


class PageLoad:
    def __init__(
        self, request: Request, source: Reply, settings: FetchSettings, subrequests: Subrequests
    ) -> None:
        self.request, self.settings = request, settings
        self.document = source
        """The reply that the tab shows. A script may lead it on to another."""
        self.url = source.final_url + "".join(request.url.strip().partition("#")[1:])
        self.cookies = source.cookies or request.cookies
        self.ended: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        """Has a result once the page's fate is known without reading it."""
        self.quiet = asyncio.Event()
        """Set while no request is pending."""
        self.requests = self.ignored = self.navigations = 0
        self.has_reloaded = self.is_polling = False
        self.lacks_content = bool(request.wait_for)
        """While it does, its polls are answered and its slow requests are waited for."""
        self._subrequests = subrequests
        self._pending: list[Subrequest] = []
        self._repeats: Counter[int] = Counter()
        self._public_redirects: set[str] = set()
        self._misses: list[tuple[str, Problem]] = []
        self._lifetime = source.lifetime
        self._size = 0
        self._has_begun = False
        self.quiet.set()

    @property
    def is_held_up_by_pacing(self) -> bool:
        return bool(self._pending) and not any(one.watch.is_running for one in self._pending)

    async def answer(self, paused: Paused, *, is_top: bool) -> Decision:
        try:
            url = without_login(normal_url(paused.url))
        except ValueError:
            return "refuse"
        if not self._has_begun:  # All else is from the tab's last page.
            self._has_begun = is_top and root_of(url) == root_of(self.url)
            return _page_response(self.document, cookies=False) if self._has_begun else "refuse"
        if self.ended.done() or not self._is_wanted(paused, url, is_top):
            return "refuse"
        request = self._request_for(paused, url)
        if is_top:
            return await self._navigate(request)
        self._repeats[identity := identity_of(request)] += 1
        if self._repeats[identity] > MAX_POLLS and not self.lacks_content:
            self.is_polling = True
            return "ignore"
        is_shared = paused.kind in _SHARED_KINDS
        reply = await self._fetch(request, is_shared)
        if reply is None:  # A script must fail, or the rest of the page would wait for it.
            return "refuse" if is_shared else "ignore"
        if reply.public and "Location" in reply.headers:
            self._public_redirects.add(paused.id)
        self._note(reply, paused)
        if reply.status is None or (reply.problem and reply.status < 400):
            return "refuse"
        headers = dict(reply.headers)
        if is_shared and not reply.problem and may_be_shared(reply):  # So that the tab keeps it.
            headers = {name: headers[name] for name in headers.keys() - {"age", "date", "pragma"}}
            headers["cache-control"] = f"max-age={SHARED_SECONDS}"
        return Response(reply.status, headers, reply.body)

    def give_up_long_polls(self) -> None:
        known = self._subrequests.long_polls
        for one in list(self._pending):
            identity = identity_of(one.request)
            patience = (
                _KNOWN_POLL_SECONDS if identity in known else PATIENCE * self.settings.timeout
            )
            is_own_code = one.is_shared and self._is_own(one.request.url)
            if one.watch.seconds > patience and not is_own_code:
                known.add(identity)
                self.ignored += not one.is_shared
                self._lifetime = min(self._lifetime, 0)
                self._release(one)

    def end(self, problem: Problem) -> None:
        if not self.ended.done():
            self.ended.set_result(self.failed(problem))

    def close(self) -> None:
        self.ended.cancel()
        for one in list(self._pending):
            self._release(one)

    def failed(self, problem: Problem) -> Reply:
        return replace(self.document, url=self.request.url, body=b"", problem=problem)

    def timed_out(self, cause: str) -> Problem:
        if self._pending:
            cause = f"it still waits for {shortened(self._pending[0].request.url, 80)}"
        return Problem(
            "unreachable", f"timed out in the browser after {self.settings.timeout:g} s: {cause}"
        )

    def missing_part(self, *, is_blank: bool) -> Problem | None:
        """Say what a page could not load, when it shows nothing or shows that it is loading."""
        for url, problem in sorted(self._misses, key=lambda miss: not self._is_own(miss[0])):
            if is_blank or (self._is_own(url) and problem.kind != "gone"):
                name = "needs-javascript" if problem.kind == "gone" else problem.name
                return Problem(name, f"it needs {shortened(url, 80)}: {problem.reason}")
        return None

    def rendered(self, html: bytes, location: str, cookies: Cookies) -> Reply:
        document, final_url = self.document, self.document.final_url
        with suppress(ValueError):  # A script may move the address, but only within its origin.
            if root_of(shown := normal_url(location)) == root_of(final_url):
                final_url = without_login(shown) + route_of(location)
        # The validators are those of the markup, which says nothing of what the scripts wrote.
        kept = [
            pair for pair in document.headers.items() if pair[0] not in ("etag", "last-modified")
        ]
        return replace(
            document,
            url=self.request.url,
            final_url=final_url,
            headers=Headers([*kept, ("Content-Type", _HTML)]),
            body=html,
            cookies=cookies,
            lifetime=self._lifetime,
            rendered=True,
        )

    def _is_wanted(self, paused: Paused, url: str, is_top: bool) -> bool:
        headers = paused.headers
        if paused.kind == "Document":  # No form is sent.
            return paused.method == "GET" and (is_top or self._is_own(url))
        return (
            paused.kind in _WANTED_KINDS
            and paused.method in _READING_METHODS
            and not headers.get("accept", "").startswith(("image/", "text/event-stream"))
            and "prefetch" not in headers.get("sec-purpose", "") + headers.get("purpose", "")
        )

    def _is_own(self, url: str) -> bool:
        return are_related(url, self.document.final_url)

    def _request_for(self, paused: Paused, url: str) -> Request:
        return Request(
            url,
            method=paused.method,
            body=paused.body,
            headers=self.request.headers,
            page_headers=paused.headers,
            found_on=self.request.found_on or self.request.url,
            from_public=self.document.public or paused.redirected_from in self._public_redirects,
            follows_redirects=False,
        )

    async def _navigate(self, request: Request) -> Decision:
        self.navigations += 1
        if self.navigations > MAX_REDIRECTS:
            self.end(
                Problem(
                    "unreachable",
                    f"its scripts redirect or reload it more than {MAX_REDIRECTS} times",
                )
            )
            return "refuse"
        self.has_reloaded |= request.url == self.document.final_url
        reply = await self._fetch(request, is_shared=False)
        if reply is None or self.ended.done():
            return "refuse"
        self._lifetime = min(self._lifetime, reply.lifetime)
        self.document = reply = replace(
            reply, url=self.request.url, public=reply.public or self.document.public
        )
        if reply.status in REDIRECTS and not reply.problem:
            return Response(reply.status, reply.headers, b"")
        if html_of(reply) is None:  # It failed, or is a PDF or the like.
            self.ended.set_result(replace(reply, cookies=self.cookies))
            return "refuse"
        return _page_response(reply, cookies=True)

    async def _fetch(self, request: Request, is_shared: bool) -> Reply | None:
        """Return None if the request was given up."""
        self.requests += 1
        if self.requests > MAX_SUBREQUESTS:
            self.end(Problem("too-large", f"it makes more than {MAX_SUBREQUESTS:,} requests"))
            return None
        one = (self._subrequests.share if is_shared else self._subrequests.start)(request)
        self._pending.append(one)
        self.quiet.clear()
        await asyncio.wait([one.reply])
        if one not in self._pending or one.reply.cancelled():
            return None
        self._release(one)
        reply = one.reply.result()
        self._size += len(reply.body)
        if self._size > MAX_TOTAL_SIZES * self.settings.max_bytes:
            self.end(Problem("too-large", f"it loads more than {MAX_TOTAL_SIZES} times --max-size"))
        return reply

    def _release(self, one: Subrequest) -> None:
        self._pending.remove(one)
        one.abandon()
        if not self._pending:
            self.quiet.set()

    def _note(self, reply: Reply, paused: Paused) -> None:
        if reply.problem and paused.kind != "Stylesheet":
            self._misses.append((reply.url, reply.problem))
        # Trackers forbid caching, and have no say in the text.
        if self._is_own(reply.url):
            is_outage = reply.problem and reply.problem.kind == "unreachable"
            lifetime = max(reply.lifetime, 0) if paused.kind in _SHARED_KINDS else reply.lifetime
            self._lifetime = min(self._lifetime, 0 if is_outage else lifetime)


def _page_response(reply: Reply, *, cookies: bool) -> Response:
    """The browser reads a page as HTML, and in the encoding, that the rest of the program does."""
    html = html_of(reply)
    headers = {
        name: value for name, value in reply.headers.items() if cookies or name != "set-cookie"
    }
    is_xhtml = "xhtml" in headers.get("content-type", "")
    headers["content-type"] = "application/xhtml+xml; charset=utf-8" if is_xhtml else _HTML
    return Response(200, headers, html.as_utf8() if html else b"")
