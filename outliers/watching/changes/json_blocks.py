"""JSON as lines of `path: value`."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from outliers.phrases import shortened
from outliers.text.formats.json_paths import JsonMatch, compile_path
from outliers.watching.changes.snapshots import Block, check_block_count

JSON_TAGS = ("number", "value")

_MAX_PATH_KEYS = 8
_MAX_NAME_LENGTH = 60
_NAMING_KEYS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in ("^(?:name|title)$", "(?:name|title|label)$", "^(?:sku|id|key|slug|code)$")
]
_WILDCARD = re.compile(r"\.?\[\s*(?:\*|(\?))|\.\*")


def json_blocks(root: Any, path: str | None = None) -> list[Block]:
    """Keys are sorted and indexes left out, so that neither kind of order shows as an edit."""
    matches = compile_path(path or "$").find(root)
    numbers, names = count(), _RecordNames()
    blocks: list[Block] = []
    for match in matches:
        records = (next(numbers),) if len(matches) > 1 else ()
        is_followed = bool(path) and not isinstance(match.value, dict | list)
        name = names.around(root, match.location)
        for block in _leaves(match, name, records, numbers, is_followed):
            blocks.append(block)
            check_block_count(len(blocks))
    return blocks


def selects_nothing_today(root: Any, path: str) -> bool:
    """Tell a list that is empty, or a filter that nothing passes, from a path that was lost."""
    for wildcard in _WILDCARD.finditer(path):
        head = path[: wildcard.start()]
        if head.count("[") != head.count("]") or head.count("'") % 2 or head.count('"') % 2:
            continue
        found = [match.value for match in compile_path(head.rstrip(". ")).find(root)]
        lists = [value for value in found if isinstance(value, list | dict)]
        if lists and (wildcard[1] or not any(lists)):
            return True
    return False


def remove_matches(root: Any, paths: Sequence[str]) -> None:
    places = {match.location for path in paths for match in compile_path(path).find(root)}
    # The last first, so that the other indexes still hold.
    for *way, last in sorted(filter(None, places), reverse=True):
        parent = root
        for step in way:
            parent = parent[step]
        del parent[last]


def _leaves(
    match: JsonMatch, name: str, records: tuple[int, ...], numbers: Iterator[int], is_followed: bool
) -> Iterator[Block]:
    start = tuple(step for step in match.location if isinstance(step, str))[-_MAX_PATH_KEYS:]
    waiting = [(match.value, start, records, name)]
    while waiting:
        value, path, records, name = waiting.pop()
        if value and isinstance(value, dict):
            waiting += (
                (value[key], (*path, key)[-_MAX_PATH_KEYS:], records, name)
                for key in sorted(value, reverse=True)
            )
        elif value and isinstance(value, list):
            check_block_count(len(value))
            waiting += (
                (one, path, (*records[:7], next(numbers)), _name_of(one) or name)
                for one in reversed(value)
            )
        else:
            place = ".".join(path)
            shown = value if value and isinstance(value, str) else json.dumps(value)
            text = _plain(f"{place}: {shown}" if place else shown)
            tag = "number" if isinstance(value, int | float) else "value"
            item = "" if name == _plain(shown) else name
            yield Block(text, "main", tag, place, "", records, item=item, is_followed=is_followed)


class _RecordNames:
    """The name of a selected value's record lies outside the selection."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def around(self, value: Any, location: tuple[str | int, ...]) -> str:
        name = ""
        for step in location:
            value = value[step]
            if isinstance(step, int) and isinstance(value, dict):
                if id(value) not in self._known:
                    self._known[id(value)] = _name_of(value)
                name = self._known[id(value)] or name
        return name


def _name_of(record: Any) -> str:
    for pattern in _NAMING_KEYS if isinstance(record, dict) else ():
        for key, value in record.items():
            if isinstance(value, str | int) and value != "" and pattern.search(key):
                return shortened(_plain(str(value)), _MAX_NAME_LENGTH)
    return ""


def _plain(text: str) -> str:
    return " ".join(text.split()).encode(errors="replace").decode()
