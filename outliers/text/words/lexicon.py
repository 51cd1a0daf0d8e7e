"""A list of words in three arrays, which merge and travel without a Python object for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outliers.text.words.arrays import mixed, offsets_of, ranges

GAP = ord(" ")
_HASHED_PLACES = 256
_BYTE_HASHES = mixed(mixed(mixed(np.arange(1, 256 * _HASHED_PLACES + 1, dtype=np.uint64))))


@dataclass(frozen=True)
class Lexicon:
    codes: np.ndarray
    """The words in UTF-8, with a space after each."""
    sizes: np.ndarray
    """Bytes of each word and its space. A word has at most 40 characters, so one byte holds it."""
    hashes: np.ndarray
    """64 bits for each word, the same in every process. They stand for the word itself."""

    @classmethod
    def of_codes(cls, codes: np.ndarray) -> "Lexicon":
        offsets = np.concatenate([[0], np.flatnonzero(codes == GAP) + 1])
        places = ranges(np.zeros(len(offsets) - 1, np.int64), offsets)
        hashes = np.add.reduceat(_BYTE_HASHES[places * 256 + codes], offsets[:-1])
        return cls(codes, np.diff(offsets).astype(np.uint8), hashes)

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Lexicon":
        return cls.of_codes(np.frombuffer(" ".join([*words, ""]).encode(), np.uint8))

    @classmethod
    def of_parts(cls, parts: Sequence["Lexicon"]) -> "Lexicon":
        columns = zip(*((part.codes, part.sizes, part.hashes) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.hashes)

    def words(self) -> list[str]:
        return self.codes.tobytes().decode().split(" ")[:-1]

    def take(self, places: np.ndarray) -> "Lexicon":
        sizes = self.sizes[places]
        codes = self.codes[ranges(offsets_of(self.sizes)[places], offsets_of(sizes))]
        return Lexicon(codes, sizes, self.hashes[places])

    def rough_order(self) -> np.ndarray:
        """Return the places of the words, in order of their first eight bytes."""
        padded = np.concatenate([self.codes, np.zeros(8, np.uint8)])
        eights = np.ndarray(len(self.codes), ">u8", padded, strides=(1,))
        return np.argsort(eights[offsets_of(self.sizes)[:-1]].astype(np.uint64))
