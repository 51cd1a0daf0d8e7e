"""A page's versions as the metrics see them: words and markup, without noise."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from unicodedata import normalize

from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.judging import Judgement, judge
from outliers.watching.changes.lines import ORDER_SLOT, blocks_without_noise
from outliers.watching.changes.memory import Memory, SlotEvidence
from outliers.watching.changes.snapshots import Block, Snapshot

_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
MARKUP = "\x1f"
"""Starts a node that is a tag or a link's target. No word holds it, as it counts as a space."""


@dataclass(frozen=True)
class Version:
    time: datetime
    lines: tuple[str, ...]
    """Each is a block's nodes, joined by plain spaces."""
    texts: tuple[str, ...]
    """The same blocks as plain text."""
    shuffled: bool = False
    """Whether the order of its lines is noise."""

    @property
    def text(self) -> str:
        return "\n".join(self.texts)


def version_of(time: datetime, blocks: Iterable[Block], *, shuffled: bool = False) -> Version:
    # Most lines recur in every version, and interning keeps one copy of each.
    kept = list(blocks)
    lines = tuple(sys.intern(_nodes(block)) for block in kept)
    return Version(time, lines, tuple(sys.intern(one.text) for one in kept), shuffled=shuffled)


def spaced_words(text: str) -> str:
    """Each Chinese or Japanese character counts as a word."""
    return text if text.isascii() else " ".join(_WORD.findall(normalize("NFC", text)))


def _nodes(block: Block) -> str:
    words = spaced_words(block.text)
    tag = [MARKUP + block.tag] if block.tag else []
    return " ".join([*tag, words, *(MARKUP + link.replace(" ", "+") for link in block.links)])


def quiet_versions(
    snapshots: Iterable[Snapshot], memory: Memory, ignore: IgnoreRules | None = None
) -> list[Version]:
    """Return versions without the noise that is known to `memory`, or to the user's rules."""
    shuffled = memory.is_noise(ORDER_SLOT)
    return [
        version_of(snapshot.time, blocks_without_noise(snapshot, memory, ignore), shuffled=shuffled)
        for snapshot in snapshots
    ]


def judged(
    snapshots: Iterable[Snapshot], ignore: IgnoreRules | None = None
) -> Iterator[tuple[Snapshot, Judgement]]:
    """Judge snapshots, oldest first, as if each had been a visit of `watch`."""
    last, memory = None, Memory()
    for snapshot in snapshots:
        judgement = judge(last, snapshot, memory, ignore=ignore)
        last, memory = snapshot if judgement.usable else last, judgement.memory
        yield snapshot, judgement


def real_versions(
    visits: Iterable[tuple[Snapshot, Judgement]], ignore: IgnoreRules | None = None
) -> Sequence[Version]:
    """Keep the visits that brought a change. What any visit taught applies to them all."""
    kept = []
    learned: dict[str, SlotEvidence] = {}
    for snapshot, judgement in visits:
        memory = judgement.memory
        learned |= {
            slot: evidence for slot, evidence in memory.slots.items() if memory.is_noise(slot)
        }
        if judgement.outcome in ("first", "changed"):
            kept.append(snapshot)
    return quiet_versions(kept, Memory(slots=learned), ignore)
