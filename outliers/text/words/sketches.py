"""Sketches of texts, by which to tell later whether a text has gained other words.

Sketches are stored in accept files (docs/formats.md), so how they are made may not change.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self
from zlib import crc32

from outliers.text.words.splitting import split_words

MAX_WORDS = 128
MAX_HOSTS = 32
_WORD_BYTES, _HOST_BYTES = 2, 4
_HASHES = 1 << 16
_MAX_NEW_SHARE = 0.2
_MIN_NEW_SHARE = 0.05
_MIN_COMPARED = 16
# "Montag, 3. März 2025" or "3 de marzo de 2025": a month in any language, known by its place.
_DATE = re.compile(
    r"(?:\b\w{2,12}, )?\b\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?\w{3,12}\.?,? (?:de )?\d{4}\b"
)
_CALENDAR_WORDS = frozenset(
    split_words(
        """january february march april may june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec st nd rd th am pm
        monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun"""
    )
)
_HOST = re.compile(
    r"(?<![\w.-])(?:www\.)?"
    r"((?:[\w-]{1,63}\.){1,10}(?:xn--[\w-]+|[^\W\d_]{2,24})|\d{1,3}(?:\.\d{1,3}){3})"
)
_FORM = re.compile(r"[\w-]*(?:\.[\w-]+)?", re.ASCII)


def sketch_of(text: str) -> str:
    """Return the smallest hashes of a text's words, numbers and dates aside, and of its hosts."""
    words = set(split_words(_DATE.sub(" ", text))) - _CALENDAR_WORDS
    hashes = sorted({_hash(word) % _HASHES for word in words})[:MAX_WORDS]
    hosts = sorted(set(_HOST.findall(text.lower()))) if "." in text else []
    if len(hosts) > MAX_HOSTS:
        hosts = [" ".join(hosts)]
    tail = "." + _packed(map(_hash, hosts), _HOST_BYTES) if hosts else ""
    return _packed(hashes, _WORD_BYTES) + tail


class Sketch(NamedTuple):
    words: frozenset[int]
    hosts: frozenset[int]

    @classmethod
    def parse(cls, sketch: str) -> Self:
        """Raise ValueError for what `sketch_of` cannot have returned."""
        words, _, hosts = sketch.partition(".")
        if not _FORM.fullmatch(sketch):
            raise ValueError("not a sketch")
        parsed = cls(_unpacked(words, _WORD_BYTES), _unpacked(hosts, _HOST_BYTES))
        if len(parsed.words) > MAX_WORDS or len(parsed.hosts) > MAX_HOSTS:
            raise ValueError("too long for a sketch")
        return parsed

    @property
    def is_sample(self) -> bool:
        return len(self.words) == MAX_WORDS

    def still_describes(self, now: "Sketch") -> bool:
        """Whether a text has no new host, and few new words. To lose some words is no change."""
        if not now.hosts <= self.hosts:
            return False
        compared = now.words
        if self.is_sample:
            limit = max(self.words)
            compared = frozenset(word for word in compared if word <= limit)
            if len(compared) < _MIN_COMPARED:
                return False
        if not compared:
            return not self.words
        return len(compared - self.words) <= now.allowed_share * len(compared)

    @property
    def allowed_share(self) -> float:
        """A sentence is a small edit, but a paragraph is not, however long the page."""
        distinct = MAX_WORDS * _HASHES / max(self.words) if self.is_sample else len(self.words)
        return min(max(1.5 / distinct**0.5, _MIN_NEW_SHARE), _MAX_NEW_SHARE)


class SketchIndex:
    """Earlier sketches, among which to find those that still describe a text."""

    def __init__(self, sketches: Iterable[str]) -> None:
        self._sketches = set(sketches)
        self._found: dict[str, list[str]] = {}

    def find(self, sketch: str) -> list[str]:
        if sketch in self._sketches:
            return [sketch]
        if sketch not in self._found:
            now = Sketch.parse(sketch)
            self._found[sketch] = [
                then for then in self._candidates(now) if self._parsed[then].still_describes(now)
            ]
        return self._found[sketch]

    def _candidates(self, now: Sketch) -> set[str]:
        """A match lacks at most a fifth of the words, so it has one of the rarest fifth."""
        holders = sorted((self._holders.get(word, []) for word in now.words), key=len)
        rarest = holders[: int(_MAX_NEW_SHARE * len(holders)) + 1]
        return set(self._holders.get(None, [])).union(*rarest)

    @cached_property
    def _parsed(self) -> dict[str, Sketch]:
        return {sketch: Sketch.parse(sketch) for sketch in self._sketches}

    @cached_property
    def _holders(self) -> dict[int | None, list[str]]:
        """The sketches that hold each word. Those that may hold any stand under None."""
        holders: dict[int | None, list[str]] = defaultdict(list)
        for text, sketch in self._parsed.items():
            for word in [None] if sketch.is_sample or not sketch.words else sketch.words:
                holders[word].append(text)
        return holders


def without_hosts(sketch: str) -> str:
    return sketch.partition(".")[0]


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _packed(numbers: Iterable[int], size: int) -> str:
    data = b"".join(number.to_bytes(size) for number in numbers)
    return urlsafe_b64encode(data).decode().rstrip("=")


def _unpacked(text: str, size: int) -> frozenset[int]:
    data = urlsafe_b64decode(text + "==")
    if len(data) % size:
        raise ValueError("a sketch that was cut short")
    return frozenset(int.from_bytes(data[at : at + size]) for at in range(0, len(data), size))
