"""Keeping a site's pages in step with its window."""

from collections.abc import Mapping, Sequence

from outliers.sources.crawling import CrawlPlace, Frontier, links_without_tracking
from outliers.sources.settings import CrawlSettings, Scope
from outliers.store.opening import Store
from outliers.watching.records import Watch, WatchedPage


def move_window(store: Store, watch: Watch, now: float) -> bool:
    """Take in the pages that links now reach and let the others go.

    Return whether the first crawl met the limit of pages.

    Pages are let go only once nothing on the site is due, since a page yet to be read may be
    where their links went. Until then the watch stays marked, so a killed run loses nothing.
    """
    window = watch.rules.window
    assert window is not None
    limits = CrawlSettings(depth=window.depth, max_pages=window.max_pages)
    frontier = Frontier(watch.url, limits, Scope(include=window.include, exclude=window.exclude))
    pages = {page.url: page for page in store.pages.of(watch.id)}
    links = _as_watched(store.learned.site_links(watch.id), pages)
    queue = [watch.url]
    for url in queue:
        queue += frontier.follow(url, links.get(url, ()))
    places = frontier.places
    for url, place in places.items():
        if place.found_on:
            pages[url] = _admit(store, pages.get(url), url, place, pages[place.found_on], now)
    outside = [page for url, page in pages.items() if url not in places and page.depth is not None]
    waiting = any(_is_due(pages[url], now) for url in places)
    if not (outside and (waiting or _revisit_lists(store, watch, outside, pages, links, now))):
        for page in outside:
            _let_go(store, page, now)
        store.watches.set_links_moved(watch.id, False)
    return frontier.overflowed and pages[watch.url].readings == 1


def _as_watched(
    links: dict[str, list[str]], pages: Mapping[str, WatchedPage]
) -> dict[str, list[str]]:
    """A page keeps its history, though its address has a mark that links are now stripped of."""
    urls = [url for url, page in pages.items() if page.depth]
    bare = links_without_tracking(urls)
    marked = {one: url for one, url in zip(bare, urls, strict=True) if one not in pages}
    if not marked:
        return links
    return {page: [marked.get(link, link) for link in own] for page, own in links.items()}


def _admit(
    store: Store,
    known: WatchedPage | None,
    url: str,
    place: CrawlPlace,
    parent: WatchedPage,
    now: float,
) -> WatchedPage:
    # What a page linked to at its first reading is as old as that page.
    born_on = parent.id if parent.born_on or parent.readings > 1 else None
    page = known or store.pages.add(parent.watch, url, now)._replace(born_on=born_on)
    page = page._replace(
        depth=place.depth,
        found_on=parent.id,
        private=page.private and parent.private,
        due=now if page.due is None else page.due,
    )
    if page != known:
        store.pages.save(page)
    return page


def _is_due(page: WatchedPage, now: float) -> bool:
    return page.due is not None and page.due <= now


def _revisit_lists(
    store: Store,
    watch: Watch,
    outside: Sequence[WatchedPage],
    pages: Mapping[str, WatchedPage],
    links: Mapping[str, Sequence[str]],
    now: float,
) -> bool:
    """A link that left one page of a list has often moved to the next, so look there first."""
    parents = {page.found_on for page in pages.values()}
    losers = {page.found_on for page in outside}
    inside = {url: page for url, page in pages.items() if page.depth is not None}
    near = {
        link for url, page in inside.items() if page.id in losers for link in links.get(url, ())
    }
    rested = now - watch.rules.intervals.minimum
    lists = [
        page
        for url in near.intersection(inside).difference(page.url for page in outside)
        if (page := inside[url]).id in parents and (page.visited or now) <= rested
    ]
    for page in lists:
        store.pages.bring_forward(page.id, now)
    return bool(lists)


def _let_go(store: Store, page: WatchedPage, now: float) -> None:
    if page.readings and page.status != "gone":
        store.pages.save(page._replace(depth=None, due=now))
    else:
        status = page.status if page.status == "gone" else "left"
        store.pages.save(page._replace(depth=None, due=None, status=status))
