"""The choices that shape a ranking."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from outliers.errors import OutliersError
from outliers.ranking.methods import METHODS, Method
from outliers.text.content import Extract

if TYPE_CHECKING:
    from outliers.text.batches import Reading
    from outliers.text.words.analyzer import Engine

CONFIDENCES = (90, 95, 99)
EXTRACTS = ("main", "all")
STEMMERS = ("pystemmer", "nltk")
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True, kw_only=True)
class RankOptions:
    method: str = "adaptive"
    mixed: bool | None = None
    top: int | None = None
    threshold: float | None = None
    sensitivity: float | None = None
    confidence: int = 95
    language: str | None = None
    extract: Extract | None = None
    stemmer: "Engine | None" = None
    model: str | None = None
    jobs: int = 1
    by: str | None = None
    embedding_column: str | None = None
    finds_junk: bool = True

    def __post_init__(self) -> None:
        _require_choice("method", self.method, tuple(METHODS))
        if self.embedding_column is not None:
            self._use_own_embeddings()
        if self.by is not None and not self.algorithm.cleans:
            raise OutliersError(f"{self.method} cannot judge by group; use adaptive or semantic")
        _require_choice("confidence", self.confidence, CONFIDENCES)
        _require_choice("extract", self.extract or "main", EXTRACTS)
        _require_choice("stemmer", self.stemmer or "nltk", STEMMERS)
        if sum(cut is not None for cut in (self.top, self.threshold, self.sensitivity)) > 1:
            raise OutliersError("top, threshold and sensitivity each set the cut-off; give one")
        if self.top is not None and not (isinstance(self.top, Integral) and self.top >= 0):
            raise OutliersError(f"top is a number of documents, not {self.top!r}")
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise OutliersError(f"threshold is a score, not {self.threshold}")
        if self.sensitivity is not None and not 0 < self.sensitivity < math.inf:
            raise OutliersError(f"sensitivity must be above 0 (1 is usual), not {self.sensitivity}")
        if self.model and not self.algorithm.uses_encoder:
            raise OutliersError("only the semantic method uses a model; choose that method")
        if self.jobs < 1:
            raise OutliersError(f"jobs must be 1 or more, not {self.jobs}")

    def _use_own_embeddings(self) -> None:
        if self.model:
            raise OutliersError("your own embeddings stand in for a model; give one or the other")
        if not self.algorithm.cleans:
            raise OutliersError(f"{self.method} uses no embeddings; leave that method out")
        object.__setattr__(self, "method", "semantic")

    @property
    def needs_model(self) -> bool:
        return self.algorithm.uses_encoder and self.embedding_column is None

    @property
    def algorithm(self) -> Method:
        return METHODS[self.method]

    @property
    def engine(self) -> "Engine":
        return self.stemmer or self.algorithm.stemmer

    @property
    def reading(self) -> "Reading":
        from outliers.text.batches import Reading

        return Reading(
            self.extract or self.algorithm.extract,
            title_repeats=self.algorithm.title_repeats,
            keep_leads=self.needs_model,
            embedding_column=self.embedding_column,
        )


def _require_choice(name: str, given: object, choices: tuple[object, ...]) -> None:
    if given not in choices:
        raise OutliersError(f"{name} is one of {', '.join(map(str, choices))}, not {given!r}")
