"""Widen a layout's selectors to a row that has markup of its own."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from outliers.errors import OutliersError
from outliers.scrapers.layouts import Layout, Record, items_of
from outliers.scrapers.repairing.parsing.matches import Getter, all_matches
from outliers.scrapers.repairing.parsing.names import words_in
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import MAX_COMPARED
from outliers.scrapers.repairing.writing.steps import Hints
from outliers.scrapers.repairing.writing.writer import SelectorStyle, Target, selectors_for
from outliers.scrapers.scraping.missed_rows import RowSearch
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.recrawls import values_of
from outliers.scrapers.selectors import compile_selector, is_json, union_of

_MAX_WIDENINGS = 4
_MAX_TRIED_ROWS = 6
_MAX_WRITTEN = 4


@dataclass(frozen=True)
class Widener:
    checker: PageChecker
    pages: Sequence[ScrapedPage]
    good: Sequence[ScrapedPage]
    """The run's other pages, which need no healing."""
    before: Mapping[str, Sequence[Record]]
    markup: Markup

    def widened(self, layout: Layout, lost: Collection[str]) -> Layout:
        schema, tried = self.checker.schema, set()
        for _ in range(_MAX_WIDENINGS if layout.each or schema.follows else 0):
            read = self._read(layout)
            search = RowSearch([*read, *self.good], self.before, schema, self.markup)
            missed = ((page, key) for page, keys in search.missed(also_new=True) for key in keys)
            page, key = next((pair for pair in missed if pair[1] not in tried), (None, ""))
            if page is None or search.key is None:
                break
            tried.add(key)
            row = {**search.known.get(key, {}), search.key: search.shown(page)[key]}
            for wider in _wider(self.markup(page.id), layout, search.key, row):
                if _adds_row(read, self._read(wider), search.key, key, lost):
                    layout = wider
                    break
        return layout

    def _read(self, layout: Layout) -> list[ScrapedPage]:
        trial = replace(self.checker, layouts=[layout])
        return [trial.reread(page, self.markup) for page in self.pages]


def _adds_row(
    before: Sequence[ScrapedPage],
    after: Sequence[ScrapedPage],
    name: str,
    key: str,
    lost: Collection[str],
) -> bool:
    """Tell whether a wider layout gives the row, whole, and changes no other."""
    for page, wider in zip(before, after, strict=True):
        was, now = page.extraction, wider.extraction
        faults = {*now.faults, *now.minor_faults}.difference(was.faults, was.minor_faults, lost)
        kept = {*values_of(was.records, name)} <= {*values_of(now.records, name)}
        whole = [one for one in was.records if one[name]] if was.layout.each else []
        if faults or not kept or any(one not in now.records for one in whole):
            return False
    return any(key in values_of(page.extraction.records, name) for page in after)


def _wider(html: str, layout: Layout, key: str, row: Record) -> Iterator[Layout]:
    """Yield layouts that also give a row on this page. `row` holds what is known of it."""
    if any(map(is_json, [layout.each, *layout.fields.values()])):
        return
    with suppress(OutliersError):  # The page is too large to study.
        page = ParsedPage(html)
        anchors = _holders(page, layout.fields[key], items_of(row[key]))
        if layout.each is None:
            for text in _also(page, layout.fields[key], key, anchors[:1], []):
                yield Layout({**layout.fields, key: text})
            return
        rows = [page.number[one] for one in compile_selector(layout.each).elements(page.root)]
        for scope in _scopes(page, anchors, rows)[:_MAX_TRIED_ROWS]:
            scopes = sorted({*rows, scope})
            fields = {
                name: _field(page, text, name, items_of(row.get(name)), scope, scopes)
                for name, text in layout.fields.items()
            }
            if scope in rows:
                yield Layout(fields, layout.each)
            else:
                yield from (
                    Layout(fields, each) for each in _also(page, layout.each, "", [scope], [])
                )


def _holders(page: ParsedPage, selector: str, values: Sequence[str]) -> list[int]:
    matches = all_matches(page, Getter(compile_selector(selector).attribute))
    heads = {value[:MAX_COMPARED] for value in values}
    return [
        at
        for at, text in zip(matches.elements.tolist(), matches.texts, strict=True)
        if text in heads
    ]


def _scopes(page: ParsedPage, anchors: Sequence[int], rows: Sequence[int]) -> list[int]:
    """Return what could be the row round each anchor, those with the other rows' tag first."""
    found = []
    for anchor in anchors:
        line = [anchor, *page.ancestors(anchor)]
        own = [one for one in line if one in rows]
        found += own or [one for one in line if not any(one < row < page.end[one] for row in rows)]
    tags = {page.tags[row] for row in rows}
    return sorted(dict.fromkeys(found), key=lambda one: page.tags[one] not in tags)


def _field(
    page: ParsedPage, selector: str, name: str, wanted: list[str], scope: int, scopes: list[int]
) -> str:
    def values(text: str, at: int) -> list[str]:
        return compile_selector(text).values(page.elements[at])

    if not wanted or values(selector, scope)[: len(wanted)] == wanted:
        return selector
    inside = [one for one in _holders(page, selector, wanted) if scope <= one < page.end[scope]]
    others = [at for at in scopes if at != scope]
    for text in _also(page, selector, name, inside[: len(wanted)], scopes):
        if values(text, scope) == wanted and all(
            values(text, at) == values(selector, at) for at in others
        ):
            return text
    return selector


def _also(
    page: ParsedPage, selector: str, name: str, elements: list[int], scopes: list[int]
) -> Iterator[str]:
    """Yield selectors for what this one matches and these elements: new ones, and then unions."""
    if not elements:
        return
    own = compile_selector(selector)
    starts = [page.elements[at] for at in scopes or [0]]
    matched = [page.number[one] for start in starts for one in own.elements(start)]

    def written(targets: list[int]) -> list[str]:
        target = Target(page, targets, Getter(own.attribute), scopes, exact=not name)
        found = selectors_for(target, Hints(words_in(name), []), SelectorStyle(own.is_xpath))
        return [text for _, text in islice(found, _MAX_WRITTEN)]

    yield from written(sorted({*matched, *elements}))
    yield from filter(None, (union_of(selector, text) for text in written(elements)))
