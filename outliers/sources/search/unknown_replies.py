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


def refuse_unknown_reply(value: Any, label: str, *, is_alone: bool = False) -> None:
    """Refuse an object that is no single result, so that a reply is never judged as one text.

    One that `is_alone`, outside any list, must look like a result to pass for one.
    """
    if not isinstance(value, Mapping) or (not is_alone and all(map(_is_plain, value.values()))):
        return
    own = {field_key(str(key)) for key, cell in value.items() if _is_plain(cell)}
    is_named = _has_any(own, (*URL_NAMES, *TITLE_NAMES, *TEXT_NAMES, "html"))
    is_whole = _has_any(own, TEXT_NAMES) and _has_any(own, (*URL_NAMES, *ID_NAMES))
    if is_whole or (is_named and not is_alone):
        return
    if inner := _inner_list(value, _MAX_DEPTH):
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


def _inner_list(value: Mapping[str, Any], depth: int) -> list[str]:
    """Return the keys that lead to a list of objects with texts or URLs, if there is one."""
    for key, cell in value.items():
        first = cell[0] if isinstance(cell, list) and cell else None
        names = {name.rpartition(".")[2] for name in field_names(first)}
        if _has_any(names, (*URL_NAMES, *TEXT_NAMES)):
            return [str(key)]
        inner = first or cell
        if depth and isinstance(inner, Mapping) and (rest := _inner_list(inner, depth - 1)):
            return [f"{key}[0]" if first else str(key), *rest]
    return []
