"""What every fitted method offers, and what it is fitted on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from outliers.ranking.collection import Encode, Excerpt
from outliers.ranking.dictionary.contents import Contents
from outliers.text.words.analyzer import Analyzer

if TYPE_CHECKING:
    from outliers.text.words.terms import Terms

WORDS_HAD = 5
WORDS_LACKED = 4
LACKED_CANDIDATES = 3 * WORDS_LACKED


@dataclass(frozen=True)
class Domain:
    """What is known before a collection is seen."""

    dictionary: Contents | None = None
    encode: Encode | None = None
    example_embeddings: np.ndarray | None = None
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Training:
    """A sample of a collection's distinct pages."""

    pages: Excerpt
    terms: "Terms"
    copies: np.ndarray
    """How many inputs each page stands for."""
    urls: list[str | None]
    analyzer: Analyzer
    domain: Domain
    mixed: bool | None
    population: int
    """How many pages the sample was drawn from."""


class Clues(NamedTuple):
    """The words behind a score, in the documents' own spelling."""

    has: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    kind: str = ""
    """What the page is, such as "reads like a job advert"."""
    instead: str = ""
    """What it should have been, such as "a resume"."""
    misfit: str = ""
    """In a ranking by group, such as "fits no group"."""


class Scorer(Protocol):
    @property
    def analyzer(self) -> Analyzer: ...

    def score(self, pages: Excerpt) -> np.ndarray:
        """Score pages that were not in the sample. Higher is stranger."""

    def explain(self, pages: Excerpt) -> list[Clues]: ...


@dataclass(frozen=True)
class Fit:
    scorer: Scorer
    sample_scores: np.ndarray
    cut: float
    remarks: tuple[str, ...] = ()
    usual_share: float | None = None
    """The proportion that a score of 0 stands for in the Z-test, unless scores are log-odds."""
