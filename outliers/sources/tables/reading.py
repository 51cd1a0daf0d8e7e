"""Tell a table's format, and read its rows."""

import json
from collections.abc import Collection, Iterator
from typing import Literal

from outliers.errors import OutliersError
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.tables.delimited import delimited_grid
from outliers.sources.tables.grids import named_rows
from outliers.sources.tables.json_rows import array_rows, json_encoding, line_rows
from outliers.sources.tables.parquet import parquet_rows
from outliers.sources.tables.rows import Row
from outliers.sources.tables.workbooks import excel_sheet, zipped_grid

TableFormat = Literal["csv", "jsonl", "json", "excel", "zip", "parquet"]

_CSV_SUFFIXES = {".csv", ".tsv", ".tab", ".psv"}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jl", ".jsonlines"}
EXCEL_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
TABLE_SUFFIXES = {*_CSV_SUFFIXES, *_JSON_SUFFIXES, *EXCEL_SUFFIXES, ".parquet", ".zip"}


def read_rows(
    source: Readable, *, expect: Collection[str] = (), tolerant: bool = False
) -> Iterator[Row]:
    """Yield the rows of a table, which may be gzipped or `-`. Empty rows are left out.

    `expect` names columns that the table may have, which helps to find its header, separator
    and sheet. A broken row is an error, unless `tolerant`: then it comes with its `error`.
    """
    file = as_input(source)
    for row in _rows(file, expect):
        if row.error and not tolerant:
            raise OutliersError(f"{file.label}, line {row.line}: {row.error}")
        yield row


def table_format(file: InputFile) -> TableFormat:
    """Go by the content where it tells, since names lie. What nothing else fits is CSV."""
    if file.head.startswith(b"PAR1") or file.suffix == ".parquet":
        return "parquet"
    if file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "zip" if file.suffix == ".zip" else "excel"
    text = file.head.decode(json_encoding(file), errors="replace").lstrip()
    opening = "".join(text[:200].split())
    if file.suffix not in _JSON_SUFFIXES and not opening.startswith(('{"', "[{", '["', "[]", "{}")):
        return "csv"
    first_line, line_end, _ = text.partition("\n")
    if text.startswith("["):
        return "json"
    if first_line.strip() == "{" or (line_end and file.suffix == ".json" and _is_open(first_line)):
        return "json"
    return "jsonl"


def _is_open(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _rows(file: InputFile, expect: Collection[str]) -> Iterator[Row]:
    match table_format(file):
        case "jsonl":
            return line_rows(file)
        case "json":
            return array_rows(file)
        case "parquet":
            return parquet_rows(file)
        case "excel":
            return named_rows(excel_sheet(file, expect)[1], expect, file.label)
        case "zip":
            return named_rows(zipped_grid(file, expect), expect, file.label)
        case "csv":
            return named_rows(delimited_grid(file.lines(), expect, file.label), expect, file.label)
