"""Learn from the suspects, to catch outliers that resemble each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.signals import Evidence, Signal, View, with_unknown_term
from outliers.ranking.methods.adaptive.surplus import step_from_examples

RIDGE = 1.0
ROUNDS = 8
FEEDBACK = 5.0
SUSPECT_FROM = 1.4
STEEPNESS = 4.0


@dataclass(frozen=True)
class Clump:
    """The suspects that the rounds settled on."""

    labels: np.ndarray
    likeness: Evidence
    """How much each document resembles the other suspects."""
    coherence: float
    """How well that tells suspects from the rest, as a correlation."""
    separation: float
    """The squared distance between their mean and the rest's, relative to the sample's mean."""
    absence: float
    """0 if such documents are as common among the examples as here, 1 if none is among them."""


class Learner:
    """A ridge regression whose every prediction leaves its own document out.

    The examples' mean joins the sample as one heavy, innocent point.
    """

    def __init__(
        self, sample: Sample, views: dict[View, float], *, with_examples: bool = True
    ) -> None:
        self._sample, self._views = sample, views
        self._steps = {
            view: step_from_examples(sample, view)
            for view in views
            if with_examples
            and sample.examples
            and (view != "meaning" or sample.example_embeddings is not None)
        }
        self._inverse = self._inverse_kernel()

    def clump(
        self, first: np.ndarray, boundary: Callable[[np.ndarray], float] = lambda _: SUSPECT_FROM
    ) -> Clump:
        """Take the worst documents as soft labels, learn them, add the prediction, and repeat."""
        size, scores = self._sample.size, first
        for _ in range(ROUNDS):
            standard = (scores - scores.mean()) / max(scores.std(), 1e-9)
            labels = (1 + np.tanh(STEEPNESS * (standard - boundary(standard)) / 2)) / 2
            duals = self._inverse[:, :size] @ labels
            residuals = duals / np.diag(self._inverse)
            predictions = labels - residuals[:size] - (labels.sum() - labels) / (size - 1)
            scale = 1 / max(labels.std(), 0.05)
            scores = first + FEEDBACK * scale * predictions
        likeness = Evidence(self._signals(duals), predictions) * scale
        absence = 1 + residuals[size] / labels.mean() if self._steps else 0.0
        return Clump(
            labels,
            likeness,
            correlation(predictions, labels),
            self._separation(labels),
            float(absence),
        )

    def _separation(self, labels: np.ndarray) -> float:
        contrast = labels / max(labels.sum(), 1e-9) - (1 - labels) / (1 - labels).sum()
        similarities = self._sample.similarities("all")
        usual = similarities.mean()
        chance = contrast**2 @ (np.diag(similarities) - usual)
        return float((contrast @ similarities @ contrast - chance) / max(usual, 1e-9))

    def _signals(self, duals: np.ndarray) -> tuple[Signal, ...]:
        sample, size = self._sample, self._sample.size
        intercept = -RIDGE * duals[:size].mean()
        signals = []
        for view, weight in self._views.items():
            mean = sample.vectors(view).mean(axis=0)
            direction = duals[:size] @ sample.views[view] - duals[:size].sum() * mean
            if view in self._steps:
                direction = direction - duals[size] * self._steps[view]
            shift = weight * direction @ mean - intercept / len(self._views)
            signals.append(Signal(view, with_unknown_term(view, weight * direction), float(shift)))
        return tuple(signals)

    def _inverse_kernel(self) -> np.ndarray:
        """Invert the penalised kernel, with the intercept left free."""
        sample, size = self._sample, self._sample.size
        kernel = np.zeros((size + 1, size + 1))
        for view, weight in self._views.items():
            similarities = sample.similarities(view)
            means = similarities.mean(axis=0)
            kernel[:size, :size] += weight * (similarities - means - means[:, None] + means.mean())
            if (step := self._steps.get(view)) is not None:
                along = sample.vectors(view) @ step
                kernel[size] += weight * np.append(along.mean() - along, step @ step)
        kernel[:, size] = kernel[size]
        kernel[np.diag_indices(size)] += RIDGE
        if self._steps:
            kernel[size, size] += RIDGE / sample.examples
        inverse = np.linalg.inv(kernel if self._steps else kernel[:size, :size])
        totals = inverse.sum(axis=0)
        return inverse - np.outer(totals, totals / totals.sum())


def correlation(one: np.ndarray, other: np.ndarray) -> float:
    spreads = one.std() * other.std()
    return float((one - one.mean()) @ other / len(one) / spreads) if spreads > 1e-12 else 0.0
