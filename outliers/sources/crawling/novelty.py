"""Whether a page says anything that the crawl has not read yet.

A page's text is taken in pieces, as its tags part it. A piece is new if no earlier page had it,
and if it does more than repeat the page's address, as "Sorted by price" or "March 2031" do. A
picture that no earlier page had is new too. Where filters are combined, a count such as
"17 results" is not.
"""

import heapq
import re
from typing import NamedTuple
from urllib.parse import unquote_plus

from outliers.sources.crawling.patterns import PAGER, is_dated, may_multiply
from outliers.sources.links import LinkedPage

MAX_PIECES_KEPT = 64
"""Of each page. A long listing is learned over several of its copies."""

_MAX_LABEL = 160
_WORD = re.compile(r"[^\W_]+")
_NOISE = re.compile(r"\d+:\d\d[\d:.+-]*|\d+\.\d{3,}|\b(?=[a-f]*\d)[0-9a-f-]{10,}\b")
_COUNT = re.compile(r"(?<![\w.,])\d+(?:[,.]\d{3})*(?![.,]?\w)")
_DATE_WORD = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
_MIN_FILTER_DEPTH = 3


class News(NamedTuple):
    characters: int
    """In the page's new pieces, and one for new pictures."""
    share: float
    """Of all its text."""


class Novelty:
    def __init__(self) -> None:
        self._seen: set[int] = set()

    def read(self, url: str, page: LinkedPage, *, combines: bool) -> News:
        distinct = dict.fromkeys(page.pieces)
        echoes, dated = _words_of_address(url, combines), is_dated(url)
        unseen = (piece for piece in distinct if hash(piece) not in self._seen)
        gists, characters = [], 0
        for piece in heapq.nlargest(MAX_PIECES_KEPT, unseen, key=len):
            label = _COUNT.sub(" ", piece) if combines else piece
            gist = _gist(label, echoes, dated) if len(piece) <= _MAX_LABEL else (piece,)
            characters += len(piece) if gist and hash(gist) not in self._seen else 0
            gists += [hash(piece), hash(gist)]
        images = set(map(hash, page.images)) - self._seen
        characters += bool(images) and not (dated or combines)
        self._seen.update(gists, images)
        return News(characters, characters / max(sum(map(len, distinct)), 1))


def _words_of_address(url: str, combines: bool) -> set[str]:
    """A number that names a page is no echo: "Item 17" may be all that tells it from the rest."""
    address = unquote_plus(url.split("/", 3)[3]).lower()
    path, _, query = address.partition("?")
    if path.strip("/").count("/") + 1 >= _MIN_FILTER_DEPTH:  # Such as shop/colour/red.
        query = address
    elif not may_multiply(url):
        query = ""
    words = {word for word in _WORD.findall(query) if combines or word.isalpha()}
    return words | {
        word for pager in PAGER.finditer("/" + address) for word in _WORD.findall(pager[0])
    }


def _gist(piece: str, echoes: set[str], dated: bool) -> tuple[str, ...]:
    words = (word for word in _WORD.findall(_NOISE.sub(" ", piece.lower())) if word not in echoes)
    return tuple(word for word in words if not (dated and _DATE_WORD.fullmatch(word)))
