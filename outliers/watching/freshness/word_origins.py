"""Find, for each word that a commit leaves in its files, the revision that wrote it.

An origin is a revision's number. Words are looked for in this order: in whole lines that left
any file of the commit, in lines that stood anywhere before, in the text that they replace, and
in phrases that left any file or stand in a page that was copied.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, compress, count, groupby, pairwise
from operator import ne
from typing import NamedTuple

from outliers.watching.changes.alignment import hunks, matching_runs
from outliers.watching.freshness.pieces import Line
from outliers.watching.freshness.renewal import ChangedLines, Replacement
from outliers.watching.freshness.syntactic import PHRASE, NodeCounts, paired_parts, sum_counts

NEW = -1
"""The origin of a word that has not been found."""
MIN_COPIED_BYTES = 40
"""Shorter text is often written twice by chance. `git blame -C` draws the line here too."""
MIN_LONE_PHRASE = 8
"""Words in a row that show a move even in a line that is mostly new."""
MAX_REMEMBERED_WORDS = 1_000
"""Of a line. A huge block that changes in every commit would fill the memory."""

Origins = tuple[int, ...]


class TracedText(NamedTuple):
    lines: Sequence[Line] = ()
    origins: Sequence[Origins] = ()
    """For each line, those of its words."""

    def flat(self, places: Iterable[int]) -> tuple[list[str], list[int]]:
        """Return the words of some lines, and their origins."""
        places = list(places)
        return _words(self.lines, places), [one for at in places for one in self.origins[at]]


class Phrases:
    """Text in which to look up runs of words. It is indexed on first use."""

    def __init__(self, parts: Iterable[tuple[TracedText, Iterable[int]]]) -> None:
        self._parts = parts

    @cached_property
    def _index(self) -> tuple[list[str], list[int], dict[int, int]]:
        words, origins = [], []
        for text, places in self._parts:
            more_words, more_origins = text.flat(places)
            words += [*more_words, ""]
            origins += [*more_origins, NEW]
        phrases = zip(*(words[start:] for start in range(PHRASE)), strict=False)
        return words, origins, dict(zip(map(hash, phrases), count()))

    def find(self, words: list[str]) -> list[int]:
        known, origins, starts = self._index
        found, at = [NEW] * len(words), 0
        while starts and at <= len(words) - PHRASE:
            source = starts.get(hash(tuple(words[at : at + PHRASE])))
            end = at
            while source is not None and end < len(words) and words[end] == known[source]:
                found[end] = origins[source]
                end, source = end + 1, source + 1
            at = max(at + 1, end - PHRASE + 1)
        return found


@dataclass
class _Hunk:
    """Lines that went and lines that came in their place, less those that moved whole."""

    old: list[int]
    new: list[int]
    origins: list[int] = field(default_factory=list)
    """Of all the words of the new lines."""
    gaps: list[tuple[list[str], slice]] = field(default_factory=list)
    """Where the two sides differ: the words that went, and where those that came are."""


class Draft:
    """One file's new lines, while the origins of their words are worked out."""

    def __init__(self, old: TracedText, lines: Sequence[Line]) -> None:
        self.old, self.lines = old, lines
        start, end = _common_ends(old.lines, lines)
        self._middles = old.lines[start : len(old.lines) - end], lines[start : len(lines) - end]
        self._changes = [
            (_shifted(went, start), _shifted(came, start))
            for went, came in hunks(*([line.words for line in one] for one in self._middles))
        ]
        self.removed = [at for went, _ in self._changes for at in went]
        self.added = [at for _, came in self._changes for at in came]
        self.moved: dict[int, Origins] = {}
        """The added lines that were found whole."""
        self.given: set[int] = set()
        """The removed lines that went whole to some other place."""
        self._hunks: list[_Hunk] = []
        self._take_own_lines()
        self._moved_within = len(self.given)

    def _take_own_lines(self) -> None:
        leaving: dict[str, list[int]] = {}
        for at in reversed(self.removed):
            leaving.setdefault(self.old.lines[at].words, []).append(at)
        for at in self.added:
            if sources := leaving.get(self.lines[at].words):
                self.moved[at] = self.old.origins[sources[-1]]
                self.given.add(sources.pop())

    def unplaced(self) -> list[int]:
        return [at for at in self.added if at not in self.moved]

    def compare_words(self) -> None:
        """Let the words that an edit left in place keep their origins."""
        for went, came in self._changes:
            hunk = _Hunk(
                [at for at in went if at not in self.given],
                [at for at in came if at not in self.moved],
            )
            before = tuple(self.old.lines[at].words for at in hunk.old)
            after = tuple(self.lines[at].words for at in hunk.new)
            origins = chain.from_iterable(self.old.origins[at] for at in hunk.old)
            for part in paired_parts(before, after):
                old, new = (" ".join(side).split(" ") if side else [] for side in part)
                _carry_over(hunk, old, [next(origins) for _ in old], new)
            self._hunks.append(hunk)

    def take_phrases(self, phrases: Phrases) -> None:
        for hunk in self._hunks:
            if hunk.origins.count(NEW) < PHRASE:
                continue
            found = phrases.find(_words(self.lines, hunk.new))
            is_long = [
                flag
                for is_new, run in groupby(origin == NEW for origin in found)
                for size in [len(list(run))]
                for flag in [not is_new and size >= MIN_LONE_PHRASE] * size
            ]
            for _, span in self._spans(hunk):
                is_old_line = 2 * found[span].count(NEW) <= span.stop - span.start
                for at in range(span.start, span.stop):
                    if hunk.origins[at] == NEW and (is_old_line or is_long[at]):
                        hunk.origins[at] = found[at]

    def take_from_branch(self, other: "Draft") -> None:
        """In a merge, what differs from the first parent mostly came from another."""
        theirs = other.text(NEW).origins
        self.moved = {at: _preferring(theirs[at], mine) for at, mine in self.moved.items()}
        for hunk in self._hunks:
            for at, span in self._spans(hunk):
                hunk.origins[span] = _preferring(theirs[at], hunk.origins[span])

    def replacements(self) -> Iterator[Replacement]:
        return (replacement for hunk in self._hunks for replacement, _ in self._typed(hunk))

    def renew(
        self, rewordings: Container[Replacement], changed: Callable[[], ChangedLines]
    ) -> None:
        """Make the changed lines of each reworded paragraph new. Text that moved keeps its age."""
        for hunk in self._hunks:
            edits = [span for replacement, span in self._typed(hunk) if replacement in rewordings]
            if not edits:
                continue
            words, bounds = _words(self.lines, hunk.new), self._paragraph_bounds(hunk)
            came = {at for _, span in hunk.gaps for at in range(span.start, span.stop)}
            # Words that were removed between two paragraphs touch neither.
            touched = (
                range(bisect_right(bounds, edit.start), bisect_left(bounds, edit.stop) + 1)
                for edit in edits
            )
            for start, stop in {(bounds[end - 1], bounds[end]) for ends in touched for end in ends}:
                if stayed := set(range(start, stop)) - came:
                    for at in stayed & {start + at for at in changed().places(words[start:stop])}:
                        hunk.origins[at] = NEW

    def text(self, origin: int) -> TracedText:
        """Return the result, with `origin` for each word that was found nowhere."""
        added = dict(self.moved)
        for hunk in self._hunks:
            filled = [origin if one == NEW else one for one in hunk.origins]
            added |= {at: tuple(filled[span]) for at, span in self._spans(hunk)}
        origins: list[Origins] = []
        kept_from = 0
        for went, came in self._changes:
            origins += self.old.origins[kept_from : went.start]
            origins += map(added.__getitem__, came)
            kept_from = went.stop
        origins += self.old.origins[kept_from:]
        return TracedText(self.lines, origins)

    def counts(self) -> NodeCounts:
        """Return what the author did. Text from elsewhere is a move, however long it is."""
        gave_away = len(self.given) > self._moved_within
        moves = sum(at - 1 not in self.moved for at in self.moved)
        counts = [NodeCounts(markup=self._new_markup(), removed=gave_away, moved=moves)]
        for hunk in self._hunks:
            for replaced, span in hunk.gaps:
                written = hunk.origins[span].count(NEW)
                moves = sum(is_old for is_old, _ in groupby(o != NEW for o in hunk.origins[span]))
                changed, is_cut = min(written, len(replaced)), len(replaced) > written
                counts.append(NodeCounts(written - changed, changed, 0, is_cut, moves))
        return sum_counts(counts)

    def _new_markup(self) -> int:
        before, after = (Counter(middle) for middle in self._middles)
        pasted = Counter(self.lines[at] for at in self.moved)
        return (_markup(after - before - pasted) - _markup(before - after)).total()

    def _typed(self, hunk: _Hunk) -> Iterator[tuple[Replacement, slice]]:
        """Yield the gaps that no text from elsewhere fills, if any words were left around them."""
        if hunk.gaps and sum(span.stop - span.start for _, span in hunk.gaps) < len(hunk.origins):
            words = _words(self.lines, hunk.new)
            for went, span in hunk.gaps:
                if all(origin == NEW for origin in hunk.origins[span]):
                    yield (" ".join(went), " ".join(words[span])), span

    def _paragraph_bounds(self, hunk: _Hunk) -> list[int]:
        starts = [span.start for at, span in self._spans(hunk) if not self.lines[at].runs_on]
        return sorted({0, *starts, len(hunk.origins)})

    def _spans(self, hunk: _Hunk) -> Iterator[tuple[int, slice]]:
        """Yield each new line, and where its words are among the hunk's."""
        ends = accumulate((self.lines[at].words.count(" ") + 1 for at in hunk.new), initial=0)
        return zip(hunk.new, (slice(*pair) for pair in pairwise(ends)), strict=True)


