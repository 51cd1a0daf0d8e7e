"""Score and explain any page with what was fitted on the sample."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from outliers.ranking.collection import Encode, Excerpt
from outliers.ranking.methods.adaptive.reasons import Reasons
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.second_pass import SecondPass
from outliers.ranking.scorers import Clues
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import Terms, count_terms

# A step holds a cosine for each of its pages and each page of the sample, or each of its words.
_SCORED_A_STEP = 5000
_EXPLAINED_A_STEP = 500


@dataclass(frozen=True)
class AdaptiveScorer:
    sample: Sample
    second_pass: SecondPass
    reasons: Reasons
    encode: Encode | None

    @property
    def analyzer(self) -> Analyzer:
        return self.sample.analyzer

    def score(self, pages: Excerpt) -> np.ndarray:
        scores = []
        for part, terms in self._in_steps(pages, _SCORED_A_STEP):
            embeddings = part.embedded(self.encode)
            scores.append(self.second_pass.log_odds(self.sample.compare(terms, embeddings)))
        return np.concatenate(scores)

    def explain(self, pages: Excerpt) -> list[Clues]:
        steps = self._in_steps(pages, _EXPLAINED_A_STEP)
        return [clues for _, terms in steps for clues in self.reasons.clues(terms)]

    def _in_steps(self, pages: Excerpt, size: int) -> Iterator[tuple[Excerpt, Terms]]:
        count = len(pages.tokens)
        for rows in np.split(np.arange(count), range(size, count, size)):
            part = pages if len(rows) == count else pages.take(rows)
            yield part, count_terms(part.tokens, self.analyzer)
