"""Line up two sequences in bounded time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import LCSseq

Hunk = tuple[range, range]
"""The positions of a removed run and of the run that took its place. One may be empty."""

_MAX_CELLS = 400_000_000
"""The exact method keeps one bit for each pair of items."""


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    found = []
    old_at = new_at = 0
    for old_start, new_start, size in (*matching_runs(old, new), (len(old), len(new), 0)):
        if old_start > old_at or new_start > new_at:
            found.append((range(old_at, old_start), range(new_at, new_start)))
        old_at, new_at = old_start + size, new_start + size
    return found


def matching_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int, int]]:
    """Return the common runs in order, as their two starts and their length."""
    codes: dict[Hashable, int] = {}
    first, second = ([codes.setdefault(item, len(codes)) for item in side] for side in (old, new))
    if len(first) * len(second) <= _MAX_CELLS:
        return list(_exact_runs(first, second, 0, 0))
    runs: list[tuple[int, int, int]] = []
    old_at = new_at = 0
    for old_end, new_end in (*_anchors(first, second), (len(first), len(second))):
        runs += _runs_between(first[old_at:old_end], second[new_at:new_end], old_at, new_at)
        runs.append((old_end, new_end, 1))
        old_at, new_at = old_end + 1, new_end + 1
    return runs[:-1]


def _runs_between(
    old: list[int], new: list[int], old_at: int, new_at: int
) -> Iterator[tuple[int, int, int]]:
    """Align slice by slice where there is too much, which may miss matches but invents none."""
    step = int(_MAX_CELLS**0.5) if len(old) * len(new) > _MAX_CELLS else len(old) + len(new)
    for start in range(0, min(len(old), len(new)), step or 1):
        part = slice(start, start + step)
        yield from _exact_runs(old[part], new[part], old_at + start, new_at + start)


def _exact_runs(
    old: list[int], new: list[int], old_at: int, new_at: int
) -> Iterator[tuple[int, int, int]]:
    for run in LCSseq.editops(old, new).as_matching_blocks():
        if run.size:
            yield old_at + run.a, new_at + run.b, run.size


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Return the longest chain of items that occur once on each side, as patience diff does."""
    old_counts, new_counts = Counter(old), Counter(new)
    in_new = {code: at for at, code in enumerate(new) if new_counts[code] == old_counts[code] == 1}
    pairs = [(at, in_new[code]) for at, code in enumerate(old) if code in in_new]
    ends: list[int] = []
    lengths = []
    for _, at in pairs:
        length = bisect_left(ends, at)
        ends[length : length + 1] = [at]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
