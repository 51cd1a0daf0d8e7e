"""The measures of one ranked list of search results, as trec_eval defines them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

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
