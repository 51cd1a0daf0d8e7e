"""Fit the method on a sample."""

from outliers.ranking.methods.adaptive.linear_scorer import LinearScorer, describe_usual
from outliers.ranking.methods.adaptive.model import CUT, fit_adaptive
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.scorers import Fit, Training

_FEW_MATCHES = 0.25


def fit(training: Training) -> Fit:
    pages, terms = training.pages, training.terms
    analyzer, domain = training.analyzer, training.domain
    embeddings = domain.encode(pages.leads) if domain.encode else None
    sample = Sample(terms, analyzer, domain.dictionary, embeddings, domain.example_embeddings)
    adaptive = fit_adaptive(sample, training.mixed)
    score = adaptive.score
    usual = describe_usual(sample, score.signals, score.values <= CUT)
    scorer = LinearScorer(analyzer, sample.vocabulary, score.signals, usual, domain.encode)
    remarks: tuple[str, ...] = ()
    if adaptive.topic_count > 1:
        remarks += (f"Found {adaptive.topic_count} topics; each page is judged by the nearest.",)
    if adaptive.divided:
        remarks += ("The collection falls into two parts, and only one fits the dictionary.",)
    elif domain.dictionary and (terms.counts @ sample.listed > 0).mean() < _FEW_MATCHES:
        remarks += ("Few pages use any word of the dictionary; is it for their domain?",)
    return Fit(scorer, score.values, CUT, adaptive.usual_share, remarks)
