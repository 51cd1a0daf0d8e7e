"""Search results that a caller gives in Python: a list, a frame or an engine's parsed reply."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.sources.frames import frame_of
from outliers.sources.search.engines import is_complaint, is_reply, read_reply
from outliers.sources.search.entries import (
    TEXT_NAMES,
    TITLE_NAMES,
    URL_NAMES,
    Search,
    entry_of,
    field_key,
    field_names,
)
from outliers.sources.search.unknown_replies import refuse_unknown_reply
from outliers.sources.settings import Columns
from outliers.sources.tables.rows import Row, cell_text
from outliers.text.document import Document


def as_search(
    results: Any, query: str | None, text_column: str | None, *, has_domain: bool
) -> Search:
    """Without a `query`, a reply's own is taken, or the rows' if nothing else can judge them."""
    if (frame := frame_of(results)) is not None:
        is_named = text_column is not None and not frame.is_series
        text_column = frame.find(text_column) if is_named else None
        results = frame.rows(text_column)
    elif hasattr(results, "columns"):  # Iterating would give the column names.
        raise OutliersError(f"got a {type(results).__name__}; pass its rows as dicts")
    columns = Columns(text=text_column)
    results = getattr(results, "body", results)  # Elasticsearch's client wraps the reply.
    if is_reply(results) or is_complaint(results):
        search = read_reply(results, columns, "the reply")[0]
        return search if query is None else replace(search, query=query)
    refuse_unknown_reply(results, "the dict")
    if isinstance(results, str | bytes | Mapping) or not isinstance(results, Iterable):
        raise OutliersError("results must be a list of results, or a search engine's parsed reply")
    rows = [_with_keys(result, text_column) for result in results]
    entries = tuple(entry_of(row, place, columns) for place, row in enumerate(rows, 1))
    _require_results(rows, text_column)
    if query is None:
        query = "" if has_domain else _query_of(rows)
    return Search("", query, entries)


def _with_keys(result: Any, text_column: str | None) -> Any:
    """Read an object, such as LangChain's document, as a dict of its attributes."""
    if isinstance(result, str | Mapping | Document):
        return result
    names = (*filter(None, [text_column]), *TEXT_NAMES, *TITLE_NAMES, *URL_NAMES)
    cells = {name: cell for name in names if isinstance(cell := getattr(result, name, None), str)}
    return cells or result


def _require_results(rows: Sequence[Any], text_column: str | None) -> None:
    if rows and is_reply(rows[0]):
        raise OutliersError("result 1 is a whole reply; pass one reply, or one list of results")
    if not text_column:
        for place, row in enumerate(rows, 1):
            refuse_unknown_reply(row, f"result {place}")
    elif rows and not any(field_key(text_column) in field_names(row) for row in rows):
        known = listed(sorted(field_names(rows[0])), 12) or "none"
        raise OutliersError(f"no result has a field {text_column!r}; the first one has {known}")


def _query_of(rows: Sequence[Any]) -> str:
    cells = (Row(0, row).get("query") for row in rows if isinstance(row, dict))
    queries = set(filter(None, map(cell_text, cells)))
    if len(queries) > 1:
        raise OutliersError(
            f"the results are of {len(queries):,} queries; filter each query's results on their own"
        )
    return next(iter(queries), "")
