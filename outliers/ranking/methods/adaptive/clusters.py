"""Learn from the suspects, to catch outliers that resemble each other."""

from collections.abc import Callable

import numpy as np

from outliers.ranking.methods.adaptive.sample import Features, Pages
from outliers.ranking.methods.adaptive.scales import Scales, correlation, sigmoid
from outliers.ranking.methods.adaptive.sections import section_contrast

_PENALTY = 1.0
# A constant in the kernel, large enough to leave the intercept all but free.
_INTERCEPT = 10.0
_ROUNDS = 8
_FEEDBACK = 5.0
_STEEPNESS = 4.0
_MIN_LABEL_SPREAD = 0.05
# Cosines with the examples' centre: from another source's pages to their own source's.
_SAME_SOURCE = (0.7, 0.95)


class LeaveOneOutRidge:
    """A ridge regression on all terms. No prediction for a page depends on its twin's label."""

    def __init__(self, sample: Pages) -> None:
        kernel = sample.cosines["all"][:] + (1 + _PENALTY) * np.eye(len(sample)) + _INTERCEPT
        self._inverse = np.linalg.inv(kernel)

    def in_sample(self, labels: np.ndarray) -> np.ndarray:
        """Return each prediction, less the mean of the labels that it was made from."""
        predictions = labels - self._inverse @ labels / np.diag(self._inverse)
        return predictions - (labels.sum() - labels) / (len(labels) - 1)

    def predict(self, pages: Pages, labels: np.ndarray) -> np.ndarray:
        cosines, duals = pages.cosines["all"], self._inverse @ labels
        predictions = cosines @ duals + _INTERCEPT * duals.sum() - labels.mean()
        rows = np.flatnonzero(pages.twins >= 0)
        twins = pages.twins[rows]
        own = np.einsum("ij,ij->i", cosines[rows].astype(float) + _INTERCEPT, self._inverse[twins])
        predictions[rows] -= own * duals[twins] / self._inverse[twins, twins]
        predictions[rows] += (labels[twins] - labels.mean()) / (len(labels) - 1)
        return predictions


class SuspectCluster:
    """Take the worst pages as soft labels, learn them, add the prediction, and repeat.

    This finds a cluster in clean data too. Its `context` lets the model tell how real it is.
    """

    def __init__(
        self,
        sample: Pages,
        ridge: LeaveOneOutRidge,
        start: np.ndarray,
        boundary_of: Callable[[np.ndarray], float],
    ) -> None:
        self._ridge, self._scales = ridge, Scales()
        first = scores = self._scales("start", start)
        for _ in range(_ROUNDS):
            standard = Scales()("", scores)
            self.labels = sigmoid(_STEEPNESS * (standard - boundary_of(standard)))
            self._spread = max(self.labels.std(), _MIN_LABEL_SPREAD)
            likeness = ridge.in_sample(self.labels) / self._spread
            scores = first + _FEEDBACK * likeness
        self._boundary = boundary_of(self._scales("score", scores))

        inside, outside = self.labels + 1e-6, 1 + 1e-6 - self.labels
        self._contrast = inside / inside.sum() - outside / outside.sum()
        self._sides = inside / inside.sum(), outside / outside.sum()
        cosines = sample.cosines["all"]
        within = [w @ (cosines @ w) / max(w.sum() ** 2 - w @ w, 1e-9) for w in (inside, outside)]
        between = (
            inside
            @ (cosines @ outside)
            / max(inside.sum() * outside.sum() - inside @ outside, 1e-9)
        )
        self._within, self._between = np.maximum(within, 1e-4), between
        self.context = {
            "coherence": np.arctanh(0.98 * correlation(likeness, self.labels)),
            "agreement": correlation(first, self.labels),
            "share": np.log(self.labels.mean() + 0.005),
            "pages": np.log(self.labels.sum() + 0.5),
            "separation": np.log(max(sum(within) - 2 * between, 0) / (within[1] + 1e-3) + 0.05),
            "tightness": np.log((within[0] + 1e-3) / (within[1] + 1e-3)),
            "contrast": section_contrast(sample, np.array([inside, outside])),
        }

    def gap(self, values: np.ndarray) -> float:
        """Return how much higher a feature is in the cluster than in the rest of the sample."""
        return float(self._contrast @ values)

    def among_examples(self, matches: np.ndarray, examples: int) -> dict[str, float]:
        """Tell how much rarer such pages are among the examples than here.

        `matches` are the pages' cosines with the examples' centre. The answer means something
        only if the rest of the sample is like the examples.
        """
        inside, outside = (max(side @ matches, 1e-4) for side in self._sides)
        within, share = self._within, self.labels.mean() + 0.005
        scale = within[1] / outside
        implied = (inside * scale - self._between) / max(within.sum() - 2 * self._between, 1e-4)
        surplus = np.clip((share - implied) / np.sqrt(share * (1.01 - share) / examples), -3, 6)
        rest_match = outside / np.sqrt(within[1])
        return {
            "absence": np.clip(1 - implied / share, -1, 2),
            "excess": surplus,
            "sure_excess": surplus * np.interp(rest_match, _SAME_SOURCE, (0, 1)),
            "rest_match": min(rest_match, 1.1),
            "own_match": min(inside / np.sqrt(within[0]), 1.1),
        }

    def features(self, pages: Pages, start: np.ndarray, name: str) -> Features:
        likeness = self._ridge.predict(pages, self.labels) / self._spread
        first = self._scales("start", start)
        margin = self._scales("score", first + _FEEDBACK * likeness) - self._boundary
        return {f"{name}_likeness": likeness, f"{name}_margin": margin}


def widest_gap(scores: np.ndarray) -> float:
    """Return the value that best parts the scores into two groups (Otsu's rule)."""
    ordered = np.sort(scores)
    below = np.arange(1, len(ordered))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (below * (len(ordered) - below))
    place = int(between.argmax())
    return float(ordered[place : place + 2].mean())
