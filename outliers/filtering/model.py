"""The fitted model: from signals to the log-odds that a result is relevant.

It first orders the list, and then draws the line. scripts/fit_filter.py writes weights.json.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from outliers.filtering.bags import Bags

WEIGHTS = Path(__file__).with_name("weights.json")
MAX_NEIGHBOURS = 200
"""In a longer list, each result is compared with this many of the best."""
BIAS = "bias"
STRENGTH = "list strength"
"""From 0 for a list that hardly matches to 1 for one that matches throughout."""
COHESION = "cohesion"
"""How like its nearest fellow a result is. If all are alike, and not by the query's words, the
list has a subject of its own."""

_COHESIONS = (0.25, 0.5)
"""Beyond these it tells only that the list is short, or that its passages overlap."""
_LENGTHS = (5, 100)
"""A shorter or longer list counts as one of these lengths."""
_SMOOTHING = 0.1
"""The similarity to an imaginary average neighbour. It keeps a faint likeness from counting."""

Signals = dict[str, np.ndarray]
Linear = Mapping[str, float]


class Likeness:
    """How alike two results are, by their words and, if there are any, by vectors."""

    def __init__(self, bags: Bags, embeddings: np.ndarray | None = None) -> None:
        self._bags, self._embeddings = bags, embeddings

    def feedback(self, scores: np.ndarray) -> Signals:
        """Return how like the best each result is, and how well its own likes score."""
        best = np.argsort(-scores, kind="stable")[:MAX_NEIGHBOURS]
        contexts, vectors = self._bags.contexts, self._bags.vectors
        context = (contexts @ contexts[best].T).toarray()
        kinds = {"word": (context, 5 * (vectors @ vectors[best].T).toarray() ** 2)}
        if self._embeddings is not None:
            cosines = self._embeddings @ self._embeddings[best].T
            kinds["vector"] = cosines, np.maximum(cosines, 0) ** 3
        belief = 2 * probability(scores[best] - scores.max())
        others = np.arange(len(scores))[:, None] != best
        # Two results could only swap their scores, and three are little better.
        trust = max(1 - 2.5 / len(scores), 0)
        signals = {COHESION: np.sqrt((context * others).max(axis=1)).clip(*_COHESIONS)}
        for kind, (broad, sharp) in kinds.items():
            support = (broad * others) @ belief / (others @ belief + 0.3)
            near = sharp * others
            lead = near @ (scores[best] - scores[best].mean()) / (near.sum(axis=1) + _SMOOTHING)
            signals[f"{kind} feedback"] = trust * standardised(support)
            signals[f"{kind} neighbours"] = trust * lead
        return signals


class Model(NamedTuple):
    alone: Linear
    """Scores each result by its own signals."""
    together: Linear
    """Scores it again, with the feedback from those first scores."""
    answered: Linear
    """The log-odds that the list holds anything relevant."""
    leads: Linear
    """The log-odds that a result is among the list's good ones."""
    suffices: Linear
    """The log-odds that it is good, however good the others are."""
    slopes: Linear
    """The line is drawn for F1. These calibrate the odds `below` and `above` it."""

    def log_odds(self, signals: Signals, likeness: Likeness) -> np.ndarray:
        """The line decides how many are good, and the scores decide which."""
        own = by_strength(with_standings(signals), signals[STRENGTH])
        feedback = likeness.feedback(linear(self.alone, own))
        scores = linear(self.together, own | by_strength(feedback, signals[STRENGTH]))
        return dealt_out(self.cut(place_signals(scores, signals | feedback)), scores.round(6))

    def cut(self, signals: Signals) -> np.ndarray:
        """Relevant is: the list is answered, and the result leads or suffices."""
        good = np.logaddexp(linear(self.leads, signals), linear(self.suffices, signals))
        odds = -np.logaddexp(-linear(self.answered, signals), -good)
        return odds * np.where(odds < 0, self.slopes["below"], self.slopes["above"])


def with_standings(signals: Signals) -> Signals:
    return signals | {f"{name} standing": standardised(value) for name, value in signals.items()}


def by_strength(signals: Signals, strength: np.ndarray) -> Signals:
    """Give each signal two weights. Feedback helps in a list on the subject, and not in noise."""
    weak = {f"{name}, weak list": value * (1 - strength) for name, value in signals.items()}
    return weak | {f"{name}, strong list": value * strength for name, value in signals.items()}


def place_signals(scores: np.ndarray, signals: Signals) -> Signals:
    """Add where each score stands in its list, and the best and mean of each signal."""
    everywhere, gap = np.ones(len(scores)), scores - scores.max()
    attention = np.exp(gap) / np.exp(gap).sum()
    # Far behind a few clear answers, small differences among the rest mean nothing.
    spread = max(gap.std(), -gap.mean() / 3)
    return {
        **signals,
        **{f"best {name}": everywhere * (value @ attention) for name, value in signals.items()},
        **{f"mean {name}": everywhere * value.mean() for name, value in signals.items()},
        BIAS: everywhere,
        "score": scores,
        "gap": gap,
        "standing": (gap - gap.mean()) / (spread + 0.3),
        "results": everywhere * np.log(np.clip(len(scores), *_LENGTHS)),
    }


def dealt_out(odds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Give the highest odds to the highest score, and so on down. Equal scores share theirs."""
    _, groups, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return (np.add.reduceat(np.sort(odds), np.cumsum(sizes) - sizes) / sizes)[groups]


def standardised(values: np.ndarray) -> np.ndarray:
    """The floor keeps a list of near equals from being spread out."""
    return np.clip((values - values.mean()) / (values.std() + 0.02), -4, 4)


def linear(weights: Linear, signals: Signals) -> np.ndarray:
    return np.sum([weight * signals[name] for name, weight in weights.items()], axis=0)


def probability(odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -odds))


@cache
def bundled_models() -> dict[str, Model]:
    return {name: Model(**parts) for name, parts in json.loads(WEIGHTS.read_bytes()).items()}
