"""What good runs leave beside a recipe, for the day when it breaks."""

import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from outliers.errors import OutliersError
from outliers.files import PathLike, replacing
from outliers.scrapers.layouts import Layout, Record
from outliers.scrapers.selectors import compile_selector
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.profile import restored, stored
from outliers.scrapers.verifying.profile_file import profile_as_json, profile_from_json
from outliers.stored_formats import check_version

T = TypeVar("T")

FORMAT = "outliers-recipe-memory"
VERSION = 2
"""Version 2 added the keys below. A memory that needs none of them is written as version 1."""
_NEWER_KEYS = ("variants", "outdated", "next", "item")


@dataclass(frozen=True)
class GoodPage:
    id: str
    html: str
    layout: Layout
    """The selectors that worked on it."""


@dataclass(frozen=True)
class RecipeMemory:
    profile: Profile | None = None
    pages: Sequence[GoodPage] = ()
    records: Mapping[str, list[Record]] = field(default_factory=dict)
    """The last good records of some pages, by the page's id."""
    layouts: Sequence[Layout] = ()
    """The recipe's layouts at the time, which show whether its owner has edited it since."""
    in_use: Sequence[Layout] = ()
    """Those that the last good run met."""
    variants: Sequence[Layout] = ()
    """Those that one redesign brought beside another, for pages that differ: no rollout."""
    outdated: Sequence[str] = ()
    """The ids in `records` of pages that have not been read in the newest layout."""
    next: Mapping[str, str] | None = None
    """The page that came after each of a listing."""
    item: "RecipeMemory | None" = None
    """The same for the pages that its links lead to."""


def memory_path(recipe: PathLike) -> Path:
    return Path(f"{recipe}.memory")


def load_memory(recipe: PathLike) -> RecipeMemory:
    """Return the memory of the recipe at this path; an empty one before its first good run."""
    path = memory_path(recipe)
    if not path.exists():
        return RecipeMemory()
    try:
        return _memory(json.loads(gzip.decompress(path.read_bytes())), str(path))
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        KeyError,
        TypeError,
        RecursionError,
    ) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "it is damaged"
        raise OutliersError(
            f"cannot read {path}: {cause}; delete it, and the next good run writes it again"
        ) from error


def _memory(data: Any, label: str) -> RecipeMemory:
    if data["format"] != FORMAT:
        raise ValueError
    check_version(data["version"], VERSION, label)
    try:
        return _level(data, label)
    except OutliersError as error:
        raise ValueError from error


def _level(data: Any, label: str) -> RecipeMemory:
    links = _of(dict, data).get("next")
    return RecipeMemory(
        restored(profile_from_json(data["profile"], label)) if data["profile"] else None,
        [
            GoodPage(_of(str, page["id"]), _of(str, page["html"]), _layout(page["layout"]))
            for page in data["pages"]
        ],
        {id: list(map(_record, rows)) for id, rows in _of(dict, data["records"]).items()},
        list(map(_layout, data["layouts"])),
        list(map(_layout, data["in_use"])),
        list(map(_layout, data.get("variants", []))),
        [_of(str, id) for id in data.get("outdated", [])],
        None if links is None else {id: _of(str, to) for id, to in _of(dict, links).items()},
        _level(data["item"], label) if "item" in data else None,
    )


def _layout(data: Any) -> Layout:
    def selector(text: Any) -> str:
        return compile_selector(_of(str, text)).text

    fields = {name: selector(text) for name, text in _of(dict, data["fields"]).items()}
    return Layout(fields, None if data["each"] is None else selector(data["each"]))


def _record(data: Any) -> Record:
    for value in _of(dict, data).values():
        for item in value if isinstance(value, list) else [] if value is None else [value]:
            _of(str, item)
    return data


def _of(kind: type[T], value: Any) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value


def save_memory(recipe: PathLike, memory: RecipeMemory) -> None:
    level = _as_json(memory)
    version = 1 if level.keys().isdisjoint(_NEWER_KEYS) else VERSION
    data = {"format": FORMAT, "version": version, **level}
    with replacing(memory_path(recipe)) as scratch:
        scratch.write_bytes(gzip.compress(json.dumps(data).encode(), 6, mtime=0))


def _as_json(memory: RecipeMemory) -> dict[str, Any]:
    newer = {
        "variants": [asdict(layout) for layout in memory.variants] or None,
        "outdated": list(memory.outdated) or None,
        "next": memory.next,
        "item": memory.item and _as_json(memory.item),
    }
    return {
        "profile": memory.profile and profile_as_json(stored(memory.profile)),
        "pages": [asdict(page) for page in memory.pages],
        "records": memory.records,
        "layouts": [asdict(layout) for layout in memory.layouts],
        "in_use": [asdict(layout) for layout in memory.in_use],
        **{key: value for key, value in newer.items() if value is not None},
    }
