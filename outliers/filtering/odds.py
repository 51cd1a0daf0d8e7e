"""From matches to the log-odds that a result is relevant.

Each step is a logistic model over a few signals. `scripts/benchmark_search.py --fit` prints the
weights, from lists in which some, all or none of the results are relevant.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from outliers.filtering.matches import Match

SHORT_LIST, LONG_LIST = 10, 60

_ROUNDS = 6
_PLENTY = 2.0
_WHOLE = 0.999
_POOR = -2.0
"""The log-odds at which a group of results is clearly irrelevant."""
_LONELINESS = 0.1
"""The similarity to an imaginary irrelevant neighbour. It keeps a faint likeness from counting."""


class RelevanceWeights(NamedTuple):
    alone: Sequence[float]
    together: Sequence[float]


class RelevanceModel(NamedTuple):
    """A long list shows its topics by itself. A short one leans more on each result's own words."""

    short: RelevanceWeights
    long: RelevanceWeights

    def weights_for(self, results: int) -> RelevanceWeights:
        share = _longness(results)
        pairs = zip(self.short, self.long, strict=True)
        return RelevanceWeights(
            *((1 - share) * np.array(a) + share * np.array(b) for a, b in pairs)
        )


QUERY = RelevanceModel(
    short=RelevanceWeights(
        alone=(-2.08, 1.86, 5.23, 1.37, 1.06, 0.0),
        together=(-2.63, 0.98, 4.84, 1.55, 0.82, 0.0, 3.08, 0.26),
    ),
    long=RelevanceWeights(
        alone=(-1.91, 0.0, 2.45, 8.61, 0.09, 0.0),
        together=(-3.34, 0.0, 0.0, 5.22, 0.0, 0.0, 6.8, 0.48),
    ),
)
DOMAIN = RelevanceWeights(
    alone=(-2.64, 1.28, 0.0, 12.25, 0.45, 0.0),
    together=(-2.54, 0.52, 0.0, 11.35, 0.3, 0.0, 0.0, 1.01),
)
MEANING = (-2.01, 0.79, 2.85, 1.92, 1.69)


def probability(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-odds))


def own_signals(match: Match) -> np.ndarray:
    amount, closeness = np.sqrt(match.amount), match.closeness
    best = max(closeness.max(), 1e-9)
    # The floor keeps a list of equals from being spread out.
    standing = (closeness - closeness.mean()) / (closeness.std() + 0.1 * best)
    return np.column_stack(
        [
            np.ones(len(amount)),
            match.amount**2,
            np.sqrt(match.telling),
            amount * closeness / best,
            np.minimum(match.evidence, _PLENTY),
            np.clip(standing, -3, 3),
        ]
    )


def neighbour_signals(vectors: sparse.csr_array, odds: np.ndarray) -> np.ndarray:
    """Return how relevant a result's likes are, and how far that is above the list's average."""
    belief = probability(odds)
    itself = vectors.power(2).sum(axis=1)

    def from_others(values: np.ndarray) -> np.ndarray:
        return vectors @ (vectors.T @ values) - itself * values

    likeness = from_others(np.ones(len(belief))) + _LONELINESS
    support = from_others(belief) / likeness
    lead = from_others(belief - belief.mean()) / likeness
    return np.column_stack([support, lead / (lead.std() + 0.05)])


def shared_odds(match: Match, vectors: sparse.csr_array, weights: RelevanceWeights) -> np.ndarray:
    """Judge each result alone, then let results that resemble each other share the verdict."""
    own = own_signals(match)
    odds = own @ np.array(weights.alone)
    for _ in range(_ROUNDS if len(odds) > 1 else 0):
        signals = np.hstack([own, neighbour_signals(vectors, odds)])
        odds = (odds + signals @ np.array(weights.together)) / 2
    return odds


def query_odds(match: Match, vectors: sparse.csr_array, weights: RelevanceWeights) -> np.ndarray:
    odds = shared_odds(match, vectors, weights)
    return vouched(match, odds - _valley(odds))


def vouched(match: Match, odds: np.ndarray) -> np.ndarray:
    """Whatever the others are like, a result that holds the whole query is not dropped."""
    return np.where(match.amount > _WHOLE, np.logaddexp(odds, 0), odds)


def _valley(odds: np.ndarray) -> float:
    """Return where a long list parts into two groups (Otsu's split), as far as that can be trusted.

    The wording of a query moves all odds up or down together, so a fixed cut-off keeps too many of
    one list and too few of the next. A list with no poor group or no fair one keeps the fixed one.
    """
    if len(odds) <= SHORT_LIST:
        return 0.0
    sums, below = np.cumsum(np.sort(odds)), np.arange(1, len(odds))
    lower, upper = sums[:-1] / below, (sums[-1] - sums[:-1]) / below[::-1]
    split = np.argmax(below * below[::-1] * (upper - lower) ** 2)
    poor, fair = np.clip([lower[split] / _POOR, 1 - upper[split] / _POOR], 0, 1)
    return float((lower[split] + upper[split]) / 2 * poor * fair * _longness(len(odds)))


def _longness(results: int) -> float:
    return float(np.interp(np.log(results), np.log([SHORT_LIST, LONG_LIST]), [0, 1]))


def meaning_signals(odds: np.ndarray, embeddings: np.ndarray, target: np.ndarray) -> np.ndarray:
    cosines = embeddings @ target
    belief = probability(odds)
    liked = belief @ embeddings - belief[:, None] * embeddings + target
    reference_similarity = (liked * embeddings).sum(axis=1) / np.linalg.norm(liked, axis=1)
    return np.column_stack(
        [np.ones(len(odds)), odds, cosines, cosines - cosines.max(), reference_similarity]
    )


def semantic_odds(odds: np.ndarray, embeddings: np.ndarray, target: np.ndarray) -> np.ndarray:
    return meaning_signals(odds, embeddings, target) @ np.array(MEANING)


def both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A result must fit the query and the domain, so the worse fit all but decides."""
    return 0.85 * np.minimum(first, second) + 0.15 * np.maximum(first, second)
