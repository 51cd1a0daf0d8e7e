"""From a method's scores to `Scores`: pages that surely do not belong, and the pairwise count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from outliers.phrases import counted
from outliers.ranking.junk import Junk
from outliers.ranking.scorers import Clues
from outliers.ranking.scores import DECIMALS, Scores, Task, moved_cut
from outliers.ranking.ztest import CRITICAL_VALUES, count_higher, z_statistic

SCORE_OF_EVEN_ODDS = 3.2
"""Puts the automatic cut-off at 2.3, on the scale that scripts' thresholds were chosen for."""
_LOGITS_A_STEP = 0.3
_MIN_TEST_SIZE = 30


class Judged(NamedTuple):
    values: np.ndarray
    """A score for every page, copies included."""
    cut: float
    sure: float
    """The score of a page in another language."""
    is_foreign: np.ndarray
    groups: np.ndarray | int = 0
    """Each page's group, numbered from 0. A copy in another group is judged apart."""


def sure_score(cut: float, scores: np.ndarray) -> float:
    """Return a score well past the cut-off, for pages whose words mean nothing to the model."""
    return round(max(cut, float(np.quantile(scores, 0.99))) + 2, DECIMALS)


def counted_scores(
    task: Task,
    judged: Judged,
    junk: Junk,
    usual_length: float,
    explain: Callable[[np.ndarray], list[Clues]],
    usual_share: float | None = None,
) -> Scores:
    collection, options = task.collection, task.options
    dumps = len(collection.pages) + np.arange(len(junk.number_dumps))
    is_foreign = judged.is_foreign
    values = np.append(
        np.where(is_foreign, judged.sure, judged.values), np.full(len(dumps), -np.inf)
    )
    rows = np.array(list(junk.margins), dtype=int)
    values[rows] = np.maximum(values[rows], judged.cut + np.array(list(junk.margins.values())))
    is_junk = np.isin(np.arange(len(values)), rows)
    values = values.round(DECIMALS) + 0.0

    originals = collection.originals_within(2 * judged.groups + is_junk[: len(collection.pages)])
    distinct = np.unique(originals[collection.ranked])
    foreign = distinct[is_foreign[distinct]]
    originals, distinct = np.append(originals, dumps), np.append(distinct, dumps)
    proportions = _proportions(values, usual_share)
    size = max(usual_length, _MIN_TEST_SIZE)

    def pairwise_z(rows: np.ndarray) -> np.ndarray:
        sizes = np.array(size)
        return z_statistic(proportions[rows, None], sizes, proportions[rows], sizes)

    critical = CRITICAL_VALUES[options.confidence]
    return Scores(
        values,
        count_higher(proportions, proportions[distinct], size, critical),
        moved_cut(judged.cut, options.sensitivity),
        foreign,
        explain,
        pairwise_z,
        f"differs from {{:,}} of {counted(len(distinct) - 1, 'other page')}",
        junk=junk,
        originals=originals,
        remarks=junk.remarks,
        offset=SCORE_OF_EVEN_ODDS if usual_share is None else 0.0,
    )


def _proportions(scores: np.ndarray, usual_share: float | None) -> np.ndarray:
    """Return what the Z-test compares. For log-odds, it is the chance that a page belongs."""
    logits = -scores
    if usual_share is not None:
        usual = np.clip(usual_share, 0.2, 0.8)
        logits = np.log(usual / (1 - usual)) - _LOGITS_A_STEP * scores
    return (1 + np.tanh(logits / 2)) / 2
