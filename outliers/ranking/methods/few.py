"""A collection of three distinct pages or fewer, by any method that is fitted."""

import numpy as np

from outliers.phrases import counted
from outliers.ranking.methods.contrast import Contrast
from outliers.ranking.methods.ngram import NeighbourScorer, fit_neighbourhood
from outliers.ranking.requirements import require_match
from outliers.ranking.scorers import Fit, Training

_MIN_CUT = 2.3
_FEW_SPREAD = 0.1
_FEW_UNRELATED = 0.8
_FEW_MINORITY = 0.25


def fit_few(training: Training) -> Fit:
    """Three distinct pages have no statistics: flag only one that is unrelated and outnumbered."""
    terms, copies, domain = training.terms, training.copies, training.domain
    require_match(terms, domain.dictionary)
    neighbourhood = fit_neighbourhood(terms, None)
    distances = neighbourhood.distances(terms, is_sample=True) * (len(terms) > 1)
    if domain.dictionary:
        listed = np.array(
            [entry is not None for entry in domain.dictionary.terms.find(terms.stems)]
        )
        shares = terms.stem_counts @ listed / np.maximum(terms.stem_counts.sum(axis=1), 1)
        distances = 1 - shares / shares.max()
    scores = (distances - distances.min()).round(6) / _FEW_SPREAD + 0.01 / copies
    strangest = scores.argmax()
    stands_out = distances[strangest] > _FEW_UNRELATED and (
        copies[strangest] <= _FEW_MINORITY * copies.sum() or distances.min() < _FEW_UNRELATED - 0.2
    )
    cut = max(scores.max() + 1, _MIN_CUT)
    if stands_out:
        scores[strangest] = distances[strangest] / _FEW_SPREAD
        cut = np.sort(scores)[-2:].mean()
    scorer = NeighbourScorer(
        training.analyzer, neighbourhood, distances.min(), _FEW_SPREAD, Contrast.of(terms)
    )
    remark = f"Only {counted(len(terms), 'distinct document')}: too few for a sound ranking."
    return Fit(scorer, scores, float(cut), (remark,), usual_share=0.5)
