"""Walk one site, breadth first.

`crawl` fetches each page as the walk reaches it. A watched site repeats the same walk over the
links that its pages had when they were last read, so each page can be visited at its own pace.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from outliers.sources.http import Fetcher, Reply, Request
from outliers.sources.http.addresses import host_of, normal_url
from outliers.sources.links import links_of
from outliers.sources.settings import CrawlSettings, Scope

_TRACKING = re.compile(
    r"(?<=[?&])(?:(?:s|sid)=[0-9a-f]{32}|(?:phpsessid|j?sessionid|utm_[a-z]+)=[^&]*)(?:&|$)"
    r"|;jsessionid=[^/?]*",
    re.IGNORECASE,
)
_NOT_A_PAGE = re.compile(
    r"[^?]*\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|woff2?|ttf|otf|eot|mp[34]|m4[av]"
    r"|mov|avi|webm|ogg|wav|zip|tar|t?gz|bz2|xz|7z|rar|exe|msi|dmg|iso|deb|rpm|apk|rss|atom)(?:\?|$)",
    re.IGNORECASE,
)


class CrawlPlace(NamedTuple):
    depth: int
    found_on: str | None
    """The first page that links here; None for the start page."""


class Frontier:
    """The pages that a walk has reached, within its limits and in the order of their links."""

    def __init__(self, start: str, settings: CrawlSettings, scope: Scope) -> None:
        self.places = {start: CrawlPlace(0, None)}
        self.overflowed = False
        """Whether the limit of pages left a link unfollowed."""
        self._settings, self._scope = settings, scope
        self._seen = {start}

    def follow(self, page: str, links: Iterable[str]) -> list[str]:
        """Take in the links of a page that was reached, and return those that are new."""
        depth = self.places[page].depth
        if self.overflowed or depth == self._settings.depth:
            return []
        unseen = [link for link in dict.fromkeys(links) if link not in self._seen]
        self._seen.update(unseen)
        wanted = [link for link in unseen if is_wanted(link, self._scope)]
        new = wanted[: max(self._settings.max_pages - len(self.places), 0)]
        self.overflowed = len(new) < len(wanted)
        self.places |= dict.fromkeys(new, CrawlPlace(depth + 1, page))
        return new

    def add_alias(self, url: str) -> None:
        """Follow no link to this address, which is another name for a page that was reached."""
        self._seen.add(url)


def crawl(
    fetcher: Fetcher,
    start: str,
    settings: CrawlSettings,
    scope: Scope,
    on_limit: Callable[[], None],
) -> Iterator[tuple[Reply, str | None]]:
    """Yield the replies of a site's pages, dead ones included, each with the page that links to it.

    The order is the same on every run: by depth, then as the links stand in the pages.
    `on_limit` is called if the page limit leaves a link unfollowed.
    """
    frontier = Frontier(start, settings, scope)
    with suppress(ValueError):
        frontier.add_alias(without_tracking(normal_url(start)))
    level: dict[str, tuple[Request, str | None]] = {start: (Request(start), None)}
    fetched: set[str] = set()
    site, obey_nofollow = "", not fetcher.settings.ignore_robots
    while level:
        current, level = level, {}
        for reply in fetcher.fetch_all(request for request, _ in current.values()):
            address = without_tracking(reply.final_url)
            if address in fetched and not reply.problem:
                continue
            fetched.add(address)
            frontier.add_alias(address)
            yield reply, current[reply.url][1]
            if reply.problem:
                continue
            site = site or site_of(address)
            for link in frontier.follow(reply.url, links_within(site, reply, obey_nofollow)):
                level[link] = Request(link, from_public=reply.public, found_on=start), address
    if frontier.overflowed:
        on_limit()


def links_within(site: str, reply: Reply, obey_nofollow: bool) -> Iterator[str]:
    """Yield a page's links to its site. The page is parsed only if they are asked for."""
    if site_of(reply.final_url) == site:
        links = links_of(reply, obey_nofollow=obey_nofollow)
        yield from dict.fromkeys(without_tracking(link) for link in links if site_of(link) == site)


def without_tracking(url: str) -> str:
    """Drop session ids and campaign tags, which would make a known page new at every visit."""
    bare = _TRACKING.sub("", url)
    return url if bare == url else bare.rstrip("?&")


def site_of(url: str) -> str:
    """Name the site of a normal URL: its host, with or without `www.`."""
    return host_of(url).removeprefix("www.")


def is_wanted(url: str, scope: Scope) -> bool:
    """Whether a link is in scope and does not, by its ending, lead to an image or the like."""
    return not _NOT_A_PAGE.match(url.split("/", 3)[3]) and scope.admits(url)
