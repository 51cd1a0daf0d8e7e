"""Fit the method on a sample."""

import numpy as np

from outliers.ranking.kinds import Kinds, bundled_kinds
from outliers.ranking.methods.adaptive.evidence import Evidence
from outliers.ranking.methods.adaptive.families import family_heads
from outliers.ranking.methods.adaptive.folders import folder_numbers
from outliers.ranking.methods.adaptive.model import bundled_model
from outliers.ranking.methods.adaptive.reasons import Reasons
from outliers.ranking.methods.adaptive.remarks import remarks_on
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.scorer import AdaptiveScorer
from outliers.ranking.methods.adaptive.second_pass import SecondPass
from outliers.ranking.methods.adaptive.vocabulary import general_frequencies
from outliers.ranking.scorers import Fit, Training
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import Terms
from outliers.text.words.vectors import has_vectors


def prepare() -> None:
    """Load the weights, and the data of the likeliest language."""
    bundled_model()
    bundled_kinds()
    general_frequencies([], Analyzer())


def fit(training: Training) -> Fit:
    model, domain = bundled_model(), training.domain
    sample, terms, rows = sample_of(training, bundled_kinds())
    second_pass = SecondPass(sample, evidence_of(training, sample, rows), model)
    scores = second_pass.of_sample
    reasons = Reasons(sample, terms, scores <= model.cut, domain.dictionary)
    scorer = AdaptiveScorer(sample, second_pass, reasons, domain.encode)
    scores = scores[rows]
    if len(members := _members(rows)):
        scores[members] = scorer.score(training.pages.take(members))
    remarks = remarks_on(training, sample, terms, rows, scores > model.cut)
    return Fit(scorer, scores, model.cut, tuple(remarks))


def sample_of(training: Training, kinds: Kinds | None) -> tuple[Sample, Terms, np.ndarray]:
    """Return a sample with one page for each family, its terms, and each page's row in it."""
    pages, terms = training.pages, training.terms
    analyzer, domain = training.analyzer, training.domain
    heads, rows = np.unique(family_heads(pages.tokens, terms), return_inverse=True)
    if len(members := _members(rows)):
        pages, terms = pages.take(heads), terms.take(heads)
    embeddings = pages.embedded(domain.encode)
    known = kinds if has_vectors(analyzer) else None
    sample = Sample(
        terms, analyzer, domain.dictionary, known, embeddings, domain.example_embeddings
    )
    if len(members):
        sample.admit_family(training.terms.take(members), rows[members])
    return sample, terms, rows


def evidence_of(training: Training, sample: Sample, rows: np.ndarray) -> Evidence:
    urls = [training.urls[head] for head in np.unique(rows, return_index=True)[1]]
    return Evidence(sample, training.mixed, folder_numbers(urls))


def _members(rows: np.ndarray) -> np.ndarray:
    """Return the pages that another of their family stands for."""
    return np.setdiff1d(np.arange(len(rows)), np.unique(rows, return_index=True)[1])
