"""One browser for a run, on a thread of its own, with a few tabs."""

import asyncio
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress

from playwright.async_api import Browser, Error, Playwright, async_playwright

from outliers.errors import OutliersError
from outliers.sources.http.browser.chromium import launch
from outliers.sources.http.browser.subrequests import Fetch, Subrequests
from outliers.sources.http.browser.tab import Tab, TabUse, use_of
from outliers.sources.http.browser.visit import PageLoad
from outliers.sources.http.messages import FetchSettings, Reply, Request
from outliers.sources.http.scheduling import Scheduler
from outliers.text.pages.problems import Problem

MAX_TABS = 4

_IDLE_SECONDS = 2.0
_CLOSING_SECONDS = 10.0


class Renderer:
    """`render` and `close` are for any thread. All else runs on the browser's own."""

    def __init__(self, settings: FetchSettings, scheduler: Scheduler, fetch: Fetch) -> None:
        self._settings = settings
        self._subrequests = Subrequests(scheduler, fetch)
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._failure: OutliersError | None = None
        self._spare: list[Tab] = []
        self._rendering: set[asyncio.Task[object]] = set()
        self._slots, self._launching = asyncio.Semaphore(MAX_TABS), asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="render", daemon=True)
        self._thread.start()
        self._tidying = asyncio.run_coroutine_threadsafe(self._tidy(), self._loop)

    def render(self, request: Request, source: Reply, seconds: float) -> Future[Reply]:
        return asyncio.run_coroutine_threadsafe(self._render(request, source, seconds), self._loop)

    def close(self) -> None:
        """If this is never called, Playwright still ends the browser once our pipe closes."""
        if sys.is_finalizing():  # The thread has been stopped.
            return
        self._tidying.cancel()
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result(_CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _render(self, request: Request, source: Reply, seconds: float) -> Reply:
        task = asyncio.current_task()
        assert task is not None
        self._rendering.add(task)
        task.add_done_callback(self._rendering.discard)
        async with self._slots:
            for _ in range(2):  # The page that takes the browser down has bystanders.
                browser = await self._running_browser()
                visit = PageLoad(request, source, self._settings, self._subrequests)
                with suppress(Error):
                    tab = await self._tab_for(browser, use_of(request, source), visit.url)
                    reply = await self._show(tab, visit, seconds)
                    if browser.is_connected():
                        return reply
            return visit.failed(Problem("unreadable", "it crashed the browser"))

    async def _show(self, tab: Tab, visit: PageLoad, seconds: float) -> Reply:
        try:
            return await tab.show(visit, seconds)
        finally:
            if tab.is_reusable:
                self._spare.append(tab)
            else:
                await tab.close()

    async def _tab_for(self, browser: Browser, use: TabUse, url: str) -> Tab:
        if self._spare:
            tab = next((one for one in self._spare if one.use == use), self._spare[0])
            self._spare.remove(tab)
            if tab.use == use and tab.is_reusable and await tab.clear_for(url):
                return tab
            await tab.close()
        return await Tab.open(browser, use, self._settings.user_agent)

    async def _running_browser(self) -> Browser:
        async with self._launching:
            if self._failure:
                raise self._failure
            if self._browser is None or not self._browser.is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                try:
                    self._browser = await launch(self._playwright)
                except OutliersError as error:
                    self._failure = error
                    raise
            return self._browser

    async def _tidy(self) -> None:
        """Between the visits of a long run, no page runs on and no script is remembered."""
        while True:
            await asyncio.sleep(_IDLE_SECONDS)
            self._subrequests.forget_old()
            for tab in list(self._spare):
                if tab in self._spare and tab.idle_seconds > _IDLE_SECONDS:
                    self._spare.remove(tab)
                    await tab.close()
            if not self._rendering:
                self._failure = None  # A browser may be installed meanwhile.

    async def _close(self) -> None:
        self._subrequests.close()
        async with self._launching:  # Or a browser that is starting would be left behind.
            for task in self._rendering:
                task.cancel()
            if self._browser:
                with suppress(Error):
                    await self._browser.close()
            if self._playwright:
                await self._playwright.stop()
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)
