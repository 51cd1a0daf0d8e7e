"""Put a feature on the sample's scale."""

from dataclasses import dataclass

import numpy as np

_MIN_SPREAD = 1e-3


@dataclass(frozen=True)
class _Scale:
    slope: float
    mean: float
    spread: float


class Scales:
    """Standard scores. The first values under a name are the sample's, and they set its scale."""

    def __init__(self) -> None:
        self._scales: dict[str, _Scale] = {}

    def __call__(
        self, name: str, values: np.ndarray, lengths: np.ndarray | None = None
    ) -> np.ndarray:
        """With `lengths`, first take out the part of the values that length explains."""
        lengths = np.zeros(len(values)) if lengths is None else lengths
        if name not in self._scales:
            centred = lengths - lengths.mean()
            slope = centred @ values / (centred @ centred + 0.1)
            rest = values - slope * lengths
            self._scales[name] = _Scale(slope, rest.mean(), max(rest.std(), _MIN_SPREAD))
        scale = self._scales[name]
        return (values - scale.slope * lengths - scale.mean) / scale.spread


def sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2


def correlation(one: np.ndarray, other: np.ndarray) -> float:
    spreads = one.std() * other.std()
    return float((one - one.mean()) @ other / len(one) / spreads) if spreads > 1e-12 else 0.0
