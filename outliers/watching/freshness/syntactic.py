"""Count the nodes that were added, changed, removed and moved between two versions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from outliers.watching.changes.alignment import hunks, matching_runs
from outliers.watching.freshness.versions import MARKUP

PHRASE = 4
"""Nodes in a row that show a text to be kept or moved. Fewer are shared by chance."""
_LONG_LINE = 120
_LOOK_AHEAD = 4
_CACHED = 5_000
_MAX_CACHED_CHARACTERS = 1_000_000

Lines = tuple[str, ...]
Run = tuple[list[str], list[str]]
"""Nodes that went, and those that came in their place."""


class NodeCounts(NamedTuple):
    added: int = 0
    changed: int = 0
    markup: int = 0
    """Tags and links that were added or changed. The two counts above are of words."""
    removed: int = 0
    """Runs, since taking out a passage is one action however long it is."""
    moved: int = 0
    """Runs, too."""

    @property
    def total(self) -> int:
        return self.added + self.changed + self.markup + self.removed + self.moved


class _Edit(NamedTuple):
    """How a few lines became others."""

    runs: list[Run]
    left: frozenset[int]
    come: frozenset[int]
    """This and `left` hold the hashes of the runs' phrases."""
    counts: NodeCounts
    """If none of those phrases moved."""


def count_nodes(old: Sequence[str], new: Sequence[str], *, shuffled: bool = False) -> NodeCounts:
    """Compare lines first, and then the nodes of those that differ."""
    found = hunks(old, new)
    gone = Counter(old[at] for removed, _ in found for at in removed)
    come = Counter(new[at] for _, added in found for at in added)
    leaving, arriving = gone & come, gone & come
    edits, counts = [], [NodeCounts()]
    for removed, added in found:
        before, _ = _unmoved(old[removed.start : removed.stop], leaving)
        after, moves = _unmoved(new[added.start : added.stop], arriving)
        counts.append(NodeCounts(moved=moves))
        edits += [_EDITS.of(*part) for part in paired_parts(before, after)]
    # A phrase that left one place and came to another was moved, even within an edited line.
    left = set[int]().union(*(edit.left for edit in edits))
    moved = {phrase for edit in edits for phrase in edit.come & left}
    for edit in edits:
        is_plain = moved.isdisjoint(edit.left) and moved.isdisjoint(edit.come) if moved else True
        counts.append(edit.counts if is_plain else _counted(edit.runs, moved))
    total = sum_counts(counts)
    return total._replace(moved=0) if shuffled else total


def _unmoved(lines: Sequence[str], moved: Counter[str]) -> tuple[Lines, int]:
    """Return the lines that did not merely move, and the number of runs of those that did."""
    rest = []
    runs, in_run = 0, False
    for line in lines:
        is_moved = moved[line] > 0
        if is_moved:
            moved[line] -= 1
            runs += not in_run
        else:
            rest.append(line)
        in_run = is_moved
    return tuple(rest), runs


def paired_parts(old: Lines, new: Lines) -> Iterator[tuple[Lines, Lines]]:
    """Cut a hunk at each paragraph that became a similar one.

    Every version is compared with the latest, and the same small parts come up again and again.
    With those cached, a distant version costs little more than a near one.
    """
    old_at = new_at = guess = 0
    for at, line in enumerate(old):
        near = (*range(guess, guess + _LOOK_AHEAD), *range(guess - 1, guess - _LOOK_AHEAD, -1))
        likely = (to for to in near if new_at <= to < len(new) and len(line) > _LONG_LINE)
        match = next((to for to in likely if _are_alike(line, new[to])), None)
        guess += 1
        if match is not None:
            if at > old_at or match > new_at:
                yield old[old_at:at], new[new_at:match]
            yield (line,), (new[match],)
            old_at, new_at, guess = at + 1, match + 1, match + 1
    yield old[old_at:], new[new_at:]


def _are_alike(old: str, new: str) -> bool:
    return max(len(old), len(new)) <= 100 * _LONG_LINE and _share_most_words(old, new)


@lru_cache(_CACHED)
def _share_most_words(old: str, new: str) -> bool:
    return LCSseq.normalized_similarity(old.split(" "), new.split(" ")) >= 0.5


class _EditCache:
    """Bounded by size: what a changelog has gained is large, and differs for every version."""

    def __init__(self) -> None:
        self._edits: dict[tuple[Lines, Lines], _Edit] = {}
        self._characters = 0

    def of(self, old: Lines, new: Lines) -> _Edit:
        if (edit := self._edits.get((old, new))) is None:
            if self._characters > _MAX_CACHED_CHARACTERS:
                self._edits, self._characters = {}, 0
            edit = self._edits[old, new] = _edit(old, new)
            self._characters += sum(map(len, old + new))
        return edit


_EDITS = _EditCache()


def _edit(old: Lines, new: Lines) -> _Edit:
    runs = _differing_runs(*(" ".join(lines).split(" ") if lines else [] for lines in (old, new)))
    left = frozenset(phrase for before, _ in runs for phrase in _phrases(before))
    come = frozenset(phrase for _, after in runs for phrase in _phrases(after))
    return _Edit(runs, left, come, _counted(runs, set()))


def _differing_runs(old: list[str], new: list[str]) -> list[Run]:
    common = matching_runs(old, new) if old and new else []
    # In a rewritten passage, a "the" that both texts happen to have is no survivor.
    if 2 * sum(size for _, _, size in common) < min(len(old), len(new)):
        common = [run for run in common if run[2] >= PHRASE]
    runs = []
    old_at = new_at = 0
    for old_start, new_start, size in (*common, (len(old), len(new), 0)):
        if old_start > old_at or new_start > new_at:
            runs.append((old[old_at:old_start], new[new_at:new_start]))
        old_at, new_at = old_start + size, new_start + size
    return runs


def _counted(runs: list[Run], moved: set[int]) -> NodeCounts:
    counts = [NodeCounts()]
    for old, new in runs:
        is_moved = _covered(new, moved)
        written = [node for node, came in zip(new, is_moved, strict=True) if not came]
        replaced = _covered(old, moved).count(False)
        markup = sum(node.startswith(MARKUP) for node in written)
        changed = min(len(written) - markup, replaced)
        added, removed = len(written) - markup - changed, int(replaced > len(written))
        moves = sum(came for came, _ in groupby(is_moved))
        counts.append(NodeCounts(added, changed, markup, removed, moves))
    return sum_counts(counts)


def sum_counts(counts: list[NodeCounts]) -> NodeCounts:
    return NodeCounts(*map(sum, zip(*counts, strict=True)))


def _phrases(nodes: list[str]) -> list[int]:
    if len(nodes) < PHRASE:
        return []
    return list(map(hash, zip(*(nodes[start:] for start in range(PHRASE)), strict=False)))


def _covered(nodes: list[str], phrases: set[int]) -> list[bool]:
    covered = [False] * len(nodes)
    for start, phrase in enumerate(_phrases(nodes) if phrases else ()):
        if phrase in phrases:
            covered[start : start + PHRASE] = [True] * PHRASE
    return covered
