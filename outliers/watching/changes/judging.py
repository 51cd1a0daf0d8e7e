"""The verdict on one visit."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from outliers.phrases import listed, shortened
from outliers.text.pages.problems import Problem, ProblemOutcome
from outliers.watching.changes import feeds, side_text
from outliers.watching.changes.alignment import hunks
from outliers.watching.changes.differences import Differences, Edit, Held, edits_between
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.line_pairs import LineComparer
from outliers.watching.changes.lines import lines_of
from outliers.watching.changes.main_text import MainTextComparison
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.offers import OfferChange, offer_changes
from outliers.watching.changes.pagination import (
    PUSHED,
    Shift,
    find_shift,
    holds_only_old_posts,
    line_fingerprints,
    seen_positions,
)
from outliers.watching.changes.snapshots import Block, FeedEntry, Snapshot
from outliers.watching.changes.summaries import item_edits, offer_edits, summary_of
from outliers.watching.changes.topics import check_topic

Outcome = Literal["first", "same", "noise", "changed"] | ProblemOutcome

_BUSY_WORDS = re.compile(
    r"\b(?:busy|try again|come back|be back|back soon|temporarily|maintenance|overloaded"
    r"|too many|timed out|went wrong|50[0234])\b",
    re.IGNORECASE,
)
_IGNORED = "an ignore rule"
_MAX_BUSY_LENGTH = 300
_MAX_HELD = 50
_MAX_HELD_LENGTH = 300


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    summary: str
    memory: Memory
    """To be passed in at the next visit."""
    edits: tuple[Edit, ...] = ()
    held: tuple[Held, ...] = ()
    topic: str | None = None
    """Why the page seems to have changed its subject."""
    pushed: bool = False
    """Whether it gained posts from the site's other pages, and nothing new."""
    remarks: tuple[str, ...] = ()
    problem: Problem | None = None
    offer_changes: tuple[OfferChange, ...] = ()
    new_items: tuple[FeedEntry, ...] = ()
    """These two also stand first among the edits."""

    @property
    def usable(self) -> bool:
        """Whether the snapshot shows the page, so that the next one can be judged against it."""
        return self.problem is None


def judge(
    last: Snapshot | None,
    new: Snapshot,
    memory: Memory,
    *,
    ignore: IgnoreRules | None = None,
    seen: Container[str] = (),
) -> Judgement:
    """Judge a snapshot against the last usable one. `seen` holds the site's `fingerprints`."""
    if problem := new.problem or _busy_notice(last, new):
        topic = problem.reason if problem.status == "topic" else None
        return Judgement(problem.outcome, problem.reason, memory, topic=topic, problem=problem)
    if last is None:
        return _first(new, memory, seen)
    if (last.blocks, last.title, last.offer, last.entries) == (
        new.blocks,
        new.title,
        new.offer,
        new.entries,
    ):
        return Judgement("same", "no change in the text", memory.after_quiet_visit())
    texts = {block.text for block in (*last.blocks, *new.blocks)} if ignore else set()
    ignored, remarks = ignore.apply(texts) if ignore else ({}, [])
    changes = offer_changes(last.offer, new.offer) if last.offer and new.offer else []
    changes = [one for one in changes if not _is_ignored(one, ignored)]
    if new.is_exact:
        differences = _compare_exactly(last, new, ignored)
        if last.is_checksum and new.is_checksum and differences.edits:
            summary = f"the file changed: {new.text}"
            return Judgement("changed", summary, memory, tuple(differences.edits))
        return _verdict(differences, memory.after_quiet_visit(), remarks, changes=changes)
    if last.entries is not None and new.entries is not None:
        return _judge_feed(last, new, memory, ignored, remarks)
    differences = _compare(last, new, memory, ignored, seen)
    dropped = (
        line_fingerprints(last, set(differences.dropped)) if seen and differences.dropped else []
    )
    memory = memory.after_visit(differences.noise_evidence, differences.falls, dropped)
    verdict = _verdict(differences, memory, remarks, changes=changes)
    return _with_topic(verdict, last, new) if differences.edits else verdict


def _is_ignored(change: OfferChange, ignored: Mapping[str, str]) -> bool:
    return any(change.new in line and change.new not in rest for line, rest in ignored.items())


def _judge_feed(
    last: Snapshot,
    new: Snapshot,
    memory: Memory,
    ignored: Mapping[str, str],
    remarks: Sequence[str],
) -> Judgement:
    turnover = feeds.turnover(last, new, memory.dropped)
    differences = _compare(*feeds.shared_parts(last, new), memory, ignored, ())
    items = [one for one in turnover.new if ignored.get(one.title) != ""]
    differences.held += [
        *(Held(_IGNORED, "", one.title) for one in turnover.new if ignored.get(one.title) == ""),
        *(Held(feeds.RETURNED, "", one.title) for one in turnover.returned),
        *(Held(feeds.AGED_OUT, one.title, "") for one in turnover.aged_out),
    ]
    dropped = [one.key for one in turnover.aged_out]
    memory = memory.after_visit(differences.noise_evidence, differences.falls, dropped)
    return _verdict(differences, memory, remarks, items=items)


def _compare_exactly(last: Snapshot, new: Snapshot, ignored: Mapping[str, str]) -> Differences:
    def watched(snapshot: Snapshot) -> tuple[list[Block], list[str]]:
        blocks = [block for block in snapshot.blocks if ignored.get(block.text, block.text)]
        return blocks, [ignored.get(block.text, block.text) for block in blocks]

    (before, old_texts), (after, new_texts) = watched(last), watched(new)
    differences = Differences()
    for gone, come in hunks(old_texts, new_texts):
        differences.edits += edits_between([before[at] for at in gone], [after[at] for at in come])
    _hold_ignored(last, new, ignored, differences)
    return differences


