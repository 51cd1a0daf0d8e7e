"""The links that a visit to a site's page turns up."""

from outliers.sources.crawling import final_address, is_wanted, links_within, site_of
from outliers.sources.http import Reply
from outliers.sources.settings import Scope
from outliers.store.opening import Store
from outliers.watching.observations import Observation
from outliers.watching.records import Watch, WatchedPage


def is_alias(store: Store, watch: Watch, page: WatchedPage, reply: Reply) -> bool:
    """Whether a link only leads off the site, or to a page that is watched by another name."""
    if page.url == watch.url or page.readings or reply.problem:
        return False
    final = final_address(reply)
    return site_of(final) != site_of(page.url) or any(
        other.id != page.id and other.depth is not None and other.status != "alias"
        for other in store.pages.leading_to(watch.id, final)
        if other.readings or final != page.url
    )


def current_links(
    store: Store,
    watch: Watch,
    page: WatchedPage,
    reply: Reply,
    observation: Observation,
    *,
    obey_nofollow: bool,
) -> list[str] | None:
    """Return a page's links within its site, or None if those that are known still stand."""
    is_start = page.url == watch.url
    if observation.problem and observation.problem.status == "gone" and not is_start:
        return []
    if watch.rules.window is None or observation.mark(page) != 1:
        return None
    site = site_of(reply.final_url if is_start else page.url)
    return links_within(site, reply, obey_nofollow, frozenset(store.learned.links(page.id)))


def save_links(store: Store, watch: Watch, page: WatchedPage, links: list[str]) -> int:
    """Return how many of the links lead to pages that have just appeared."""
    known, window = store.learned.links(page.id), watch.rules.window
    if links == known or window is None:
        return 0
    store.learned.save_links(page.id, links)
    store.watches.set_links_moved(watch.id, True)
    if not page.readings or page.depth in (None, window.depth):
        return 0
    scope = Scope(include=window.include, exclude=window.exclude)
    fresh = (link for link in set(links).difference(known) if is_wanted(link, scope))
    return sum(store.pages.find(watch.id, link) is None for link in fresh)
