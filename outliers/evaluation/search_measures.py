"""The measures of a ranked list of search results, as trec_eval defines them, and the best cut."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outliers.evaluation.measures import Curve

RECALL_LEVELS = np.arange(11) / 10
_DEPTH = 10


@dataclass(frozen=True)
class ListMeasures:
    r_precision: float
    average_precision: float
    ndcg_at_10: float
    precisions: np.ndarray
    """For each of the recall levels, the best precision at that recall or beyond."""
    found: np.ndarray
    """The relevant results among the first 1, 2, 3..."""

    @classmethod
    def of(cls, grades: Sequence[int], judged: Collection[int]) -> "ListMeasures":
        """Take the results' grades, best first, and all of the topic's, retrieved or not."""
        gains = np.array(grades or [0])
        ideal = np.array(sorted(judged, reverse=True))
        relevant = max(int((ideal > 0).sum()), 1)
        found = np.cumsum(gains > 0)
        precisions = found / np.arange(1, len(found) + 1)
        best = [precisions[found / relevant >= level].max(initial=0) for level in RECALL_LEVELS]
        return cls(
            float(found[:relevant][-1] / relevant),
            float(precisions[gains > 0].sum() / relevant),
            _discounted(gains) / (_discounted(ideal) or 1),
            np.array(best),
            found,
        )


def _discounted(gains: np.ndarray) -> float:
    head = gains[:_DEPTH]
    return float((head / np.log2(np.arange(len(head)) + 2)).sum())


class BestThreshold(NamedTuple):
    threshold: float
    f1: float


def best_threshold(relevant: np.ndarray, relevance: np.ndarray) -> BestThreshold | None:
    """Return the threshold that gives the highest F1, or None if none keeps a relevant result.

    Of equally good cuts it takes the strictest. A relevance of 0 is never kept.
    """
    keepable = relevance > 0
    if not relevant[keepable].any():
        return None
    curve = Curve.of(relevant[keepable], relevance[keepable])
    f1s = 2 * curve.found[curve.cuts - 1] / (curve.cuts + relevant.sum())
    descending = np.append(np.sort(relevance[keepable])[::-1], 0)
    kept = curve.cuts[f1s.argmax()]
    return BestThreshold(_roundest(descending[kept], descending[kept - 1]), float(f1s.max()))


def _roundest(above: float, at_most: float) -> float:
    """Return a short number near the middle, which leaves room on both sides."""
    rounded = (round(float(above + at_most) / 2, digits) for digits in range(1, 5))
    return next((number for number in rounded if above < number <= at_most), float(at_most))
