"""What a method is given, and the scores that it gives back."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outliers.ranking.collection import Collection
from outliers.ranking.scorers import Clues, Domain, Fit
from outliers.text.words.analyzer import Analyzer

DECIMALS = 4


class Choices(NamedTuple):
    """The options that a method itself reads."""

    mixed: bool | None
    confidence: int
    sensitivity: float | None


class Task(NamedTuple):
    collection: Collection
    foreign: np.ndarray
    """The distinct pages that are in another language."""
    analyzer: Analyzer
    domain: Domain
    options: Choices


@dataclass(frozen=True)
class Scores:
    """Arrays with a place for every page. Only those of distinct pages are filled."""

    values: np.ndarray
    dissimilarities: np.ndarray
    cut: float
    foreign: np.ndarray
    explain: Callable[[np.ndarray], list[Clues]]
    """Takes pages in rising order."""
    pairwise_z: Callable[[np.ndarray], np.ndarray]
    tally: str
    """What a dissimilarity counts, with a place for the number."""
    fit: Fit | None = None


def moved_cut(cut: float, sensitivity: float | None, step: float = 1.0) -> float:
    """Twice the sensitivity lowers the cut-off by one step."""
    return round(cut - step * math.log2(sensitivity or 1.0), DECIMALS)
