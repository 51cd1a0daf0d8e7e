"""Look up many words at once."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


class WordIndex:
    """Distinct words, found by their 64-bit hashes.

    A large dict misses the processor's cache several times for each word; one pass through
    sorted hashes does not.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(words)
        hashes = _hashes(self._words)
        order = np.argsort(hashes)
        self._hashes, self._places = np.append(hashes[order], 0), np.append(order, -1)

    def __len__(self) -> int:
        return len(self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordIndex, (self._words,)  # Another process hashes strings differently.

    def places(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's place among those that were given, or -1."""
        hashes = _hashes(words)
        order = np.argsort(hashes)
        found = np.empty(len(words), np.intp)
        found[order] = np.searchsorted(self._hashes[:-1], hashes[order])
        return np.where(self._hashes[found] == hashes, self._places[found], -1)


def _hashes(words: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(hash, words), np.int64, len(words))
