"""Ranges and hashes in NumPy, for work that is too slow as a Python step for each word."""

import numpy as np

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_TABLE_BITS = 17
_FILTER_BITS = 19


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Lay ranges end to end: range i counts up from `starts[i]` and begins at `offsets[i]`."""
    places = np.repeat(starts - offsets[:-1], np.diff(offsets))
    places += np.arange(offsets[-1])
    return places


def sorted_distinct(values: np.ndarray) -> np.ndarray:
    """Do what `np.unique` does, several times sooner for hashes."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def is_among(hashes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Do what `np.isin` does. A table of leading bits rules most hashes out before any search."""
    shift = np.uint64(64 - _FILTER_BITS)
    table = np.zeros(1 << _FILTER_BITS, dtype=bool)
    table[known >> shift] = True
    found = table[(hashes >> shift).view(np.int64)]
    ordered, likely = np.sort(known), hashes[found]
    found[found] = ordered.take(np.searchsorted(ordered, likely), mode="clip") == likely
    return found


def mixed(hashes: np.ndarray) -> np.ndarray:
    """Scramble 64-bit numbers, one to one."""
    product = hashes * _MIXER
    product ^= product >> np.uint64(32)
    return product


def numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return one place for each distinct 64-bit key, and for every key its number among those.

    This is a hash table in rounds, several times sooner than sorting: whichever key holds a slot
    settles all its equals.
    """
    table, examples = np.empty(1 << _TABLE_BITS, np.intp), np.empty(len(keys), np.intp)
    everywhere = np.arange(len(keys))
    places, waiting, hashes = everywhere, keys, keys
    while len(places):
        hashes = mixed(hashes)
        slots = (hashes >> np.uint64(64 - _TABLE_BITS)).view(np.int64)
        table[slots] = places
        examples[places] = holders = table[slots]
        unsettled = np.flatnonzero(keys[holders] != waiting)
        places, waiting, hashes = places[unsettled], waiting[unsettled], hashes[unsettled]
    distinct = np.flatnonzero(examples == everywhere)
    everywhere[distinct] = np.arange(len(distinct))
    return distinct, everywhere[examples]
