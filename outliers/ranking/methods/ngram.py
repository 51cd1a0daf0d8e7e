"""The paper's baseline: character 5-grams, and the distance to the nearest neighbours."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from outliers.ranking.collection import Excerpt
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.methods.contrast import Contrast
from outliers.ranking.requirements import require_match
from outliers.ranking.scorers import Clues, Fit, Training
from outliers.ranking.ztest import robust_scale
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import Terms, count_terms, unit_rows, with_values

WIDTH = 5
NEIGHBOURS = 10
_CUT = 2.0
_BLOCK_ROWS = 500


@dataclass(frozen=True)
class Neighbourhood:
    columns: dict[str, int]
    sample: sparse.csr_array

    def distances(self, terms: Terms, *, is_sample: bool = False) -> np.ndarray:
        vectors = _vectors(terms, self.columns)
        count = max(1, min(NEIGHBOURS, self.sample.shape[0] // 4))
        distances = [np.empty(0)]
        for start in range(0, len(terms), _BLOCK_ROWS):
            similarities = (vectors[start : start + _BLOCK_ROWS] @ self.sample.T).toarray()
            if is_sample:
                np.fill_diagonal(similarities[:, start:], 0)
            distances.append(1 - np.sort(similarities, axis=1)[:, -count:].mean(axis=1))
        return np.concatenate(distances)


@dataclass(frozen=True)
class NeighbourScorer:
    analyzer: Analyzer
    neighbourhood: Neighbourhood
    centre: float
    spread: float
    contrast: Contrast

    def score(self, pages: Excerpt) -> np.ndarray:
        distances = self.neighbourhood.distances(count_terms(pages.tokens, self.analyzer))
        return (distances - self.centre) / self.spread

    def explain(self, pages: Excerpt) -> list[Clues]:
        return self.contrast.clues(count_terms(pages.tokens, self.analyzer))


def fit(training: Training) -> Fit:
    terms, dictionary = training.terms, training.domain.dictionary
    require_match(terms, dictionary)
    neighbourhood = fit_neighbourhood(terms, dictionary)
    distances = neighbourhood.distances(terms, is_sample=True)
    centre, spread = robust_scale(distances)
    contrast = Contrast.of(terms, dictionary)
    scorer = NeighbourScorer(training.analyzer, neighbourhood, centre, spread, contrast)
    return Fit(scorer, (distances - centre) / spread, _CUT, usual_share=1 - centre)


def fit_neighbourhood(sample: Terms, dictionary: Contents | None) -> Neighbourhood:
    words: Iterable[str] = sample.words
    if dictionary:
        words = (word for entry in dictionary.terms for word in (entry.word, entry.stem))
    grams = sorted({gram for word in words for gram in _grams(word)})
    columns = {gram: column for column, gram in enumerate(grams)}
    return Neighbourhood(columns, _vectors(sample, columns))


def _grams(word: str) -> list[str]:
    return [word[start : start + WIDTH] for start in range(max(len(word) - WIDTH, 0) + 1)]


def _vectors(terms: Terms, columns: dict[str, int]) -> sparse.csr_array:
    pairs = [
        (number, columns[gram])
        for number in np.flatnonzero(terms.word_stems >= 0).tolist()
        for gram in _grams(terms.words[number])
        if gram in columns
    ]
    places = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    shape = (len(terms.words), len(columns))
    counts = terms.word_counts @ sparse.csr_array((np.ones(len(pairs)), tuple(places)), shape=shape)
    counts.sort_indices()
    return unit_rows(with_values(counts, 1 + np.log(counts.data)))
