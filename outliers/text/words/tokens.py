"""Many texts as arrays of word numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from outliers.text.words.arrays import is_among, numbered, offsets_of, ranges
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.pieces import cut_into_pieces
from outliers.text.words.splitting import MAX_WORD_LENGTH, split_lines

NO_RUN = np.iinfo(np.uint64).max
_LINE_BREAK = Lexicon.of_words(["\n"]).hashes[0]
_BASE = 0xD6E8FEB86659FD93


@dataclass(frozen=True)
class Tokens:
    """The words of several texts, end to end, at two or four bytes each."""

    lexicon: Lexicon
    numbers: np.ndarray
    offsets: np.ndarray
    """Text i is `numbers[offsets[i] : offsets[i + 1]]`."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def count(self, marked: np.ndarray) -> np.ndarray:
        """Count each text's marked tokens. This is quickest where they are few."""
        return np.diff(np.searchsorted(np.flatnonzero(marked), self.offsets))

    def without(self, marked: np.ndarray) -> "Tokens":
        offsets = self.offsets - offsets_of(self.count(marked))
        return replace(self, numbers=self.numbers[~marked], offsets=offsets)

    def only(self, marked: np.ndarray) -> "Tokens":
        return replace(self, numbers=self.numbers[marked], offsets=offsets_of(self.count(marked)))

    def take(self, rows: np.ndarray) -> "Tokens":
        offsets = offsets_of(self.lengths[rows])
        numbers = self.numbers[ranges(self.offsets[rows], offsets)]
        return replace(self, numbers=numbers, offsets=offsets)

    def compacted(self) -> "Tokens":
        """Return the same texts without the words that none of them uses."""
        used = np.zeros(len(self.lexicon), dtype=bool)
        used[self.numbers] = True
        numbers = _narrowed(np.cumsum(used) - 1)[self.numbers]
        return Tokens(self.lexicon.take(np.flatnonzero(used)), numbers, self.offsets)

    def uses_of(self, words: Lexicon) -> np.ndarray:
        """Count, for each text, its uses of any of these words."""
        return self.count(is_among(self.lexicon.hashes, words.hashes)[self.numbers])

    def shingles(self, width: int) -> np.ndarray:
        """Hash the run of `width` words, a power of two, that starts at each token.

        Where that run would leave its text, the hash is `NO_RUN`.
        """
        hashes = self.lexicon.hashes[self.numbers]
        span = 1
        while span < width:
            hashes[:-span] += hashes[span:] * np.uint64(pow(_BASE, span, 1 << 64))
            span *= 2
        near_an_end = self.offsets[:, None] - np.arange(1, width)
        hashes[near_an_end[near_an_end >= 0]] = NO_RUN
        return hashes


def tokenize(texts: Iterable[str]) -> Tokens:
    """Give the words of `split_words`, several times sooner.

    Bytes are cut at ASCII gaps, and only the few distinct pieces that this leaves in doubt go
    through the full rule.
    """
    pieces = cut_into_pieces([text.encode(errors="replace") for text in texts])
    highest = np.maximum.reduceat(pieces.codes, offsets_of(pieces.sizes)[:-1])
    plain = (highest < 128) & (pieces.sizes <= MAX_WORD_LENGTH + 1)
    in_plain = np.repeat(plain, pieces.sizes)
    doubtful = pieces.codes[~in_plain].tobytes().replace(b" ", b"\n").decode()
    spelled = Lexicon.of_words(split_lines(doubtful))
    words = Lexicon.of_parts([Lexicon.of_codes(pieces.codes[in_plain]), spelled])

    # Each piece is a range of `words`: itself if it is plain, else its line of `spelled`.
    breaks = np.flatnonzero(words.hashes == _LINE_BREAK)
    starts, counts = np.cumsum(plain) - 1, np.ones(len(plain), np.int64)
    counts[~plain] = np.diff(breaks, prepend=plain.sum() - 1) - 1
    starts[~plain] = breaks - counts[~plain]
    offsets = offsets_of(counts[pieces.sequence])
    distinct, numbers = numbered(words.hashes)
    numbers = numbers[ranges(starts[pieces.sequence], offsets)]
    return Tokens(words.take(distinct), numbers, offsets[pieces.offsets]).compacted()


def joined(parts: Sequence[Tokens]) -> Tokens:
    """Put several sets of texts under one lexicon, nearly sorted: counting terms sorts it."""
    words = Lexicon.of_parts([part.lexicon for part in parts])
    distinct, numbers = numbered(words.hashes)
    order = words.take(distinct).rough_order()
    numbers = _narrowed(np.argsort(order))[numbers]
    starts = offsets_of(np.array([len(part.lexicon) for part in parts]))
    renumbered = [numbers[start:][part.numbers] for start, part in zip(starts, parts, strict=False)]
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return Tokens(words.take(distinct[order]), np.concatenate(renumbered), offsets)


def _narrowed(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.uint16 if numbers.max(initial=0) < 1 << 16 else np.int32)
