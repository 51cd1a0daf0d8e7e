"""Place a few hundred items in a plane, similar ones together.

This is exact t-SNE (van der Maaten and Hinton, 2008). A linear projection keeps only the directions
that many pages share, so it tends to put the strangest pages in the middle.
"""

import numpy as np

_DIMENSIONS = 40
_MAX_NEIGHBOURS = 25
_STEPS = 260
_EXAGGERATED_STEPS = 60
_EXAGGERATION = 8


def plane_layout(similarities: np.ndarray) -> np.ndarray:
    """Turn a matrix of inner products into points in the unit square. No choice is random."""
    vectors = _principal_directions(similarities)
    start = vectors[:, :2] / max(vectors[:, 0].std(), 1e-9) * 1e-2
    # Items that coincide would never part.
    turns = np.arange(len(vectors))
    start = start + 1e-4 * np.column_stack([np.cos(turns), np.sin(turns)])
    points = _settled(start.astype(np.float32), _affinities(vectors))
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)


def _principal_directions(similarities: np.ndarray) -> np.ndarray:
    """Unit vectors in the main directions, where texts that share no word can still be close."""
    means = similarities.mean(axis=0)
    sizes, directions = np.linalg.eigh(similarities - means - means[:, None] + means.mean())
    vectors = (directions * np.sqrt(np.maximum(sizes, 0)))[:, ::-1][:, :_DIMENSIONS]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _affinities(vectors: np.ndarray) -> np.ndarray:
    """Give each item a kernel just so wide that it has the same effective number of neighbours."""
    size = len(vectors)
    distances = 1 - vectors @ vectors.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1)[:, : min(3 * _MAX_NEIGHBOURS, size - 1)]
    gaps = np.take_along_axis(distances, nearest, axis=1)
    gaps -= gaps[:, :1]
    wanted = np.log(np.clip(size / 5, 2, _MAX_NEIGHBOURS))
    log_sharpness = np.zeros((size, 1))
    for step in 6 / 2.0 ** np.arange(14):
        weights = np.exp(-gaps * np.exp(log_sharpness))
        weights /= weights.sum(axis=1, keepdims=True)
        entropy = -(weights * np.log(weights + 1e-30)).sum(axis=1, keepdims=True)
        log_sharpness += np.where(entropy > wanted, step, -step)
    affinities = np.zeros((size, size), dtype=np.float32)
    np.put_along_axis(affinities, nearest, weights, axis=1)
    return (affinities + affinities.T) / (2 * size)


def _settled(points: np.ndarray, affinities: np.ndarray) -> np.ndarray:
    velocity = np.zeros_like(points)
    ones = np.ones((len(points), 1), dtype=np.float32)
    for step in range(_STEPS):
        exaggeration = _EXAGGERATION if step < _EXAGGERATED_STEPS else 1
        squares = (points**2).sum(axis=1, keepdims=True)
        spans = np.hstack([-2 * points, squares + 1, ones]) @ np.hstack([points, ones, squares]).T
        closeness = np.reciprocal(spans, out=spans)
        np.fill_diagonal(closeness, 0)
        forces = closeness * (-1 / (exaggeration * closeness.sum()))
        forces += affinities
        forces *= closeness
        pull = forces @ np.hstack([points, ones])
        velocity = 0.8 * velocity + len(points) * (pull[:, :2] - pull[:, 2:] * points)
        points = points + velocity
    return points
