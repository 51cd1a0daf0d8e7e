"""Flatten a record to one text a field, the same whether it came from JSON, CSV or Excel.

Nested keys are joined with dots. A list is joined with commas, which is all that Scrapy's CSV
exporter leaves of one.
"""

import ast
import dataclasses
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from datetime import date, time
from typing import Any

from outliers.errors import OutliersError

MAX_DEPTH = 32
_MAX_LITERAL_LENGTH = 200_000
_LITERAL = re.compile(r"""\[\s*(?:["'{\[\]\d-]|None|null|[Tt]rue|[Ff]alse)|\{\s*["'}]""")
_BOOLEANS = {"True": "true", "TRUE": "true", "False": "false", "FALSE": "false"}
_LISTS = (list, tuple, set, frozenset)
_HEAD, _TAIL = 300, 100
_GAP = re.compile(r" \[… (\d{1,12}) more …\] ")


def flatten(record: Any) -> dict[str, str]:
    """Return each field's text, which is empty where the record has the key but no value."""
    if not isinstance(record, Mapping):
        if not dataclasses.is_dataclass(record) or isinstance(record, type):
            raise OutliersError(
                f"a record must be a dict of fields, not {type(record).__name__}; "
                "give a list of dicts"
            )
        record = dataclasses.asdict(record)
    fields: dict[str, str] = {}
    for key, value in record.items():
        _add(fields, str(key), value, 0)
    return fields


def text_of(value: Any) -> str:
    """Return one field's value as it is judged."""
    return ",".join(filter(None, flatten({"": value}).values()))


def clipped(text: str) -> str:
    """Keep both ends of a long text, and a note of how much lay between them."""
    if len(text) <= _HEAD + _TAIL + 40:
        return text
    return f"{text[:_HEAD]} [… {len(text) - _HEAD - _TAIL} more …] {text[-_TAIL:]}"


def unclipped(text: str) -> tuple[str, int]:
    """Return what is left of a clipped text, and the length that it had."""
    if gap := _GAP.match(text, _HEAD):
        return f"{text[:_HEAD]} {text[gap.end() :]}", _HEAD + _TAIL + int(gap[1])
    return text, len(text)


def head_of(text: str) -> str:
    """Return a text, or of a clipped one the part that is as it was."""
    return text[:_HEAD] if _GAP.match(text, _HEAD) else text


def _add(fields: dict[str, str], name: str, value: Any, depth: int) -> None:
    if isinstance(value, str) and value[:1] in "[{":
        value = _parsed(value)
    if isinstance(value, str):
        text = " ".join(value.split())
        text = _BOOLEANS.get(text, text)
    elif isinstance(value, (Mapping, *_LISTS)):
        if depth == MAX_DEPTH:
            raise OutliersError(f"the field {name[:40]} is nested over {MAX_DEPTH} levels deep")
        for inner_name, inner in _parts(name, value):
            _add(fields, inner_name, inner, depth + 1)
        if value:
            return
        text = ""
    else:
        text = _scalar(value)
    earlier = fields.get(name)
    fields[name] = f"{earlier},{text}" if earlier and text else earlier or text


def _parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        yield from ((f"{name}.{key}", inner) for key, inner in value.items())
        return
    items = value if isinstance(value, list | tuple) else sorted(value, key=str)
    if all(isinstance(item, str) for item in items):
        yield name, ",".join(items) if any(map(str.strip, items)) else ""
    else:
        yield from ((name, item) for item in items)


def _parsed(text: str) -> Any:
    """Exporters write a nested value into a CSV cell as JSON or as a Python literal."""
    if len(text) > _MAX_LITERAL_LENGTH or text[-1:] not in "]}" or not _LITERAL.match(text):
        return text
    for parse in (json.loads, _python_literal):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # Such as for an odd backslash.
        return ast.literal_eval(text)


def _scalar(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, date | time):
        text = value.isoformat()
    else:
        text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    # These are how NumPy and pandas spell a missing value.
    return "" if text in ("nan", "NaT", "<NA>") else _BOOLEANS.get(text) or " ".join(text.split())
