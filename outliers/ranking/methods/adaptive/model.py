"""The fitted model: from a page's features and its collection's context to log-odds.

A page is an outlier if any of a few causes holds. Each cause is a logistic regression on features,
behind a gate. The gate, the offset and the weights are themselves linear in the context.
scripts/fit_ranking.py writes weights.json.
"""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from outliers.ranking.methods.adaptive.sample import Features
from outliers.ranking.methods.adaptive.scales import sigmoid

WEIGHTS = Path(__file__).with_name("weights.json")
MAX_CONTEXT = 3.5
MAX_FEATURE = 8.0
BIAS = "bias"

Linear = dict[str, float]


@dataclass(frozen=True)
class Cause:
    needs: str
    """The feature without which it cannot hold."""
    gate: Linear
    offset: Linear
    features: dict[str, Linear]
    """Each one's weight is the softplus of this, so no context can turn a feature's sense."""


@dataclass(frozen=True)
class Model:
    cut: float
    scales: dict[str, list[float]]
    """The mean and the spread of each value of the context."""
    causes: dict[str, Cause]
    shift: Linear
    """Moves the log-odds of all pages alike, so it changes the flags and not the order."""

    def standardised(self, context: dict[str, float]) -> Linear:
        """What a collection lacks, such as a dictionary's size, counts as the mean."""
        values = {BIAS: 1.0}
        for name, (mean, spread) in self.scales.items():
            value = (context.get(name, mean) - mean) / spread
            values[name] = min(max(value, -MAX_CONTEXT), MAX_CONTEXT)
        return values

    def log_odds(self, context: dict[str, float], features: Features) -> np.ndarray:
        """Return, for each page, the log-odds that at least one cause holds."""
        values = self.standardised(context)
        chances = self._chances(values, features).values()
        none = np.sum([np.log1p(-chance) for chance in chances], axis=0)
        return np.log(np.expm1(-none) + 1e-15) + _linear(self.shift, values)

    def _chances(self, values: Linear, features: Features) -> dict[str, np.ndarray]:
        """Return the probability of each cause, for each page."""
        linear, chances = partial(_linear, values=values), {}
        for name, cause in self.causes.items():
            if cause.needs in features:
                logits = linear(cause.offset) + sum(
                    np.logaddexp(0, linear(weight)) * features[key].clip(-MAX_FEATURE, MAX_FEATURE)
                    for key, weight in cause.features.items()
                    if key in features
                )
                chances[name] = sigmoid(linear(cause.gate)) / (1 + np.exp(-logits.clip(-30, 30)))
        return chances

    @classmethod
    def load(cls, path: Path) -> "Model":
        stored = json.loads(path.read_bytes())
        causes = {name: Cause(**cause) for name, cause in stored["causes"].items()}
        return cls(stored["cut"], stored["scales"], causes, stored["shift"])


def _linear(weights: Linear, values: Linear) -> np.ndarray:
    return np.sum([weight * values[name] for name, weight in weights.items()])


@cache
def bundled_model() -> Model:
    return Model.load(WEIGHTS)
