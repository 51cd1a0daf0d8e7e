"""How likely each label is to be wrong. The collection itself sets the weights.

    P(true group is g | text) = softmax(sum of weight_k * score_k(text, g))
    P(label is l | true group is g) = 1 - e if l is g, else e * share_l / (1 - share_g)

The weights and the rate of wrong labels e are those under which the given labels are likeliest.
Labels that the texts do not predict get weights near 0, and then no label is in doubt.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

# As if so many wrong and right labels had been seen before.
_PRIOR_WRONG, _PRIOR_RIGHT = 2, 40
_PRIOR_STRENGTH = 0.4
_MIN_RATE, _MAX_RATE = 1e-5, 0.4
_MAX_WEIGHT = 30


@dataclass(frozen=True)
class LabelNoise:
    weights: np.ndarray
    rate: float
    shares: np.ndarray
    """Of the labels, for each group."""

    @classmethod
    def fit(
        cls, scores: np.ndarray, usual: np.ndarray, labels: np.ndarray, shares: np.ndarray
    ) -> "LabelNoise":
        """`scores` is scores x rows x groups. The last score is the log of the group's size.

        The weights are drawn to `usual` ones, for scores of spread 1, as far as rows are few.
        """
        scores = scores - scores.mean(axis=2, keepdims=True)
        spreads = np.append(scores[:-1].std(axis=(1, 2)).clip(1e-6), 1)
        flat = (scores / spreads[:, None, None]).reshape(len(scores), -1)
        own = (np.arange(len(labels)), labels)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            rate, weights = special.expit(parameters[0]), parameters[1:]
            chances = special.softmax((weights @ flat).reshape(len(labels), -1), axis=1)
            joint = cls(weights, rate, shares)._with_label(chances, labels)
            likelihood = joint.sum(axis=1)
            joint /= likelihood[:, None]
            right = joint[own].sum() + _PRIOR_RIGHT
            shifts = weights - usual
            prior = _PRIOR_WRONG * np.log(rate) + _PRIOR_RIGHT * np.log1p(-rate)
            value = _PRIOR_STRENGTH * shifts @ shifts - prior - np.log(likelihood).sum()
            by_rate = right - (1 - rate) * (len(labels) + _PRIOR_WRONG + _PRIOR_RIGHT)
            by_weights = flat @ (chances - joint).ravel() + 2 * _PRIOR_STRENGTH * shifts
            return value, np.append(by_rate, by_weights)

        start = np.append(special.logit(0.05), usual)
        bounds = [
            (special.logit(_MIN_RATE), special.logit(_MAX_RATE)),
            *[(0, _MAX_WEIGHT)] * (len(scores) - 1),
            (-2, 2),
        ]
        best = optimize.minimize(loss, start, jac=True, bounds=bounds, tol=1e-6).x
        return cls(best[1:] / spreads, float(special.expit(best[0])), shares)

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """Return the chance of each group by the text alone."""
        logits = np.tensordot(self.weights.astype(np.float32), scores, 1)
        return special.softmax(logits, axis=1)

    def wrong(self, chances: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return the chance that each label is wrong."""
        joint, own = self._with_label(chances, labels), (np.arange(len(labels)), labels)
        right, joint[own] = joint[own], 0
        others = joint.sum(axis=1)
        return others / (others + right)

    def _with_label(self, chances: np.ndarray, labels: np.ndarray) -> np.ndarray:
        own = (np.arange(len(labels)), labels)
        joint = chances * (self.rate / (1 - self.shares)) * self.shares[labels, None]
        joint[own] = (1 - self.rate) * chances[own]
        return joint
