"""Which pages a walk has reached, for a crawl and for a watched site alike."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from outliers.sources.crawling.marks import links_without_tracking, without_tracking
from outliers.sources.crawling.patterns import sorted_query
from outliers.sources.http import Reply
from outliers.sources.http.addresses import site_of
from outliers.sources.links import read_page
from outliers.sources.settings import CrawlSettings, Scope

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
    """The pages that a walk has reached, within its limits and in the order of their links.

    `leads_on` picks pages that `--include` leaves out, and that are walked for their links.
    """

    def __init__(
        self,
        start: str,
        settings: CrawlSettings,
        scope: Scope,
        leads_on: Callable[[str], object] = lambda url: False,
    ) -> None:
        self.places = {start: CrawlPlace(0, None)}
        self.overflowed = False
        """Whether the limit of pages left a link unfollowed."""
        self._settings, self._scope, self._leads_on = settings, scope, leads_on
        self._unexcluded = Scope(exclude=scope.exclude)
        self._seen = {sorted_query(start)}

    def follow(self, page: str, links: Iterable[str]) -> list[str]:
        """Take in the links of a page that was reached, and return those that are new."""
        depth = self.places[page].depth
        if depth == self._settings.depth:
            return []
        return self.add(links, CrawlPlace(depth + 1, page))

    def add(self, links: Iterable[str], place: CrawlPlace) -> list[str]:
        if self.overflowed:
            return []
        wanted = []
        for link in links:
            if not self.has_seen(link):
                self.add_alias(link)
                wanted += [link] if self.wants(link) else []
        new = wanted[: max(self._settings.max_pages - len(self.places), 0)]
        self.overflowed = len(new) < len(wanted)
        self.places |= dict.fromkeys(new, place)
        return new

    def wants(self, url: str) -> bool:
        return is_wanted(url, self._unexcluded if self._leads_on(url) else self._scope)

    def has_seen(self, url: str) -> bool:
        return sorted_query(url) in self._seen

    def add_alias(self, url: str) -> None:
        """Follow no link to this address, which is another name for a page that was reached."""
        self._seen.add(sorted_query(url))


def links_within(
    site: str, reply: Reply, obey_nofollow: bool, known: frozenset[str] = frozenset()
) -> list[str]:
    """Return a page's links to its site. `nofollow` takes none away that is known already."""
    if site_of(reply.final_url) != site:
        return []
    own = [
        link
        for link, nofollow in read_page(reply).targets.items()
        if site_of(link) == site
        and not (nofollow and obey_nofollow and known.isdisjoint({link, without_tracking(link)}))
    ]
    return list(dict.fromkeys(links_without_tracking(own)))


def is_wanted(url: str, scope: Scope) -> bool:
    """Whether a link is in scope and does not, by its ending, lead to an image or the like."""
    return not _NOT_A_PAGE.match(url.split("/", 3)[3]) and scope.admits(url)
