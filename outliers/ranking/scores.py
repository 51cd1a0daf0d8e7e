"""What a method is given, and the scores that it gives back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from outliers.ranking.collection import Collection
from outliers.ranking.junk import Junk
from outliers.ranking.scorers import Clues, Domain, Fit
from outliers.text.words.analyzer import Analyzer

DECIMALS = 4


class Choices(NamedTuple):
    """The options that a method itself reads."""

    mixed: bool | None
    confidence: int
    sensitivity: float | None
    finds_junk: bool = False


class Task(NamedTuple):
    collection: Collection
    foreign: np.ndarray
    """The distinct pages that are in another language."""
    analyzer: Analyzer
    domain: Domain
    options: Choices


class Suggestion(NamedTuple):
    """The group that a page fits better than its own. It is told if the page is flagged."""

    label: Any
    is_unlabelled: bool
    """Then it is told in any case."""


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
    junk: Junk = field(default_factory=Junk)
    """Its number dumps have places in the arrays too, after the pages."""
    originals: np.ndarray | None = None
    """In place of the collection's, where copies differ in their junk or their group."""
    suggestions: Mapping[int, Suggestion] = field(default_factory=dict)
    fitting: Callable[[int], str] = lambda row: "fits the collection"
    """The reason for a page that is in no doubt."""
    remarks: tuple[str, ...] = ()
    offset: float = 0.0
    """What `shifted` adds to the values and the cut-off, to give the scores that users see."""


def shifted(values: np.ndarray | float, offset: float) -> np.ndarray:
    return np.round(np.round(values, DECIMALS) + offset, DECIMALS)


def moved_cut(cut: float, sensitivity: float | None, step: float = 1.0) -> float:
    """Twice the sensitivity lowers the cut-off by one step."""
    return round(cut - step * math.log2(sensitivity or 1.0), DECIMALS)
