"""Compare the main text of two snapshots, and hold back what is only noise."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from outliers.watching.changes.alignment import Hunk, hunks, matching_runs
from outliers.watching.changes.differences import Edit, Held, edits_between
from outliers.watching.changes.line_pairs import LineComparer
from outliers.watching.changes.lines import HEADINGS, ORDER_SLOT, Line, RecordNames, rotation_slot
from outliers.watching.changes.links import WITHIN_PAGE, is_own
from outliers.watching.changes.memory import STRONG_EVIDENCE
from outliers.watching.changes.reordering import displaced, is_reshuffled_inline
from outliers.watching.changes.word_diffs import WORD, similarity

REORDERED = "the same items in another order"
ROTATING = "a spot that shows something else at every visit"
_MAX_ROTATION_LENGTH = 300


@dataclass
class MainTextComparison:
    """Each step takes the lines that it can explain out of `_removed` and `_added`."""

    old: Sequence[Line]
    new: Sequence[Line]
    comparer: LineComparer

    def __post_init__(self) -> None:
        self._differences = self.comparer.differences
        keys = [line.key for line in self.old], [line.key for line in self.new]
        self._hunks = hunks(*keys)
        self._removed = {at for removed, _ in self._hunks for at in removed}
        self._added = {at for _, added in self._hunks for at in added}
        self._matches = {
            new_at + step: old_at + step
            for old_at, new_at, size in matching_runs(*keys)
            for step in range(size)
        }
        self._moved: list[int] = []
        self._names = RecordNames(self.new)
        self._headings = {line.key for line in self.old if line.block.tag in HEADINGS}

    def run(self, rezoned: Counter[str]) -> None:
        """`rezoned` counts the texts that crossed the edge of the main text."""
        self._pair_moved()
        for hunk in self._hunks:
            self._hold_layout(hunk)
            self._hold_table_of_contents(hunk)
        self._hold_rezoned(rezoned)
        for hunk in self._hunks:
            self._pair_values(hunk)
            self._hold_rotation(hunk)
        self._compare_matches()
        for hunk in self._hunks:
            self._report(hunk)
        if self._moved:
            self._compare_order()

    def _left(self, hunk: Hunk) -> tuple[list[int], list[int]]:
        gone = [at for at in hunk[0] if at in self._removed]
        return gone, [at for at in hunk[1] if at in self._added]

    def _hold(self, reason: str, gone: Sequence[int], come: Sequence[int]) -> None:
        before = " ".join(self.old[at].block.text for at in gone)
        after = " ".join(self.new[at].block.text for at in come)
        self._differences.held.append(Held(reason, before, after))
        self._removed.difference_update(gone)
        self._added.difference_update(come)

    def _pair(self, old_at: int, new_at: int) -> None:
        self._matches[new_at] = old_at
        self._removed.remove(old_at)
        self._added.remove(new_at)

    def _pair_moved(self) -> None:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for at in sorted(self._removed):
            waiting[self.old[at].key].append(at)
        for at in sorted(self._added):
            if twins := waiting[self.new[at].key]:
                self._pair(twins.popleft(), at)
                self._moved.append(at)

    def _hold_layout(self, hunk: Hunk) -> None:
        gone, come = self._left(hunk)
        if not (gone and come):
            return
        before = [word for at in gone for word in WORD.findall(self.old[at].key)]
        if before == [word for at in come for word in WORD.findall(self.new[at].key)]:
            self._hold("the same words, laid out differently", gone, come)
        elif len(gone) == len(come) == 1 and is_reshuffled_inline(
            self.old[gone[0]], self.new[come[0]]
        ):
            self._hold(REORDERED, gone, come)

    def _hold_rezoned(self, rezoned: Counter[str]) -> None:
        gone = [at for at in sorted(self._removed) if rezoned[self.old[at].block.text] < 0]
        come = [at for at in sorted(self._added) if rezoned[self.new[at].block.text] > 0]
        if gone or come:
            self._hold("moved into or out of the main text", gone, come)

    def _hold_table_of_contents(self, hunk: Hunk) -> None:
        """An entry in a table of contents may catch up with a heading that was there before."""
        gone, come = self._left(hunk)
        is_entry = all(self.new[at].block.links == (WITHIN_PAGE,) for at in come)
        was_entry = len(gone) <= len(come) and all(self.old[at].block.links for at in gone)
        if come and is_entry and was_entry and self._headings >= {self.new[at].key for at in come}:
            self._hold("a table of contents that now repeats a heading", gone, come)

    def _pair_values(self, hunk: Hunk) -> None:
        gone, come = self._left(hunk)
        shapes = [self.old[at].shape for at in gone], [self.new[at].shape for at in come]
        for old_start, new_start, size in matching_runs(*shapes) if gone and come else ():
            for step in range(size):
                self._pair(gone[old_start + step], come[new_start + step])

    def _hold_rotation(self, hunk: Hunk) -> None:
        """Learn a spot such as a quote of the day, or an advert that nothing marks as one."""
        gone, come = self._left(hunk)
        before, after = [self.old[at] for at in gone], [self.new[at] for at in come]
        size = sum(len(line.text) for line in after)
        if not (_may_rotate(before) and _may_rotate(after)) or after[0].block.is_followed:
            return
        if 2 * size > sum(len(line.text) for line in self.new):
            return
        if similarity(*(" ".join(line.text for line in side) for side in (before, after))) > 0.5:
            return
        slots = [rotation_slot(self.new, at, at - hunk[1].start) for at in come]
        self._differences.noise_evidence.update(dict.fromkeys(slots, STRONG_EVIDENCE))
        if self.comparer.memory.is_noise(slots[0]):
            self._hold(ROTATING, gone, come)

    def _compare_matches(self) -> None:
        """Lines that occur several times, such as "More", may have been paired with a twin."""
        unchanged = {(line.block.text, line.block.links) for line in self.old}
        for new_at, old_at in sorted(self._matches.items()):
            old, new = self.old[old_at], self.new[new_at]
            if old.key != new.key or (new.block.text, new.block.links) not in unchanged:
                self.comparer.compare(old, new, self._names.of(new))

    def _report(self, hunk: Hunk) -> None:
        gone, come = self._left(hunk)
        self._differences.edits += edits_between(
            [self.old[at].block for at in gone], [self.new[at].block for at in come]
        )
        self._differences.dropped.extend(self.old[at].block for at in gone)

    def _compare_order(self) -> None:
        self._differences.noise_evidence[ORDER_SLOT] = STRONG_EVIDENCE
        if self._differences.edits:
            return
        # Each line takes the key of its match, so that noise in a card does not set the card apart.
        old = [self.old[at] for at in sorted(self._matches.values())]
        new = [
            self.new[at]._replace(key=self.old[self._matches[at]].key)
            for at in sorted(self._matches)
        ]
        if lines := displaced(old, new):
            self._differences.edits.extend(Edit(line.block.text, line.block.text) for line in lines)
        else:
            self._hold(REORDERED, (), self._moved[:3])


def _may_rotate(lines: Sequence[Line]) -> bool:
    """A headline, a link to one of the site's pages or the site's own price is news."""
    text = " ".join(line.text for line in lines)
    if not 1 <= len(lines) <= 3 or len(text) > _MAX_ROTATION_LENGTH or len(WORD.findall(text)) < 4:
        return False
    links = [link for line in lines for link in line.block.links]
    if links:
        return not any(map(is_own, links))
    is_priced = any(value.kind == "price" for line in lines for value in line.values)
    return not is_priced and all(line.block.tag not in HEADINGS for line in lines)
