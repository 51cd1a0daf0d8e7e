"""The query of each topic: TREC's markup, a table, or an id and a query on each line."""

import html
import re
from collections.abc import Iterator
from typing import Any

from outliers.errors import OutliersError
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.search.entries import Search
from outliers.sources.search.trec import trec_lines
from outliers.sources.small_tables import has_header
from outliers.sources.tables import read_rows
from outliers.sources.tables.rows import cell_text, is_blank

_START = re.compile(r"""<(?:num>\s*(?:Number:\s*)?|topic number=["'])([^\s<>"']+)""", re.I)
_QUERY = re.compile(r"<(?:title|query)>\s*(?:Topic:)?([^<]*)", re.I)
_LINE = re.compile(r'"?([^\s,;:|"]+)"?[\s,;:|]+(.*)')
_IDS = ("qid", "query id", "topic id", "id", "topic")
_TEXTS = ("query", "text", "title", "question")


def read_queries(source: Readable) -> dict[str, str]:
    """Return the queries by `topic_key`."""
    file = as_input(source)
    queries: dict[str, str] = {}
    for id, text in _pairs(file):
        if not is_blank(id) and not is_blank(text):
            query = " ".join(str(text).split())
            if queries.setdefault(topic_key(cell_text(id)), query) != query:
                raise OutliersError(f"{file.label} gives topic {id} two different queries")
    if not queries:
        raise OutliersError(f"{file.label} holds no queries; write an id, a tab and a query a line")
    return queries


def topic_key(id: str) -> str:
    """Topic files write 051, and spreadsheets 51.0, where runs write 51."""
    number = re.fullmatch(r"(\d+)(?:[.,]0+)?", id)
    return number[1].lstrip("0") or "0" if number else id


def topic_of(search: Search, place: int) -> str:
    """A saved reply has no qid, so it takes its place from 1."""
    return topic_key(search.id or str(place))


def _pairs(file: InputFile) -> Iterator[tuple[Any, Any]]:
    if has_header(file, _IDS, _TEXTS):
        for row in read_rows(file, expect=_IDS + _TEXTS):
            yield row.get(*_IDS), row.get(*_TEXTS)
        return
    lines = [line for _, line in trec_lines(file)]
    _, *marked = _START.split("\n".join(lines))
    for id, topic in zip(marked[::2], marked[1::2], strict=True):
        if query := _QUERY.search(topic):
            yield id, html.unescape(query[1])
    for found in filter(None, map(_LINE.match, () if marked else lines)):
        yield found[1], found[2].strip('",;')
