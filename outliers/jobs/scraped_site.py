"""The pages of a scraping run: those that its sources give, and those that their links lead to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from outliers.errors import OutliersError
from outliers.runtime.spool import Spool
from outliers.sources.crawling import without_tracking
from outliers.sources.http import Fetcher, Reply, Request
from outliers.sources.http.addresses import normal_url, routed_url, without_login
from outliers.sources.items import Item, document_of
from outliers.sources.loading import Documents
from outliers.text.content import ReadError
from outliers.text.document import Document, origin_of
from outliers.text.formats.json_paths import parse_json
from outliers.text.formats.loading import load_body, load_html
from outliers.text.limits import MAX_MARKUP, too_large
from outliers.text.pages.problems import Problem

Progress = Callable[[Iterable[Any], int | Callable[[], int | None]], Iterable[Any]]

_NOT_HTML = Problem("unsupported", "not an HTML page")
_NOT_A_PAGE = Problem("unsupported", "not an HTML page, and not JSON")
_NOBODY = Request("", from_public=True, found_on="http://saved-page.invalid/")
"""A saved page's links get neither the user's headers nor private addresses."""


class ScrapedSite:
    def __init__(self, documents: Documents, fetcher: Fetcher, progress: Progress) -> None:
        self._spool, self._progress = Spool(()), progress
        self._fetcher = fetcher
        self._urls: dict[str, str] = {}
        self._rights: dict[str, Request] = {}
        for item, reply in progress(documents.fetched(fetcher), documents.size_hint):
            self._add(item, reply)
        self.starts = self._spool.ids
        if not self.starts:
            raise OutliersError("the sources hold no pages to scrape")

    def read(self, id: str, *, reads_json: bool = True) -> str | Problem:
        return html_of(self._spool[id], reads_json=reads_json)

    def markup(self, id: str) -> str:
        html = self.read(id)
        return html if isinstance(html, str) else ""

    def url(self, id: str) -> str:
        return self._urls[id]

    def address(self, link: str) -> str | None:
        settings = self._fetcher.settings
        normal = routed_url if settings.render or settings.wait_for else normal_url
        try:
            is_web = link.lower().startswith(("http://", "https://"))
            return without_login(without_tracking(normal(link))) if is_web else None
        except ValueError:
            return None

    def fetch(self, links: Mapping[str, str]) -> None:
        requests = [
            replace(self._rights.get(page, _NOBODY), url=link)
            for link, page in links.items()
            if link not in self._spool
        ]
        replies = self._fetcher.fetch_all(requests)
        shown = self._progress(replies, len(requests)) if len(requests) > 1 else replies
        for request, reply in zip(requests, shown, strict=True):
            self._add(Item(request.url, request), reply)

    def _add(self, item: Item, reply: Reply | None) -> None:
        document = document_of(item, reply)
        self._spool.add(document)
        self._urls[document.id] = document.url or ""
        reply = item.origin if isinstance(item.origin, Reply) else reply
        if reply:
            asked = item.origin if isinstance(item.origin, Request) else Request(reply.url)
            self._rights[document.id] = Request(
                "",
                from_public=reply.public or asked.from_public,
                found_on=asked.found_on or asked.url,
                cookies=reply.cookies or asked.cookies,
            )


@contextmanager
def open_site(documents: Documents, progress: Progress) -> Iterator[ScrapedSite]:
    with Fetcher(documents.settings.fetching) as fetcher:
        yield ScrapedSite(documents, fetcher, progress)


def html_of(document: Document, *, reads_json: bool = True) -> str | Problem:
    """Return a page's markup, or the text of a reply in JSON."""
    origin = origin_of(document)
    if isinstance(origin, Problem):
        return origin
    try:
        html = load_html(origin)
        if html is not None or not reads_json:
            parse_json(html or "")  # It refuses a reply that is nested too deeply.
            return _NOT_HTML if html is None else html
        loaded = load_body(origin)
        text = loaded.as_text()
        if len(text) > MAX_MARKUP:
            raise too_large(MAX_MARKUP, "of JSON")
        return _NOT_A_PAGE if parse_json(text, loaded.content_type) is None else text
    except ReadError as error:
        return error.problem
