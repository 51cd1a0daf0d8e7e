"""Blocks made ready for comparing: with their values found and their noise masked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from outliers.phrases import shortened
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.json_blocks import JSON_TAGS
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.snapshots import Block, Snapshot, digest, numbered_digest
from outliers.watching.changes.typography import in_plain_typography
from outliers.watching.changes.values import Value, values_in

MASK = "\ufffc"
ORDER_SLOT = "order"
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption", "summary", "legend"}

_LETTERS = re.compile(r"[^\W\d_]{2}")
_ANSWERS = {"yes", "no", "free", "true", "false", "included", "n/a"}
_MAX_VALUE_LINE_LENGTH = 40
_MAX_SELECTED_VALUE_LENGTH = 80
"""A selection of at most this many characters is a value that the user wants to follow."""


class Line(NamedTuple):
    block: Block
    text: str
    """Without what the user ignores, and in plain typography."""
    values: tuple[Value, ...]
    key: str
    """The text with its noise masked."""
    shape: str
    """The text with every value masked."""
    spot: str
    """Tells it from other lines of the same shape."""

    def slot(self, index: int) -> str:
        return numbered_digest(self.spot, self.shape, number=index)

    @property
    def is_bare(self) -> bool:
        """Whether it is only a value, which takes its meaning from the line before it."""
        return not _LETTERS.search(self.shape) or self.text.lower() in _ANSWERS


class RecordNames:
    """Says in which row or card a value stands, as "$19 became $18" alone tells little."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._names: dict[int, Line] = {}
        for line in sorted(lines, key=lambda line: not _is_title(line.block)):
            if _is_title(line.block) or not (line.is_bare or line.text.endswith(":")):
                for record in line.block.records:
                    self._names.setdefault(record, line)

    def of(self, line: Line) -> str | None:
        if line.block.tag in JSON_TAGS:
            return line.block.item or None
        found = (self._names.get(record) for record in reversed(line.block.records))
        name = next(filter(None, found), line)
        if name is line or len(line.text) > _MAX_VALUE_LINE_LENGTH:
            return None
        return shortened(name.text, 60)


def _is_title(block: Block) -> bool:
    return block.tag in HEADINGS


def lines_of(
    snapshot: Snapshot, zone: str, memory: Memory, ignored: Mapping[str, str]
) -> list[Line]:
    """Return a zone's lines. `ignored` holds what the user's rules left of some texts."""
    is_followed = snapshot.selected and len(snapshot.text) <= _MAX_SELECTED_VALUE_LENGTH
    if len(snapshot.blocks) == 1 and snapshot.blocks[0].text.isdecimal():
        is_followed = True  # A page that is one number is watched for that number.
    lines: list[Line] = []
    for block in snapshot.blocks:
        if block.zone == zone and (text := ignored.get(block.text, block.text)):
            lines.append(_line(block, text, lines[-1] if lines else None, memory, is_followed))
    return lines


def _line(
    block: Block, text: str, previous: Line | None, memory: Memory, is_followed: bool
) -> Line:
    text = in_plain_typography(text)
    values = values_in(text, block.label)
    line = Line(block, text, values, text, _masked(text, values), block.place)
    if not values:
        return line
    if line.is_bare and previous:
        if len(previous.text) <= 40 and not previous.values:
            values = values_in(text, f"{block.label} {previous.text}")
        line = line._replace(spot=digest(block.place, previous.shape, previous.spot))
    # In a selected list, a line with several values is a card, and its age is noise still.
    if is_followed or (block.is_followed and len(values) == 1):
        values = tuple(value._replace(noise="", learnable=False) for value in values)
    noisy = [
        value
        for index, value in enumerate(values)
        if value.noise or (value.learnable and memory.is_noise(line.slot(index)))
    ]
    return line._replace(values=values, key=_masked(text, noisy))


def _masked(text: str, values: Iterable[Value]) -> str:
    pieces, position = [], 0
    for value in values:
        pieces.append(text[position : value.start])
        position = value.end
    return MASK.join([*pieces, text[position:]])


def rotation_slot(lines: Sequence[Line], position: int, offset: int) -> str:
    """Name the spot of a line that stands `offset` lines below the last settled one."""
    above = lines[position - offset - 1].shape if position > offset else ""
    return digest("rotation", lines[position].block.place, above, str(offset))


def record_digests(lines: Sequence[Line], texts: Sequence[str]) -> dict[int, str]:
    """Return a digest of the texts in each row or card, whatever their order."""
    members = defaultdict(list)
    for line, text in zip(lines, texts, strict=True):
        for record in line.block.records:
            members[record].append(text)
    return {record: digest(*sorted(found)) for record, found in members.items()}


def blocks_without_noise(
    snapshot: Snapshot, memory: Memory, ignore: IgnoreRules | None
) -> list[Block]:
    """Return the main text with its noise masked, for measuring how much has changed."""
    ignored = ignore.apply(set(snapshot.lines))[0] if ignore else {}
    lines = lines_of(snapshot, "main", memory, ignored)
    blocks = []
    rotating = 0
    for position, line in enumerate(lines):
        if memory.slots and memory.is_noise(rotation_slot(lines, position, rotating)):
            rotating += 1
        else:
            rotating = 0
            blocks.append(_masked_block(line, memory))
    return blocks


def _masked_block(line: Line, memory: Memory) -> Block:
    links_are_noise = line.block.links and memory.is_noise(line.slot(-1))
    return line.block._replace(text=line.key, links=() if links_are_noise else line.block.links)
