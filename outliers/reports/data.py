"""Printing for programs and spreadsheets: JSON, JSON Lines and CSV."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, TextIO

FORMATS = ("table", "json", "jsonl", "csv")
"""What every command that prints rows takes."""

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*%?")
_ESCAPE_CODES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_UNPRINTABLE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def to_json(value: Any, indent: int | None = None) -> str:
    dump = partial(json.dumps, ensure_ascii=False, indent=indent, default=_as_text)
    text = dump(value)
    if "NaN" in text or "Infinity" in text:  # Users' columns may hold these, and JSON may not.
        text = dump(json.loads(text, parse_constant=lambda _: None))
    return _UNPRINTABLE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def print_json(value: Any) -> None:
    print(to_json(value, indent=2))


def print_data(
    form: str, whole: Any, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]
) -> None:
    """JSON holds the whole result, JSON Lines its rows, and CSV these columns of the rows."""
    if form == "json":
        print_json(whole)
    elif form == "jsonl":
        write_jsonl(rows)
    else:
        write_csv(columns, rows)


def write_jsonl(rows: Iterable[Any], stream: TextIO | None = None) -> None:
    (stream or sys.stdout).writelines(to_json(row) + "\n" for row in rows)


def write_csv(
    columns: Sequence[str], rows: Iterable[Mapping[str, Any]], stream: TextIO | None = None
) -> None:
    """Write a table whose cells a spreadsheet will not run as formulas."""
    writer = csv.writer(stream or sys.stdout, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | tuple | dict):
        return to_json(value)
    if not isinstance(value, str):
        return value
    text = _ESCAPE_CODES.sub("\ufffd", value)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _as_text(value: Any) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
