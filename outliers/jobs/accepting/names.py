"""The names by which a page can be accepted, and patterns of them such as `/legal/*`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import unquote

from outliers.sources.http.addresses import has_scheme, looks_like_url, normal_url
from outliers.sources.opening import Source

_STAR = "%2A"
"""How an address's own `*` is written, so that it is not taken for a pattern."""
_INDEX_FILE = re.compile(r"/index\.html?$")


class PageNames:
    """A page also goes by its path, so that one file serves a folder, staging and the live site."""

    def __init__(self, sources: Sequence[Source] = ()) -> None:
        folders = [source.name for source in sources if source.kind == "folder"]
        self._folders = [_slashed(folder).rstrip("/") + "/" for folder in folders]
        hosts = {_host(source.name) for source in sources if source.kind == "url"}
        is_one_site = len(sources) == 1 or (
            len(hosts) == 1 and all(source.kind == "url" for source in sources)
        )
        self._host = hosts.pop() if is_one_site and hosts else None
        self._is_one_folder = is_one_site and bool(folders)

    def all_of(self, id: str, url: str | None = None) -> set[str]:
        """Return a page's names, each as `comparable` spells it."""
        names = set()
        for name in {id, url or id}:
            names.add(spelled := comparable(name))
            if has_scheme(name):
                names.add("/" + spelled.partition("/")[2])
        if path := self._path_in_folder(id):
            names.update(comparable(each) for each in (path, _INDEX_FILE.sub("/", path)))
        return {name.replace("*", _STAR) for name in names}

    def shortest(self, id: str) -> str:
        """Return the name to store: the path where the run reads one site, and else the id."""
        if self._host and has_scheme(id) and _host(id) == self._host:
            id = "/" + comparable(id).partition("/")[2]
        elif self._is_one_folder:
            id = self._path_in_folder(id) or id
        return id.replace("*", _STAR)

    def _path_in_folder(self, id: str) -> str | None:
        name = _slashed(id)
        inside = (folder for folder in self._folders if name.startswith(folder))
        return next((name[len(folder) - 1 :] for folder in inside), None)


class NameIndex:
    """Names and patterns, in which `*` stands for any text, slashes included."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: set[str] = set()
        # A pattern is looked up by what it starts and ends with, so that few are ever tried.
        self._by_ends: dict[tuple[str, str], list[tuple[str, list[str]]]] = defaultdict(list)
        for name in names:
            if not is_pattern(name):
                self._exact.add(name)
                continue
            start, *middle, end = map(unquote, name.split("*"))
            self._by_ends[start, end].append((name, middle))
        self._lengths = {(len(start), len(end)) for start, end in self._by_ends}

    def matching(self, names: set[str]) -> set[str]:
        found = names & self._exact
        for name in map(unquote, names if self._lengths else ()):
            # A name has lost its last slash, and /legal/ is a part of /legal/*.
            found.update(self._patterns_of(name), self._patterns_of(name + "/"))
        return found

    def _patterns_of(self, name: str) -> Iterable[str]:
        for start, end in self._lengths:
            if start <= (stop := len(name) - end):
                for pattern, middle in self._by_ends.get((name[:start], name[stop:]), ()):
                    if _holds_in_order(name[start:stop], middle):
                        yield pattern


def is_pattern(name: str) -> bool:
    return "*" in name


def comparable(name: str) -> str:
    """Let `example.org/a` accept `https://example.org/a/`, and `./a.html` accept `a.html`."""
    with suppress(ValueError):
        if name.startswith("/"):
            return "/" + normal_url(f"http://localhost{name}").split("/", 3)[3].rstrip("/")
        if looks_like_url(name):
            return normal_url(name).partition("://")[2].rstrip("/")
    if is_pattern(name) and has_scheme(name):  # Its host is a pattern too.
        return name.partition("://")[2].rstrip("/")
    return _slashed(name).removeprefix("./")


def _holds_in_order(text: str, parts: Iterable[str]) -> bool:
    place = 0
    for part in parts:
        if (place := text.find(part, place)) < 0:
            return False
        place += len(part)
    return True


def _host(url: str) -> str:
    return comparable(url).partition("/")[0].rpartition("@")[2].removeprefix("www.")


def _slashed(name: str) -> str:
    return name.replace("\\", "/")
