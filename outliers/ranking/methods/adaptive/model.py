"""Fit the default method. docs/methods/ranking.md explains its steps.

The score is the log-odds that a document is an outlier, counted from a usual document. The
weights were fitted on collections with many, few and no outliers.
"""

from dataclasses import dataclass

import numpy as np

from outliers.ranking.methods.adaptive.credence import credence, distinctness
from outliers.ranking.methods.adaptive.division import divide
from outliers.ranking.methods.adaptive.keywords import missing_keywords
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.shares import ShareMeter, Shares
from outliers.ranking.methods.adaptive.signals import Evidence, View, evidence_of
from outliers.ranking.methods.adaptive.suspects import Learner, correlation
from outliers.ranking.methods.adaptive.topics import find_topics

CUT = 2.3

# The first score, in standard deviations.
TOPIC_WEIGHT = 0.5
STYLE_WEIGHT = 0.5
KEYWORD_START = 0.6
SURPLUS_WEIGHT = 0.8
LIST_WEIGHT = 0.3
LEAST_KINSHIP = 0.2
MEANING_START = 0.7
MEANING_KERNEL = 0.3

# The final score, in log-odds.
FIRST_WEIGHT = 0.2
KEYWORD_WEIGHT = 0.2
SHORTFALL_WEIGHT = 2.8
GAP_WEIGHT = 9.0
GAP_FROM = 0.4
AGREEMENT = (0.4, 0.7)
MEANING_WEIGHT = 0.8
MEANING_DISCOUNT = 0.5
MEANING_CAUTION = 0.78
DIVISION_WEIGHT = 2.5
AMONG_TOPICS_CREDENCE = 0.5
NEAREST_TOPIC_WEIGHT = 0.4
NEAREST_MEANING_WEIGHT = 0.7
NEAREST_MEANING_REST = 0.68


@dataclass(frozen=True)
class Adaptive:
    score: Evidence
    usual_share: float
    topic_count: int = 1
    divided: bool = False


def fit_adaptive(sample: Sample, mixed: bool | None) -> Adaptive:
    meter = ShareMeter(sample)
    # A dictionary says what belongs, so beside one a second topic is no excuse by default.
    topics = find_topics(sample, meter, False if sample.dictionary and mixed is None else mixed)
    shares = meter.grown(topics)
    if len(topics) > 1:
        return Adaptive(_among_topics(sample, shares, topics), shares.median, len(topics))

    # Examples tell what belongs better than the collection's own keywords do.
    keywords = missing_keywords(sample) * (not sample.examples)
    first = (
        shares.evidence()
        + keywords * KEYWORD_START
        + _distance(sample, "topic", topics) * TOPIC_WEIGHT
        + _distance(sample, "style", topics) * STYLE_WEIGHT
    ).standardised()
    learner, kinship = Learner(sample, {"all": 1.0}), 0.0
    if sample.dictionary:
        division = divide(sample, meter, learner)
        if division.is_real:
            score = division.sides.rescaled(-CUT / DIVISION_WEIGHT, 1 / DIVISION_WEIGHT)
            return Adaptive(score, shares.median, divided=True)
        kinship = division.kinship
        weight = SURPLUS_WEIGHT * max(kinship, LEAST_KINSHIP) if sample.examples else LIST_WEIGHT
        first = (first + division.unlikeness * weight).standardised()
        if sample.examples and not kinship:
            learner = Learner(sample, {"all": 1.0}, with_examples=False)

    clump, shortfall = learner.clump(first.values), _shortfall(shares)
    score = first * FIRST_WEIGHT + keywords * KEYWORD_WEIGHT
    if "meaning" in sample.views:
        meaning = _distance(sample, "meaning", topics)
        learner = Learner(
            sample, {"all": 1.0, "meaning": MEANING_KERNEL}, with_examples=kinship > 0
        )
        rival = learner.clump((first + meaning * MEANING_START).standardised().values)
        clump = max(clump, rival, key=lambda found: distinctness(found, shares.values, kinship))
        # A model helps with topics and misleads about genres, so it counts as far as words agree.
        agreement = np.interp(correlation(meaning.values, clump.likeness.values), AGREEMENT, (0, 1))
        score += meaning * (MEANING_WEIGHT * agreement)
        shortfall *= 1 - MEANING_DISCOUNT * agreement
    score += shortfall + clump.likeness * credence(clump, shares.values, kinship)
    return Adaptive(score * (MEANING_CAUTION if "meaning" in sample.views else 1), shares.median)


def _among_topics(sample: Sample, shares: Shares, topics: np.ndarray) -> Evidence:
    """Judge each document by its nearest topic. Here a clump may well be just a smaller one."""
    score = _shortfall(shares) + _distance(sample, "topic", topics) * NEAREST_TOPIC_WEIGHT
    if "meaning" in sample.views:
        score = (
            score * NEAREST_MEANING_REST
            + _distance(sample, "meaning", topics) * NEAREST_MEANING_WEIGHT
        )
    clump = Learner(sample, {"all": 1.0}).clump(score.standardised().values)
    return score + clump.likeness * (AMONG_TOPICS_CREDENCE * credence(clump, shares.values, 0.0))


def _shortfall(shares: Shares) -> Evidence:
    """Weigh how far a share falls short of the usual one: steeply, once there is a real gap."""
    return shares.shortfall() * SHORTFALL_WEIGHT + shares.shortfall(beyond=GAP_FROM) * GAP_WEIGHT


def _distance(sample: Sample, view: View, topics: np.ndarray) -> Evidence:
    """Measure how far each document lies from the centre of the others in its nearest topic."""
    vectors = sample.vectors(view)
    sums, sizes = topics @ vectors, topics.sum(axis=1, keepdims=True)
    others = (vectors @ sums.T).T - topics * sample.squared_norms(view)
    closeness = others / np.maximum(sizes - topics, 1e-9)
    norms = np.maximum(np.linalg.norm(sums / sizes, axis=1, keepdims=True), 1e-9)
    centres = topics @ sample.views[view] / sizes
    lengths = None if view == "meaning" else sample.log_lengths
    return evidence_of(view, -centres / norms, -(closeness / norms).max(axis=0), lengths)
