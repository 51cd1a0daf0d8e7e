"""The sample that pages are compared with, and pages as the model sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.kinds import Kinds
from outliers.ranking.methods.adaptive.background import Background
from outliers.ranking.methods.adaptive.similarity import Cosines, Index, rounded
from outliers.ranking.methods.adaptive.standard import Standard
from outliers.ranking.methods.adaptive.vocabulary import TermColumns, Vocabulary
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import Terms, by_entry, row_sums, with_values
from outliers.text.words.vectors import stem_vectors, unit

# A page this like one of the sample is that page, give or take a few words.
_SAME_PAGE = 0.95
_FAMILY_SLACK = 0.9

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Pages:
    """Pages in the sample's terms. None is ever judged by its twin."""

    cosines: Mapping[str, np.ndarray | Cosines]
    """For each view, a row of cosines with the sample's pages, and 0 for the twin."""
    twins: np.ndarray
    """The page of the sample that each one is, or whose template it shares; else -1."""
    stems: sparse.csr_array
    """Damped counts, in the columns of the vocabulary."""
    twin_counts: np.ndarray
    """For each entry of `stems`, the twin's damped count of that stem."""
    general: np.ndarray
    """For each entry of `stems`, the stem's frequency in general language."""
    features: Features
    """What can be told without knowing which of the sample's pages belong."""

    def __len__(self) -> int:
        return len(self.twins)

    @cached_property
    def lengths(self) -> np.ndarray:
        return row_sums(self.stems, self.stems.data)

    @property
    def log_lengths(self) -> np.ndarray:
        return np.log1p(self.lengths)


class Sample:
    def __init__(
        self,
        terms: Terms,
        analyzer: Analyzer,
        dictionary: Contents | None,
        kinds: Kinds | None,
        embeddings: np.ndarray | None = None,
        example_embeddings: np.ndarray | None = None,
    ) -> None:
        """`kinds` is None for a language that has no word vectors."""
        self.analyzer, self.kinds = analyzer, kinds
        self.vocabulary = Vocabulary(terms, analyzer, dictionary)
        columns = self.vocabulary.own
        views = self._views(terms, columns, embeddings)
        self.standard = dictionary and Standard(
            dictionary, analyzer, self.vocabulary, kinds, example_embeddings
        )
        self.background = kinds and Background(kinds, views["vectors"])
        self._indexes = {name: Index(view) for name, view in views.items()}
        self._stems = self.vocabulary.aligned(terms.damped * columns.is_stem, columns)
        self._reach = np.full(len(terms), _SAME_PAGE)
        cosines = {name: index.among_itself() for name, index in self._indexes.items()}
        self.pages = self._pages(terms, columns, views, cosines, np.arange(len(terms)))

    def admit_family(self, members: Terms, heads: np.ndarray) -> None:
        """Take any page for a head's twin that is as like it as the members of its family are."""
        cosines = self.topic_cosines(members, self.vocabulary.locate(members))
        np.minimum.at(self._reach, heads, _FAMILY_SLACK * cosines[np.arange(len(heads)), heads])

    def topic_cosines(self, terms: Terms, columns: TermColumns) -> np.ndarray:
        return self._indexes["topic"].similarities(self.vocabulary.view("topic", terms, columns))

    def compare(self, terms: Terms, embeddings: np.ndarray | None = None) -> Pages:
        columns = self.vocabulary.locate(terms)
        likeness = self.topic_cosines(terms, columns)
        closest = likeness.argmax(axis=1)
        twins = np.where(likeness.max(axis=1) > self._reach[closest], closest, -1)
        views = self._views(terms, columns, embeddings, twins < 0)
        cosines = {name: Cosines(self._indexes[name], views[name], twins) for name in views}
        return self._pages(terms, columns, views, cosines, twins)

    def _views(
        self,
        terms: Terms,
        columns: TermColumns,
        embeddings: np.ndarray | None,
        joining: np.ndarray | None = None,
    ) -> dict[str, Any]:
        views: dict[str, Any] = {
            name: self.vocabulary.view(name, terms, columns, joining) for name in columns.weights
        }
        if self.kinds:
            views["vectors"] = rounded(text_vectors(terms, self.analyzer))
        if embeddings is not None:
            views["embedding"] = rounded(embeddings)
        return views

    def _pages(
        self,
        terms: Terms,
        columns: TermColumns,
        views: dict[str, Any],
        cosines: Mapping[str, np.ndarray | Cosines],
        twins: np.ndarray,
    ) -> Pages:
        own = terms.damped[:, : terms.stem_count]
        stems = sparse.csr_array(
            (own.data, columns.places[own.indices], own.indptr), (len(terms), self._stems.shape[1])
        )
        features: Features = {}
        if self.standard:
            features |= self.standard.features(terms, columns, views)
        if self.background:
            features |= self.background.features(views["vectors"])
        general = columns.general[own.indices]
        return Pages(cosines, twins, stems, self._twin_counts(stems, twins), general, features)

    def _twin_counts(self, stems: sparse.csr_array, twins: np.ndarray) -> np.ndarray:
        rows, counts = by_entry(stems, twins), np.zeros(stems.nnz)
        if (paired := rows >= 0).any():
            counts[paired] = self._stems[rows[paired], stems.indices[paired]]
        return counts


def text_vectors(terms: Terms, analyzer: Analyzer) -> np.ndarray:
    counts = terms.stem_counts
    damped = with_values(counts, 1 + np.log(counts.data, dtype=np.float32))
    return unit(damped @ stem_vectors(terms.stems, analyzer))
