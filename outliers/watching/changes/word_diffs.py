"""The difference between two texts, word by word, as data for a terminal or a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Indel, Prefix

from outliers.phrases import shortened
from outliers.watching.changes.alignment import hunks

PieceKind = Literal["same", "removed", "added"]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|[^\W{_UNSPACED}]+|\S")
"""A word, a number, a sign, or one Chinese or Japanese character."""
_SPACED_WORD = re.compile(rf"(?:{WORD.pattern})\s*")
_MAX_LOOK_AHEAD = 8
_MAX_COMPARED_WORDS = 300


@dataclass(frozen=True, slots=True)
class DiffPart:
    kind: PieceKind
    text: str


@dataclass(frozen=True, slots=True)
class DiffLine:
    pieces: tuple[DiffPart, ...] = ()
    skipped: int = 0
    """If positive, this stands for so many unchanged lines and has no pieces."""


def word_diff(old: Sequence[str], new: Sequence[str], context: int = 1) -> list[DiffLine]:
    """Return the changed lines, with `context` unchanged ones around them."""
    lines: list[DiffLine] = []
    position = 0
    for removed, added in hunks(old, new):
        lines += _unchanged(new[position : added.start], context if lines else 0, context)
        pairs = paired(old[removed.start : removed.stop], new[added.start : added.stop])
        lines += [DiffLine(pieces_of(before, after)) for before, after in pairs]
        position = added.stop
    return lines + _unchanged(new[position:], context, 0) if lines else []


def _unchanged(lines: Sequence[str], head: int, tail: int) -> list[DiffLine]:
    def shown(texts: Sequence[str]) -> list[DiffLine]:
        return [DiffLine((DiffPart("same", text),)) for text in texts]

    skipped = len(lines) - head - tail
    if skipped <= 0:
        return shown(lines)
    return [*shown(lines[:head]), DiffLine(skipped=skipped), *shown(lines[head + skipped :])]


def paired(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pair each old line with the new one that it became, or with an empty string."""
    if len(old) == len(new) == 1:
        yield old[0], new[0]
        return
    position = 0
    for before in old:
        scores = [similarity(before, after) for after in new[position : position + _MAX_LOOK_AHEAD]]
        if max(scores, default=0) < 0.5:
            yield before, ""
            continue
        match = position + scores.index(max(scores))
        yield from (("", after) for after in new[position:match])
        yield before, new[match]
        position = match + 1
    yield from (("", after) for after in new[position:])


def similarity(old: str, new: str) -> float:
    """Return the share of words that two lines have in common, going by their beginnings."""
    return Indel.normalized_similarity(
        WORD.findall(old[: 10 * _MAX_COMPARED_WORDS])[:_MAX_COMPARED_WORDS],
        WORD.findall(new[: 10 * _MAX_COMPARED_WORDS])[:_MAX_COMPARED_WORDS],
    )


def excerpts(old: str, new: str, width: int) -> tuple[str, str]:
    """Return both texts from just before their first difference."""
    shared = Prefix.similarity(old, new)
    start = old.rfind(" ", 0, max(shared - 20, 0)) + 1
    if shared - start > width - 20:  # Minified text has no spaces.
        start = shared - 20
    lead = "…" if start else ""
    return lead + shortened(old[start:], width), lead + shortened(new[start:], width)


def pieces_of(old: str, new: str) -> tuple[DiffPart, ...]:
    before, after = _SPACED_WORD.findall(old), _SPACED_WORD.findall(new)
    pieces = []
    position = 0
    for removed, added in hunks(before, after):
        pieces += [
            DiffPart("same", "".join(after[position : added.start])),
            DiffPart("removed", "".join(before[removed.start : removed.stop])),
            DiffPart("added", "".join(after[added.start : added.stop])),
        ]
        position = added.stop
    pieces.append(DiffPart("same", "".join(after[position:])))
    return tuple(piece for piece in pieces if piece.text)
