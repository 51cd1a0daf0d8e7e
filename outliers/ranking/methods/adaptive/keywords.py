"""Keywords: the few words that most pages here use and general text does not.

A manual for another product is as full of jargon as the site, so its domain share is high. What
gives it away is that it never names the site's subject.
"""

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.signals import Evidence, evidence_of

SHARPNESS = 2.5
_WORDS_A_STEM = 2
_LEAST_CHANCE = 0.01
_LEAST_SPREAD = 0.2


def missing_keywords(sample: Sample) -> Evidence:
    """Return how far each document falls short of the keywords that one of its length has."""
    presence = sample.views["presence"]
    length = _WORDS_A_STEM * np.expm1(np.median(sample.log_lengths))
    chance = _LEAST_CHANCE - np.expm1(-length * sample.general)
    weights = _keyness(sample.frequencies / sample.size, chance)
    covered = presence @ _keyness((sample.frequencies - 1) / sample.size, chance)
    # Where every page has nearly all of them, the lack of one is no evidence.
    trust = min(covered.std() / max(_LEAST_SPREAD * covered.mean(), 1e-9), 1.0)
    return evidence_of("presence", -weights, -covered, sample.log_lengths) * trust


def _keyness(share: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Weigh terms by the share of documents that use them, against the share that would anyway."""
    return (share * np.log(np.maximum(share / chance, 1))) ** SHARPNESS
