"""Compare each row with every group."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from outliers.ranking.groups.classifiers import Centroids, Ridge
from outliers.ranking.groups.label_noise import LabelNoise
from outliers.ranking.groups.views import Views

NO_GROUP = -1

_USUAL_WEIGHTS = {
    ("centroids", "terms"): 0.3,
    ("centroids", "vectors"): 0.3,
    ("centroids", "embeddings"): 0.3,
    ("ridge", "terms"): 2.0,
    ("ridge", "vectors"): 0.5,
    ("ridge", "embeddings"): 0.8,
}
_RIDGE_SAMPLE = 1500
_MIN_RIDGE_ROWS_A_GROUP = 8
_CELLS_A_STEP = 400_000
_MIN_ROWS_A_STEP, _MAX_ROWS_A_STEP = 400, 5000


class Rows(NamedTuple):
    """Each distinct pair of a text and a group, in an order that is as good as random."""

    texts: np.ndarray
    """Its row in the views."""
    groups: np.ndarray
    """Numbered from 0, or `NO_GROUP`."""


@dataclass(frozen=True)
class Comparison:
    """Arrays with a place for each of the `Rows`."""

    wrong: np.ndarray
    """The chance that its label is wrong; 0 if it has none."""
    rivals: np.ndarray
    """The likeliest group but its own."""
    rival_chances: np.ndarray
    """By the text alone."""
    cosines: dict[str, np.ndarray]
    """For each view, with the centre of its own group and with that of the rival."""
    term_sums: np.ndarray
    """Terms x groups."""


class _Classifiers:
    def __init__(self, views: Views, members: sparse.csr_array, ridges: list[Ridge]) -> None:
        self.centroids = [Centroids(view, members) for view in views.matrices.values()]
        self._ridges = [ridge.fit(members) for ridge in ridges]
        self._log_sizes = np.log(np.bincount(members.indices), dtype=np.float32)

    def scores(self, texts: np.ndarray) -> np.ndarray:
        sizes = np.broadcast_to(self._log_sizes, (len(texts), len(self._log_sizes)))
        by_centroids = [centroids.scores(texts) for centroids in self.centroids]
        return np.stack([*by_centroids, *(ridge.scores(texts) for ridge in self._ridges), sizes])


def compare(views: Views, rows: Rows, group_count: int) -> Comparison:
    labelled = np.flatnonzero(rows.groups != NO_GROUP)
    shares = np.bincount(rows.groups[labelled]) / len(labelled)
    step = int(np.clip(_CELLS_A_STEP // group_count, _MIN_ROWS_A_STEP, _MAX_ROWS_A_STEP))
    sample = labelled[_evenly(rows.groups[labelled], _RIDGE_SAMPLE)]
    ridges = []
    if len(sample) >= min(len(labelled), _MIN_RIDGE_ROWS_A_GROUP * group_count):
        ridges = [Ridge(view, np.unique(rows.texts[sample])) for view in views.matrices.values()]

    kinds = ("centroids", "ridge") if ridges else ("centroids",)
    usual = np.array(
        [*(_USUAL_WEIGHTS[kind, name] for kind in kinds for name in views.matrices), 1]
    )

    def fitted(trust: np.ndarray) -> tuple[_Classifiers, LabelNoise]:
        texts, groups = rows.texts[labelled], rows.groups[labelled]
        weights = (trust[labelled] / np.bincount(texts)[texts]).astype(np.float32)
        members = sparse.csr_array((weights, (texts, groups)), (len(views.lengths), group_count))
        classifiers = _Classifiers(views, members, ridges)
        return classifiers, LabelNoise.fit(
            classifiers.scores(texts[:step]), usual, groups[:step], shares
        )

    trust = np.ones(len(rows.texts))
    classifiers, noise = fitted(trust)
    if ridges:  # A ridge bends to wrong labels, so it is fitted again without the doubtful ones.
        chances = noise.chances(classifiers.scores(rows.texts[sample]))
        trust[sample] = np.maximum(1 - noise.wrong(chances, rows.groups[sample]), 0.05)
        classifiers, noise = fitted(trust)

    parts = [
        _compared(classifiers, noise, Rows(*(column[start : start + step] for column in rows)))
        for start in range(0, len(rows.texts), step)
    ]
    wrong, rivals, rival_chances, cosines = (
        np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)
    )
    by_view = dict(zip(views.matrices, cosines, strict=True))
    sums = classifiers.centroids[0].sums
    return Comparison(wrong, rivals, rival_chances, by_view, sums)


def _compared(classifiers: _Classifiers, noise: LabelNoise, rows: Rows) -> tuple[np.ndarray, ...]:
    scores = classifiers.scores(rows.texts)
    chances, every = noise.chances(scores), np.arange(len(rows.texts))
    has_group = rows.groups != NO_GROUP
    wrong = noise.wrong(chances, rows.groups) * has_group
    chances[every[has_group], rows.groups[has_group]] = -1
    rivals = chances.argmax(axis=1)
    cosines = scores[: len(classifiers.centroids), every, np.stack([rows.groups, rivals])]
    return wrong, rivals, chances[every, rivals], cosines


def _evenly(groups: np.ndarray, size: int) -> np.ndarray:
    """Choose places from each group in turn, so that small groups are whole."""
    order = np.argsort(groups, kind="stable")
    turns = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return np.sort(order[np.lexsort((order, turns))[:size]])
