"""Tell the reply of an engine that we do not know from a single result."""

from collections.abc import Mapping, Sequence
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.search.entries import (
    ID_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    URL_NAMES,
    field_key,
    field_names,
)

_MAX_DEPTH = 6
_MIN_PASSAGE_WORDS = 4
_REPLY_NAMES = ("query", "q", "total", "total_results", "total_count", "total_hits", "num_found")
"""What a reply says of its search. They outweigh an id and a summary of its own."""


def refuse_unknown_reply(value: Any, label: str, *, is_alone: bool = False) -> None:
    """Refuse an object that is no single result, so that a reply is never judged as one text.

    One that `is_alone`, outside any list, must look like a result to pass for one.
    """
    if not isinstance(value, Mapping) or (not is_alone and all(map(_is_plain, value.values()))):
        return
    own = {field_key(str(key)) for key, cell in value.items() if _is_plain(cell)}
    is_named = _has_any(own, (*URL_NAMES, *TITLE_NAMES, *TEXT_NAMES, "html"))
    is_whole = _has_any(own, TEXT_NAMES) and _has_any(own, (*URL_NAMES, *ID_NAMES))
    is_result = (is_whole and not _has_any(own, _REPLY_NAMES)) if is_alone else is_named
    if is_result:
        return
    if inner := _inner_list(value, _MAX_DEPTH, is_alone):
        raise OutliersError(
            f"{label} is a reply of an unknown shape; give only its list of results, "
            f"which seems to be `{shortened('.'.join(inner), 100)}`"
        )
    if is_alone and not is_named:
        keys = shortened(listed(list(map(str, value))), 200) or "none"
        raise OutliersError(
            f"{label} is neither a known engine's reply nor a list of results; its keys are {keys}"
        )


def _is_plain(cell: Any) -> bool:
    return not isinstance(cell[0] if isinstance(cell, list) and cell else cell, Mapping)


def _has_any(keys: set[str], names: Sequence[str]) -> bool:
    return not keys.isdisjoint(map(field_key, names))


def _inner_list(value: Mapping[str, Any], depth: int, is_alone: bool) -> list[str]:
    """Return the keys that lead to a list of results, if there is one.

    In a row among others, a list of mere titles or phrases is rather its links or its tags.
    """
    telling = (*URL_NAMES, *TEXT_NAMES, *(["title"] if is_alone else []))
    for key, cell in value.items():
        first = cell[0] if isinstance(cell, list) and cell else None
        names = {name.rpartition(".")[2] for name in field_names(first)}
        if _has_any(names, telling) or (is_alone and _is_list_of_passages(str(key), cell)):
            return [str(key)]
        inner = first or cell
        is_open = depth and isinstance(inner, Mapping)
        if is_open and (rest := _inner_list(inner, depth - 1, is_alone)):
            return [f"{key}[0]" if first else str(key), *rest]
    return []


def _is_list_of_passages(key: str, cell: Any) -> bool:
    """A list under a name such as `content` is one result's paragraphs."""
    if not isinstance(cell, list) or _has_any({field_key(key)}, TEXT_NAMES):
        return False
    return any(isinstance(one, str) and len(one.split()) >= _MIN_PASSAGE_WORDS for one in cell)
