"""A crawl, which spends its pages on distinct content.

Replies are taken in the order of their requests, and each decision is made at a fixed place in
that order. So the same site gives the same pages in the same order, however fast each one comes.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from outliers.phrases import counted
from outliers.sources.crawling import canonicals, remarks
from outliers.sources.crawling.agenda import Agenda, QueuedLink
from outliers.sources.crawling.frontier import CrawlPlace, Frontier, is_wanted
from outliers.sources.crawling.marks import SessionMarks, without_tracking
from outliers.sources.crawling.novelty import Novelty
from outliers.sources.crawling.patterns import (
    PAGER,
    Patterns,
    may_multiply,
    patterns_of,
    sorted_query,
)
from outliers.sources.http import Fetcher, Reply, Request
from outliers.sources.http.addresses import route_of, routed_url, site_of, without_login
from outliers.sources.items import Item
from outliers.sources.links import LinkedPage, read_page
from outliers.sources.settings import MAX_CRAWLED_PAGES, CrawlSettings, Scope, SourceSettings
from outliers.sources.sitemaps import site_sitemap_items

MAX_UNDER_WAY = 64
MAX_PLANNED = 200_000
"""Links that a crawl holds in mind beyond its limit of pages."""

_LOG_OUT = re.compile(r"(?:log|sign)[-_]?(?:out|off)(?![a-z-])", re.IGNORECASE)


class _Page(NamedTuple):
    link: QueuedLink
    reply: Reply


class Crawl:
    """Iterate once, for the items of a site's pages, dead ones included."""

    def __init__(self, start: str, settings: SourceSettings, fetcher: Fetcher) -> None:
        self._start, self._fetcher = start, fetcher
        self._limits = limits = settings.crawl or CrawlSettings()
        self._scope, self._remark = settings.scope, settings.remark
        wide = replace(limits, max_pages=limits.max_pages + MAX_PLANNED)
        self._frontier = Frontier(
            start, wide, self._scope, lambda url: limits.only_included or PAGER.search(url)
        )
        self._agenda, self._marks, self._novelty = Agenda(), SessionMarks(), Novelty()
        self._variants: canonicals.Variants[_Page] = canonicals.Variants()
        self._home: Reply | None = None
        self._read: set[str] = set()
        self._failed: set[str] = set()
        self._paths: set[str] = set()
        self._passed_over: dict[str, None] = {}
        self._asked: Counter[bool] = Counter()
        self._variants_left_out = 0
        self._is_full = False

    def __iter__(self) -> Iterator[Item]:
        with suppress(ValueError):
            self._frontier.add_alias(without_tracking(without_login(routed_url(self._start))))
        is_included = not self._limits.only_included or self._scope.admits(self._start)
        self._agenda.add(
            QueuedLink(Request(self._start), None, Patterns((), ()), False, is_included)
        )
        yield from self._walk()
        if self._limits.sitemaps and self._home and not self._is_full:
            yield from self._plan_sitemaps(self._home)
            yield from self._walk()
        for remark in self._remarks():
            self._remark(remark)

    def _walk(self) -> Iterator[Item]:
        under_way: deque[tuple[QueuedLink, Future[Reply]]] = deque()
        try:
            while True:
                while len(under_way) < MAX_UNDER_WAY and (link := self._next_link()):
                    self._agenda.tallies.start(link.patterns)
                    under_way.append((link, self._fetcher.start(link.request)))
                if under_way:
                    link, job = under_way.popleft()
                    yield from _items(self._take_in(_Page(link, job.result())))
                elif self._is_full or not self._agenda.resume():
                    break
        finally:
            for _, job in under_way:
                job.cancel()
        yield from _items(self._variants.release_all())

    def _next_link(self) -> QueuedLink | None:
        """Pages that serve only for their links have a limit of their own."""
        while not self._is_full and (link := self._agenda.take()):
            if sorted_query(link.url) in self._read:  # A redirect has led there meanwhile.
                continue
            limit = max(self._limits.max_pages, 0 if link.is_included else MAX_CRAWLED_PAGES)
            self._is_full = self._asked[link.is_included] >= limit
            if not self._is_full:
                self._asked[link.is_included] += 1
                return link
        return None

    def _take_in(self, page: _Page) -> list[_Page]:
        """Plan a page's links, and return the pages that are now ready to be handed over."""
        link, reply = page
        self._home = self._home or (reply if reply.status else None)
        linked = self._linked(page)
        address = self._marks.stripped(reply.final_url)
        if reply.problem or sorted_query(address) in self._read:
            self._failed.add(sorted_query(link.url))
            self._agenda.tallies.finish(link.patterns, is_distinct=None if reply.problem else False)
            return self._variants.release(link.url, None)[0] + [page] * bool(reply.problem)
        self._read.add(sorted_query(address))
        self._frontier.add_alias(address)
        news = self._novelty.read(address, linked, combines=link.patterns.combines)
        ready, left_out = self._variants.release(link.url, news)
        canonical = None if left_out else self._canonical_of(page, linked, address)
        is_copy = canonicals.is_copy(address, canonical, news) if canonical else not news.characters
        is_copy = is_copy and not left_out and bool(linked.pieces)
        leads_on = self._follow(page, linked, address, is_copy)
        self._agenda.tallies.finish(link.patterns, is_distinct=leads_on or not is_copy)
        self._variants_left_out += left_out
        if canonical and sorted_query(canonical) not in self._read:
            self._variants.hold(page, address, canonical, is_copy=is_copy)
        elif canonical and is_copy:
            self._variants_left_out += 1
        else:
            ready.append(page)
        return ready

    def _linked(self, page: _Page) -> LinkedPage:
        """Read a page. One that a redirect found on another site has no links to follow."""
        if page.reply.problem or not self._is_on_site(page.reply.final_url):
            return LinkedPage()
        linked = read_page(page.reply, with_text=True)

        def links_of_second_load() -> list[str]:
            # The header gives it an entry of its own in the cache, so that --offline learns too.
            request = replace(page.link.request, headers={"Cache-Control": "no-cache"})
            return [*filter(self._is_on_site, read_page(self._fetcher.fetch(request)).targets)]

        self._marks.learn([*filter(self._is_on_site, linked.targets)], links_of_second_load)
        return linked

    def _canonical_of(self, page: _Page, linked: LinkedPage, address: str) -> str | None:
        """Return the other page of the site that this one names, and see that it is fetched."""
        link = page.link
        if link.found_on is None or route_of(address) or self._is_forced(address):
            return None
        for url in self._own(filter(None, [linked.canonical])):
            is_other = sorted_query(url).split("/", 3)[3] != sorted_query(address).split("/", 3)[3]
            if is_other and is_wanted(url, self._scope) and sorted_query(url) not in self._failed:
                for new in self._frontier.add([url], self._frontier.places[link.url]):
                    self._agenda.add(self._link(new, page.reply.public, link.found_on), first=True)
                return url
        return None

    def _follow(self, page: _Page, linked: LinkedPage, address: str, is_copy: bool) -> bool:
        """Return whether the page leads to a new one of a kind that has been worth fetching."""
        urls = []
        for target, is_nofollow in linked.targets.items():
            for url in self._own([target]):
                if self._may_follow(url, is_nofollow):
                    urls.append(url)
                elif len(self._passed_over) < MAX_PLANNED:
                    self._passed_over[url] = None
        leads_on = False
        for url in self._frontier.follow(page.link.url, urls):
            link = self._link(url, page.reply.public, address)
            self._plan(link, is_on_copy=is_copy)
            is_other_kind = link.patterns.own != page.link.patterns.own
            leads_on |= (
                is_other_kind
                and not may_multiply(url)
                and self._agenda.tallies.is_paying(link.patterns)
            )
        return leads_on

    def _plan(self, link: QueuedLink, *, is_on_copy: bool) -> None:
        url = link.url
        # Plain links on distinct pages cannot multiply, and each may be a dead one to report.
        # Nor can the first link to each path, whatever its query.
        path = url.partition("?")[0]
        is_known = path != url and (path in self._paths or self._frontier.has_seen(path))
        self._paths.add(path)
        is_suspect = is_on_copy or may_multiply(url if is_known else path)
        link.may_be_put_off = is_suspect and not self._is_forced(url)
        # Combined filters multiply even if each looks new. Depths, though, rest on the order.
        may_wait = self._limits.depth is None and not self._is_forced(url)
        link.goes_last = link.patterns.combines and may_wait
        self._agenda.add(link)

    def _may_follow(self, url: str, is_nofollow: bool) -> bool:
        settings = self._fetcher.settings
        is_logged_in = settings.cookies or "cookie" in map(str.lower, settings.headers)
        logs_out = is_logged_in and _LOG_OUT.search(url.split("/", 3)[3])
        is_barred = logs_out or (is_nofollow and not settings.ignore_robots)
        return not is_barred or self._is_forced(url)

    def _plan_sitemaps(self, home: Reply) -> Iterator[Item]:
        """Plan the pages that no link has led to, and yield the sitemaps that fail."""
        elsewhere = 0
        for item in site_sitemap_items(self._start, home, self._fetcher, self._scope):
            if not isinstance(request := item.origin, Request):
                yield item
                continue
            try:
                own = self._own([without_login(routed_url(request.url))])
            except ValueError:
                yield item  # It fails with its reason.
                continue
            elsewhere += not own
            for url in self._frontier.add(own, CrawlPlace(0, item.url)):
                self._agenda.add(self._link(url, home.public or request.from_public, item.url))
        if elsewhere:
            self._remark(
                f"the crawl left out {counted(elsewhere, 'page')} of the sitemap on other hosts"
            )

    def _link(self, url: str, from_public: bool, found_on: str | None) -> QueuedLink:
        request = Request(url, from_public=from_public, found_on=self._start)
        patterns = patterns_of(url, self._frontier.has_seen)
        return QueuedLink(request, found_on, patterns, False, self._scope.admits(url))

    def _own(self, urls: Iterable[str]) -> list[str]:
        return [self._marks.stripped(url) for url in urls if self._is_on_site(url)]

    def _is_on_site(self, url: str) -> bool:
        return self._home is not None and site_of(url) == site_of(self._home.final_url)

    def _is_forced(self, url: str) -> bool:
        return bool(self._limits.follow) and Scope(include=self._limits.follow).admits(url)

    def _remarks(self) -> Iterator[str]:
        frontier, limit = self._frontier, self._limits.max_pages
        if self._agenda.put_off:
            yield remarks.about_put_off([link.patterns for link in self._agenda.put_off])
        if passed := [
            url for url in self._passed_over if not frontier.has_seen(url) and frontier.wants(url)
        ]:
            yield remarks.about_nofollow(passed, frontier.has_seen)
        if names := ", ".join(f"{name}=" for name in sorted(self._marks.names)):
            yield f"the crawl dropped {names} from links, as a session id that changes at each load"
        if self._variants_left_out:
            count = counted(self._variants_left_out, "copy", "copies")
            yield f"the crawl left out {count} of canonical pages; --follow '*' keeps them"
        if self._is_full or frontier.overflowed:
            yield f"the crawl of {self._start} stops at {limit:,} pages; see --max-pages"
        if self._home and not self._limits.sitemaps:
            for url in self._fetcher.declared_sitemaps(self._home.final_url)[:1]:
                yield f"robots.txt names a sitemap; for pages with no link, add the source {url}"


def _items(pages: list[_Page]) -> Iterator[Item]:
    for link, reply in pages:
        # Whatever --include says, a start page that fails is why there are no others.
        if link.is_included or (reply.problem and link.found_on is None):
            fields = {"found_on": link.found_on} if link.found_on else None
            yield Item(reply.url, reply, bare=True, fields=fields)
