"""The log-odds that each result is relevant, by the query, the domain, embeddings or a scorer."""

from collections.abc import Mapping

import numpy as np

from outliers.filtering.bags import Bags
from outliers.filtering.matches import QueryMatch, domain_signals, meaning_signals
from outliers.filtering.model import Likeness, Model
from outliers.filtering.scorer import scorer_signals

SURE_LOGIT = 1.0

Models = Mapping[str, Model]


def query_odds(bags: Bags, match: QueryMatch, models: Models) -> np.ndarray:
    """Word vectors have a say as far as they know the query: none in another language."""
    signals, known = match.word_signals, match.known_share
    odds = np.zeros(len(bags.lengths))
    if known < 1:
        odds += (1 - known) * models["words"].log_odds(signals, Likeness(bags))
    if known > 0:
        likeness = Likeness(bags, bags.scarce_embedding)
        odds += known * models["word vectors"].log_odds(signals | match.vector_signals, likeness)
    # Whatever the others are like, a result that holds the whole query is not dropped.
    return np.where(match.is_whole, np.logaddexp(odds, 0), odds)


def domain_odds(bags: Bags, weights: np.ndarray, models: Models) -> np.ndarray:
    likeness = Likeness(bags, bags.scarce_embedding)
    return models["domain"].log_odds(domain_signals(bags, weights), likeness)


def semantic_odds(
    bags: Bags, word_odds: np.ndarray, embeddings: np.ndarray, target: np.ndarray, models: Models
) -> np.ndarray:
    signals = meaning_signals(word_odds, embeddings @ target)
    return models["semantic"].log_odds(signals, Likeness(bags, embeddings))


def scorer_odds(
    scores: np.ndarray, word_odds: np.ndarray, rows: list[int], models: Models
) -> np.ndarray:
    """Take and give a value for each result. Copies count once, if they have the same score."""
    _, firsts, places = np.unique([rows, scores], return_index=True, return_inverse=True, axis=1)
    name, signals = scorer_signals(scores[firsts], word_odds[firsts])
    # Whatever the others and the words say, a result of which the scorer is sure is kept.
    odds = np.maximum(models[name].cut(signals), signals.get("logit", -np.inf) - SURE_LOGIT)
    return odds[places.ravel()]


def both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A result must fit the query and the domain, so the worse fit all but decides."""
    return 0.85 * np.minimum(first, second) + 0.15 * np.maximum(first, second)
