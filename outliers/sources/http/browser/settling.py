"""Wait until a page's text has settled, and take its markup.

A round waits for the network, then for a moment without changes, and then runs the page's timers
ahead of time. The page has settled when a whole round starts no request.
"""

import asyncio
import time
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Error, Frame, Page

from outliers.sources.http.browser.devtools import call
from outliers.sources.http.browser.visit import PageLoad
from outliers.sources.http.messages import too_large
from outliers.text.pages.problems import Problem

MAX_TIMER_SECONDS = 5.0
"""How far a page's timers are run ahead. One that is blank, or lacks its selector, gets more."""
MAX_BLANK_SECONDS = 2.0
"""How long a page that shows nothing, and asks for nothing, is waited for."""
MAX_FRAMES = 20

_ROUND_SECONDS = 0.5
_FRAME_SECONDS = 4.0
_MAX_FAILED_ROUNDS = 30


class RenderedPage(NamedTuple):
    html: bytes
    location: str


class _State(NamedTuple):
    is_calm: bool
    open_requests: int
    is_blank: bool
    is_loading: bool
    """It has little text, and a line such as "Loading…"."""
    matches: bool


class Settling:
    def __init__(self, page: Page, session: CDPSession, visit: PageLoad) -> None:
        self.awaited = "a script does not end"
        """What to blame if time runs out now."""
        self._page, self._session, self._visit = page, session, visit
        self._ahead = min(MAX_TIMER_SECONDS, visit.settings.timeout)
        self._active = time.monotonic()
        self._mute: set[Frame] = set()

    async def snapshot(self) -> RenderedPage | Problem:
        for _ in range(_MAX_FAILED_ROUNDS):
            with suppress(Error):  # A script took the tab to another page.
                return await self._settled_snapshot()
            await asyncio.sleep(0.05)
        return await self._settled_snapshot()

    async def _settled_snapshot(self) -> RenderedPage | Problem:
        visit = self._visit
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(visit.quiet.wait(), _ROUND_SECONDS)
            requests = visit.requests
            state = await self._ask("pause", 0)
            if self._is_idle(state, requests):
                # A page that reloads itself every few seconds must not be hurried into a loop.
                is_due = visit.has_reloaded and not state.is_blank
                state = await self._ask("advance", 0 if is_due else self._ahead)
            if not self._is_idle(state, requests):
                self._active = time.monotonic()
                if not visit.lacks_content:
                    visit.give_up_long_polls()
            elif self._is_complete(state):
                taken = await self._take(state)
                if requests == visit.requests:
                    return taken
            else:
                self._ahead = min(self._ahead + MAX_TIMER_SECONDS, visit.settings.timeout)

    def _is_idle(self, state: _State, requests: int) -> bool:
        visit = self._visit
        is_answered = visit.is_polling or state.open_requests <= visit.ignored
        return state.is_calm and is_answered and visit.quiet.is_set() and requests == visit.requests

    def _is_complete(self, state: _State) -> bool:
        if not state.matches:
            return False
        has_waited = time.monotonic() - self._active > min(
            MAX_BLANK_SECONDS, self._visit.settings.timeout / 4
        )
        return has_waited or not (state.is_blank or state.is_loading)

    async def _ask(self, step: str, seconds: float) -> _State:
        selector = self._visit.request.wait_for
        arguments = [step, seconds * 1000, selector, self._visit.is_polling]
        top, *inner = await asyncio.gather(
            call(self._session, _STEP, arguments),
            *(self._ask_frame(frame, arguments) for frame in self._frames()),
        )
        states = [top, *filter(None, inner)]
        state = _State(
            is_calm=all(one["calm"] for one in states),
            open_requests=sum(one["open"] for one in states),
            is_blank=not any(one["length"] for one in states),
            is_loading=any(one["loading"] for one in states),
            matches=any(one["matches"] for one in states),
        )
        self._visit.lacks_content = state.is_blank or state.is_loading or not state.matches
        self.awaited = (
            "its scripts do not come to rest" if state.matches else f"nothing matches {selector!r}"
        )
        return state

    async def _ask_frame(self, frame: Frame, arguments: object) -> Any:
        """A frame may go away, or forbid scripts, and the page is still worth reading."""
        if frame not in self._mute:
            try:
                return await asyncio.wait_for(frame.evaluate(_STEP, arguments), _FRAME_SECONDS)
            except TimeoutError:
                self._mute.add(frame)
            except Error:
                pass
        return None

    async def _take(self, state: _State) -> RenderedPage | Problem:
        visit, max_bytes = self._visit, self._visit.settings.max_bytes
        if (state.is_blank or state.is_loading) and (
            missing := visit.missing_part(is_blank=state.is_blank)
        ):
            return missing
        for frame in reversed(
            self._frames()
        ):  # Each is put in its parent, so the deepest is first.
            with suppress(Error):
                html, _ = await frame.evaluate(_SNAPSHOT, max_bytes)
                owner = await frame.frame_element()
                await owner.evaluate("(owner, html) => { owner.outliersContent = html }", html)
        html, location = await call(self._session, _SNAPSHOT, max_bytes)
        data = html.encode(errors="replace")
        return too_large(max_bytes) if len(data) > max_bytes else RenderedPage(data, location)

    def _frames(self) -> list[Frame]:
        """Parents come first. Another site's frame was refused, and so has no address."""
        frames = self._page.frames[1:]
        return [one for one in frames if one.url.startswith(("http", "about:"))][:MAX_FRAMES]


_STEP = "given => outliersSettle(...given)"
_SNAPSHOT = "limit => [outliersSnapshot(limit), location.href]"
