"""Reasons for the methods that have no weights for words."""

from dataclasses import dataclass

import numpy as np

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.scorers import WORDS_HAD, WORDS_LACKED, Clues
from outliers.text.words.terms import Terms, document_frequencies, row_entries

_RARE_SHARE = 0.1


@dataclass(frozen=True)
class Contrast:
    """Names the words that set a page apart, by how many pages of the sample use them."""

    documents: dict[str, int]
    rare: float
    common: dict[str, str]

    @classmethod
    def of(cls, sample: Terms, dictionary: Contents | None = None) -> "Contrast":
        frequencies = document_frequencies(sample.stem_counts)
        stems = sample.stems
        listed = dictionary.terms.find(stems) if dictionary else [True] * len(stems)
        commonest = np.lexsort((-sample.stem_counts.sum(axis=0), -frequencies))[:200]
        spelled = zip(commonest, sample.display_words(commonest), strict=True)
        common = {stems[column]: word for column, word in spelled if listed[column]}
        documents = dict(zip(stems, frequencies.tolist(), strict=True))
        return cls(documents, max(1, _RARE_SHARE * len(sample)), common)

    def clues(self, terms: Terms) -> list[Clues]:
        return [self._clues(terms, row) for row in range(len(terms))]

    def _clues(self, terms: Terms, row: int) -> Clues:
        used, counts = row_entries(terms.stem_counts, row)
        columns = used[np.argsort(-counts, kind="stable")].tolist()
        rare = [c for c in columns if self.documents.get(terms.keys[c], 0) <= self.rare]
        present = {terms.keys[column] for column in columns}
        lacked = [word for stem, word in self.common.items() if stem not in present]
        had = tuple(terms.display_words(np.array(rare[:WORDS_HAD], dtype=int), row))
        return Clues(had, tuple(lacked[:WORDS_LACKED]))
