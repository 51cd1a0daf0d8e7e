"""Fit a method on a sample, score every other page with it, and make the pairwise count."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from outliers.ranking.collection import excerpt_of
from outliers.ranking.counting import Judged, counted_scores, sure_score
from outliers.ranking.junk import Junk, find_junk
from outliers.ranking.methods.few import fit_few
from outliers.ranking.requirements import MIN_INPUTS
from outliers.ranking.scorers import WORDS_LACKED, Clues, Fit, Scorer, Training
from outliers.ranking.scores import Scores, Task
from outliers.text.batches import Batch
from outliers.text.words.terms import count_terms
from outliers.text.words.tokens import tokenize

SAMPLE_SIZE = 800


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
    collection, foreign = task.collection, task.foreign
    training, sample = training_of(task)
    terms = training.terms
    with ThreadPoolExecutor(1) as beside:  # The fit keeps only one core busy.
        finding_junk = beside.submit(_junk, task, training, sample)
        fit = (fit_few if len(terms) < MIN_INPUTS else fit_method)(training)

    values = np.zeros(len(collection.pages))
    rest = np.setdiff1d(collection.distinct, np.union1d(sample, foreign))
    values[rest] = np.concatenate(collection.map_rows(score_rows, rest, fit.scorer))
    values[sample] = fit.sample_scores

    def explain(rows: np.ndarray) -> list[Clues]:
        return [clue for part in collection.map_rows(_explain, rows, fit.scorer) for clue in part]

    size = float(np.median(terms.stem_counts.sum(axis=1)))
    sure, originals = sure_score(fit.cut, fit.sample_scores), collection.originals
    judged = Judged(values[originals], fit.cut, sure, np.isin(originals, foreign))
    scores = counted_scores(task, judged, finding_junk.result(), size, explain, fit.usual_share)
    return replace(scores, fit=fit, remarks=fit.remarks + scores.remarks)


def _junk(task: Task, training: Training, sample: np.ndarray) -> Junk:
    if not task.options.finds_junk:
        return Junk()
    return find_junk(task.collection, sample, training.pages.tokens, task.foreign)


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
