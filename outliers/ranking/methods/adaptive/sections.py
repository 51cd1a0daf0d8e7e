"""Cut the sample into large sections by spectral clustering."""

import numpy as np

from outliers.ranking.methods.adaptive.groups import PageGroups
from outliers.ranking.methods.adaptive.sample import Pages
from outliers.text.words.vectors import unit

MIN_PAGES = 8
_SECTION_SHARE = 0.12
_MAX_TOPICS = 10
_SAME_TOPIC = 0.64
_SHORT_TEXT = 8
_MAX_FRUITLESS_CUTS = 3
_POWER_ROUNDS = 8
_ASSIGNMENT_ROUNDS = 10


class Sections:
    """Ways to cut some pages of the sample. A cut has a row of memberships for each group."""

    def __init__(self, sample: Pages, mixed: bool | None, among: np.ndarray | None = None) -> None:
        self._sample, self._least = sample, MIN_PAGES // 2 if mixed else MIN_PAGES
        self._rows = rows = np.arange(len(sample)) if among is None else np.flatnonzero(among)
        self._most = (
            1 if mixed is False else max(min(_MAX_TOPICS, len(rows) // (self._least - 2)), 1)
        )
        if self._most > 1:
            graph = _graph(sample) if among is None else _graph(sample)[np.ix_(rows, rows)]
            self._points = _spectral_points(graph, self._most)

    def large(self, count: int) -> np.ndarray:
        """Cut into so many clusters, and keep the large ones.

        A sample on one subject is cut too, which does no harm: its pages are near to every part.
        """
        cut = self._cut(min(count, self._most, max(len(self._rows) // self._least, 1)))
        return cut[cut.sum(axis=1) >= _SECTION_SHARE * len(self._rows)]

    def topics(self, least_share: float) -> np.ndarray:
        """Cut into ever more clusters while that gives more large ones with words of their own."""
        topics, fruitless = self._cut(1), 0
        for count in range(2, self._most + 1):
            cut = self._cut(count)
            least = max(self._least, least_share * len(self._rows) * min(1, 5 / count))
            large = cut[cut.sum(axis=1) >= least]
            if len(large) > len(topics) and self._overlap(large) < _SAME_TOPIC:
                topics, fruitless = large, 0
            elif (fruitless := fruitless + 1) == _MAX_FRUITLESS_CUTS:
                break
        return topics

    def _overlap(self, groups: np.ndarray) -> float:
        """Return the part of their shares that the closest two keep in each other's words."""
        shares = groups @ PageGroups(self._sample, groups).shares(self._sample)
        kept = shares / np.maximum(np.diag(shares)[:, None], 1e-9)
        np.fill_diagonal(kept, 0)
        # Short texts share few words even within a topic.
        length = np.median(self._sample.lengths) + 1
        return float((kept + kept.T).max() / 2 * (length + _SHORT_TEXT) / length)

    def _cut(self, count: int) -> np.ndarray:
        cut = np.zeros((count, len(self._sample)))
        cut[:, self._rows] = _clusters(self._points[:, :count]) if count > 1 else 1
        return cut


def group_likeness(sample: Pages, members: np.ndarray) -> np.ndarray:
    """Return the cosines between groups' centres, free of the noise of their single pages."""
    sizes = members.sum(axis=1)
    pairs = np.maximum(
        np.outer(sizes, sizes) - members**2 @ np.ones(len(sample)) * np.eye(len(sizes)), 1e-9
    )
    means = members @ (sample.cosines["topic"] @ members.T) / pairs
    norms = np.sqrt(np.maximum(np.diag(means), 1e-4))
    return np.clip(means / np.outer(norms, norms), 0, 1.2)


def section_contrast(sample: Pages, sections: np.ndarray) -> float:
    return 1 - float(group_likeness(sample, sections).min()) if len(sections) > 1 else 0.0


def _graph(sample: Pages) -> np.ndarray:
    graph = sample.cosines["topic"][:].astype(float)
    graph /= max(graph.mean(), 1e-9)
    if "vectors" in sample.cosines:
        near = np.maximum(sample.cosines["vectors"][:], 0)
        cubes = np.square(near, dtype=float)
        cubes *= near
        cubes /= max(cubes.mean(), 1e-9)
        graph += cubes
    return graph


def _spectral_points(graph: np.ndarray, count: int) -> np.ndarray:
    """Return the leading eigenvectors of the normalised graph, strongest first."""
    degrees = graph.sum(axis=1)
    scales = 1 / np.sqrt(degrees + 0.2 * degrees.mean() + 1e-9)[:, None]

    def step(basis: np.ndarray) -> np.ndarray:
        return scales * (graph @ (scales * basis))

    # Subspace iteration: a full eigendecomposition would take longer than the rest of the fit.
    basis = np.random.default_rng(0).standard_normal((len(graph), min(2 * count, len(graph))))
    for _ in range(_POWER_ROUNDS):
        basis = np.linalg.qr(step(step(basis)))[0]
    return basis @ np.linalg.eigh(basis.T @ step(basis))[1][:, ::-1][:, :count]


def _clusters(points: np.ndarray) -> np.ndarray:
    """Run k-means on the sphere, one cluster a dimension, from points at right angles."""
    centres, residual = [], points.copy()
    for _ in range(points.shape[1]):
        farthest = int((residual**2).sum(axis=1).argmax())
        centres.append(points[farthest])
        axis = unit(residual[farthest])
        residual -= np.outer(residual @ axis, axis)
    points, axes = unit(points), unit(np.array(centres))
    for _ in range(_ASSIGNMENT_ROUNDS):
        clusters = np.eye(len(axes))[(points @ axes.T).argmax(axis=1)].T
        axes = unit(clusters @ points)
    return clusters
