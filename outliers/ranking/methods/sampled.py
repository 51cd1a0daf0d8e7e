"""Fit a method on a sample, score every other page with it, and make the pairwise count."""

from collections.abc import Callable

import numpy as np

from outliers.phrases import counted
from outliers.ranking.collection import excerpt_of
from outliers.ranking.methods.few import fit_few
from outliers.ranking.requirements import MIN_INPUTS
from outliers.ranking.scorers import WORDS_LACKED, Clues, Fit, Scorer, Training
from outliers.ranking.scores import DECIMALS, Scores, Task, moved_cut
from outliers.ranking.ztest import CRITICAL_VALUES, count_higher, z_statistic
from outliers.text.batches import Batch
from outliers.text.words.terms import count_terms
from outliers.text.words.tokens import tokenize

SAMPLE_SIZE = 800
_LOGITS_A_STEP = 0.3
_MIN_TEST_SIZE = 30


def training_of(task: Task) -> tuple[Training, np.ndarray]:
    """Return the sample, and its pages' rows in the collection."""
    collection, foreign, analyzer, domain, options = task
    native = np.setdiff1d(collection.distinct, foreign)
    rows = collection.sample(native, SAMPLE_SIZE)
    pages = collection.excerpt(rows)
    terms = count_terms(pages.tokens, analyzer)
    copies, urls = collection.copies[rows], [collection.pages[row].url for row in rows]
    return Training(pages, terms, copies, urls, analyzer, domain, options.mixed, len(native)), rows


def score(task: Task, fit_method: Callable[[Training], Fit]) -> Scores:
    collection, foreign, options = task.collection, task.foreign, task.options
    distinct = collection.distinct
    training, sample = training_of(task)
    terms = training.terms
    fit = (fit_few if len(terms) < MIN_INPUTS else fit_method)(training)

    values = np.zeros(len(collection.pages))
    rest = np.setdiff1d(distinct, np.union1d(sample, foreign))
    values[rest] = np.concatenate(collection.map_rows(score_rows, rest, fit.scorer))
    values[sample] = fit.sample_scores
    values[foreign] = foreign_score(fit)
    values = values.round(DECIMALS) + 0.0

    proportions = _proportions(values, fit)
    size = max(float(np.median(terms.stem_counts.sum(axis=1))), _MIN_TEST_SIZE)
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


def _proportions(scores: np.ndarray, fit: Fit) -> np.ndarray:
    """Return what the Z-test compares. For log-odds, it is the chance that a page belongs."""
    logits = -scores
    if fit.usual_share is not None:
        usual = np.clip(fit.usual_share, 0.2, 0.8)
        logits = np.log(usual / (1 - usual)) - _LOGITS_A_STEP * scores
    return (1 + np.tanh(logits / 2)) / 2


def foreign_score(fit: Fit) -> float:
    """Put pages in another language past the cut-off: their words mean nothing to the model."""
    return round(max(fit.cut, float(np.quantile(fit.sample_scores, 0.99))) + 2, DECIMALS)


def score_rows(batch: Batch, rows: np.ndarray, scorer: Scorer) -> np.ndarray:
    return scorer.score(excerpt_of(batch, rows)) if len(rows) else np.empty(0)


def _explain(batch: Batch, rows: np.ndarray, scorer: Scorer) -> list[Clues]:
    """A page does not lack a word of its title, or of the template that was stripped from it."""
    if not len(rows):
        return []
    uncounted = [tokenize(batch.pages[row].title for row in rows)]
    if batch.template_tokens:
        uncounted.append(batch.template_tokens.take(rows).compacted())
    shown: list[set[str]] = [set() for _ in rows]
    for terms in (count_terms(tokens, scorer.analyzer) for tokens in uncounted):
        for row, column in zip(*terms.stem_counts.nonzero(), strict=True):
            shown[row].add(terms.keys[column])
    found = scorer.explain(excerpt_of(batch, rows))
    words = list({word for clues in found for word in clues.lacks})
    stems = dict(zip(words, scorer.analyzer.stems(words), strict=True))
    return [
        clues._replace(lacks=tuple(w for w in clues.lacks if stems[w] not in own)[:WORDS_LACKED])
        for clues, own in zip(found, shown, strict=True)
    ]