class LineMemory:
    """Every line that stood in any file, so that text keeps its age when it is copied or back."""

    def __init__(self) -> None:
        self._lines: dict[int, tuple[Origins, int]] = {}

    def remember(self, text: TracedText, places: Iterable[int], page: int) -> None:
        for at in places:
            if len(text.origins[at]) <= MAX_REMEMBERED_WORDS and (key := _key(text.lines, at)):
                self._lines[key] = text.origins[at], page

    def recall(self, draft: Draft, is_past: Callable[[Origins], bool]) -> list[int]:
        """Place the lines that are known. Return the pages that much of the draft was in."""
        unplaced, words = draft.unplaced(), Counter[int]()
        for at in unplaced:
            origins, page = self._lines.get(_key(draft.lines, at), ((), 0))
            if origins and is_past(origins):
                draft.moved[at] = origins
                words[page] += len(origins)
        total = sum(draft.lines[at].words.count(" ") + 1 for at in unplaced)
        return [page for page, size in words.items() if 4 * size >= total]


def exchange_lines(drafts: Sequence[Draft]) -> None:
    """Place the lines that went whole from one file of a commit to another.

    A short line, such as "Example", counts only with its neighbours.
    """
    removed = {draft: set(draft.removed) - draft.given for draft in drafts}
    leaving = {
        key: (draft, at)
        for draft, places in removed.items()
        for at in sorted(places)
        if (key := _key(draft.old.lines, at))
    }
    for draft in drafts if leaving else ():
        waiting = set(draft.unplaced())
        for first in sorted(waiting):
            if first in waiting and (found := leaving.get(_key(draft.lines, first))):
                donor, start = found
                for step in (1, -1):
                    at, source = first + min(step, 0), start + min(step, 0)
                    while (
                        at in waiting
                        and source in removed[donor]
                        and draft.lines[at].words == donor.old.lines[source].words
                    ):
                        draft.moved[at] = donor.old.origins[source]
                        donor.given.add(source)
                        waiting.remove(at)
                        at, source = at + step, source + step


