"""Patterns of addresses, and how each has repaid the crawl so far.

A pattern is written as `--follow` takes it: `/shop?*sort=` or `/calendar/*/*`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

MAX_COPIES_IN_A_ROW = 8
"""A pattern is put off after this many."""
MAX_COPIES_SITE_WIDE = 30
"""The same for one parameter on any path, such as `?*print=`."""
MAX_PROBES = 6
"""The pages of a pattern that are still tried once all else has been fetched."""

PAGER = re.compile(r"(?:[?&](?:paged?|pg|offset|start)=|/page[/-]?)\d+", re.IGNORECASE)

_MAX_SEGMENTS = 4
_IDENTITY = re.compile(r"(?:\w*id|p|t|title)=[^&]*", re.IGNORECASE)
_DATED = re.compile(
    r"(?<!\d)(?:19|2\d)\d\d[-/.](?:0?[1-9]|1[0-2]|w\d\d?)(?!\d)|calendar|kalender"
    r"|[?&/_-](?:year|month|week|day|date|ym)[=/]",
    re.IGNORECASE,
)


class Patterns(NamedTuple):
    own: tuple[str, ...]
    """What most likely sets the address apart from those that are known."""
    wider: tuple[str, ...]
    combines: bool = False
    """Whether it joins two known addresses, as filters do: `?size=9&colour=red`."""

    @property
    def all(self) -> tuple[str, ...]:
        return self.own + self.wider


def is_dated(url: str) -> bool:
    return _DATED.search("/" + url.split("/", 3)[3]) is not None


def may_multiply(url: str) -> bool:
    """Whether an address has the look of a filter or a date, and not that of a page's name."""
    query = url.partition("?")[2]
    return is_dated(url) or bool(query and not _IDENTITY.fullmatch(query))


def names_a_page(pair: str) -> bool:
    """Whether a parameter looks like `id=7` or `item=12`, and not like `print=1`."""
    return bool(_IDENTITY.fullmatch(pair) or re.fullmatch(r"[^=]*=(?![01]$)\d+", pair))


def sorted_query(url: str) -> str:
    """Give one spelling to addresses that differ only in the order of their parameters."""
    path, mark, query = url.partition("?")
    if "&" not in query or "#" in query:
        return url
    return path + mark + "&".join(sorted(query.split("&"), key=lambda pair: pair.partition("=")[0]))


def patterns_of(url: str, is_known: Callable[[str], bool]) -> Patterns:
    """In `/item?id=3&sort=up`, it is `sort` that counts if `/item?id=3` is known."""
    base, _, query = url.partition("?")
    shape = _shape("/" + base.split("/", 3)[3], has_query=bool(query))
    if not query:
        return Patterns((shape,), (), _combines_segments(base, is_known))
    pairs = query.split("&")
    names = list(dict.fromkeys(map(_name, pairs)))

    def without(name: str) -> str:
        rest = "&".join(pair for pair in pairs if _name(pair) != name)
        return f"{base}?{rest}" if rest else base

    added = [name for name in names[:20] if is_known(without(name))]
    own = [f"{shape}?*{name}" for name in added] or [f"{shape}?*{'*'.join(names)}"]
    return Patterns(tuple(own), (f"{shape}?", *(f"?*{name}" for name in added)), len(added) > 1)


def _combines_segments(url: str, is_known: Callable[[str], bool]) -> bool:
    """Such as `/shop/red/large`, or `/shop/colour/red/size/9` with two segments to a filter."""
    slash = "/" * url.endswith("/")
    parts = url.removesuffix("/").split("/")
    for width in (1, 2):
        front, last = parts[: -2 * width], parts[-width:]
        if len(front) > 3 and all(
            is_known("/".join(shorter) + slash) for shorter in (parts[:-width], front + last)
        ):
            return True
    return False


def _name(pair: str) -> str:
    name, equals, _ = pair.partition("=")
    return name + equals if equals else ""


def _shape(path: str, *, has_query: bool) -> str:
    front, hash, route = path.rpartition("#")
    if "/" not in route:  # As in `#!guide`.
        return f"{front}{hash}*"
    root, first, *rest = route.split("/")
    if not (rest or has_query) or re.search(r"\d", first):
        first = "*"
    rest[_MAX_SEGMENTS - 2 :] = ["*"] if rest[_MAX_SEGMENTS - 2 :] else []
    rest = ["*" if segment else "" for segment in rest]
    return front + hash + "/".join([root, first, *rest])


@dataclass(slots=True)
class _Tally:
    copies_in_a_row: int = 0
    distinct: int = 0
    under_way: int = 0
    probes: int = 0


class Tallies:
    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = defaultdict(_Tally)

    def is_put_off(self, patterns: Patterns) -> bool:
        return any(self._copies_left(one) <= 0 for one in self._deciding(patterns))

    def must_wait(self, patterns: Patterns) -> bool:
        """Whether the pages under way may yet put a pattern off. One that paid gets more room."""
        return any(
            self._tallies[one].under_way >= self._copies_left(one) + self._tallies[one].distinct
            for one in self._deciding(patterns)
        )

    def is_paying(self, patterns: Patterns) -> bool:
        tallies = [self._tallies[one] for one in patterns.own]
        return all(tally.distinct and not tally.copies_in_a_row for tally in tallies)

    def take_probe(self, patterns: Patterns) -> bool:
        tallies = [self._tallies[one] for one in patterns.own]
        if any(tally.probes >= MAX_PROBES for tally in tallies):
            return False
        for tally in tallies:
            tally.probes += 1
        return True

    def start(self, patterns: Patterns) -> None:
        for one in patterns.all:
            self._tallies[one].under_way += 1

    def finish(self, patterns: Patterns, *, is_distinct: bool | None) -> None:
        """A page that failed is neither distinct nor a copy."""
        for tally in (self._tallies[one] for one in patterns.all):
            tally.under_way -= 1
            if is_distinct:
                tally.copies_in_a_row = tally.probes = 0
                tally.distinct += 1
            elif is_distinct is not None:
                tally.copies_in_a_row += 1

    def _deciding(self, patterns: Patterns) -> Iterable[str]:
        """A pager that gives new pages is not put off with the filters of its listing."""
        return patterns.own if self.is_paying(patterns) else patterns.all

    def _copies_left(self, pattern: str) -> int:
        limit = MAX_COPIES_SITE_WIDE if pattern.startswith("?") else MAX_COPIES_IN_A_ROW
        return limit - self._tallies[pattern].copies_in_a_row
