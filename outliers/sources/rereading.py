"""Read a few documents of a collection again, without fetching the others."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from outliers.sources.http import Fetcher, Request
from outliers.sources.http.addresses import has_scheme, site_of
from outliers.sources.items import Item, document_of, request_of, with_unique_ids
from outliers.sources.loading import Documents
from outliers.text.document import Document


def read_again(documents: Documents, ids: Collection[str]) -> Iterator[Document]:
    """Yield the documents with these ids. Pages come from the cache, where there is one."""
    with Fetcher(replace(documents.settings.fetching, revalidate=False)) as fetcher:
        items = islice(_wanted_items(documents, set(ids), fetcher), len(ids))
        for item, reply in fetcher.fetch_each(items, request_of):
            yield document_of(item, reply)


def _wanted_items(documents: Documents, ids: set[str], fetcher: Fetcher) -> Iterator[Item]:
    settings, several = documents.settings, documents.has_several_files
    taken: set[str] = set()
    starts = []
    for source in documents.sources:
        if settings.crawl and source.kind == "url" and not source.may_be_sitemap:
            starts.append(source.name)
            continue
        for name, items in source.parts(settings, fetcher):
            named = with_unique_ids(items, name, several=several, taken=taken)
            yield from (item for item in named if item.id in ids)
    for start in starts:
        for item in _crawled_items(start, ids - taken, fetcher):
            taken.add(item.id)
            yield item


def _crawled_items(start: str, ids: set[str], fetcher: Fetcher) -> Iterator[Item]:
    """A crawled page's id is its URL. It is asked for under the same guards as in the crawl."""
    home = fetcher.fetch(Request(start))
    if home.problem:
        return
    for id in sorted(ids):
        if id == start:
            yield Item(id, home)
        elif has_scheme(id) and site_of(id) == site_of(home.final_url):
            yield Item(id, Request(id, from_public=home.public, found_on=start))
