"""From what a user types, an address or a number from `watch list`, to watches and pages."""

from collections.abc import Iterable

from outliers.errors import OutliersError
from outliers.sources.http.addresses import normal_url, without_login
from outliers.store.opening import Store
from outliers.watching.records import Watch, WatchedPage


def find_watches(store: Store, name: str) -> list[Watch]:
    if name.isdecimal():
        watch = store.watches.get(int(name)) if len(name) < 18 else None
        return [watch] if watch else []
    return next(filter(None, map(store.watches.at, _spellings(name))), [])


def find_pages(store: Store, name: str) -> list[WatchedPage]:
    """Return the pages that a name stands for, if any. A site's name stands for all of its own."""
    pages = [page for watch in find_watches(store, name) for page in store.pages.of(watch.id)]
    pages += next(filter(None, map(store.pages.at, _spellings(name))), [])
    return list(dict.fromkeys(pages))


def require_pages(store: Store, names: Iterable[str]) -> list[WatchedPage]:
    pages: list[WatchedPage] = []
    for name in names:
        if not (found := find_pages(store, name)):
            raise not_watched(name)
        pages += found
    return list(dict.fromkeys(pages))


def each_once(store: Store, pages: Iterable[WatchedPage]) -> list[WatchedPage]:
    """Of a page that is watched both alone and within a site, keep the longer history."""
    kept: dict[tuple[str, str], WatchedPage] = {}
    for page in sorted(pages, key=lambda page: page.id):
        if page.status != "alias" and (watch := store.watches.get(page.watch)):
            kept.setdefault((page.url, watch.rules.selector), page)
    return list(kept.values())


def not_watched(name: str) -> OutliersError:
    return OutliersError(f"{name} is not watched; `outliers watch list` shows what is")


def _spellings(name: str) -> list[str]:
    try:
        urls = [normal_url(name)] + ([] if "://" in name else [normal_url(f"http://{name}")])
    except ValueError:
        return []
    return [without_login(url) for url in urls]
