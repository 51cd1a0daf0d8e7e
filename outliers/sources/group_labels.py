"""Each page's group: the cell of a column, or the first folder of its URL or path."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.ranking.groups.labels import Label
from outliers.sources.tables.rows import cell_text, find_column, folded
from outliers.text.batches import Page

SECTION = "section"
TOP_SECTION = "/"

_PATH_OF_URL = re.compile(r"\w+://[^/?#]*([^?#]*)")
_NO_LABEL = Label("", None)
_ABSENT = object()


def labels_of(pages: Sequence[Page], by: str) -> list[Label]:
    find = cache(find_column)

    def cell_of(fields: Mapping[Any, Any], name: str) -> Any:
        """`meta.source` is the key `source` in the column `meta`."""
        keys = tuple(key for key in fields if isinstance(key, str))
        if (column := find(keys, name)) is not None:
            return fields[column]
        outer, _, inner = name.partition(".")
        nested = fields[column] if inner and (column := find(keys, outer)) else None
        return cell_of(nested, inner) if isinstance(nested, Mapping) else _ABSENT

    cells = [cell_of(page.fields or {}, by) for page in pages]
    if any(cell is not _ABSENT for cell in cells):
        return _spelled_alike([_NO_LABEL if cell is _ABSENT else _label(cell) for cell in cells])
    if folded(by) == SECTION and any(sections := _sections(pages)):
        return [Label(section, section or None) for section in sections]
    columns = dict.fromkeys(str(name) for page in pages for name in page.fields or ())
    known = listed([shortened(name, 30) for name in columns], 12)
    missing = "no URLs or paths, and no" if folded(by) == SECTION else "no"
    advice = f"choose among {known}" if known else "give a table, or group a site by section"
    if folded(by) in ("id", "title", "url", "text"):
        raise OutliersError(f"the {by} is each document's own, and so makes no groups; {advice}")
    raise OutliersError(f"the documents have {missing} column {by!r} to group by; {advice}")


def _label(cell: Any) -> Label:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell  # NumPy's numbers and arrays.
    if isinstance(cell, list | tuple | set | frozenset):
        return Label(", ".join(sorted(set(filter(None, map(cell_text, cell))))), cell)
    name = cell_text(cell)
    return Label(name, name if isinstance(cell, str) else cell)


def _spelled_alike(labels: list[Label]) -> list[Label]:
    """Labels that differ only in case, spacing or Unicode form take their commonest spelling."""
    uses = Counter(label.name for label in labels)
    keys = {name: " ".join(normalize("NFKC", name).casefold().split()) for name in uses}
    named = {label.name: label for label in labels}
    commonest = {keys[name]: named[name] for name in sorted(uses, key=lambda one: (uses[one], one))}
    return [commonest[keys[label.name]] for label in labels]


def _sections(pages: Sequence[Page]) -> list[str]:
    """Return each page's first folder, below those that all are in, such as /docs/."""
    paths = list(map(_folders, pages))
    levels = zip(*(path for path in paths if path is not None), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    firsts = ["" if path is None else next(iter(path[shared:]), TOP_SECTION) for path in paths]
    # Many sites end each page's address with a slash, so /about/ is a page and no section.
    sizes = Counter(firsts)
    return [
        TOP_SECTION if path and len(path) == shared + 1 and sizes[first] == 1 else first
        for path, first in zip(paths, firsts, strict=True)
    ]


def _folders(page: Page) -> list[str] | None:
    name = page.url or page.id
    if url := _PATH_OF_URL.match(name):
        name = url[1] or "/"
    *folders, _ = re.split(r"[/\\]", name)
    return [unquote(folder) for folder in folders if folder] if folders else None
