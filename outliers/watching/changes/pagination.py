"""Posts that new ones pushed from one page of a forum to the next are not new."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from outliers.watching.changes.alignment import hunks
from outliers.watching.changes.lines import HEADINGS, Line, lines_of
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.snapshots import Block, Snapshot, digest

PUSHED = "pushed from or to another page"

_PAGED_URL = re.compile(r"(?:page|seite|[?&](?:start|offset|pg))[-_=/]?\d", re.IGNORECASE)
_PAGER = re.compile(
    r"(?:\W|\d|next|prev(?:ious)?|older|newer|first|last|page|posts|weiter|zurück){1,60}",
    re.IGNORECASE,
)


class _Post(NamedTuple):
    """A row or card at some depth of nesting, or else a single line."""

    fingerprint: str
    positions: tuple[int, ...]
    """Among the blocks of the main text."""
    lines: tuple[Line, ...]

    @property
    def is_record(self) -> bool:
        return bool(self.lines[0].block.records)


class Shift(NamedTuple):
    """Positions in the main text: of lines that left the old page, and that reached the new."""

    left: set[int]
    arrived: set[int]


def is_paged(url: str, blocks: Iterable[Block]) -> bool:
    return bool(_PAGED_URL.search(url)) or any(map(_is_pager, blocks))


def _is_pager(block: Block) -> bool:
    return bool(block.links) and len(block.text) > 2 and bool(_PAGER.fullmatch(block.text))


def fingerprints(snapshot: Snapshot) -> frozenset[str]:
    """Return the fingerprints by which this page's posts are known when they turn up on another."""
    lines = _plain_lines(snapshot)
    return frozenset(post.fingerprint for depth in _depths(lines) for post in _posts(lines, depth))


def line_fingerprints(snapshot: Snapshot, blocks: Container[Block]) -> list[str]:
    return [_fingerprint([line]) for line in _plain_lines(snapshot) if line.block in blocks]


def find_shift(old: Snapshot, new: Snapshot, seen: Container[str], memory: Memory) -> Shift:
    """Look for a list whose posts slid along, from the outermost level of nesting inwards."""
    before, after = _plain_lines(old), _plain_lines(new)
    dropped = set(memory.dropped)
    shift = Shift(set(), set())
    for depth in _depths(after):
        old_lists, new_lists = (
            _lists(before, depth, shift.left),
            _lists(after, depth, shift.arrived),
        )
        for place, posts in new_lists.items():
            left, come = _slide(old_lists[place], posts, old.paged or new.paged)
            known = [post for post in come if post.fingerprint in seen]
            arrived = [
                post
                for post in known
                if not all(_fingerprint([one]) in dropped for one in post.lines)
            ]
            if arrived or (left and (new.paged or left[0].is_record)):
                shift.left.update(at for post in left for at in post.positions)
                shift.arrived.update(at for post in arrived for at in post.positions)
    return shift


def _slide(old: list[_Post], new: list[_Post], paged: bool) -> tuple[list[_Post], list[_Post]]:
    """Return the posts that left by one end of a list, and those that came in."""
    found = hunks([post.fingerprint for post in old], [post.fingerprint for post in new])
    if found == [(range(len(old)), range(len(new)))] and old:
        return (old, new) if _is_turnover(old, new, paged) else ([], [])
    inserted = [added for removed, added in found if not removed]
    at_ends = [added for added in inserted if added.start == 0 or added.stop == len(new)]
    come = [new[at] for added in (inserted if paged else at_ends) for at in added]
    cuts = [removed for removed, added in found if not added]
    left = [old[at] for cut in cuts if cut.start == 0 or cut.stop == len(old) for at in cut]
    if not come:
        return [], []
    # Otherwise it may be a stock phrase, such as "Free delivery", added to a list of features.
    is_post = come[0].is_record and (come[0] is new[0] or len(come[0].lines) > 1) and bool(old)
    return (left, come) if left or paged or is_post else ([], [])


def _is_turnover(old: list[_Post], new: list[_Post], paged: bool) -> bool:
    """Tell a page of other posts from an edit to every line, such as new prices."""
    lines = [[line for post in posts for line in post.lines] for posts in (old, new)]
    is_priced = any(value.kind == "price" for line in lines[1] for value in line.values)
    if is_priced and [line.shape for line in lines[0]] == [line.shape for line in lines[1]]:
        return False
    return len(new) > 1 and (paged or (new[0].is_record and len(old) > 1))


def seen_positions(new: Snapshot, seen: Container[str]) -> set[int]:
    """Return the lines that stood somewhere on the site, with the rest of their post."""
    lines = _plain_lines(new)
    depths = _depths(lines)
    return {
        at
        for depth in depths
        for post in _posts(lines, depth)
        for at, line in zip(post.positions, post.lines, strict=True)
        if post.fingerprint in seen and (depth < len(line.block.records) or not line.block.records)
    }


def holds_only_old_posts(new: Snapshot, seen: set[int]) -> bool:
    """A forum's new last page has a heading and a pager of its own, but no post of its own."""
    blocks = [block for block in new.blocks if block.zone == "main"]
    old = [block for at, block in enumerate(blocks) if at in seen]
    own = [block for at, block in enumerate(blocks) if at not in seen and not _is_pager(block)]
    if not old or len(own) > 2 or any(len(block.text) > 60 for block in own):
        return False
    is_listing = new.paged or (not own and any(block.records for block in old))
    places = {block.place for block in old if block.records}
    return is_listing and all(
        block.place not in places
        and (block.tag in HEADINGS or block.links or re.search(r"(?i)page \d", block.text))
        for block in own
    )


def _plain_lines(snapshot: Snapshot) -> list[Line]:
    """A fingerprint must not depend on one page's rules or memory."""
    return lines_of(snapshot, "main", Memory(), {})


def _depths(lines: Sequence[Line]) -> range:
    """The last depth lies inside every record, so there each line stands alone."""
    return range(max((len(line.block.records) for line in lines), default=0) + 1)


def _posts(lines: Sequence[Line], depth: int) -> list[_Post]:
    def owner(at: int) -> int:
        records = lines[at].block.records
        return records[depth] if depth < len(records) else -1 - at

    groups = [tuple(group) for _, group in groupby(range(len(lines)), owner)]
    members = [tuple(lines[at] for at in group) for group in groups]
    return [
        _Post(_fingerprint(one), group, one) for group, one in zip(groups, members, strict=True)
    ]


def _lists(lines: Sequence[Line], depth: int, taken: set[int]) -> dict[str, list[_Post]]:
    """Return the posts that begin at this depth, by the part that they play in the markup."""
    lists = defaultdict(list)
    for post in _posts(lines, depth):
        block = post.lines[0].block
        is_here = len(block.records) > depth or (depth == 0 and not block.records)
        if is_here and post.positions[0] not in taken:
            lists[block.place].append(post)
    return lists


def _fingerprint(lines: Sequence[Line]) -> str:
    return digest(*sorted(map(_stable_text, lines)))


def _stable_text(line: Line) -> str:
    """A bare number in a post is its position or its score, and those move."""
    is_loose = line.is_bare and all(value.kind == "number" for value in line.values)
    return line.shape if is_loose and line.block.records else line.key
