"""From a source's name to the items in it."""

import os
from collections.abc import Iterator
from pathlib import Path

from outliers.errors import OutliersError
from outliers.sources import sitemaps
from outliers.sources.http import Fetcher, Request
from outliers.sources.inputs import STDIN, InputFile, suffix_of
from outliers.sources.items import Item
from outliers.sources.kinds import SourceKind, kind_of
from outliers.sources.local import file_item, files_in, is_url, list_items, path_of, require_no_slip
from outliers.sources.row_items import row_items
from outliers.sources.settings import SourceSettings
from outliers.sources.warc import REVISIT, read_captures
from outliers.text.content import Body
from outliers.text.limits import MAX_BYTES
from outliers.text.pages.problems import Problem

_SHARD_SUFFIXES = {".jsonl", ".ndjson", ".jl", ".jsonlines", ".parquet", ".warc", ".wet", ".wacz"}


class Source:
    """One SOURCE argument. Making it checks that it exists; nothing is fetched until `items`.

    `path` says where a file is, for a process that has another working folder.
    """

    def __init__(self, name: str, *, alone: bool, path: str | None = None) -> None:
        self.name = name
        self.file: InputFile | None = None
        self.kind: SourceKind
        label, path = path_of(name), path or path_of(name)
        # os.path answers False, where Path would raise, for a URL too long to be a file's name.
        if os.path.isdir(path) and name != STDIN:  # noqa: PTH112
            self.kind, self.name = "folder", path
        elif is_url(name) and not os.path.exists(path):  # noqa: PTH110
            require_no_slip(name)
            self.kind = "url"
        else:
            self.file = InputFile(path, label)
            self.kind = kind_of(self.file, alone=alone)

    @property
    def may_be_sitemap(self) -> bool:
        return self.kind == "sitemap" or (self.kind == "url" and sitemaps.may_be_sitemap(self.name))

    def parts(
        self, settings: SourceSettings, fetcher: Fetcher
    ) -> Iterator[tuple[str, Iterator[Item]]]:
        """Yield the name and items of each file that numbers its own lines."""
        if self.kind != "folder":
            yield self.name, self.items(settings, fetcher)
            return
        for name in files_in(self.name):
            yield name, member_items(name, name, settings, fetcher)

    def items(self, settings: SourceSettings, fetcher: Fetcher) -> Iterator[Item]:
        file = self.file
        if file is None:
            yield from _url_items(self.name, settings, fetcher)
        elif self.kind == "table":
            yield from row_items(file, settings)
        elif self.kind == "list":
            yield from list_items(file)
        elif self.kind == "warc":
            yield from _warc_items(file)
        elif self.kind == "sitemap":
            sitemap = sitemaps.parse_sitemap(_contents(file))
            yield from sitemaps.sitemap_items(self.name, sitemap, None, fetcher, settings.scope)
        else:
            data = _contents(file) if file.is_pipe else Path(file.path).absolute()
            yield Item(self.name, Body(data, "", self.name), bare=True)


def _contents(file: InputFile) -> bytes:
    with file.binary() as stream:
        return stream.read(MAX_BYTES + 1)


def _warc_items(file: InputFile) -> Iterator[Item]:
    """A crawl that was interrupted leaves an archive that is cut short. Its pages still count."""
    number = 0
    try:
        for page in read_captures(file, revisits=True):
            number, bare = page.number, page.origin is REVISIT
            yield Item(page.url, page.origin, number, bare, url=page.url, status=page.status)
    except OutliersError as error:
        if not number:
            raise
        yield Item(file.name, Problem("unreadable", str(error)), number + 1)


def is_shard(name: str) -> bool:
    """Whether a folder's file holds rows. Big corpora often call JSON Lines `.json.gz`."""
    return suffix_of(name) in _SHARD_SUFFIXES or name.lower().endswith(".json.gz")


def member_items(
    name: str, path: str, settings: SourceSettings, fetcher: Fetcher
) -> Iterator[Item]:
    """Read a folder's file. The user did not name it, so a fault in it does not end the run."""
    if not is_shard(name):
        yield file_item(name, path)
        return
    try:
        yield from Source(name, alone=False, path=path).items(settings, fetcher)
    except OutliersError as error:
        yield Item(name, Problem("unreadable", str(error)), bare=True)


def _url_items(url: str, settings: SourceSettings, fetcher: Fetcher) -> Iterator[Item]:
    if sitemaps.may_be_sitemap(url):
        reply = fetcher.fetch(Request(url), max_bytes=sitemaps.MAX_SITEMAP_BYTES)
        if sitemap := sitemaps.fetched_sitemap(reply):
            yield from sitemaps.sitemap_items(url, sitemap, reply, fetcher, settings.scope)
            return
        if settings.crawl is None:
            yield Item(url, reply, bare=True)
            return
    if settings.crawl is None:
        yield Item(url, Request(url), bare=True)
        return
    from outliers.sources.crawling import Crawl

    yield from Crawl(url, settings, fetcher)
