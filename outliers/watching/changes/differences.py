"""The differences that a comparison finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from outliers.watching.changes.memory import Fall
from outliers.watching.changes.snapshots import Block
from outliers.watching.changes.word_diffs import paired


@dataclass(frozen=True, slots=True)
class Edit:
    """A real change. `old` is empty for a new line, and `new` for a removed one.

    If the two are equal, the line moved.
    """

    old: str
    new: str
    item: str | None = None
    """For a value in a row or card, such as a price, the name of that row or card."""


@dataclass(frozen=True, slots=True)
class Held:
    """A difference that raised no alert, and why."""

    reason: str
    old: str
    new: str


@dataclass
class Differences:
    edits: list[Edit] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    noise_evidence: dict[str, int] = field(default_factory=dict)
    """The slots that changed in a way that noise might, with the weight of that evidence."""
    falls: dict[str, Fall] = field(default_factory=dict)
    dropped: list[Block] = field(default_factory=list)
    """The blocks that a real change removed or replaced."""


def edits_between(gone: Sequence[Block], come: Sequence[Block]) -> Iterator[Edit]:
    """Pair the blocks that went with those that came in their place."""
    old, new = iter(gone), iter(come)
    for before, after in paired([block.text for block in gone], [block.text for block in come]):
        blocks = [next(side) for side, text in ((old, before), (new, after)) if text]
        yield Edit(before, after, blocks[-1].item or None)
