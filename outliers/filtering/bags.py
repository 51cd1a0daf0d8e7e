"""The terms of a query and of its results, counted over one vocabulary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from outliers.filtering.hits import Passage
from outliers.filtering.vocabulary import QueryVocabulary, without_operators, words_of
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import row_sums, with_values
from outliers.text.words.vectors import has_vectors, stem_vectors, unit

_TITLE_WEIGHT = 2


class Tokens(NamedTuple):
    """The terms of all rows in reading order, a title first."""

    columns: np.ndarray
    words: np.ndarray
    """Each one's place in `spellings`."""
    spellings: list[str]
    starts: np.ndarray
    """Where each row begins, and where the last one ends."""

    @property
    def rows(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def spelling(self, row: int, column: int) -> str:
        """Return a term as the row first writes it, or nothing if it is part of a word there."""
        span = slice(self.starts[row], self.starts[row + 1])
        found = self.words[span][self.columns[span] == column]
        return self.spellings[found[0]] if len(found) else ""


@dataclass(frozen=True)
class Bags:
    """One row for each distinct result, so that copies do not vouch for each other."""

    vocabulary: QueryVocabulary
    terms: list[str]
    """The columns. The query's terms come first."""
    matches: np.ndarray
    """For each term, the column of the query's term that it is or holds, else -1."""
    tokens: Tokens
    counts: sparse.csr_array
    rows: list[int]
    """Each result's row."""
    general: np.ndarray
    rarity: np.ndarray
    """From near 0 for the commonest words of the language to near 1 for names."""
    weights: np.ndarray
    """Rarity, lowered for terms that most of these results share."""
    vectors: sparse.csr_array
    """Damped, weighted counts of unit length."""

    @cached_property
    def contexts(self) -> sparse.csr_array:
        """The vectors without the query's commonplace terms, which would make all results alike."""
        asked = len(self.vocabulary.asked)
        scale = np.ones(len(self.terms))
        scale[:asked] = (1 - (self.counts[:, :asked] > 0).mean(axis=0)) ** 2
        return with_values(self.vectors, self.vectors.data * scale[self.vectors.indices])

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @cached_property
    def word_vectors(self) -> np.ndarray:
        """A row for each term: zeros for an unknown one, and no columns in another language."""
        if has_vectors(self.vocabulary.analyzer):
            return stem_vectors(self.terms, self.vocabulary.analyzer)
        return np.zeros((len(self.terms), 0), np.float32)

    @cached_property
    def scarcity(self) -> np.ndarray:
        """For each term, how few of these results have it."""
        return self.weights / self.rarity

    @cached_property
    def embedding(self) -> np.ndarray:
        """For each row, the direction of its words' vectors."""
        return self._embedded(np.ones(len(self.terms)))

    @cached_property
    def scarce_embedding(self) -> np.ndarray:
        """The same, with less of what all these results share."""
        return self._embedded(self.scarcity)

    def _embedded(self, term_weights: np.ndarray) -> np.ndarray:
        values = (1 + np.log(self.counts.data)) * term_weights[self.counts.indices]
        return unit(with_values(self.counts, values.astype(np.float32)) @ self.word_vectors)


def count_bags(passages: Sequence[Passage], query: str, analyzer: Analyzer) -> Bags:
    vocabulary = QueryVocabulary(without_operators(query, passages), analyzer)
    columns = {term: column for column, term in enumerate(vocabulary.asked)}
    tokens, uses, rows = _read(passages, vocabulary, columns)
    shape = len(tokens.starts) - 1, len(columns)
    counts = sparse.csr_array((uses, (tokens.rows, tokens.columns)), shape=shape)
    matches = np.full(len(columns), -1)
    if pairs := [(columns[term], columns[p]) for term in columns for p in vocabulary.parts(term)]:
        compounds, parts = np.transpose(pairs)
        matches[compounds] = parts
        within = sparse.csr_array((np.ones(len(pairs)), (compounds, parts)), (shape[1], shape[1]))
        counts = counts + counts @ within
    matches[: len(vocabulary.asked)] = range(len(vocabulary.asked))

    general = vocabulary.frequencies(list(columns))
    rarity = np.maximum(-np.log(30 * general) / 10, 0.05)
    users = np.bincount(counts.indices, minlength=len(columns))
    weights = rarity * np.sqrt(np.log((shape[0] + 2) / (users + 1)))
    values = (1 + np.log(counts.data)) * weights[counts.indices]
    values /= np.repeat(np.sqrt(row_sums(counts, values**2)), np.diff(counts.indptr))
    terms, vectors = list(columns), with_values(counts, values)
    return Bags(vocabulary, terms, matches, tokens, counts, rows, general, rarity, weights, vectors)


def _read(
    passages: Sequence[Passage], vocabulary: QueryVocabulary, columns: dict[str, int]
) -> tuple[Tokens, np.ndarray, list[int]]:
    """Return the tokens, their weights and each passage's row. New terms join `columns`."""
    places: dict[str, int] = defaultdict(lambda: len(places))
    # In sorted order, so that no sum depends on the order of the input.
    numbered = {
        passage: [
            np.fromiter(map(places.__getitem__, words_of(part)), np.int32) for part in passage
        ]
        for passage in sorted(set(passages))
    }
    terms = vocabulary.terms(list(places))
    column_of = np.array(
        [columns.setdefault(term, len(columns)) if term else -1 for term in terms], np.int32
    )
    distinct: dict[tuple[bytes, ...], int] = {}
    row_of, parts = {}, []
    for passage, both in numbered.items():
        both = [part[column_of[part] >= 0] for part in both]
        key = tuple(column_of[part].tobytes() for part in both)
        if key not in distinct:
            parts += both
        row_of[passage] = distinct.setdefault(key, len(distinct))
    words, lengths = np.concatenate(parts), list(map(len, parts))
    tokens = Tokens(column_of[words], words, list(places), np.cumsum([0, *lengths])[::2])
    uses = np.repeat([_TITLE_WEIGHT, 1.0] * len(distinct), lengths)
    return tokens, uses, [row_of[passage] for passage in passages]
