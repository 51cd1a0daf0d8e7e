"""The names of one page: its id, its public address, and the ways in which links spell it."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from urllib.parse import quote, unquote

from outliers.errors import OutliersError

_ENDING = re.compile(r"\.(?:x?html?|md|markdown|mdx|rst|adoc)$", re.IGNORECASE)
_INDEX = re.compile(r"(?:^|(?<=/))(?:_?index|readme)$", re.IGNORECASE)
_LOCAL = "file:///"


def address_of(id: str, base_url: str | None) -> str | None:
    """Return a page's URL. `base_url` is a folder's URL, or a pattern such as `.../{path}/`."""
    if re.match("https?://", id, re.IGNORECASE):
        return id.partition(" (")[0]
    if base_url is None:
        return None
    path = _INDEX.sub("", _ENDING.sub("", id))
    start, placeholder, end = base_url.partition("{path}")
    if not placeholder:
        start, end = f"{base_url.rstrip('/')}/", ".html"
        if not _ENDING.search(id) or id.lower().endswith((".htm", ".xhtml")):
            return start + quote(id, errors="surrogateescape")
    is_folder = not path or path.endswith("/")
    return start + quote(path, errors="surrogateescape") + ("" if is_folder else end)


class DatedPageNames:
    def __init__(self, others: Mapping[str, Iterable[str | None]]) -> None:
        """`others` holds each id's other names."""
        self._ids = set(others)
        self._by_stem = {stem_of(one): id for id, names in others.items() for one in names if one}
        self._by_stem |= {stem_of(id): id for id in others}

    @staticmethod
    def base_of(id: str) -> str:
        """Return the address against which a page's relative links are resolved."""
        return address_of(id, None) or _LOCAL + quote(id, errors="surrogateescape")

    def linked(self, address: str) -> str | None:
        """Return the page that a link means: `guide/`, `guide.html` and `guide.md` are one."""
        return self._by_stem.get(stem_of(address))

    def typed(self, name: str) -> str:
        """Return the page that a user means, whose folders or host may be left out."""
        name = name.strip().replace("\\", "/").removeprefix("./")
        if found := name if name in self._ids else self.linked(name):
            return found
        ending = f"/{stem_of(name)}"
        matches = sorted({id for stem, id in self._by_stem.items() if stem.endswith(ending)})
        if len(matches) == 1:
            return matches[0]
        nearest = matches or get_close_matches(name, self._ids, 1, 0.4) or sorted(self._ids)
        fault = "fits several pages" if matches else "is not among the pages"
        raise OutliersError(f"{name}, in the links file, {fault}; write it like {nearest[0]}")


def stem_of(name: str) -> str:
    """Return what all the spellings of a page's address share."""
    path = re.sub(r"^(?:https?://|file:///)", "", unquote(name))
    return _INDEX.sub("", _ENDING.sub("", path)).strip("/")
