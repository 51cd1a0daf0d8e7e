"""Fit a method on a sample, score every other page with it, and make the pairwise count."""

from collections.abc import Callable

import numpy as np

from outliers.phrases import counted
from outliers.ranking.collection import excerpt_of
from outliers.ranking.methods.few import fit_few
from outliers.ranking.requirements import LEAST_INPUTS, require_match
from outliers.ranking.scorers import Clues, Fit, Scorer, Training
from outliers.ranking.scores import DECIMALS, Scores, Task, moved_cut
from outliers.ranking.ztest import CRITICAL_VALUES, count_higher, z_statistic
from outliers.text.batches import Batch
from outliers.text.terms import count_terms

SAMPLE_SIZE = 800
_LOGITS_A_STEP = 0.3
_LEAST_TEST_SIZE = 30


def score(task: Task, fit_method: Callable[[Training], Fit]) -> Scores:
    collection, foreign, analyzer, domain, options = task
    distinct = collection.distinct
    native = np.setdiff1d(distinct, foreign)
    sample = collection.sample(native, SAMPLE_SIZE)
    pages = collection.excerpt(sample)
    terms = count_terms(pages.tokens, analyzer)
    require_match(terms, domain.dictionary)
    training = Training(pages, terms, collection.copies[sample], analyzer, domain, options.mixed)
    fit = (fit_few if len(terms) < LEAST_INPUTS else fit_method)(training)

    values = np.zeros(len(collection.pages))
    rest = np.setdiff1d(native, sample)
    values[rest] = np.concatenate(collection.map_rows(score_rows, rest, fit.scorer))
    values[sample] = fit.sample_scores
    values[foreign] = foreign_score(fit)
    values = values.round(DECIMALS) + 0.0

    usual = np.clip(fit.usual_share, 0.2, 0.8)
    logits = np.log(usual / (1 - usual)) - _LOGITS_A_STEP * values
    proportions = (1 + np.tanh(logits / 2)) / 2
    size = max(float(np.median(terms.stem_counts.sum(axis=1))), _LEAST_TEST_SIZE)
    critical = CRITICAL_VALUES[options.confidence]

    def explain(rows: np.ndarray) -> list[Clues]:
        return [clue for part in collection.map_rows(_explain, rows, fit.scorer) for clue in part]

    def pairwise_z(rows: np.ndarray) -> np.ndarray:
        sizes = np.array(size)
        return z_statistic(proportions[rows, None], sizes, proportions[rows], sizes)

    counts = count_higher(proportions, proportions[distinct], size, critical)
    cut = moved_cut(fit.cut, options.sensitivity)
    tally = f"differs from {{:,}} of {counted(len(distinct) - 1, 'other page')}"
    return Scores(values, counts, cut, foreign, explain, pairwise_z, tally, fit)


def foreign_score(fit: Fit) -> float:
    """Put pages in another language past the cut-off: their words mean nothing to the model."""
    return round(max(fit.cut, float(np.quantile(fit.sample_scores, 0.99))) + 2, DECIMALS)


def score_rows(batch: Batch, rows: np.ndarray, scorer: Scorer) -> np.ndarray:
    return scorer.score(excerpt_of(batch, rows)) if len(rows) else np.empty(0)


def _explain(batch: Batch, rows: np.ndarray, scorer: Scorer) -> list[Clues]:
    return scorer.explain(excerpt_of(batch, rows)) if len(rows) else []
