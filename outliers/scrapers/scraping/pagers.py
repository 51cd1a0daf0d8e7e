"""The link to a listing's next page: as the recipe finds it, and as the page suggests it."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from outliers.errors import OutliersError
from outliers.scrapers.layouts import Pager
from outliers.scrapers.page_json import is_whole_json, json_texts
from outliers.scrapers.repairing.json_fields.outline import Leaf, Outline
from outliers.scrapers.selectors import (
    Element,
    absolute_link,
    base_url_of,
    compile_selector,
    value_of,
)

Address = Callable[[str], str | None]
"""Gives the one spelling of a URL under which a run knows it, or None if it is no web address."""

_MIN_SCORE = 3
_NUMBER = re.compile(r"\d{1,12}")
_PAGING = re.compile(r"\b(?:page|paged|pg|p|seite|pagina|offset|start|from|skip|index|html?|php)\b")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_FORWARD = re.compile(
    r"\b(?:next|older|after|end cursor|(?:load|show) more|weiter|nächste|suivante?|siguiente"
    r"|successiva|próxim[ao]|seguinte|volgende|nästa|następna|sonraki|далее|следующая)\b"
    r"|次|下一[页頁]|다음"
)
_BACKWARD = re.compile(r"\b(?:prev|previous|newer|last|first|back|before)\b")
_ARROWS = frozenset(">›»→⟩〉❯▶►")


class NextLink(NamedTuple):
    url: str
    holder: Element | Leaf
    """The link, or the value in JSON."""


class _Link(NamedTuple):
    holder: Element | Leaf
    target: str
    text: str
    names: str
    """The words of its classes and labels, or of its keys."""
    is_declared: bool = False


@dataclass(frozen=True)
class PagerPage:
    root: Element
    url: str
    pager: Pager
    address: Address

    def link(self, selector: str | None = None) -> str | None:
        """Return the next page's address, by this selector or by the first that gives one."""
        for text in [selector] if selector else self.pager.selectors:
            for value in compile_selector(text).values(self.root):
                if url := self._resolved(value):
                    return url
        return None

    def likeliest(self, remembered: str | None, others: Collection[str]) -> list[NextLink]:
        """Return the links to what seems to be the next page, whatever the recipe says.

        `remembered` is where the pager led in an earlier run, and `others` are not the next page.
        """
        scored = [
            (self._score(link, url) + _MIN_SCORE * (url == remembered), NextLink(url, link.holder))
            for link in self._links()
            if (url := self._resolved(link.target)) and url not in others
        ]
        scored.sort(key=lambda pair: -pair[0])
        if not scored or scored[0][0] < _MIN_SCORE:
            return []
        return [link for _, link in scored if link.url == scored[0][1].url]

    @cached_property
    def _base(self) -> str:
        return base_url_of(self.root, self.url)

    def _resolved(self, value: str) -> str | None:
        """A last page often links to itself, or to nothing but `#`."""
        if name := self.pager.parameter:
            parts = urlsplit(self.url)
            query = [pair for pair in parse_qsl(parts.query, True) if pair[0] != name]
            link = parts._replace(query=urlencode([*query, (name, value)])).geturl()
        else:
            link = absolute_link(self._base, value)
        url = None if value == "false" else self.address(link)
        return url if url != self.address(self.url) else None

    def _links(self) -> Iterator[_Link]:
        if any(compile_selector(text).json for text in self.pager.selectors):
            with suppress(OutliersError):  # Too much JSON to search.
                yield from self._json_links()
        if not is_whole_json(self.root) and not self.pager.parameter:
            for link in self.root.xpath("//a[@href] | //link[@href][@rel]"):
                is_declared = "next" in link.get("rel", "").lower().split()
                if link.tag == "a" or is_declared:
                    text = value_of(link)[:40]
                    yield _Link(link, link.get("href").strip(), text, _names(link), is_declared)

    def _json_links(self) -> Iterator[_Link]:
        for family, leaves in Outline(json_texts(self.root)).families.items():
            for leaf in leaves if len(leaves) < 10 else ():
                is_url = leaf.text.startswith(("http", "/", "?"))
                if is_url != bool(self.pager.parameter) and not isinstance(leaf.node.value, bool):
                    labels = (step.container[step.at] for step in leaf.steps if step.is_member)
                    rel = next((one.get("rel") for one in labels if isinstance(one, dict)), None)
                    yield _Link(leaf, leaf.text, "", " ".join([*family.keys[-2:], str(rel or "")]))

    def _score(self, link: _Link, url: str) -> int:
        words = _WORD_BREAK.sub(" ", f"{link.names} {link.text * (len(link.text) < 25)}").lower()
        is_named = bool(_FORWARD.search(words))
        is_arrow = len(link.text) < 3 and not _ARROWS.isdisjoint(link.text)
        is_alike = _stem(url) == _stem(self.url)
        number = _following_number(self.url, url) if is_alike else None
        # A menu's link to /category/6 follows /category/5 too, but is not called "6".
        is_numbered = number is not None and link.text in (str(number), str(number + 1))
        return (
            _MIN_SCORE * link.is_declared
            + 2 * is_named
            + is_arrow
            + is_alike
            + (number is not None)
            + (is_numbered and len(link.text) < 4)
            - 2 * (not is_named and bool(_BACKWARD.search(words)))
        )


def _names(link: Element) -> str:
    """A theme may call the link to older posts `previous`, or name the item round it."""
    holders = [link, *link.iterchildren("*"), *link.xpath("parent::*[count(.//a) = 1]")]
    named = ("class", "id", "aria-label", "alt")
    title = link.get("title", "")
    return " ".join(
        [one.get(name, "") for one in holders for name in named] + [title] * (len(title) < 25)
    )


def _stem(url: str) -> list[str]:
    """Return the words of a URL's host and path that paging leaves alone."""
    parts = urlsplit(url)
    return [parts.netloc, *re.findall(r"[^\W_]+", _PAGING.sub("", _NUMBER.sub(" ", parts.path)))]


def _following_number(url: str, other: str) -> int | None:
    """Return 3 for `/page/3` after `/page/2`, and 2 for `/page/2` after `/`."""
    before, after = ([int(one) for one in _NUMBER.findall(text)] for text in (url, other))
    if len(after) == len(before) + 1:
        places = range(len(after))
        return (
            2
            if any(after[at] == 2 and after[:at] + after[at + 1 :] == before for at in places)
            else None
        )
    changed = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
    is_next = len(before) == len(after) and len(changed) == 1 and changed[0][1] == changed[0][0] + 1
    return changed[0][1] if is_next else None
