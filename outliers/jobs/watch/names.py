"""From what a user types, a name, an address, an id or a tag, to watches and pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.sources.http.addresses import normal_url, routed_url, without_login
from outliers.store.opening import Store
from outliers.watching.records import Watch, WatchedPage


def find_watches(store: Store, name: str) -> list[Watch]:
    if name.isdecimal():
        watch = store.watches.get(int(name)) if len(name) < 18 else None
        return [watch] if watch else []
    if watch := store.watches.named(" ".join(name.encode(errors="replace").decode().split())):
        return [watch]
    return next(filter(None, map(store.watches.at, _spellings(name))), [])


def find_pages(store: Store, name: str) -> list[WatchedPage]:
    """Return the pages that a name stands for, if any. A site's name stands for all of its own."""
    pages = [page for watch in find_watches(store, name) for page in store.pages.of(watch.id)]
    pages += next(filter(None, map(store.pages.at, _spellings(name))), [])
    return list(dict.fromkeys(pages))


def one_watch(store: Store, name: str) -> Watch:
    watches = find_watches(store, name)
    if len(watches) > 1:
        ids = listed([str(watch.id) for watch in watches])
        raise OutliersError(f"{name} is watched in several ways, with the ids {ids}; give an id")
    if watches:
        return watches[0]
    if pages := find_pages(store, name):
        raise OutliersError(
            f"{name} is a page of the site with the id {pages[0].watch};"
            f" leave it out with `outliers watch edit {pages[0].watch} --exclude`"
        )
    raise not_watched(name)


def tagged_watches(store: Store, tags: Sequence[str]) -> list[Watch]:
    """Return the watches that have any of the tags, in any letter case."""
    watches = store.watches.all() if tags else []
    found: dict[int, Watch] = {}
    for tag in tags:
        having = [one for one in watches if tag.casefold() in map(str.casefold, one.rules.tags)]
        if not having:
            raise OutliersError(f"no watch has the tag {tag}; `outliers watch list` shows the tags")
        found |= {watch.id: watch for watch in having}
    return list(found.values())


def require_pages(
    store: Store, names: Iterable[str], tags: Sequence[str] = ()
) -> list[WatchedPage]:
    pages = [page for watch in tagged_watches(store, tags) for page in store.pages.of(watch.id)]
    for name in names:
        if not (found := find_pages(store, name)):
            raise not_watched(name)
        pages += found
    return list(dict.fromkeys(pages))


def each_once(store: Store, pages: Iterable[WatchedPage]) -> list[WatchedPage]:
    """Of a page that is watched both alone and within a site, keep the longer history."""
    kept: dict[tuple[object, ...], WatchedPage] = {}
    for page in sorted(pages, key=lambda page: page.id):
        if page.status != "alias" and (watch := store.watches.get(page.watch)):
            rules = watch.rules
            part = (rules.selector, rules.ignore_selectors, rules.keep, rules.data, rules.exact)
            kept.setdefault((page.url, *part), page)
    return list(kept.values())


def not_watched(name: str) -> OutliersError:
    return OutliersError(f"{name} is not watched; `outliers watch list` shows what is")


def _spellings(name: str) -> list[str]:
    try:
        urls = [routed_url(name), normal_url(name)]
        urls += [] if "://" in name else [normal_url(f"http://{name}")]
    except ValueError:
        return []
    return [without_login(url) for url in urls]


def by_watch(
    store: Store, pages: Sequence[WatchedPage]
) -> Iterator[tuple[Watch, list[WatchedPage]]]:
    grouped = defaultdict(list)
    for page in pages:
        grouped[page.watch].append(page)
    for number, group in grouped.items():
        if watch := store.watches.get(number):
            yield watch, group
