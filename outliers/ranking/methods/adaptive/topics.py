"""Tell a large second topic from a clump of outliers."""

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.shares import ShareMeter

MOST_TOPICS = 10
LEAST_DOCUMENTS = 8
LARGE_SHARE = 0.2
SAME_TOPIC = 0.69
_SHORT_TEXT = 8
_FRUITLESS_SPLITS = 2
_GUESSED_TOPICS = 3
_POWER_ROUNDS = 8
_ASSIGNMENT_ROUNDS = 10
_REFINING_ROUNDS = 2


def find_topics(sample: Sample, meter: ShareMeter, mixed: bool | None) -> np.ndarray:
    """Return a row of memberships for each topic, or one row of all documents.

    The sample is cut into ever more clusters while that gives more large ones with words of
    their own. A small cluster is never a topic.
    """
    topics = np.ones((1, sample.size))
    least = LEAST_DOCUMENTS // 2 if mixed else LEAST_DOCUMENTS
    most = min(MOST_TOPICS, sample.size // least)
    if mixed is False or most < 2:
        return topics
    points = _spectral_points(sample.similarities("topic"), most)
    # Short texts share few words even within a topic.
    length = np.expm1(np.median(sample.log_lengths))
    same = SAME_TOPIC * length / (length + _SHORT_TEXT)
    fruitless = 0
    for count in range(2, most + 1):
        large = _large(_clusters(points[:, :count]), least)
        if len(large) > len(topics) and _likeness(large, meter) < same:
            topics, fruitless = large, 0
        elif (fruitless := fruitless + 1) == _FRUITLESS_SPLITS + bool(len(topics) == 1):
            break
    if mixed and len(topics) == 1:
        topics = _large(_clusters(points[:, :_GUESSED_TOPICS]), least)
    if len(topics) < 2:
        return np.ones((1, sample.size))
    for _ in range(_REFINING_ROUNDS):
        nearest = _memberships(meter.measure(topics).by_topic.T)
        topics = nearest * topics.any(axis=0) if nearest.sum(axis=1).min() >= least else topics
    return topics


def _large(clusters: np.ndarray, least: int) -> np.ndarray:
    sizes = clusters.sum(axis=1)
    share = LARGE_SHARE * min(1, 4 / len(clusters))
    return clusters[sizes >= max(least, share * sizes.sum())]


def _likeness(topics: np.ndarray, meter: ShareMeter) -> float:
    """For the closest two topics: the part of its share that each keeps under the other's words."""
    shares = meter.measure(topics)
    means = topics @ (shares.by_topic + shares.usual).T / topics.sum(axis=1)[:, None]
    kept = means / np.maximum(np.diag(means)[:, None], 1e-9)
    np.fill_diagonal(kept, 0)
    return float((kept + kept.T).max() / 2)


def _spectral_points(similarities: np.ndarray, count: int) -> np.ndarray:
    """Return the leading eigenvectors of the similarity graph, strongest first."""
    graph = similarities - np.diag(np.diag(similarities))
    degrees = graph.sum(axis=1)
    scales = 1 / np.sqrt(degrees + 0.2 * degrees.mean() + 1e-9)
    graph *= np.outer(scales, scales)
    # Subspace iteration: a full eigendecomposition would take longer than the rest of the fit.
    basis = np.random.default_rng(0).standard_normal((len(graph), min(2 * count, len(graph))))
    for _ in range(_POWER_ROUNDS):
        basis = np.linalg.qr(graph @ (graph @ basis))[0]
    return basis @ np.linalg.eigh(basis.T @ graph @ basis)[1][:, ::-1][:, :count]


def _clusters(points: np.ndarray) -> np.ndarray:
    """Run k-means on the sphere, one cluster a dimension, from points at right angles."""
    centres, residual = [], points.copy()
    for _ in range(points.shape[1]):
        farthest = int((residual**2).sum(axis=1).argmax())
        centres.append(points[farthest])
        axis = _unit(residual[[farthest]])[0]
        residual -= np.outer(residual @ axis, axis)
    points, axes = _unit(points), _unit(np.array(centres))
    for _ in range(_ASSIGNMENT_ROUNDS):
        clusters = _memberships(points @ axes.T)
        axes = _unit(clusters @ points)
    return clusters


def _memberships(closeness: np.ndarray) -> np.ndarray:
    return np.eye(closeness.shape[1])[closeness.argmax(axis=1)].T


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
