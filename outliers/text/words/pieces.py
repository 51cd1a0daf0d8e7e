"""Cut texts at ASCII gaps and number the distinct pieces, with no Python step for each word."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from outliers.text.words.arrays import mixed, numbered, offsets_of, ranges
from outliers.text.words.lexicon import GAP

# Lower-cases ASCII letters, blanks other ASCII, and leaves the bytes of other characters.
_FOLD = bytes(
    code if code > 127 else ord(chr(code).lower()) if chr(code).isalpha() else GAP
    for code in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], dtype=np.uint64)
_KEYED_BYTES = 16


class Pieces(NamedTuple):
    codes: np.ndarray
    """The distinct pieces in UTF-8, with a space after each."""
    sizes: np.ndarray
    """Bytes of each, with its space."""
    sequence: np.ndarray
    """Each piece of the texts, as its number among the distinct ones."""
    offsets: np.ndarray
    """Where each text starts in `sequence`, and where the last one ends."""


def cut_into_pieces(texts: Sequence[bytes]) -> Pieces:
    data = b" ".join([b"", *texts, b" " * _KEYED_BYTES]).translate(_FOLD)
    codes = np.frombuffer(data, np.uint8)
    is_gap = codes == GAP
    edges = np.flatnonzero(is_gap[1:] != is_gap[:-1])
    starts, sizes = edges[::2] + 1, edges[1::2] - edges[::2]
    distinct, sequence = numbered(_keys(data, starts, sizes))
    spaced = sizes[distinct] + 1
    text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    return Pieces(
        codes[ranges(starts[distinct], offsets_of(spaced))],
        spaced,
        sequence,
        np.searchsorted(starts, text_starts),
    )


def _keys(data: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return 64 bits for each piece: its very bytes if they fit, else a hash or a number."""
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    keys = eights[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    longer = np.flatnonzero(sizes > 8)
    rest = eights[starts[longer] + 8] & _FIRST_BYTES.take(sizes[longer] - 8, mode="clip")
    keys[longer] = mixed(mixed(keys[longer])) + rest
    longest = longer[sizes[longer] > _KEYED_BYTES]
    # No piece starts with a zero byte, so these numbers are no other piece's bytes.
    numbers: dict[bytes, int] = defaultdict(count(0, 256).__next__)
    spans = map(slice, starts[longest].tolist(), (starts[longest] + sizes[longest]).tolist())
    keys[longest] = list(map(numbers.__getitem__, map(data.__getitem__, spans)))
    return keys
