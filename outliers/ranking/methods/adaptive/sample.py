"""The documents that a model is fitted on, lined up with the dictionary."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.methods.adaptive.signals import (
    View,
    Vocabulary,
    log_lengths_of,
    views_of,
    without_columns,
)
from outliers.text.analyzer import Analyzer
from outliers.text.terms import FORM, Terms, document_frequencies, unit_rows

_GENERAL_FLOOR = 2e-6
# Pieces of web and e-mail addresses are common in any text, though word lists lack them.
_ADDRESS_PARTS = ("http", "https", "www", "com", "org", "net", "edu", "gov", "html")
_ADDRESS_FREQUENCY = 0.01
_PRIOR_SHARE = 0.03
_FOCUS = 3.0
_DENSE_SHARE = 0.04


class Sample:
    def __init__(
        self,
        terms: Terms,
        analyzer: Analyzer,
        dictionary: Contents | None = None,
        embeddings: np.ndarray | None = None,
        example_embeddings: np.ndarray | None = None,
    ) -> None:
        self.terms = terms
        self.size = len(terms)
        self.log_lengths = log_lengths_of(terms)
        self.is_stem = np.arange(len(terms.keys)) < terms.stem_count
        self.frequencies = document_frequencies(terms.counts)
        self.profiles = unit_rows(terms.damped)
        """Damped counts at unit length, as a dictionary stores their mean."""
        self.general = general_frequencies(terms.keys, analyzer)
        self.dictionary = dictionary
        self.examples = dictionary.examples if dictionary else 0
        self.listed, self.example_frequencies, self.example_weights = look_up(terms, dictionary)
        self.example_embeddings = example_embeddings

        together = self.frequencies + self.example_frequencies
        self.idf = np.log((self.size + self.examples + 1) / (together + 1)) + 1
        self.shared = together >= 2
        frequencies = terms.counts.sum(axis=0) / terms.word_counts.sum()
        self.focus = np.sqrt(frequencies / (frequencies + _FOCUS * self.general))
        self.prior = max(2.0, _PRIOR_SHARE * float(np.median(terms.stem_counts.sum(axis=1))))
        self.views = views_of(terms, self.idf, self.focus, self.prior, self.shared)
        if embeddings is not None:
            self.views["meaning"] = embeddings
        self._vectors: dict[View, Any] = {}
        self._similarities: dict[View, np.ndarray] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        columns = {key: column for column, key in enumerate(self.terms.keys)}
        return Vocabulary(columns, np.append(self.idf, 0.0), np.append(self.focus, 0.0), self.prior)

    def vectors(self, view: View) -> Any:
        """Return a view at unit length, without the terms that only one document uses."""
        if view not in self._vectors:
            whole = self.views[view]
            self._vectors[view] = (
                whole if view == "meaning" else without_columns(whole, self.shared)
            )
        return self._vectors[view]

    def similarities(self, view: View) -> np.ndarray:
        if view not in self._similarities:
            self._similarities[view] = gram(self.vectors(view))
        return self._similarities[view]

    def squared_norms(self, view: View) -> np.ndarray:
        vectors = self.vectors(view)
        return (vectors * vectors).sum(axis=1)


def gram(vectors: Any) -> np.ndarray:
    """Return all dot products: by BLAS for the common terms, and sparsely for the rare."""
    if not sparse.issparse(vectors):
        return vectors.astype(np.float64) @ vectors.T
    common = document_frequencies(vectors) > _DENSE_SHARE * vectors.shape[0]
    dense, rare = vectors[:, common].toarray(), without_columns(vectors, ~common)
    return dense @ dense.T + (rare @ rare.T).toarray()


def general_frequencies(keys: list[str], analyzer: Analyzer) -> np.ndarray:
    addresses = dict.fromkeys(analyzer.stems(_ADDRESS_PARTS), _ADDRESS_FREQUENCY)
    general = analyzer.general_frequencies() | addresses
    return np.maximum([general.get(key, 0.0) for key in keys], _GENERAL_FLOOR)


def look_up(terms: Terms, dictionary: Contents | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return whether each term is in the dictionary, in how many examples, and its weight."""
    listed = np.zeros(len(terms.keys), dtype=bool)
    documents, weights = np.zeros((2, len(terms.keys)))
    if dictionary:
        forms = [key.removeprefix(FORM) for key in terms.keys[terms.stem_count :]]
        for column, entry in enumerate(
            dictionary.terms.find(terms.stems) + dictionary.forms.find(forms)
        ):
            if entry:
                listed[column] = True
                documents[column], weights[column] = entry.documents, entry.weight
    return listed, documents, weights
