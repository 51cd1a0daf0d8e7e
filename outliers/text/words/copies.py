"""Group exact and near copies, by one-permutation MinHash."""

from typing import NamedTuple

import numpy as np

from outliers.text.words.tokens import Tokens

_SHINGLE = 4
_BINS = 64
_BAND = 4
_MIN_OVERLAP = 0.7
_MIN_FILLED_BINS = 12
_MAX_ROUNDS = 32
_MAX_CHAIN = 16
_PAIRS_AT_ONCE = 16_384
_EMPTY = np.iinfo(np.uint16).max


class MinHashes(NamedTuple):
    signatures: np.ndarray
    """A row for each text, in which two texts agree as often as their wording does."""
    variety: np.ndarray
    """The share of each text's runs of words that are distinct, give or take an eighth."""


def min_hashes_of(tokens: Tokens) -> MinHashes:
    hashes = tokens.shingles(_SHINGLE)
    values = hashes.astype(np.uint32)
    hashes >>= np.uint64(58)
    cells = hashes.view(np.int64)
    cells += np.repeat(np.arange(len(tokens), dtype=np.int32) * _BINS, tokens.lengths)
    least = np.full(len(tokens) * _BINS, np.iinfo(np.uint32).max, dtype=np.uint32)
    np.minimum.at(least, cells, values)
    # The low bits of a minimum stay evenly spread however long the text is.
    signatures = least.astype(np.uint16).reshape(-1, _BINS)
    # A short or repetitive text has too few distinct runs to tell a copy from a coincidence.
    filled = (signatures != _EMPTY).sum(axis=1)
    expected = _BINS * -np.expm1(-tokens.lengths / _BINS)
    signatures[filled < np.maximum(_MIN_FILLED_BINS, 0.6 * expected)] = _EMPTY
    # The more distinct runs fall into a bin, the lower its minimum is.
    distinct = _BINS * filled * 2.0**32 / least.reshape(-1, _BINS).sum(axis=1, dtype=float)
    return MinHashes(signatures, distinct / np.maximum(tokens.lengths - _SHINGLE + 1, 1))


def near_copy_groups(signatures: np.ndarray) -> np.ndarray:
    """Return, for each row, its group's leader: the group's first row, which it overlaps itself.

    Overlap does not carry over: a page that changes a little each day ends as another page. So a
    row that resembles only other rows' copies waits for the next round, among its like.
    """
    leaders = np.arange(len(signatures))
    rows = leaders.copy()
    for _ in range(_MAX_ROUNDS):
        parents = _first_alike(signatures, rows, np.ones(len(rows), dtype=bool))
        roots, depths = _roots_and_depths(parents)
        leaders[rows[depths == 1]] = rows[parents[depths == 1]]
        waiting = depths > 1
        if not waiting.any():
            break
        leading = _cuts(roots, depths)
        leading[roots[waiting]] = True
        rows, leading = rows[waiting | leading], leading[waiting | leading]
        leaders[rows] = rows[_first_alike(signatures, rows, leading, ~leading)]
        rows = rows[~leading & (leaders[rows] == rows)]
    return leaders


def _first_alike(
    signatures: np.ndarray, rows: np.ndarray, offered: np.ndarray, seeking: np.ndarray | bool = True
) -> np.ndarray:
    """Return, for each place in `rows`, an earlier offered place that it overlaps, or itself."""
    first = np.arange(len(rows))
    for start in range(0, _BINS, _BAND):
        band = np.ascontiguousarray(signatures[rows, start : start + _BAND])
        usable = (band != _EMPTY).sum(axis=1) >= 2
        keys, buckets = np.unique(band.view(np.uint64)[:, 0], return_inverse=True)
        # Comparing with a bucket's first row alone keeps a crowded bucket linear.
        heads = np.full(len(keys), len(rows))
        np.minimum.at(heads, buckets[offered], np.flatnonzero(offered))
        candidates = heads[buckets]
        places = np.flatnonzero(usable & seeking & (candidates < first))
        for part in np.split(places, range(_PAIRS_AT_ONCE, len(places), _PAIRS_AT_ONCE)):
            overlaps = _overlap(signatures[rows[part]], signatures[rows[candidates[part]]])
            alike = part[overlaps >= _MIN_OVERLAP]
            first[alike] = candidates[alike]
    return first


def _roots_and_depths(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    roots, depths = parents, (parents != np.arange(len(parents))).astype(int)
    while depths[roots].any():
        roots, depths = roots[roots], depths + depths[roots]
    return roots, depths


def _cuts(roots: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Mark leaders along each long chain, which would otherwise take a round for every few rows."""
    deep = np.flatnonzero((depths > 0) & (depths % _MAX_CHAIN == 0))
    _, first = np.unique(roots[deep] * len(roots) + depths[deep], return_index=True)
    cuts = np.zeros(len(roots), dtype=bool)
    cuts[deep[first]] = True
    return cuts


def _overlap(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    agreeing = ((left == right) & (left != _EMPTY)).sum(axis=1)
    return agreeing / ((left != _EMPTY) | (right != _EMPTY)).sum(axis=1)
