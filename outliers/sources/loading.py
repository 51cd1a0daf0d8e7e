"""Documents from any source that the command line takes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.sources.http import Fetcher, FetchSettings, Reply
from outliers.sources.http.addresses import host_of, normal_url
from outliers.sources.http.cookies import any_for_site
from outliers.sources.http.messages import Render
from outliers.sources.items import Item, document_of, request_of, with_unique_ids
from outliers.sources.opening import Source
from outliers.sources.settings import Columns, CrawlSettings, Scope, SourceSettings
from outliers.sources.sizes import size_of
from outliers.text.document import Document


class Documents:
    """The documents of some sources, in the same order on every pass. Only their ids are held."""

    def __init__(self, names: Iterable[PathLike], settings: SourceSettings | None = None) -> None:
        settings = settings or SourceSettings()
        distinct = list(dict.fromkeys(map(_name, names)))
        if not distinct:
            raise OutliersError("no source was given; name a list, a folder, a file or a URL")
        self.sources = [Source(name, alone=len(distinct) == 1) for name in distinct]
        for source in self.sources:
            is_table = source.kind == "table"
            if is_table and source.file and settings.is_page and settings.is_page(source.file):
                source.kind = "document"
        self.settings = replace(settings, remark=self._remark_once)
        self._remark = settings.remark
        self._said: set[str] = set()
        if settings.crawl and all(source.kind != "url" for source in self.sources):
            raise OutliersError("a crawl needs the URL of a start page as its source")

    def __iter__(self) -> Iterator[Document]:
        with Fetcher(self.settings.fetching) as fetcher:
            for item, reply in self.fetched(fetcher):
                yield document_of(item, reply)

    def fetched(self, fetcher: Fetcher) -> Iterator[tuple[Item, Reply | None]]:
        """Yield what each document is made of, for a caller that goes on to its links."""
        return fetcher.fetch_each(self._items(fetcher), request_of)

    def _items(self, fetcher: Fetcher) -> Iterator[Item]:
        """Yield each input under its final id. Only sitemaps and crawls use the fetcher."""
        several = self.has_several_files
        taken: set[str] = set()
        for source in self.sources:
            for remark in self._idle_options(source):
                self.settings.remark(remark)
            is_empty = True
            for name, items in source.parts(self.settings, fetcher):
                if first := next(items, None):
                    is_empty = False
                    yield from with_unique_ids(
                        chain([first], items), name, several=several, taken=taken
                    )
            if is_empty:
                within = " within --include and --exclude" * (self.settings.scope != Scope())
                self.settings.remark(f"found no documents in {source.name}{within}")

    def _idle_options(self, source: Source) -> Iterator[str]:
        """Name the options that were given and do nothing for this source."""
        settings, fetching = self.settings, self.settings.fetching
        crawled = settings.crawl and source.kind == "url"
        if settings.scope != Scope() and not (crawled or source.may_be_sitemap):
            yield f"--include and --exclude apply to crawls and sitemaps, not to {source.name}"
        if fetching.render and source.kind in ("folder", "document", "warc"):
            yield f"--render applies to fetched pages, not to {source.name}"
        if fetching.cookies and source.kind == "url":
            with suppress(ValueError):  # A bad URL fails with its own reason.
                if not any_for_site(fetching.cookies, url := normal_url(source.name)):
                    yield f"--cookies holds none for {host_of(url)}; export them from that site"

    @property
    def has_several_files(self) -> bool:
        """Whether a line number alone would be ambiguous as an id."""
        return len(self.sources) > 1 or self.sources[0].kind == "folder"

    def size_hint(self) -> int | None:
        """Return about how many documents there are, if that is quick to tell."""
        total = 0
        for source in self.sources:
            size = size_of(source, self.settings)
            if size is None:
                return None
            total += size
        return total

    def _remark_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._remark(message)


class _Loaded:
    """All that `load` promises of its result is that it can be iterated, any number of times."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def __iter__(self) -> Iterator[Document]:
        return iter(self._documents)

    def __repr__(self) -> str:
        return f"load({', '.join(repr(source.name) for source in self._documents.sources)})"


def _name(source: PathLike) -> str:
    if not isinstance(source, str | os.PathLike):
        raise OutliersError(
            f"a source is a path or a URL, not {type(source).__name__}; unpack several with *"
        )
    if not os.fspath(source).strip():
        raise OutliersError("a source's name is empty")
    return os.fspath(source)


def load(
    *sources: PathLike,
    crawl: bool = False,
    id_column: str | None = None,
    text_column: str | None = None,
    html_column: str | None = None,
    url_column: str | None = None,
    headers: Mapping[str, str] | None = None,
    offline: bool = False,
    render: Render | None = None,
) -> Iterable[Document]:
    """Return the documents in lists, folders, files, tables, sitemaps, archives or URLs.

    Nothing is fetched or parsed until it is wanted, and the result can be iterated again. An
    input that cannot be had is still a document, whose `skipped` says why. With `crawl`, each URL
    is the start page of a crawl of up to 5,000 pages. `offline` takes pages from the cache alone.
    `render="auto"` runs the scripts of pages that seem to need it, and `"always"` those of all.
    """
    settings = SourceSettings(
        fetching=FetchSettings(headers=dict(headers or {}), offline=offline, render=render),
        crawl=CrawlSettings() if crawl else None,
        columns=Columns(id=id_column, text=text_column, html=html_column, url=url_column),
    )
    return _Loaded(Documents(sources, settings))
