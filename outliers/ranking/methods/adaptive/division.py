"""Notice when a dictionary cuts a collection in two, so that even most pages can be outliers."""

from dataclasses import dataclass

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.shares import ShareMeter
from outliers.ranking.methods.adaptive.signals import Evidence, evidence_of
from outliers.ranking.methods.adaptive.surplus import distance_from_examples, surplus
from outliers.ranking.methods.adaptive.suspects import Learner

_SHARE_WEIGHT = 0.3
_LIKENESS_WEIGHT = 2.0
_PLAIN_MATCH = 0.15
_LEAST_TRUST = 0.1
_LEAST_OUTSIDE = 0.25
_LEAST_INSIDE = 3

# Squared distances from the examples, as `distance_from_examples` gives them.
_LEAST_DISTANCE = 0.06
_SAME_SOURCE = 0.11
_OTHER_SOURCE = 0.15
_WIDE_GAP = 0.4
_FAR = 0.45

# Ratios.
_LEAST_EXCESS = 0.22
_NEAR = 0.25
_VERY_NEAR = 0.08
_LOWER_FIT = 0.87
_LOW_FIT = 0.7
_LOW_TYPED_FIT = 0.25
_OTHER_WORDS = 0.75
_AT_HOME = 0.5
_UNRELATED = 0.03


@dataclass(frozen=True)
class Division:
    unlikeness: Evidence
    """How unlike the dictionary each document is."""
    sides: Evidence
    """Below 0 on the dictionary's side."""
    is_real: bool
    kinship: float = 0.0
    """1 if the nearer side is just like the examples, 0 if it is in another house style."""


def divide(sample: Sample, meter: ShareMeter, learner: Learner) -> Division:
    """Split the sample by the dictionary.

    Any collection can be split. The split is real if one side matches the dictionary and the
    other does not; a difference in house style sets both sides apart alike.
    """
    return (_by_examples if sample.examples else _by_typed_list)(sample, meter, learner)


def _by_examples(sample: Sample, meter: ShareMeter, learner: Learner) -> Division:
    everyone = np.ones(sample.size)
    unlikeness, shares = surplus(sample), meter.measure(everyone[None], lead=1.0)
    sides = _sides(unlikeness + shares.evidence() * _SHARE_WEIGHT, learner)
    outside = sides.values > 0
    if not outside.any():
        return Division(unlikeness, sides, False)
    whole, chance = distance_from_examples(sample, everyone)
    near, far = (distance_from_examples(sample, side)[0] for side in (~outside, outside))
    fit = _ratio(shares.values, outside)
    departs = whole > max(_LEAST_DISTANCE, _LEAST_EXCESS * chance)
    # More of a topic that the examples also hold is neither far from them nor low in share.
    is_far = far > _FAR and near < min(_NEAR * far, _SAME_SOURCE)
    one_side_matches = is_far or (fit < _LOWER_FIT and near < _VERY_NEAR * far)
    # Across house styles the split is less sure, so it serves only where nothing else could.
    one_side_fits_better = far - near > _WIDE_GAP and fit < _LOW_FIT and outside.mean() >= 0.45
    is_real = _is_sizeable(outside) and departs and (one_side_matches or one_side_fits_better)
    if is_real:
        is_real = meter.measure(~outside[None], lead=0.5).values[outside].mean() < _AT_HOME
    kinship = np.clip(1 - near / max(_OTHER_SOURCE, chance / 2), 0, 1)
    return Division(unlikeness, sides, is_real, float(kinship))


def _by_typed_list(sample: Sample, meter: ShareMeter, learner: Learner) -> Division:
    hits = sample.views["share"] @ sample.listed.astype(float)
    unlikeness = evidence_of("share", -np.append(sample.listed, 0.0), -hits)
    trust = np.minimum(hits / max(hits.mean(), 1e-9), 2) + _LEAST_TRUST
    if np.count_nonzero(hits) == 1 and hits.max() > _PLAIN_MATCH:
        # Left out of its own statistics, the one page that matches has nothing to vouch for it.
        sides = unlikeness.rescaled(widest_gap(unlikeness.values), unlikeness.values.std())
    else:
        sides = _sides(unlikeness + meter.grown(trust[None]).evidence(), learner)
    outside = sides.values > 0
    if not _is_sizeable(outside) or _ratio(hits, outside) >= _LOW_TYPED_FIT:
        return Division(unlikeness, sides, False)
    # A short list misses many pages that belong, so their other words must differ too.
    shares = meter.measure(~outside[None]).values
    is_real = _ratio(shares, outside) < _OTHER_WORDS or bool(shares[outside].mean() < _UNRELATED)
    return Division(unlikeness, sides, is_real)


def _sides(lead: Evidence, learner: Learner) -> Evidence:
    lead = lead.standardised()
    likeness = learner.clump(lead.values, widest_gap).likeness
    sides = (lead + likeness * _LIKENESS_WEIGHT).standardised()
    return sides.rescaled(widest_gap(sides.values), 1.0)


def _is_sizeable(outside: np.ndarray) -> bool:
    least_inside = np.clip(len(outside) // 6, 1, _LEAST_INSIDE)
    return bool(outside.mean() >= _LEAST_OUTSIDE and (~outside).sum() >= least_inside)


def _ratio(values: np.ndarray, outside: np.ndarray) -> float:
    return float(values[outside].mean() / max(values[~outside].mean(), 1e-9))


def widest_gap(scores: np.ndarray) -> float:
    """Return the value that best parts the scores into two groups (Otsu's rule)."""
    ordered = np.sort(scores)
    below = np.arange(1, len(ordered))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (below * (len(ordered) - below))
    place = int(between.argmax())
    return float(ordered[place : place + 2].mean())
