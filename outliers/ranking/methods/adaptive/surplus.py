"""Surplus words: those that the collection uses more than the dictionary's examples do."""

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.signals import Evidence, View, evidence_of

COMMON_SHARE = 0.03
STYLE_WEIGHT = 0.3


def surplus(sample: Sample) -> Evidence:
    return (_surplus(sample, "all") + _surplus(sample, "style") * STYLE_WEIGHT).standardised()


def step_from_examples(sample: Sample, view: View, members: np.ndarray | None = None) -> np.ndarray:
    """Return the step from the examples' mean vector to that of the sample, or of part of it."""
    members = np.ones(sample.size) if members is None else members
    members = members / members.sum()
    if view == "meaning":
        assert sample.example_embeddings is not None
        return members @ sample.views[view] - sample.example_embeddings.mean(axis=0)
    # Both sides are summarised as a dictionary is, so that both means carry the same bias.
    idf = sample.idf * sample.shared * (sample.terms.is_stop_word if view == "style" else True)
    ours = _mean_vector(members @ sample.profiles * idf, members @ sample.profiles.sign())
    presence = sample.example_frequencies / sample.examples
    return ours - _mean_vector(sample.example_weights * idf, presence)


def distance_from_examples(sample: Sample, members: np.ndarray) -> tuple[float, float]:
    """Return a group's squared distance beyond chance, and what chance gives.

    Both are in units of the squared length of the sample's mean, so that they hold for texts
    of any length.
    """
    step = step_from_examples(sample, "all", members)
    mean = sample.vectors("all").mean(axis=0)
    unit = max(mean @ mean, 1e-9)
    chance = max(1 - unit, 1e-9) * (1 / members.sum() + 1 / sample.examples)
    return float((step @ step - chance) / unit), float(chance / unit)


def _surplus(sample: Sample, view: View) -> Evidence:
    together = sample.frequencies + sample.example_frequencies
    common = together >= COMMON_SHARE * (sample.size + sample.examples)
    step = step_from_examples(sample, view) * common
    vectors = sample.vectors(view)
    mean = vectors.mean(axis=0) * common
    own_part = ((vectors * vectors) @ common.astype(float) - 2 * (vectors @ mean)) / sample.size
    return evidence_of(view, step, vectors @ step - own_part)


def _mean_vector(weights: np.ndarray, presence: np.ndarray) -> np.ndarray:
    """Scale mean weights so that a typical document behind them has unit length."""
    used = presence > 0
    return weights / max(np.sqrt((weights[used] ** 2 / presence[used]).sum()), 1e-9)
