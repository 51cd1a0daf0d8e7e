"""Read search results from a file of any supported shape."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from itertools import islice
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.search import entries
from outliers.sources.search.engines import (
    FailedSearchError,
    is_complaint,
    is_reply,
    query_of,
    read_reply,
)
from outliers.sources.search.entries import Results, Search, Shape, entry_of
from outliers.sources.search.trec import is_run, read_run
from outliers.sources.search.unknown_replies import refuse_unknown_reply
from outliers.sources.settings import Columns
from outliers.sources.tables import Row, find_column, read_rows, table_format
from outliers.sources.tables.delimited import find_separator
from outliers.sources.tables.json_rows import array_items
from outliers.sources.tables.reading import TABLE_SUFFIXES
from outliers.sources.tables.rows import BARE_VALUE
from outliers.text.document import Document

_SEPARATOR_SAMPLE_LINES = 200
_HEADER_LINES = 10
_LINE_SUFFIXES = (".jsonl", ".ndjson")


def read_results(
    source: Readable, columns: Columns, documents: Iterable[Document] | None = None
) -> Results:
    file = as_input(source)
    opening = file.head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if not opening:
        raise OutliersError(f"{file.label} is empty; did the search run?")
    if opening[:15].lower().startswith((b"<!doctype", b"<html", b"<?xml")):
        raise OutliersError(
            f"{file.label} is a web page, perhaps the engine's error page; ask the engine for JSON"
        )
    form = table_format(file)
    if form == "csv" and (documents is not None or is_run(file)):
        return read_run(file, documents)
    if documents is not None:
        raise OutliersError(f"--documents goes with a TREC run, and {file.label} is not one")
    if form in ("json", "jsonl"):
        return _from_json(file, columns)
    named = [name for name in astuple(columns) if name]
    expect = [*named, *entries.URL_NAMES, *entries.TITLE_NAMES, *entries.TEXT_NAMES]
    if form == "csv" and file.suffix not in TABLE_SUFFIXES and not _has_header(file, expect):
        lines = enumerate(filter(None, map(str.strip, file.lines())), 1)
        found = tuple(entry_of(line, place, columns) for place, line in lines)
        return Results("lines", (Search("", "", found),))
    searches = _grouped(list(read_rows(file, expect=expect)), columns, file.label)
    sample = list(islice(file.lines(), _SEPARATOR_SAMPLE_LINES)) if form == "csv" else []
    return Results("csv", searches, find_separator(sample, expect))


def join_replies(results: Results, *, one_query: bool) -> Results:
    """Put the replies to one query into the first, since a long list is judged better.

    `one_query` says that those which do not name their query, as Elasticsearch's, share one.
    """
    if results.shape != "replies":
        return results
    pages: dict[str | int, list[Search]] = {}
    for place, search in enumerate(results.searches):
        pages.setdefault(search.query or ("" if one_query else place), []).append(search)
    searches = tuple(
        replace(
            next((page for page in group if page.entries), group[0]),
            entries=tuple(entry for page in group for entry in page.entries),
        )
        for group in pages.values()
    )
    return replace(results, searches=searches)


def _has_header(file: InputFile, expect: Sequence[str]) -> bool:
    """Without one, the first of a file's passages would be taken for a column's name."""
    opening = islice(filter(None, map(str.strip, file.lines())), _HEADER_LINES)
    for place, line in enumerate(opening):
        cells = [cell.strip(' "') for cell in re.split("[,;\t|]", line[:5000])]
        if line.endswith(".") or any(len(cell.split()) > 3 or "://" in cell for cell in cells):
            continue
        if find_column(cells, *expect) or (place == 0 and len(cells) > 1 and ", " not in line):
            return True
    return False


def _from_json(file: InputFile, columns: Columns) -> Results:
    values = [value for value, _ in array_items(file)]
    is_array = file.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"[")
    is_alone = len(values) == 1 and not is_array
    first = next((value for value in values if not is_complaint(value)), None)
    if is_reply(first) or (is_alone and is_complaint(values[0])):
        return replace(_from_replies(values, columns, file.label), is_array=is_array)
    for place, value in enumerate(values, 1) if not (columns.text or columns.html) else ():
        name = file.label if is_alone else f"{file.label}, item {place}"
        # A file of JSON Lines may well hold one row.
        refuse_unknown_reply(value, name, is_alone=is_alone and file.suffix not in _LINE_SUFFIXES)
    shape: Shape = "json" if is_array else "jsonl"
    rows = [
        Row(place, value if isinstance(value, dict) else {BARE_VALUE: value})
        for place, value in enumerate(values, 1)
    ]
    return Results(shape, _grouped(rows, columns, file.label))


def _from_replies(replies: Sequence[Any], columns: Columns, label: str) -> Results:
    """A failed search is an empty one with a remark, unless all of them failed."""
    searches, remarks, failures = [], [], []
    for place, reply in enumerate(replies, 1):
        name = f"{label}, reply {place}" if len(replies) > 1 else label
        if not (is_reply(reply) or is_complaint(reply)):
            raise OutliersError(f"{name} holds no list of results")
        try:
            search, said = read_reply(reply, columns, name)
        except FailedSearchError as error:
            failures.append(error)
            search, said = Search("", query_of(reply), (), reply), [str(error)]
        searches.append(search)
        remarks += said
    if len(failures) == len(replies):
        raise failures[0]
    return Results("replies", tuple(searches), remarks=tuple(remarks))


def _grouped(rows: Sequence[Row], columns: Columns, label: str) -> tuple[Search, ...]:
    """A table may hold several searches, told apart by a column `query` or `qid`."""
    known = {name for row in rows for name in entries.field_names(row.cells)}
    for name in filter(None, astuple(columns)):
        if rows and entries.field_key(name) not in known:
            raise OutliersError(
                f"{label} has no column {name!r}; its columns are {listed(sorted(known), 12)}"
            )
    groups: dict[tuple[str, str], list[entries.SearchResult]] = {}
    for place, row in enumerate(rows, 1):
        given = row.cells[BARE_VALUE] if list(row.cells) == [BARE_VALUE] else row.cells
        key = _text(row.get("qid", "query_id")), _text(row.get("query"))
        groups.setdefault(key, []).append(entry_of(given, place, columns))
    return tuple(Search(*key, tuple(group)) for key, group in groups.items())


def _text(cell: Any) -> str:
    return str(cell).strip() if isinstance(cell, str | int) else ""