def _busy_notice(last: Snapshot | None, new: Snapshot) -> Problem | None:
    """Know a busy page in a site's own words: the text has shrunk to an excuse."""
    size = len(new.text)
    if (
        last is None
        or new.selected
        or new.entries is not None
        or size > _MAX_BUSY_LENGTH
        or 3 * size > len(last.text)
    ):
        return None
    if _BUSY_WORDS.search(new.text) and not _BUSY_WORDS.search(
        " ".join(set(new.lines) & set(last.lines))
    ):
        return Problem("busy", f"a busy page: {shortened(' '.join(new.lines), 80)}")
    return None


def _first(new: Snapshot, memory: Memory, seen: Container[str]) -> Judgement:
    known = seen_positions(new, seen) if seen else set()
    pushed = holds_only_old_posts(new, known)
    fresh = [line for position, line in enumerate(new.lines) if position not in known]
    edits = () if pushed else tuple(Edit("", line) for line in fresh)
    summary = "only posts from other pages" if pushed else "first version"
    return Judgement("first", summary, memory.after_quiet_visit(), edits, pushed=pushed)


def _compare(
    last: Snapshot, new: Snapshot, memory: Memory, ignored: Mapping[str, str], seen: Container[str]
) -> Differences:
    differences = Differences()
    comparer = LineComparer(last.time, new.time, memory, differences, new.selected)
    if seen:
        last, new = _without_pushed(last, new, find_shift(last, new, seen, memory), differences)
    before, after = (lines_of(one, "main", memory, ignored) for one in (last, new))
    MainTextComparison(before, after, comparer).run(side_text.rezoned_texts(last, new))
    before, after = (lines_of(one, "side", memory, ignored) for one in (last, new))
    side_text.compare_side_text(before, after, comparer)
    if not (new.offer and new.offer.price):  # Beside a product, these are other products.
        flips = side_text.stock_flips(last, new)
        differences.edits += (one for one in flips if ignored.keys().isdisjoint((one.old, one.new)))
    side_text.hold_zone_changes(last, new, "advert", side_text.ADVERT, differences)
    side_text.hold_zone_changes(last, new, "boilerplate", side_text.OUTSIDE, differences)
    if last.title != new.title and not new.selected:
        differences.held.append(Held(side_text.OUTSIDE, last.title, new.title))
    _hold_ignored(last, new, ignored, differences)
    return differences


def _without_pushed(
    last: Snapshot, new: Snapshot, shift: Shift, differences: Differences
) -> tuple[Snapshot, Snapshot]:
    def split(snapshot: Snapshot, positions: set[int]) -> tuple[Snapshot, str]:
        main = [block for block in snapshot.blocks if block.zone == "main"]
        rest = [block for block in snapshot.blocks if block.zone != "main"]
        kept = [block for at, block in enumerate(main) if at not in positions]
        text = " ".join(main[at].text for at in sorted(positions))
        return replace(snapshot, blocks=(*kept, *rest)), text

    (last, left), (new, arrived) = split(last, shift.left), split(new, shift.arrived)
    if left or arrived:
        differences.held.append(Held(PUSHED, left, arrived))
    return last, new


def _hold_ignored(
    last: Snapshot, new: Snapshot, ignored: Mapping[str, str], differences: Differences
) -> None:
    edited = {text for edit in differences.edits for text in (edit.old, edit.new)}
    differing = (set(last.lines) ^ set(new.lines)) & ignored.keys() - edited
    if differing:
        texts = (" ".join(filter(differing.__contains__, one.lines)) for one in (last, new))
        others = [one for one in differences.held if differing.isdisjoint((one.old, one.new))]
        differences.held[:] = [Held(_IGNORED, *texts), *others]


def _verdict(
    differences: Differences,
    memory: Memory,
    remarks: Sequence[str],
    *,
    changes: Sequence[OfferChange] = (),
    items: Sequence[FeedEntry] = (),
) -> Judgement:
    remarks = tuple(remarks)
    held = tuple(
        Held(one.reason, shortened(one.old, _MAX_HELD_LENGTH), shortened(one.new, _MAX_HELD_LENGTH))
        for one in dict.fromkeys(differences.held[:_MAX_HELD])
    )
    if differences.edits or changes or items:
        return Judgement(
            "changed",
            summary_of(differences.edits, changes, items),
            memory,
            (*offer_edits(changes, differences.edits), *item_edits(items), *differences.edits),
            held,
            remarks=remarks,
            offer_changes=tuple(changes),
            new_items=tuple(items),
        )
    if not held:
        return Judgement("same", "no change in the text", memory, remarks=remarks)
    reasons = list(dict.fromkeys(one.reason for one in held))
    summary = f"held back: {listed(reasons, 3)}"
    return Judgement("noise", summary, memory, (), held, pushed=PUSHED in reasons, remarks=remarks)


def _with_topic(verdict: Judgement, last: Snapshot, new: Snapshot) -> Judgement:
    usual = verdict.memory.topic_kept
    removed = sum(len(edit.old) for edit in verdict.edits)
    kept, reason = check_topic(last, new, usual) if 2 * removed > len(last.text) else (1.0, None)
    if reason:
        return replace(verdict, topic=reason)
    return replace(verdict, memory=replace(verdict.memory, topic_kept=round((usual + kept) / 2, 3)))
