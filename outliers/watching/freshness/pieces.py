"""Read version after version of a file, parsing only the pieces that changed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

from outliers.text.blocks import split_blocks
from outliers.text.content import Body
from outliers.text.formats.front_matter import split_front_matter
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.snapshots import Block
from outliers.watching.freshness.authored import authored_snapshot, markdown_blocks, source_of
from outliers.watching.freshness.versions import spaced_words

_FENCE = r"{0}{1}\n(?:(?! {{0,3}}{0}[`~]*+[ \t]*+\n).*+\n)*+(?:.*+\n)?"
# These run on over blank lines and over what looks like a heading or a list.
_VERBATIM = "|".join(
    (
        *(_FENCE.format(mark, "`*+[^`\n]*+") for mark in ("`````", "````", "```")),
        *(_FENCE.format(mark, ".*+") for mark in ("~~~~", "~~~")),
        r" {0,3}<!--(?s:.*?)(?:-->.*+\n|\Z)",
        r" {0,3}<(?i:(?:pre|script|style|textarea)[\s>]"
        r"(?s:.*?)(?:</(?:pre|script|style|textarea)>.*+\n|\Z))",
    )
)
_STEP = rf"(?:(?=[`~ <])(?:{_VERBATIM})|.*+\n)"
_START = r"(?<=\n\n)[^\s<]|(?:[-*+]|#{1,6}|1[.)]) "
# Outside a list, a line that starts with "2024." goes on with its paragraph.
_NUMBER = r"\d{1,9}[.)] "
_PIECE = re.compile(
    rf"(?={_NUMBER}){_STEP}(?:(?!{_START}|{_NUMBER}){_STEP})*+|{_STEP}(?:(?!{_START}){_STEP})*+"
)
_DEFINITION = re.compile(
    r"""\n {0,3}\[([^\[\]\n]++)\]:\s*+(<.*>|\S++)(?:[ \t]++["'(].*+)?[ \t]*+(?=\n)"""
)
_LABEL = re.compile(r"\[([^\[\]]++)\]")
_NO_TIME = datetime.min.replace(tzinfo=UTC)


class Line(NamedTuple):
    words: str
    """Joined by plain spaces."""
    block: Block
    runs_on: bool = False
    """In plain text, whether it is of one paragraph with the line before."""


Pieces = Mapping[str, tuple[Line, ...]]


@dataclass(frozen=True)
class PieceReader:
    """What an author committed is no noise, so only the user's own rules apply."""

    selector: str | None = None
    ignore: IgnoreRules | None = None

    def read(self, body: Body, known: Pieces) -> tuple[tuple[Line, ...], Pieces]:
        """Return the lines, and what to pass as `known` with the next version."""
        source = None if self.selector else source_of(body)
        if source is None:
            return self._lines(authored_snapshot(body, _NO_TIME, self.selector).blocks), {}
        # Only pieces of Markdown end in a line break, so a renamed file does not confuse the two.
        is_markdown = source.format == "markdown"
        pieces = markdown_pieces(source.text) if is_markdown else _plain_pieces(source.text)
        parse = self._markdown_lines if is_markdown else self._plain_lines
        parsed = {piece: known[piece] if piece in known else parse(piece) for piece in pieces}
        return tuple(chain.from_iterable(map(parsed.__getitem__, pieces))), parsed

    def _markdown_lines(self, piece: str) -> tuple[Line, ...]:
        return self._lines(markdown_blocks(piece))

    def _plain_lines(self, piece: str) -> tuple[Line, ...]:
        return self._lines(map(Block, split_blocks(piece)), not piece.startswith("\n"))

    def _lines(self, blocks: Iterable[Block], runs_on: bool = False) -> tuple[Line, ...]:
        main = [block for block in blocks if block.zone == "main"]
        left = self.ignore.apply({block.text for block in main})[0] if self.ignore else {}
        return tuple(
            Line(spaced_words(text), Block(text, tag=block.tag, links=block.links), runs_on)
            for block in main
            if (text := left.get(block.text, block.text))
        )


def _plain_pieces(text: str) -> list[str]:
    """Return the lines, with a line break before each that opens a paragraph."""
    pairs = pairwise(["", *map(str.strip, text.splitlines())])
    return [line if before else f"\n{line}" for before, line in pairs if line]


def markdown_pieces(text: str) -> list[str]:
    """Cut before each paragraph, heading and list item. Each piece can be rendered alone."""
    text = split_front_matter(text)[1] + "\n"
    pieces: list[str] = _PIECE.findall(text)
    found = _DEFINITION.findall("\n" + text) if "]:" in text else []
    targets = {_folded(label): target for label, target in reversed(found)}
    return list(map(partial(_with_definitions, targets), pieces)) if targets else pieces


def _with_definitions(targets: Mapping[str, str], piece: str) -> str:
    """A link such as `[text][label]` has its address somewhere else in the file."""
    if "[" not in piece:
        return piece
    labels = dict.fromkeys(map(_folded, _LABEL.findall(piece)))
    return "".join(f"[{one}]: {targets[one]}\n\n" for one in labels if one in targets) + piece


@lru_cache(20_000)
def _folded(label: str) -> str:
    return " ".join(label.split()).casefold()
