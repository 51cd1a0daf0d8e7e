"""The fitted weights. scripts/fit_audit.py writes weights.json.

A check has a logistic regression for each cause, such as "it reads like spam" and "it is on
another subject". Each one's bias is set so that 0 is the line between a problem and none.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"
MIN_NOTICE_SCORE = -1.5
NOTICE_SCORE = MIN_NOTICE_SCORE / 2
MIN_TRADE_MASS = 0.75
_LEAST_SHORTFALL_COST = 1.5
_SHORTFALL_COST = 4.0
_MIN_STEMS_FOR_OTHER_PROOF = 15
Features = dict[str, np.ndarray]
Weights = dict[str, dict[str, float]]


@cache
def bundled_weights() -> Weights:
    return json.loads(WEIGHTS.read_bytes())


def score(weights: dict[str, float], features: Features) -> np.ndarray:
    terms = [weight * features[name] for name, weight in weights.items() if name != BIAS]
    return np.sum(terms, axis=0) + weights[BIAS]


def spam_score(weights: dict[str, float], features: Features) -> np.ndarray:
    """With less than a typed word or two others, a text needs much else to be called spam."""
    shortfall = MIN_TRADE_MASS - np.expm1(features["trade_mass"])
    scores = score(weights, features)
    # A title or a link has too few words to be spam by anything else.
    is_long = np.expm1(features["size"]) >= _MIN_STEMS_FOR_OTHER_PROOF
    doubted = np.where(is_long, scores - _LEAST_SHORTFALL_COST, np.minimum(scores, 0))
    return np.where(shortfall > 0, doubted - _SHORTFALL_COST * shortfall, scores)
