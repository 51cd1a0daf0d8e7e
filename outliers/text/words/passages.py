"""The passage of a text that best shows some words, with those words marked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.splitting import is_unspaced, split_words

WIDTH = 300
_LEAD_IN = 40
_SEARCHED_CHARACTERS = 100_000
_UNENDED_BLOCK = regex.compile(r"(?<!\p{P})\n")
_RUN = regex.compile(r"\p{L}[\p{L}\p{M}\u00ad]*(?:['’]\p{L}+)?")


class MarkedText(NamedTuple):
    text: str
    marked: bool = False


class _Hit(NamedTuple):
    start: int
    end: int
    term: str


def telling_passage(
    blocks: Sequence[str], words: Sequence[str], analyzer: Analyzer
) -> list[MarkedText]:
    """Other forms of a word count too. Where none occurs, the passage is the text's opening."""
    text = _UNENDED_BLOCK.sub(" · ", "\n".join(blocks)[:_SEARCHED_CHARACTERS]).replace("\n", " ")
    hits = list(_hits(text, words, analyzer))
    start = max(min(_densest(hits) - _LEAD_IN, len(text) - WIDTH), 0)
    if start:
        start = text.find(" ", start, start + _LEAD_IN) + 1 or start
    end = min(start + WIDTH, len(text))
    if end < len(text) and (gap := text.rfind(" ", end - _LEAD_IN // 2, end + 1)) > 0:
        end = gap
    pieces, place = [MarkedText("… " if start else "")], start
    for hit in hits:
        if start <= hit.start and place < hit.end <= end:
            pieces.append(MarkedText(text[place : hit.start]))
            pieces.append(MarkedText(text[max(place, hit.start) : hit.end], marked=True))
            place = hit.end
    pieces.append(MarkedText(text[place:end] + (" …" if end < len(text) else "")))
    return [piece for piece in pieces if piece.text]


def _hits(text: str, words: Sequence[str], analyzer: Analyzer) -> Iterator[_Hit]:
    def terms_of(words: Sequence[str]) -> list[str]:
        return [stem or word for word, stem in zip(words, analyzer.stems(words), strict=True)]

    wanted = set(terms_of(words))

    @cache
    def within(run: str) -> list[_Hit]:
        parts = split_words(run)
        found = {(w, t) for w, t in zip(parts, terms_of(parts), strict=True) if t in wanted}
        if not any(map(is_unspaced, parts)):
            return [_Hit(0, len(run), term) for _, term in sorted(found)[:1]]
        return sorted(
            _Hit(match.start(), match.end(), term)
            for word, term in found
            for match in regex.finditer(regex.escape(word), run, regex.IGNORECASE)
        )

    for run in _RUN.finditer(text):
        for hit in within(run[0]):
            yield _Hit(run.start() + hit.start, run.start() + hit.end, hit.term)


def _densest(hits: Sequence[_Hit]) -> int:
    """Return where the stretch with the most different words, then the most uses, starts."""
    best, most, beyond = 0, (0, 0), 0
    inside: Counter[str] = Counter()
    for index, hit in enumerate(hits):
        while beyond < len(hits) and hits[beyond].end <= hit.start + WIDTH - 1.5 * _LEAD_IN:
            inside[hits[beyond].term] += 1
            beyond += 1
        if (merit := (len(+inside), beyond - index)) > most:
            best, most = hit.start, merit
        inside[hit.term] -= 1
    return best
