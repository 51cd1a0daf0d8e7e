"""A scraper's records, from any table that Scrapy, pandas or a person writes."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, islice, repeat
from typing import Any

from outliers.errors import OutliersError
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.tables import read_rows, table_format
from outliers.sources.tables.delimited import delimited_grid
from outliers.sources.tables.grids import Grid, named_rows

Record = dict[str, Any]

_MIN_EMPTY_RECORDS = 4
_GUARDED = ("'=", "'+", "'-", "'@")
_OTHER_FEEDS = (".pickle", ".marshal")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|items)\b", re.IGNORECASE)
_WRAPPER_KEYS = {"data", "items", "records", "results", "rows"}


def read_records(source: Readable, *, expect: Collection[str] = ()) -> Iterator[Record]:
    """Yield the records of a file, or of `-`. `expect` names fields that they may have."""
    file = as_input(source)
    if file.suffix in _OTHER_FEEDS or _MARKUP.match(file.head):
        raise OutliersError(
            f"{file.label} is not a table of records; export them as JSON Lines, JSON or CSV"
        )
    if table_format(file) == "csv":
        return _csv_records(file, expect)
    records = (row.cells for row in read_rows(file, expect=expect))
    opening = list(islice(records, 2))
    if len(opening) == 1 and table_format(file) in ("json", "jsonl") and not _is_array(file.head):
        return iter(_unwrapped(opening[0], expect))
    return chain(opening, records)


def _csv_records(file: InputFile, expect: Collection[str]) -> Iterator[Record]:
    """Rows of bare separators are a person's spacing if few, and a scraper's failure if many."""
    empty_lines: deque[int] = deque()

    def grid() -> Grid:
        for row in delimited_grid(file.lines(), expect, file.label):
            cells = row.cells
            if cells and not any(map(str.strip, cells)) and (len(cells) > 1 or not cells[0]):
                empty_lines.append(row.line)
            yield row

    bare = told = 0
    for filled, row in enumerate(named_rows(grid(), expect, file.label)):
        if row.error:
            raise OutliersError(f"{file.label}, line {row.line}: {row.error}")
        while empty_lines and empty_lines[0] < row.line:
            empty_lines.popleft()
            bare += filled > 0
        if told or bare >= max(_MIN_EMPTY_RECORDS, filled / 10):
            yield from repeat(dict.fromkeys(row.cells), bare - told)
            told = bare
        yield {name: _unguarded(cell) for name, cell in row.cells.items()}


def _unguarded(cell: Any) -> Any:
    """`scrape`, like other careful writers, puts an apostrophe before what could be a formula."""
    return cell[1:] if isinstance(cell, str) and cell.startswith(_GUARDED) else cell


def _is_array(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"[")


def _unwrapped(whole: Record, expect: Collection[str]) -> list[Record]:
    """A file that is one object may be one record, or hold them all in one of several ways."""
    parts = list(whole.values())
    if _are_records(parts) and all(key.isdigit() for part in parts for key in part):
        rows = dict.fromkeys(key for part in parts for key in part)  # pandas, by default.
        return [{name: column.get(row) for name, column in whole.items()} for row in rows]
    if all(isinstance(part, list) and not _are_records(part) for part in parts):
        lengths = set(map(len, parts))
        if len(lengths) == 1 and min(lengths) > 1:
            return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
    if lists := [items for key, items in _lists_in(whole) if not _is_field(key, whole, expect)]:
        return max(lists, key=len)
    if len(parts) > 1 and _are_records(parts) and set(parts[0]).intersection(*parts):
        return parts  # Keyed by id or URL.
    return [whole]


def _lists_in(whole: Record, depth: int = 3) -> Iterator[tuple[str, list[Record]]]:
    for key, part in whole.items():
        if _are_records(part) or (part == [] and key.lower() in _WRAPPER_KEYS):
            yield key, part
        elif isinstance(part, dict) and depth:
            yield from ((key, items) for _, items in _lists_in(part, depth - 1))


def _is_field(key: str, whole: Record, expect: Collection[str]) -> bool:
    """Tell one product with its reviews from a wrapper with its products."""
    if any(name.startswith(f"{key}.") for name in expect):
        return True
    return key.lower() not in _WRAPPER_KEYS and sum(name in whole for name in expect) > 1


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
