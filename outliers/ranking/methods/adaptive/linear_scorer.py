"""Score and explain any document with the signals that `adaptive` fitted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from outliers.ranking.collection import Excerpt
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.signals import (
    Signal,
    Views,
    Vocabulary,
    log_lengths_of,
    views_of,
)
from outliers.ranking.scorers import WORDS_HAD, WORDS_LACKED, Clues, Encode
from outliers.text.analyzer import Analyzer
from outliers.text.stop_words import CONTRACTION_STUBS
from outliers.text.terms import Terms, count_terms, row_entries, with_values
from outliers.text.words import is_unspaced

_EXPECTED_TERMS = 150
_RARE_AMONG_USUAL = 0.25
_COMMON_AMONG_USUAL = 0.15


@dataclass(frozen=True)
class Usual:
    """What the pages that belong have in common."""

    presence: np.ndarray
    """For each term of the vocabulary, the share of them that use it."""
    expected: dict[str, str]
    """The stems that lower a score most, strongest first, each with a word to show."""


@dataclass(frozen=True)
class LinearScorer:
    analyzer: Analyzer
    vocabulary: Vocabulary
    signals: tuple[Signal, ...]
    usual: Usual
    encode: Encode | None

    def score(self, pages: Excerpt) -> np.ndarray:
        terms, columns, views = self._read(pages)
        if self.encode:
            views["meaning"] = self.encode(pages.leads)
        lengths = log_lengths_of(terms)
        return np.sum([signal.values(views, columns, lengths) for signal in self.signals], axis=0)

    def explain(self, pages: Excerpt) -> list[Clues]:
        terms, columns, views = self._read(pages)
        in_words = [signal for signal in self.signals if signal.view != "meaning"]
        pulls = np.sum([signal.pulls(views, columns) for signal in in_words], axis=0).round(9)
        pulls *= self.usual.presence[columns[terms.counts.indices]] < _RARE_AMONG_USUAL
        by_row = with_values(terms.counts, pulls)
        return [
            Clues(self._had(terms, row, row_entries(by_row, row)[1]), lacked)
            for row, lacked in enumerate(self._lacked(terms))
        ]

    def _read(self, pages: Excerpt) -> tuple[Terms, np.ndarray, Views]:
        terms = count_terms(pages.tokens, self.analyzer)
        columns = self.vocabulary.locate(terms)
        idf = self.vocabulary.idf[columns]
        return (
            terms,
            columns,
            views_of(terms, idf, self.vocabulary.focus[columns], self.vocabulary.prior, idf > 0),
        )

    def _had(self, terms: Terms, row: int, pulls: np.ndarray) -> tuple[str, ...]:
        used, counts = row_entries(terms.counts, row)
        telling = np.flatnonzero(pulls > 0)
        strongest = telling[np.lexsort((-counts[telling], -pulls[telling]))][: 4 * WORDS_HAD]
        return self._one_for_each_stem(terms.display_words(used[strongest], row))[:WORDS_HAD]

    def _lacked(self, terms: Terms) -> Iterator[tuple[str, ...]]:
        words = list(self.usual.expected.values())
        present = np.zeros((len(terms), len(words)), dtype=bool)
        columns = np.array([terms.column_of(stem) for stem in self.usual.expected], dtype=int)
        present[:, columns >= 0] = terms.counts[:, columns[columns >= 0]].toarray()
        for row in present:
            yield tuple(words[place] for place in np.flatnonzero(~row)[:WORDS_LACKED])

    def _one_for_each_stem(self, words: list[str]) -> tuple[str, ...]:
        chosen: dict[str, str] = {}
        for word, stem in zip(words, self.analyzer.stems(words), strict=True):
            if _reads_as_word(word):
                chosen.setdefault(stem or word, word)
        return tuple(chosen.values())


def _reads_as_word(word: str) -> bool:
    return (len(word) > 2 or is_unspaced(word)) and word not in CONTRACTION_STUBS


def describe_usual(sample: Sample, signals: tuple[Signal, ...], belongs: np.ndarray) -> Usual:
    members = belongs / max(belongs.sum(), 1)
    presence = members @ sample.terms.counts.sign()
    pulls = sum(
        signal.factor
        * signal.directions[:, :-1].min(axis=0)
        * (members @ sample.views[signal.view])
        for signal in signals
        if signal.view != "meaning"
    )
    pulls = pulls * sample.is_stem * (presence >= _COMMON_AMONG_USUAL)
    strongest = np.argsort(pulls, kind="stable")[: min(_EXPECTED_TERMS, (pulls < 0).sum())]
    spelled = zip(strongest, sample.terms.display_words(strongest), strict=True)
    expected = {sample.terms.keys[column]: word for column, word in spelled if _reads_as_word(word)}
    return Usual(np.append(presence, 0.0), expected)
