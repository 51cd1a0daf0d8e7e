"""One column for each stem of a site, and what is known of each from outside the site."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
from scipy import sparse

from outliers.auditing.trades import bundled_trades
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.stop_words import stop_words
from outliers.text.words.tokens import Tokens
from outliers.text.words.vectors import stem_vectors

_ENGLISH = Analyzer()
_MIN_COMPOUND_LENGTH = 6
_COMPOUND_STRENGTH = 0.8
_ADDRESS_WORDS = ("www", "http", "https", "html", "htm", "php", "com", "org")


class Vocabulary:
    """The first columns are the trades' pairs of words, such as "free spins"."""

    def __init__(self, lexicons: Sequence[Lexicon], languages: Sequence[str]) -> None:
        """The first language is the one to stem in."""
        self.trades = trades = bundled_trades()
        self._hashes, words = _distinct_words(lexicons)
        stems = Analyzer.of(languages[0]).stems(words)
        stop = set(_ADDRESS_WORDS).union(*map(stop_words, {*languages, "en"})) - trades.selling
        numbers: dict[str, int] = defaultdict(count(len(trades.pairs)).__next__)
        columns = [
            -1 if word in stop else numbers[stem or word]
            for word, stem in zip(words, stems, strict=True)
        ]
        self._columns = np.array(columns, np.int32)
        self.size = len(trades.pairs) + len(numbers)
        kept = np.flatnonzero(self._columns >= 0)
        self._number_pair_words(words)
        words, at = [words[place] for place in kept.tolist()], self._columns[kept]

        lists = [word_frequencies(language) for language in dict.fromkeys([*languages, "en"])]
        frequencies = np.max(
            [np.fromiter(map(known.get, words, repeat(0.0)), float) for known in lists], axis=0
        )
        self.general = np.bincount(at, frequencies, self.size).astype(np.float32)
        """Each stem's share of running text, in whichever of the site's languages it is highest."""
        self.words = [" ".join(pair) for pair in trades.pairs] + [""] * len(numbers)
        """The commonest spelling of each."""
        for place in np.lexsort((self._hashes[kept], frequencies)).tolist():
            self.words[at[place]] = words[place]
        self.selling = np.zeros(self.size, np.float32)
        self.selling[at[np.array([word in trades.selling for word in words], bool)]] = 1
        strengths = self._read_as_english()
        self._add_marks(strengths, words, at, frequencies, lists[0] | lists[-1])
        self.strengths = sparse.csr_array(strengths)
        """A column for each trade."""

    def counts_of(self, tokens: Tokens) -> sparse.csr_array:
        """Return a row for each text, with 1 under each stem that it has."""
        # Searching for the hashes in their order is several times sooner.
        order = np.argsort(tokens.lexicon.hashes)
        places = np.empty(len(order), np.intp)
        places[order] = np.searchsorted(self._hashes, tokens.lexicon.hashes[order])
        columns = self._columns[places][tokens.numbers]
        rows = np.repeat(np.arange(len(tokens), dtype=np.int32), tokens.lengths)
        halves = self._pair_words[places][tokens.numbers]
        starts = np.flatnonzero((halves[:-1] > 0) & (halves[1:] > 0))
        starts = starts[rows[starts] == rows[starts + 1]]
        rows = np.concatenate([rows, rows[starts]])
        columns = np.concatenate([columns, self._pairs[halves[starts], halves[starts + 1]]])
        kept = columns >= 0
        entries = (np.ones(kept.sum(), np.float32), (rows[kept], columns[kept]))
        counts = sparse.csr_array(entries, shape=(len(tokens), self.size))
        counts.data[:] = 1
        return counts

    def vectors_of(self, counts: sparse.csr_array) -> np.ndarray:
        """Return the sum of each row's word vectors."""
        entries = (counts.data, self._vector_rows[counts.indices], counts.indptr)
        shape = (counts.shape[0], len(self._vectors))
        return sparse.csr_array(entries, shape=shape) @ self._vectors

    def _number_pair_words(self, words: list[str]) -> None:
        pairs = self.trades.pairs
        halves = {word: n for n, word in enumerate(sorted({w for p in pairs for w in p}), 1)}
        self._pair_words = np.array([halves.get(word, 0) for word in words], np.int16)
        self._pairs = np.full((len(halves) + 1,) * 2, -1, np.int32)
        for column, (first, second) in enumerate(pairs):
            self._pairs[halves[first], halves[second]] = column

    def _read_as_english(self) -> np.ndarray:
        """Look up the vectors, and return the strengths that they give."""
        stems = _ENGLISH.stems(self.words)
        parts, known = [], []
        for start in range(0, self.size, 20_000):  # Most stems of a large site have no vector.
            vectors = stem_vectors(stems[start : start + 20_000], _ENGLISH)
            known.append(vectors.any(axis=1))
            parts.append(vectors[known[-1]].astype(np.float32))
        self.has_vector = np.concatenate(known)
        self._vectors = np.vstack([np.zeros((1, parts[0].shape[1]), np.float32), *parts])
        self._vector_rows = (np.cumsum(self.has_vector) * self.has_vector).astype(np.int32)
        columns = np.flatnonzero(self.has_vector)
        strengths = np.zeros((self.size, len(self.trades.names)), np.float32)
        strengths[columns] = self.trades.strengths_by_meaning(
            [stems[column] for column in columns.tolist()], self._vectors[1:]
        )
        return strengths

    def _add_marks(
        self,
        strengths: np.ndarray,
        words: list[str],
        columns: np.ndarray,
        frequencies: np.ndarray,
        known: dict[str, float],
    ) -> None:
        trades = self.trades
        strengths[np.arange(len(trades.pairs)), list(trades.pairs.values())] = 1
        for word, column, frequency in zip(words, columns.tolist(), frequencies, strict=True):
            may_be_compound = not frequency and len(word) >= _MIN_COMPOUND_LENGTH
            if word in trades.marks:
                strengths[column, trades.marks[word]] = 1
            elif may_be_compound and (trade := trades.trade_within(word, known)) is not None:
                strengths[column, trade] = _COMPOUND_STRENGTH


def _distinct_words(lexicons: Sequence[Lexicon]) -> tuple[np.ndarray, list[str]]:
    """Return the words in the order of their hashes, which no order of input can change."""
    merged = Lexicon.of_words([])
    for start in range(0, len(lexicons), 16):
        merged = Lexicon.of_parts([merged, *lexicons[start : start + 16]])
        merged = merged.take(np.unique(merged.hashes, return_index=True)[1])
    return merged.hashes, merged.words()
