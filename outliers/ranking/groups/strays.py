"""How likely a row is to fit no group at all. scripts/fit_groups.py writes weights.json."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

from outliers.ranking.groups.comparison import NO_GROUP, Comparison, Rows
from outliers.ranking.groups.views import Views
from outliers.ranking.ztest import robust_scale

WEIGHTS = Path(__file__).with_name("weights.json")
MAX_GAP = 10

_PRIOR_ROWS = 5
_PRIOR_STRAYS = 0.5
_MAX_SHARE = 0.08
_ROUNDS = 30

Features = dict[str, np.ndarray]


def stray_features(views: Views, rows: Rows, comparison: Comparison, alone: np.ndarray) -> Features:
    """`alone` marks the rows whose label no other text has.

    A shortfall is how much less like the nearer of its group and its rival a row is than their
    members are. A gap is the same in deviations, which holds for any model's embeddings too.
    """
    lengths = np.log(views.lengths[rows.texts])
    cosines = dict(comparison.cosines)
    cosines["terms"] = np.sqrt(cosines["terms"].clip(0) * views.known_shares[rows.texts])
    labelled, features, gaps = rows.groups != NO_GROUP, {}, {}
    for name, view in cosines.items():
        shortfalls = _shortfalls(view, rows, comparison.rivals, lengths)
        centre, spread = robust_scale(shortfalls[labelled])
        # Most short texts may share no word with their group, and then the median spread is 0.
        spread = max(spread, 0.7 * shortfalls[labelled].std(), 1e-4)
        gaps[name] = ((shortfalls - centre) / spread).clip(-MAX_GAP, MAX_GAP)
        features[f"{name}_shortfall"] = (shortfalls - centre) / max(view[0, labelled].mean(), 0.05)
    features["terms_gap"] = gaps.pop("terms")
    if gaps:
        features["meaning_gap"] = np.mean([*gaps.values()], axis=0)
    return features | {
        "length": (lengths - np.median(lengths)).clip(-2, 2),
        "is_alone": alone.astype(float),
        "bias": np.ones(len(lengths)),
    }


def stray_chances(features: Features) -> np.ndarray:
    model = next(model for model in _models() if model["weights"].keys() <= features.keys())
    log_ratios = np.sum([weight * features[name] for name, weight in model["weights"].items()], 0)
    log_ratios -= special.logit(model["share"])
    # Collections differ in their share of strays, so this one's is estimated from its own rows.
    share = model["share"]
    for _ in range(_ROUNDS):
        chances = special.expit(log_ratios + special.logit(share))
        share = (chances.sum() + _PRIOR_STRAYS) / (len(chances) + _PRIOR_STRAYS / model["share"])
        share = min(share, _MAX_SHARE)
    return chances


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
def _models() -> list[dict]:
    """The first needs word vectors, the second any view of meaning, and the last only terms."""
    return json.loads(WEIGHTS.read_bytes())
