"""Count terms in two views: stems carry a text's topic, word forms its genre."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import ne

import numpy as np
from scipy import sparse

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.tokens import Tokens

# Marks the key of a stop word or an inflected form. It sorts after every letter.
FORM = "\U0010ffff"


@dataclass(frozen=True)
class Terms:
    """A documents x terms table of counts. Keys are sorted, so stems come before forms."""

    keys: list[str]
    stem_count: int
    counts: sparse.csr_array
    is_stop_word: np.ndarray
    words: list[str]
    word_counts: sparse.csr_array
    word_stems: np.ndarray
    """For each word, the column of its stem, or -1 for a stop word."""

    def __len__(self) -> int:
        return self.counts.shape[0]

    @property
    def stems(self) -> list[str]:
        return self.keys[: self.stem_count]

    @cached_property
    def stem_counts(self) -> sparse.csr_array:
        return self.counts[:, : self.stem_count]

    @cached_property
    def damped(self) -> sparse.csr_array:
        """1 + ln(count): the tenth use of a word says less than the first."""
        return with_values(self.counts, 1 + np.log(self.counts.data, dtype=np.float64))

    def take(self, rows: np.ndarray) -> "Terms":
        """Return what counting only these documents would give, without stemming again."""
        counts, columns = _without_empty_columns(self.counts[rows])
        word_counts, numbers = _without_empty_columns(self.word_counts[rows])
        stems = self.word_stems[numbers]
        return Terms(
            [self.keys[column] for column in columns.tolist()],
            int(np.searchsorted(columns, self.stem_count)),
            counts,
            self.is_stop_word[columns],
            [self.words[number] for number in numbers.tolist()],
            word_counts,
            np.where(stems < 0, stems, np.searchsorted(columns, stems)),
        )

    def column_of(self, key: str) -> int:
        """Return a term's column, or -1 if no document has it."""
        column = bisect_left(self.keys, key)
        return column if self.keys[column : column + 1] == [key] else -1

    def display_words(self, columns: np.ndarray, row: int | None = None) -> list[str]:
        """Return the commonest word behind each of these terms, in one document or in all."""
        if row is None:
            numbers, counts = np.arange(len(self.words)), self.word_counts.sum(axis=0)
        else:
            numbers, counts = row_entries(self.word_counts, row)
        asked = np.zeros(len(self.keys) + 1, dtype=bool)  # The last place is for stop words.
        asked[columns] = True
        wanted = asked[self.word_stems[numbers]]
        numbers, counts = numbers[wanted], counts[wanted]
        words = [self.words[number] for number in numbers.tolist()]
        ranked = zip(counts.tolist(), words, self.word_stems[numbers].tolist(), strict=True)
        best = {column: word for _, word, column in sorted(ranked)}
        return [best.get(c) or self.keys[c].removeprefix(FORM) for c in columns.tolist()]


def count_terms(tokens: Tokens, analyzer: Analyzer) -> Terms:
    words = tokens.lexicon.words()
    stems = analyzer.stems(words)
    columns = dict.fromkeys(stems, -1)
    stem_keys = sorted(filter(None, columns))
    columns.update(zip(stem_keys, count()))
    forms = sorted(compress(count(), map(ne, words, stems)), key=words.__getitem__)
    keys = stem_keys + [FORM + words[number] for number in forms]
    # For each word, the columns of its stem and of its form.
    targets = np.full((2, len(words)), -1, dtype=np.int32)
    targets[0] = np.fromiter(map(columns.__getitem__, stems), np.int32, len(stems))
    targets[1, forms] = np.arange(len(stem_keys), len(keys))

    ones = np.ones(len(tokens.numbers), dtype=np.int32)
    sequence = (ones, tokens.numbers.astype(np.int32), tokens.offsets.astype(np.int32))
    # Two transpositions put each row in order in linear time, where sorting would not.
    by_word = sparse.csr_array(sequence, shape=(len(tokens), len(words))).tocsc()
    by_word.sum_duplicates()
    view, word = np.nonzero(targets >= 0)
    word_to_term = sparse.csc_array(
        (np.ones(len(word), dtype=np.int32), (word, targets[view, word])),
        shape=(len(words), len(keys)),
    )
    is_stop_word = np.zeros(len(keys), dtype=bool)
    is_stop_word[targets[1, targets[0] < 0]] = True
    counts = (by_word @ word_to_term).tocsr()
    return Terms(keys, len(stem_keys), counts, is_stop_word, words, by_word.tocsr(), targets[0])


def _without_empty_columns(matrix: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    used = document_frequencies(matrix) > 0
    places = np.cumsum(used, dtype=matrix.indices.dtype) - 1
    shape = (matrix.shape[0], int(used.sum()))
    kept = sparse.csr_array((matrix.data, places[matrix.indices], matrix.indptr), shape)
    return kept, np.flatnonzero(used)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Return a matrix of the same pattern."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_entries(matrix: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


def row_sums(matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Add up one value for each stored entry, by row."""
    return with_values(matrix, values) @ np.ones(matrix.shape[1])


def by_entry(matrix: sparse.csr_array, row_values: np.ndarray) -> np.ndarray:
    """Repeat each row's value for each of its stored entries."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(row_sums(matrix, matrix.data**2))
    return with_values(matrix, matrix.data / by_entry(matrix, np.maximum(lengths, 1e-12)))


def document_frequencies(matrix: sparse.csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])
