"""Tell a clump of outliers from a subtopic, which the search for suspects finds just as well."""

import math

import numpy as np

from outliers.ranking.methods.adaptive.suspects import Clump

USUAL_CREDENCE = 1.15
COHERENCE_WEIGHT = 11.0
ABSENCE_WEIGHT = 4.5
SHARE_WEIGHT = 4.0
SIZE_WEIGHT = 1.7
SECTION_DOUBT = 0.4
SEPARATION = (0.05, 0.2)
# Pages with a share this high are made of the domain's words, however they group.
AT_HOME = (0.45, 0.6)


def credence(clump: Clump, shares: np.ndarray, kinship: float) -> float:
    """Return the log-odds that one unit of likeness to the suspects is worth.

    With no examples to ask, a clump is more likely a section of the site the more pages it has,
    and the more of the domain's words they use.
    """
    size = len(shares)
    alone = 1 - kinship
    weight = USUAL_CREDENCE + _support(clump, kinship)
    weight -= SIZE_WEIGHT * math.log(max(size, 20) / 200) * alone
    on_topic = np.clip((_share_ratio(clump, shares) - 0.6) / 0.15, 0, 1)
    # Among pages that are all alike, chance alone lines up a few along some direction.
    weight *= float(np.interp(clump.separation, SEPARATION, (0, 1)))
    weight *= float(np.interp(np.average(shares, weights=clump.labels + 1e-9), AT_HOME, (1, 0)))
    return max(weight, 0.0) * (1 - SECTION_DOUBT * alone * on_topic * min(size / 200, 1))


def distinctness(clump: Clump, shares: np.ndarray, kinship: float) -> float:
    """Compare the clumps that two searches of one sample found."""
    return _support(clump, kinship) - SHARE_WEIGHT * _share_ratio(clump, shares)


def _support(clump: Clump, kinship: float) -> float:
    """A clump is credible if it holds together, and if the examples have nothing like it."""
    return (
        COHERENCE_WEIGHT * (clump.coherence - 0.85)
        + ABSENCE_WEIGHT * (min(clump.absence, 1) - 0.3) * kinship
    )


def _share_ratio(clump: Clump, shares: np.ndarray) -> float:
    inside = np.average(shares, weights=clump.labels + 1e-9)
    return float(inside / max(np.average(shares, weights=1 - clump.labels), 1e-9))
