"""A Scrapy extension that verifies a crawl's items when it closes.

EXTENSIONS = {"outliers.scrapy.VerifyItems": 500}
OUTLIERS_AGAINST = "%(name)s-profile.json"
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from outliers.errors import OutliersError
from outliers.files import require_apart
from outliers.reports import verification as reports
from outliers.reports.notifications import check_notify_url, notify
from outliers.reports.terminal import plain
from outliers.scrapers.verifying import Profile, Verdict
from outliers.scrapers.verifying.profile import tally_for, with_run
from outliers.scrapers.verifying.profile_file import is_profile
from outliers.scrapers.verifying.verification import as_profile, judge
from outliers.sources.inputs import as_input

__all__ = ["VerifyItems"]

_LOG = logging.getLogger(__name__)
_LEVELS = {"ok": logging.INFO, "warning": logging.WARNING, "broken": logging.ERROR}


class VerifyItems:
    """Logs the verdict, and sets `outliers/status` in the crawl's stats.

    Settings: OUTLIERS_AGAINST, and optionally OUTLIERS_UPDATE, OUTLIERS_REPORT and
    OUTLIERS_NOTIFY. In a path, %(name)s is the spider's name. A bad setting stops the crawl
    before it starts; nothing that happens later does.

    Items of every type are judged together, after the pipelines and before a feed's serializers.
    The status is `unknown` if an item could not be read.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._name = getattr(crawler.spider or crawler.spidercls, "name", "")
        self._against, self._report = self._path("AGAINST"), self._path("REPORT")
        if not self._against:
            raise NotConfigured("set OUTLIERS_AGAINST to a good run or a profile")
        self._learns = crawler.settings.getbool("OUTLIERS_UPDATE")
        urls = crawler.settings.get("OUTLIERS_NOTIFY") or []
        self._notify_urls = [urls] if isinstance(urls, str) else list(urls)  # URLs hold commas.
        for url in self._notify_urls:
            check_notify_url(url)
        job = crawler.settings.get("JOBDIR")
        self._is_resumed = bool(job) and Path(job, "spider.state").exists()
        if self._report:
            require_apart(self._report, [self._against])
        self._profile = self._open_profile()
        self._run = tally_for(self._profile)
        self._error: Exception | None = None
        crawler.signals.connect(self._count, signals.item_scraped)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "VerifyItems":
        return cls(crawler)

    def _path(self, setting: str) -> str:
        path = self._crawler.settings.get(f"OUTLIERS_{setting}") or ""
        path = str(path).replace("%(name)s", self._name)
        if "%(" in path:
            raise OutliersError(f"OUTLIERS_{setting} is {path}; only %(name)s is filled in")
        return path

    def _open_profile(self) -> Profile:
        if self._learns and not Path(self._against).exists():
            require_apart(self._against, [])
            return Profile()
        file = as_input(self._against)
        if self._learns and (file.is_gzipped or not is_profile(file)):
            raise OutliersError(
                f"OUTLIERS_UPDATE would replace {file.label}; "
                "set OUTLIERS_AGAINST to a profile, or to a file that does not exist yet"
            )
        return as_profile(file)

    def _count(self, item: Any) -> None:
        if self._error is None:
            try:
                self._run.add(ItemAdapter(item).asdict())
            except (OutliersError, TypeError, RecursionError) as error:
                self._error = error  # A spider may yield what is no item, or one that holds itself.

    def _close(self, spider: Spider, reason: str) -> None:
        if self._error:
            self._set("status", "unknown")
            _LOG.error("The items were not verified: %s", plain(self._error))
            return
        verdict = judge(self._run, self._profile, is_part=self._is_resumed)
        self._tell(verdict, spider)
        # A crawl that was cut short or resumed would teach too low a count.
        is_whole = reason == "finished" and not self._is_resumed
        if self._learns and verdict.status == "ok" and is_whole:
            self._attempt(self._learn)
        if self._report:
            page = self._report, verdict, self._name, Path(self._against).name
            self._attempt(reports.write_verdict_page, *page)
        for url in self._notify_urls if verdict.status != "ok" else ():
            self._attempt(notify, url, reports.verdict_notification(verdict, self._name))

    def _learn(self) -> None:
        with_run(self._profile, self._run).save(self._against)

    def _tell(self, verdict: Verdict, spider: Spider) -> None:
        self._set("status", verdict.status)
        for name, field in verdict.fields.items():
            self._set(f"fields/{name}", field.status)
        lines = [f"{verdict.status}: {reports.headline(verdict)}", *reports.field_reasons(verdict)]
        if not self._profile.runs and self._learns:
            lines.append(f"There is no good run yet; the first goes to {self._against}")
        for line in lines:
            _LOG.log(_LEVELS[verdict.status], "%s", plain(line), extra={"spider": spider})

    def _set(self, key: str, value: str) -> None:
        if self._crawler.stats:
            self._crawler.stats.set_value(f"outliers/{key}", value)

    @staticmethod
    def _attempt(step: Callable[..., None], *arguments: Any) -> None:
        try:
            step(*arguments)
        except OutliersError as error:
            _LOG.error("%s", plain(error))
