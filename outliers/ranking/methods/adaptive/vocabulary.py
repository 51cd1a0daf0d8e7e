"""The sample's terms, and the weighted views of a page that they give."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.methods.adaptive.similarity import rounded
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import (
    FORM,
    Terms,
    by_entry,
    document_frequencies,
    row_sums,
    with_values,
)
from outliers.text.words.word_index import WordIndex

_RAREST = 2e-6
# Pieces of web and e-mail addresses are common in any text, though word lists lack them.
_ADDRESS_PARTS = ("http", "https", "www", "com", "org", "net", "edu", "gov", "html")
_ADDRESS_FREQUENCY = 0.01
_FOCUS = 2.0


@dataclass(frozen=True)
class TermColumns:
    """What is known of each term of some pages."""

    places: np.ndarray
    """Its column in the vocabulary. The last stands for every term that the sample lacks."""
    is_stem: np.ndarray
    general: np.ndarray
    """Its frequency in general language."""
    weights: dict[str, np.ndarray]
    """For each view, its weight in a page of the sample, and in one that joins the sample."""


class Vocabulary:
    def __init__(self, terms: Terms, analyzer: Analyzer, dictionary: Contents | None) -> None:
        self._analyzer = analyzer
        self._places = WordIndex(terms.keys)
        self._words = max(int(terms.word_counts.sum()), 1)
        self._examples = example_statistics(dictionary, terms.keys)[0]
        self._documents = len(terms) + (dictionary.examples if dictionary else 0)
        self._frequencies = np.append(document_frequencies(terms.counts), 0)
        self.own = self._columns(terms, np.arange(len(terms.keys)))

    def __len__(self) -> int:
        return len(self._frequencies)

    def places_of(self, keys: list[str]) -> np.ndarray:
        places = self._places.places(keys)
        return np.where(places < 0, len(self._places), places).astype(np.int32)

    def locate(self, terms: Terms) -> TermColumns:
        return self._columns(terms, self.places_of(terms.keys))

    def view(
        self, name: str, terms: Terms, columns: TermColumns, joining: np.ndarray | None = None
    ) -> sparse.csr_array:
        """Return pages at unit length. `joining` marks those that have no twin in the sample."""
        damped = terms.damped
        which = 0 if joining is None else by_entry(damped, joining * damped.shape[1])
        values = damped.data * columns.weights[name].ravel()[which + damped.indices]
        norms = np.maximum(np.sqrt(row_sums(damped, values**2)), 1e-12)
        return self.aligned(with_values(damped, rounded(values / by_entry(damped, norms))), columns)

    def aligned(self, matrix: sparse.sparray, columns: TermColumns) -> sparse.csr_array:
        """Move a matrix to the vocabulary's columns, without its zeros and its unknown terms."""
        matrix = sparse.csr_array(matrix)
        places = columns.places[matrix.indices]
        kept = np.flatnonzero((places < len(self._places)) & (matrix.data != 0))
        offsets = np.searchsorted(kept, matrix.indptr).astype(np.int32)
        shape = (matrix.shape[0], len(self))
        return sparse.csr_array((matrix.data[kept], places[kept], offsets), shape)

    def _columns(self, terms: Terms, places: np.ndarray) -> TermColumns:
        is_stem = np.arange(len(places)) < terms.stem_count
        general = np.full(len(places), _RAREST)
        general[is_stem] = general_frequencies(terms.stems, self._analyzer)
        pages = self._frequencies[places] + np.array([[0], [1]])
        documents = pages + np.append(self._examples, 0)[places]
        # A term that no other page uses says nothing of which pages are alike.
        idf = (np.log((self._documents + 1) / (documents + 1)) + 1) * (documents > 1)
        focus = np.sqrt(pages / (pages + _FOCUS * general * self._words))
        weights = {"topic": idf * focus * is_stem, "all": idf, "style": idf * terms.is_stop_word}
        return TermColumns(places.astype(np.int32), is_stem, general, weights)


def general_frequencies(stems: list[str], analyzer: Analyzer) -> np.ndarray:
    index, frequencies = _general_language(analyzer)
    return frequencies[index.places(stems)]


@cache
def _general_language(analyzer: Analyzer) -> tuple[WordIndex, np.ndarray]:
    """The last frequency is that of any other stem."""
    addresses = dict.fromkeys(analyzer.stems(_ADDRESS_PARTS), _ADDRESS_FREQUENCY)
    general = analyzer.general_frequencies() | addresses
    return WordIndex(general), np.maximum([*general.values(), 0.0], _RAREST)


def example_statistics(dictionary: Contents | None, keys: list[str]) -> np.ndarray:
    """Return how many examples use each term, and its mean weight in them. Stems come first."""
    statistics = np.zeros((2, len(keys)))
    if dictionary and dictionary.examples:
        stems = [key for key in keys if key[0] != FORM]
        forms = [key[1:] for key in keys[len(stems) :]]
        for column, entry in enumerate(dictionary.terms.find(stems) + dictionary.forms.find(forms)):
            if entry:
                statistics[:, column] = entry.documents, entry.weight
    return statistics
