"""Some pages, reduced to snippets: blocks, titles, descriptions, links and hidden parts.

A text that many pages repeat, such as a menu's, is kept and split into words once for each batch.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from outliers.auditing.addresses import host_in
from outliers.auditing.reading.anchors import AnchorForm, form_of
from outliers.auditing.reading.leftovers import Leftover, leftover_in, quotes_template_code
from outliers.auditing.reading.page import Markup, read_page
from outliers.auditing.reading.styles import Hiding
from outliers.text.content import Content
from outliers.text.document import Document
from outliers.text.pages.problems import Problem
from outliers.text.words.arrays import offsets_of
from outliers.text.words.language import detect_language
from outliers.text.words.tokens import Tokens, tokenize

_TITLE_PARTS = re.compile(r" [|·•»«:–—-]+ |\s*[|｜]\s*")
_MAX_PATH_LENGTH = 80


class Bytes(Protocol):
    """Bytes, in memory or on disk."""

    def __getitem__(self, span: slice, /) -> bytes: ...


class Place(IntEnum):
    """Where on its page a snippet stands."""

    MAIN = 0
    SIDE = 1
    HIDDEN_BLOCK = 2
    HIDDEN_PART = 3
    """All the text of one hidden element."""
    TITLE = 4
    """One of the parts that "|" or a dash sets off."""
    DESCRIPTION = 5
    LINK = 6
    """The anchor text of a link to another host, and the words of its address."""


class PageFacts(NamedTuple):
    title: str
    problem: Problem | None
    language: str
    declared_language: str
    canonical: str
    translations: list[str]
    hidings: list[Hiding]
    """One for each hidden part."""
    leftover: Leftover | None
    quotes_template_code: bool
    forwards_to: str
    frames: list[str]


@dataclass(frozen=True)
class Snippets:
    """A column for each property. They go by page, and in reading order within each place."""

    pages: np.ndarray
    texts: np.ndarray
    places: np.ndarray
    parts: np.ndarray
    """The number of the page's hidden part that holds it, or -1."""


@dataclass(frozen=True)
class AuditBatch:
    pages: list[PageFacts]
    snippets: Snippets
    tokens: Tokens
    """The words of each distinct text."""
    hashes: np.ndarray
    encoded: Bytes
    offsets: np.ndarray
    """Where each text starts in `encoded`."""
    link_keys: dict[int, str]
    """The target of each text that is a link's."""
    hosts: list[str]
    link_hosts: np.ndarray
    """For each text, the place in `hosts` of its link's host, or -1."""
    anchor_forms: np.ndarray
    """An `AnchorForm` for each text that is a link's, in the order of the texts."""
    targets: list[str]
    edges: np.ndarray
    """A row of pages, and a row of the places in `targets` to which they link."""

    def text(self, number: int) -> str:
        """A link's text is its anchor, a line break, and its URL. No other has a line break."""
        text = self.encoded[self.offsets[number] : self.offsets[number + 1]].decode()
        return text if number in self.link_keys else " ".join(text.split())

    def by_host(self, value_of: Callable[[str], int]) -> np.ndarray:
        """Return for each text the value of the host that it links to, or 0."""
        return np.array([*map(value_of, self.hosts), 0])[self.link_hosts]


def read_for_audit(documents: Sequence[Document]) -> AuditBatch:
    """Each document's `url` is its location. The batch has a page for each, in their order."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    targets: dict[str, int] = defaultdict(count().__next__)
    pages = []
    link_keys: dict[int, str] = {}
    # Lists are joined once for the batch: an array for each page costs more than its filling.
    found: list[int] = []
    places: list[int] = []
    parts: list[int] = []
    linked: list[int] = []
    sizes = []
    for document in documents:
        content, markup = read_page(document, document.url or "")
        pages.append(_facts(content, markup))
        texts, own_places, own_parts = _snippets(content, markup)
        found += map(numbers.__getitem__, texts)
        places += own_places
        parts += own_parts
        of_links = found[len(found) - len(markup.links_out) :]
        link_keys.update(zip(of_links, [link.key for link in markup.links_out], strict=True))
        linked += map(targets.__getitem__, markup.links_in)
        sizes.append((len(texts), len(markup.links_in)))
    spelled = list(numbers)
    encoded = [text.encode(errors="replace") for text in spelled]
    hosts: dict[str, int] = defaultdict(count().__next__)
    link_hosts = np.full(len(spelled), -1, np.int32)
    forms: list[float] = []
    for number in sorted(link_keys):
        key, anchor = link_keys[number], spelled[number].partition("\n")[0]
        link_hosts[number] = hosts[host := host_in(key)]
        spelled[number] = f"{anchor} {address_words(key, host)}"
        forms += form_of(anchor, host)
    digests = b"".join([blake2b(text, digest_size=8).digest() for text in encoded])
    rows = np.arange(len(pages), dtype=np.int32)
    of_snippets, of_edges = (np.repeat(rows, one) for one in np.array(sizes, int).reshape(-1, 2).T)
    columns = np.array(found, np.int32), np.array(places, np.int8), np.array(parts, np.int16)
    return AuditBatch(
        pages,
        Snippets(of_snippets, *columns),
        tokenize(spelled),
        np.frombuffer(digests, "<u8"),
        b"".join(encoded),
        offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded))),
        link_keys,
        list(hosts),
        link_hosts,
        np.array(forms, np.float32).reshape(-1, len(AnchorForm._fields)),
        list(targets),
        np.array([of_edges, linked], np.int32),
    )


def address_words(key: str, host: str) -> str:
    """Leave out the ending of the host and the query, which say nothing of the subject."""
    return f"{host.rpartition('.')[0]} {key[len(host) :].partition('?')[0][:_MAX_PATH_LENGTH]}"


def _facts(content: Content, markup: Markup) -> PageFacts:
    return PageFacts(
        content.title,
        content.problem,
        "" if content.problem else _language_of(content.raw_text),
        markup.language,
        markup.canonical,
        markup.translations,
        [part.hiding for part in markup.hidden],
        None if content.problem else leftover_in(content, markup),
        quotes_template_code(markup),
        markup.forwards_to,
        markup.frames,
    )


def _language_of(text: str) -> str:
    """No other language has "the" so often, which spares most English pages the detector."""
    return "en" if text.count(" the ") >= 3 + len(text) // 300 else detect_language(text)


def _snippets(content: Content, markup: Markup) -> tuple[list[str], list[int], list[int]]:
    """Return their texts, places and hidden parts. The links come last."""
    hidden = {block: n for n, part in enumerate(markup.hidden) for block in part.blocks}
    texts = list(markup.blocks)
    places: list[int] = [block not in markup.main for block in texts]  # MAIN is 0, and SIDE is 1.
    parts = [-1] * len(texts)
    if hidden:
        parts = [hidden.get(block, -1) for block in texts]
        places = [p if n < 0 else Place.HIDDEN_BLOCK for p, n in zip(places, parts, strict=True)]
    others = [(" ".join(one.blocks), Place.HIDDEN_PART, n) for n, one in enumerate(markup.hidden)]
    others += [(part, Place.TITLE, -1) for part in _TITLE_PARTS.split(content.title) if part]
    others += [(text, Place.DESCRIPTION, -1) for text in dict.fromkeys(markup.descriptions)]
    for link in markup.links_out:
        others.append((f"{link.anchor}\n{''.join(link.url.split())}", Place.LINK, link.hidden))
    for text, place, part in others:
        texts.append(text)
        places.append(place)
        parts.append(part)
    return texts, places, parts
