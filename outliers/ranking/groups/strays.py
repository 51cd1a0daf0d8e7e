"""How likely a row is to fit no group at all. scripts/fit_groups.py writes weights.json."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from outliers.ranking.groups.comparison import NO_GROUP, Comparison, Rows
from outliers.ranking.groups.views import Views
from outliers.ranking.ztest import robust_scale

WEIGHTS = Path(__file__).with_name("weights.json")
MAX_GAP = 10

_MIN_USUAL_COSINE = 0.05
_PRIOR_ROWS = 5

Features = dict[str, np.ndarray]


def stray_features(views: Views, rows: Rows, comparison: Comparison, alone: np.ndarray) -> Features:
    """`alone` marks the rows whose label no other text has.

    A shortfall is how much less like the nearer of its group and its rival a row is than their
    members are. A gap is the same for its length and in deviations, which suits any embeddings.
    """
    lengths, known_shares = np.log(views.lengths[rows.texts]), views.known_shares[rows.texts]
    # A text far shorter than all others must not be excused by a line drawn through them.
    usual_lengths = lengths.clip(*np.quantile(lengths, [0.05, 0.95]))
    cosines = dict(comparison.cosines)
    cosines["terms"] = np.sqrt(cosines["terms"].clip(0) * known_shares)
    labelled, features, gaps = rows.groups != NO_GROUP, {}, {}
    for name, view in cosines.items():
        shortfalls, for_length = (
            _shortfalls(view, rows, comparison.rivals, allowed)
            for allowed in (np.zeros(len(lengths)), usual_lengths)
        )
        level = max(view[0, labelled].mean(), _MIN_USUAL_COSINE)
        features[f"{name}_shortfall"] = (shortfalls - np.median(shortfalls[labelled])) / level
        centre, spread = robust_scale(for_length[labelled])
        # Most short texts may share no word with their group, and then the median spread is 0.
        spread = max(spread, 0.7 * for_length[labelled].std(), 1e-4)
        gaps[name] = ((for_length - centre) / spread).clip(-MAX_GAP, MAX_GAP)
    features["terms_gap"] = gaps.pop("terms")
    if gaps:
        features["meaning_gap"] = np.mean([*gaps.values()], axis=0)
    return features | {
        "length": (lengths - np.median(lengths)).clip(-2, 2),
        "odd_length": np.abs(lengths - usual_lengths).clip(max=2),
        "unknown_words": np.median(known_shares) - known_shares,
        "is_alone": alone.astype(float),
        "bias": np.ones(len(lengths)),
    }


def stray_log_odds(features: Features) -> np.ndarray:
    weights = next(model for model in _models() if model.keys() <= features.keys())
    return np.sum([weight * features[name] for name, weight in weights.items()], axis=0)


def _shortfalls(
    cosines: np.ndarray, rows: Rows, rivals: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """Allow for the length of the text and the size of the group, which both raise a cosine."""
    labelled = rows.groups != NO_GROUP
    groups = np.stack([rows.groups, rivals])
    sizes = np.bincount(rows.groups[labelled])
    causes = np.stack(np.broadcast_arrays(1, lengths, sizes[groups] ** -0.5), axis=-1)
    causes[..., 1:] -= causes[0, labelled, 1:].mean(axis=0)
    known = causes[0, labelled]
    slopes = np.linalg.solve(known.T @ known + np.diag([0, 1, 0.1]), known.T @ cosines[0, labelled])
    rest = cosines - causes @ slopes
    usual = np.bincount(rows.groups[labelled], rest[0, labelled]) / (sizes + _PRIOR_ROWS)
    own, rival = usual[groups] - rest
    return np.where(labelled, np.minimum(own, rival), rival)


@cache
def _models() -> list[dict[str, float]]:
    """The first needs word vectors, the second any view of meaning, and the last only terms."""
    return json.loads(WEIGHTS.read_bytes())
