"""Turn the scores of a user's own function into log-odds, in the same order."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from outliers.errors import OutliersError
from outliers.filtering.model import Signals, dealt_out, place_signals, standardised
from outliers.phrases import counted, shortened

QueryScorer = Callable[[str, list[str]], Iterable[Any]]

MAX_LOGIT = 20
"""A list with a larger score is not read as logits."""
_SURE = 12.0
"""The log-odds beyond which a probability in single precision says no more."""
_MAX_WORD_ODDS = 4.0


def call_scorer(scorer: QueryScorer, query: str, texts: list[str]) -> np.ndarray:
    """Return one finite score for each text. The function's own errors pass through."""
    given: Any = scorer(query, list(texts))
    if hasattr(given, "tolist"):  # A tensor may need a gradient, or lie on another device.
        given = given.tolist()
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | dict | set):
        given = list(given)
    try:
        scores = np.array(given, dtype=float, ndmin=1)
    except (TypeError, ValueError, OverflowError):
        raise OutliersError(
            f"the scorer must return a number for each text, not {shortened(repr(given), 80)}"
        ) from None
    if scores.shape not in ((len(texts),), (len(texts), 1)):
        got = counted(len(scores), "score") if scores.ndim == 1 else f"the shape {scores.shape}"
        got = "None" if given is None else got
        raise OutliersError(
            f"the scorer returned {got} for {counted(len(texts), 'text')}; "
            "it must return one number for each, in their order"
        )
    scores = scores.ravel()
    if len(wrong := np.flatnonzero(~np.isfinite(scores))):
        raise OutliersError(
            f"the scorer returned {scores[wrong[0]]} for the text at index {wrong[0]}; "
            "a score must be a finite number"
        )
    return scores


def scorer_signals(scores: np.ndarray, word_odds: np.ndarray) -> tuple[str, Signals]:
    """Return the name of the model that suits the scores' scale, and its signals.

    No signal falls as the score rises, so the relevance keeps the scorer's order.
    """
    dealt = dealt_out(word_odds.clip(-_MAX_WORD_ODDS, _MAX_WORD_ODDS), scores)
    logits = _as_logits(scores)
    if logits is not None:
        # The words may add doubt, but they cannot vouch for what the scorer rejects.
        return "scorer", place_signals(logits, {"word odds": dealt.clip(max=0), "logit": logits})
    spread = (scores - scores.min()) / (np.ptp(scores) or 1)
    # A wide step between two groups of scores is all that says that the upper one is good.
    ordered = np.sort(spread)
    steps = np.diff(ordered, prepend=0)
    step = steps.max() ** 4 * max(1 - 2 / len(scores), 0)
    signals = {"word odds": dealt, "step": np.where(spread < ordered[steps.argmax()], -step, step)}
    return "scorer of any scale", place_signals(2 * standardised(spread), signals)


def _as_logits(scores: np.ndarray) -> np.ndarray | None:
    """Return None for a scale that has no known middle, such as BM25's, grades or distances."""
    lowest, largest = scores.min(), np.abs(scores).max()
    if lowest >= 0 and largest <= 1:
        with np.errstate(divide="ignore"):
            return np.clip(np.log(scores) - np.log1p(-scores), -_SURE, _SURE)
    return scores.clip(-_SURE, _SURE) if lowest < 0 and 1 < largest <= MAX_LOGIT else None
