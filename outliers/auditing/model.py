"""The fitted weights. scripts/fit_audit.py writes weights.json.

Each cause, such as "it reads like spam" and "it is on another subject", is a small network: a
weighted sum of the features, and a few hinges that let one feature count only beside another. Its
bias is set so that 0 is the line between a problem and none.
"""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.json")
MIN_NOTICE_SCORE = -1.5
NOTICE_SCORE = MIN_NOTICE_SCORE / 2
MIN_TRADE_MASS = 0.75
_MIN_SHORTFALL_COST = 1.5
_SHORTFALL_COST = 4.0
_MIN_STEMS_FOR_OTHER_PROOF = 15
Features = dict[str, np.ndarray]


class Network(TypedDict):
    inputs: dict[str, list[float]]
    """For each feature, its weight in each unit."""
    biases: list[float]
    """One for each unit."""


class Weights(TypedDict):
    causes: dict[str, Network]
    pitch: dict[str, float]


@cache
def bundled_weights() -> Weights:
    return json.loads(WEIGHTS.read_bytes())


def score(network: Network, features: Features) -> np.ndarray:
    values = np.array([features[name] for name in network["inputs"]], float).T
    units = values @ np.array(list(network["inputs"].values())) + network["biases"]
    return (units * are_open(units)).sum(axis=1)


def are_open(units: np.ndarray) -> np.ndarray:
    """The first unit always counts. Of the others, half count above 0 and half below."""
    are_open = (units > 0) == (np.arange(units.shape[1]) % 2 == 0)
    are_open[:, 0] = True
    return are_open


def spam_score(network: Network, features: Features) -> np.ndarray:
    """With less than a typed word or two others, a text needs much else to be called spam."""
    shortfall = MIN_TRADE_MASS - np.expm1(features["trade_mass"])
    scores = score(network, features)
    # A title or a link has too few words to be spam by anything else.
    is_long = np.expm1(features["size"]) >= _MIN_STEMS_FOR_OTHER_PROOF
    doubted = np.where(is_long, scores - _MIN_SHORTFALL_COST, np.minimum(scores, 0))
    return np.where(shortfall > 0, doubted - _SHORTFALL_COST * shortfall, scores)
