"""How well flags and an order agree with labels. A measure that would divide by zero is None."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Confusion:
    tp: int
    fp: int
    tn: int
    fn: int

    @classmethod
    def of(cls, truth: np.ndarray, flags: np.ndarray) -> "Confusion":
        cells = (truth & flags, ~truth & flags, ~truth & ~flags, truth & ~flags)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.tn + self.fn

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def precision(self) -> float | None:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _share(self.tp, self.positives)

    @property
    def specificity(self) -> float | None:
        return _share(self.tn, self.tn + self.fp)

    @property
    def accuracy(self) -> float | None:
        return _share(self.tp + self.tn, self.total)

    @property
    def error_rate(self) -> float | None:
        return _share(self.fp + self.fn, self.total)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)


@dataclass(frozen=True)
class Curve:
    """What lowering the cut-off finds. Items with equal scores pass it together."""

    found: np.ndarray
    """The positives among the first 1, 2, 3... items."""
    cuts: np.ndarray
    """The numbers of items that a cut-off can flag."""

    @classmethod
    def of(cls, truth: np.ndarray, scores: np.ndarray) -> "Curve":
        """Higher scores come first, and equal ones keep their order."""
        order = np.argsort(-scores, kind="stable")
        ordered = scores[order]
        ends = np.flatnonzero(ordered[:-1] != ordered[1:]) + 1
        return cls(np.cumsum(truth[order]), np.append(ends, len(scores)))

    @property
    def positives(self) -> int:
        return int(self.found[-1])

    @property
    def precisions(self) -> np.ndarray:
        return self._true_positives / self.cuts

    @property
    def recalls(self) -> np.ndarray:
        return self._true_positives / max(self.positives, 1)

    @property
    def precision_at_n(self) -> float | None:
        """The share of positives among the first n, where n is their number."""
        return _share(int(self.found[self.positives - 1]), self.positives)

    @property
    def average_precision(self) -> float | None:
        gains = np.diff(self._true_positives, prepend=0)
        return _share(float(gains @ self.precisions), self.positives)

    @property
    def auroc(self) -> float | None:
        """The chance that a positive outranks a negative. A tie counts as half."""
        hits = np.append(0, self._true_positives)
        misses = np.append(0, self.cuts) - hits
        return _share(float(np.trapezoid(hits, misses)), self.positives * int(misses[-1]))

    @property
    def _true_positives(self) -> np.ndarray:
        return self.found[self.cuts - 1]


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