def leftovers(drafts: Iterable[Draft]) -> Phrases:
    return Phrases([(one.old, [at for at in one.removed if at not in one.given]) for one in drafts])


def _carry_over(hunk: _Hunk, old: list[str], origins: list[int], new: list[str]) -> None:
    start, end = _common_ends(old, new)
    middles = old[start : len(old) - end], new[start : len(new) - end]
    runs = matching_runs(*middles) if all(middles) else []
    # In a rewritten passage, a "the" that both texts happen to have is no survivor.
    if 2 * (start + end + sum(size for _, _, size in runs)) < max(len(old), len(new)):
        runs = [run for run in runs if run[2] >= PHRASE]
    hunk.origins += origins[:start]
    old_at = new_at = 0
    for old_start, new_start, size in (*runs, (len(middles[0]), len(middles[1]), end)):
        if old_start > old_at or new_start > new_at:
            first = len(hunk.origins)
            hunk.origins += [NEW] * (new_start - new_at)
            hunk.gaps.append((middles[0][old_at:old_start], slice(first, len(hunk.origins))))
        hunk.origins += origins[start + old_start : start + old_start + size]
        old_at, new_at = old_start + size, new_start + size


def _key(lines: Sequence[Line], at: int) -> int:
    """Name a line, a short one together with those after it. 0 if they are too short."""
    size = 0
    for end in range(at, len(lines)):
        size += len(lines[end].words.replace(" ", "").encode(errors="replace"))
        if size >= MIN_COPIED_BYTES:
            return hash(tuple(line.words for line in lines[at : end + 1]))
    return 0


def _common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Return how many items are the same at the start, and how many more at the end."""
    most = min(len(old), len(new))
    start = next(compress(count(), map(ne, old, new)), most)
    end = next(compress(range(most - start), map(ne, reversed(old), reversed(new))), most - start)
    return start, end


def _shifted(places: range, by: int) -> range:
    return range(places.start + by, places.stop + by)


def _words(lines: Sequence[Line], places: Iterable[int]) -> list[str]:
    return [word for at in places for word in lines[at].words.split(" ")]


def _markup(lines: Counter[Line]) -> Counter[str]:
    blocks = (line.block for line in lines.elements())
    return Counter(node for block in blocks for node in (block.tag, *block.links) if node)


def _preferring(first: Sequence[int], second: Sequence[int]) -> Origins:
    return tuple(other if one == NEW else one for one, other in zip(first, second, strict=True))
