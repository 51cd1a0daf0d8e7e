"""A run's pages: what each gave, or why it could not be judged."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from outliers.phrases import counted
from outliers.scrapers.layouts import Layout, Record, RecordSchema
from outliers.scrapers.page_json import JsonQuery, is_whole_json
from outliers.scrapers.scraping.designs import texts_of
from outliers.scrapers.scraping.extraction import RECORDS, Extraction, FieldFault, extract_page
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.selectors import Element, compile_selector, parse_page
from outliers.scrapers.verifying import Profile
from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.text.pages.problems import Problem

Markup = Callable[[str], str]
"""Gives the HTML of one of the run's pages by its id."""

_MIN_FILLED_FIELDS = 3
_MIN_IDENTICAL = 3
_MIN_RECORDS_TO_HALVE = 6
_STAND_IN = Problem("wall", "the same page, with none of the data, answers at many addresses")


@dataclass(frozen=True)
class ScrapedPage:
    id: str
    extraction: Extraction
    digest: bytes = b""
    """Of its text, for a page with faults."""

    @property
    def faulty(self) -> bool:
        return bool(self.extraction.faults)


@dataclass(frozen=True)
class PageChecker:
    schema: RecordSchema
    layouts: Sequence[Layout]
    profile: Profile | None
    paths: FieldPaths

    def visit(self, id: str, html: str, url: str) -> ScrapedPage | Problem:
        """A wall or an error page is a problem of its own, and says nothing about the layout."""
        root = parse_page(html)
        extraction = extract_page(root, url, self.schema, self.layouts, self.profile, self.paths)
        filled = extraction.filled_fields
        vouched = len(extraction.records) > 1 or len(filled) >= _MIN_FILLED_FIELDS
        if vouched and not extraction.faults:
            return ScrapedPage(id, extraction)
        problem = None if is_whole_json(root) else read_body(Body(html, "text/html")).problem
        # A short page may hold all that the recipe asks for, and still have no main text.
        has_data = filled or any(query.texts_on(root) for query in self._queries)
        if problem and not (has_data and problem.kind in ("empty", "needs-javascript")):
            return problem
        return ScrapedPage(
            id, extraction, _digest(root, bool(self._queries)) if extraction.faults else b""
        )

    @property
    def _queries(self) -> list[JsonQuery]:
        texts = (text for one in self.layouts for text in (one.each, *one.fields.values()) if text)
        return [query for text in texts if (query := compile_selector(text).json)]

    def reread(self, page: ScrapedPage, markup: Markup) -> ScrapedPage:
        root, url = parse_page(markup(page.id)), page.extraction.url
        extraction = extract_page(root, url, self.schema, self.layouts, self.profile, self.paths)
        return replace(page, extraction=extraction)


def identical_walls(pages: Sequence[ScrapedPage]) -> dict[str, Problem]:
    """Find walls that no phrase gave away: a redesign leaves pages different from each other."""
    lacking = [
        page
        for page in pages
        if RECORDS in page.extraction.faults
        or 2 * len(page.extraction.faults) >= len(page.extraction.layout.fields)
    ]
    copies = Counter(page.digest for page in lacking)
    return {page.id: _STAND_IN for page in lacking if copies[page.digest] >= _MIN_IDENTICAL}


def with_lost_records(page: ScrapedPage, before: Sequence[Record]) -> ScrapedPage:
    """Warn of a listing that has halved: some of its records may have new markup."""
    extraction = page.extraction
    count = len(extraction.records)
    if page.faulty or len(before) < _MIN_RECORDS_TO_HALVE or 2 * count > len(before):
        return page
    fault = FieldFault(
        "missing", f"the page has {counted(count, 'record')}, but had {len(before):,}"
    )
    return replace(
        page,
        extraction=replace(extraction, minor_faults={**extraction.minor_faults, RECORDS: fault}),
    )


def _digest(root: Element, with_json: bool) -> bytes:
    return hashlib.sha256("\n".join(texts_of(root, with_json)).encode(errors="replace")).digest()
