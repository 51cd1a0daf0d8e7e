"""A tab with cookies and storage of its own, which shows one page after another."""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from playwright.async_api import Browser, CDPSession, Dialog, Error, Page

from outliers.phrases import shortened
from outliers.sources.http.addresses import login_of, root_of
from outliers.sources.http.browser.devtools import (
    Paused,
    call,
    cookie_from_browser,
    cookie_to_browser,
)
from outliers.sources.http.browser.settling import Settling
from outliers.sources.http.browser.visit import PageLoad
from outliers.sources.http.cookies import Cookie, Cookies
from outliers.sources.http.messages import Reply, Request
from outliers.text.pages.problems import Problem

MAX_PAGES_PER_TAB = 50
"""A tab is replaced after this many, since it and Playwright's record of it only grow."""

_TICK_SECONDS = 0.1
_ANSWER_SECONDS = 5.0
# Tall, for parts that load once they are in view, and drawn tiny, since nobody looks.
_SCREEN = {
    "width": 1280,
    "height": 2400,
    "deviceScaleFactor": 1,
    "mobile": False,
    "scale": 0.02,
    "dontSetVisibleSize": True,
}
_STORAGE = "local_storage,indexeddb,cache_storage"
_SCRIPT = "".join(
    (files(__package__) / name).read_text(encoding="utf-8") for name in ("settle.js", "snapshot.js")
)


class TabUse(NamedTuple):
    """A tab's last page runs on while the next one loads, so both must have the same rights."""

    root: str
    public: bool
    credentials: object


def use_of(request: Request, source: Reply) -> TabUse:
    given_for = request.credentials_url
    credentials = root_of(given_for), login_of(given_for), request.headers, request.cookies
    return TabUse(root_of(source.final_url), source.public, credentials)


class Tab:
    def __init__(self, page: Page, session: CDPSession, top_frame: str, use: TabUse) -> None:
        self.use = use
        self._page, self._session, self._top_frame = page, session, top_frame
        self._visit: PageLoad | None = None
        self._pages = 0
        self._is_sound = True
        self._used = time.monotonic()
        session.on("Fetch.requestPaused", self._on_request)
        page.on("dialog", self._on_dialog)
        page.on("crash", self._on_crash)
        page.on("close", self._on_crash)
        page.on("popup", _close_popup)

    @classmethod
    async def open(cls, browser: Browser, use: TabUse, user_agent: str) -> Self:
        context = await browser.new_context(
            user_agent=user_agent,
            no_viewport=True,
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
        )
        context.set_default_timeout(0)
        await context.add_init_script(_SCRIPT)
        page = await context.new_page()
        # Playwright's own routing would let the target of a redirect pass unseen.
        session = await context.new_cdp_session(page)
        tree = await session.send("Page.getFrameTree")
        tab = cls(page, session, tree["frameTree"]["frame"]["id"], use)
        await session.send("Emulation.setDeviceMetricsOverride", _SCREEN)
        await session.send("Fetch.enable")
        return tab

    @property
    def is_reusable(self) -> bool:
        return self._is_sound and self._pages < MAX_PAGES_PER_TAB

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._used

    async def clear_for(self, url: str) -> bool:
        """A page must read the same whichever came before it. Return False if that one hangs."""
        storage = {"origin": self.use.root, "storageTypes": _STORAGE}
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(_ANSWER_SECONDS):
                await call(self._session, "outliersLeave")
                if "#" in url:  # The browser would only scroll, or the app change its route.
                    await self._page.goto("about:blank")
                await self._session.send("Storage.clearDataForOrigin", storage)
                await self._page.context.clear_cookies()
            return True
        return False

    async def show(self, visit: PageLoad, seconds: float) -> Reply:
        settling = Settling(self._page, self._session, visit)
        self._is_sound = False
        reading = asyncio.create_task(self._read(visit, settling))
        try:
            while not (reading.done() or visit.ended.done()):
                started = time.monotonic()
                either = reading, visit.ended
                await asyncio.wait(either, timeout=_TICK_SECONDS, return_when="FIRST_COMPLETED")
                if not visit.is_held_up_by_pacing:
                    seconds -= time.monotonic() - started
                if seconds <= 0 and not reading.done():
                    visit.end(visit.timed_out(settling.awaited))
            if visit.ended.done():
                return visit.ended.result()
            reply = reading.result()
            self._is_sound = not visit.navigations and not reply.problem
            return reply
        finally:
            reading.cancel()
            visit.close()
            self._visit, self._used = None, time.monotonic()

    async def close(self) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._page.context.close(), _ANSWER_SECONDS)

    async def _read(self, visit: PageLoad, settling: Settling) -> Reply:
        try:
            self._pages += 1
            others = await self._hand_over(visit.cookies, visit.url)
            self._visit = visit
            started = await self._session.send("Page.navigate", {"url": visit.url})
            if refusal := started.get("errorText"):
                raise Error(refusal)
            shown = await settling.snapshot()
            if isinstance(shown, Problem):
                return visit.failed(shown)
            cookies = map(cookie_from_browser, await self._page.context.cookies())
            return visit.rendered(shown.html, shown.location, (*others, *cookies))
        except Error as error:
            await asyncio.sleep(_TICK_SECONDS)  # The event that names the cause may come later.
            cause = shortened(error.message.partition("\n")[0], 120)
            return visit.failed(Problem("unreadable", f"the browser could not show it ({cause})"))

    async def _hand_over(self, cookies: Cookies, url: str) -> list[Cookie]:
        """Give the browser the cookies of the page's own site, and return the others."""
        parts, others = urlsplit(url), []
        for cookie in cookies:
            domain, host = "." + cookie.domain.lstrip("."), f".{parts.hostname}"
            is_own = host.endswith(domain) or domain.endswith(host.removeprefix(".www"))
            if is_own and (parts.scheme == "https" or not cookie.secure):
                with suppress(Error):  # One that Chromium refuses must not spoil the rest.
                    await self._page.context.add_cookies([cookie_to_browser(cookie)])  # type: ignore[list-item]
                    continue
            others.append(cookie)
        return others

    async def _on_request(self, event: dict[str, Any]) -> None:
        paused, visit = Paused.of(event), self._visit
        is_top = paused.kind == "Document" and paused.frame == self._top_frame
        decision = await visit.answer(paused, is_top=is_top) if visit else "refuse"
        if decision == "ignore":
            return
        with suppress(Error):  # The page may have gone, or the headers be of no use.
            if decision != "refuse":
                await self._session.send("Fetch.fulfillRequest", decision.fulfilling(paused))
                return
        # An aborted navigation leaves the page as it is, with no error page in its place.
        refusal = {"requestId": paused.id, "errorReason": "Aborted"}
        with suppress(Error):
            await self._session.send("Fetch.failRequest", refusal)

    async def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type == "beforeunload" or self._visit is None:
            with suppress(Error):
                await dialog.accept() if dialog.type == "beforeunload" else await dialog.dismiss()
        else:
            said = shortened(" ".join(dialog.message.split()), 60)
            self._visit.end(Problem("wall", f"it opens a dialog: {said!r}"))

    def _on_crash(self, page: Page) -> None:
        self._is_sound = False
        if self._visit:
            self._visit.end(Problem("unreadable", "it crashed or closed its tab in the browser"))


async def _close_popup(popup: Page) -> None:
    with suppress(Error):
        await popup.close()
