"""JSON as lines of `path: value`, and the paths that select a part of it."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from outliers.errors import OutliersError
from outliers.watching.changes.snapshots import Block

Step = str | int | None
"""A key, an index, or None for every member."""

_STEP = re.compile(r"""\.?(?:\[(?:(-?\d{1,9})|\*|"([^"]*)"|'([^']*)')\])|\.([^.\[\]]+)""")
_MAX_PATH_KEYS = 8


def is_json_path(selector: str) -> bool:
    return selector.strip().startswith("$")


def parse_path(selector: str) -> list[Step]:
    text, position = selector.strip(), 1
    steps: list[Step] = []
    while position < len(text):
        found = _STEP.match(text, position)
        if found is None:
            raise OutliersError(
                f"cannot read the JSON path {text!r} from {text[position:]!r} on; "
                "write keys, indexes and *, as in $.items[*].price"
            )
        index, *keys, bare = found.groups()
        key = next((key for key in keys if key is not None), None if bare == "*" else bare)
        steps.append(int(index) if index else key)
        position = found.end()
    return steps


def select(value: Any, steps: list[Step]) -> list[Any]:
    found = [value]
    for step in steps:
        found = [member for parent in found for member in _members(parent, step)]
    return found


def _members(value: Any, step: Step) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values()) if step is None else [value[step]] if step in value else []
    if not isinstance(value, list) or isinstance(step, str):
        return []
    return value if step is None else [value[step]] if -len(value) <= step < len(value) else []


def json_blocks(values: list[Any], steps: list[Step]) -> Iterator[Block]:
    """Keys are sorted and indexes left out, so that neither kind of order shows as an edit."""
    numbers = count()
    start = tuple(step for step in steps if isinstance(step, str))
    waiting: list[tuple[Any, tuple[str, ...], tuple[int, ...]]] = [
        (value, start, (next(numbers),) if len(values) > 1 else ()) for value in reversed(values)
    ]
    while waiting:
        value, path, records = waiting.pop()
        if value and isinstance(value, dict):
            keys = sorted(value, reverse=True)
            waiting.extend((value[key], (*path, key)[-_MAX_PATH_KEYS:], records) for key in keys)
        elif value and isinstance(value, list):
            waiting.extend((one, path, (*records[:7], next(numbers))) for one in reversed(value))
        else:
            name = ".".join(path)
            shown = value if value and isinstance(value, str) else json.dumps(value)
            text = " ".join((f"{name}: {shown}" if name else shown).split())
            tag = "number" if isinstance(value, int | float) else "value"
            yield Block(text.encode(errors="replace").decode(), "main", tag, name, "", records)
