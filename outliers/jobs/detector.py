"""The ranking as an estimator, in the conventions of PyOD and scikit-learn."""

import inspect
from collections.abc import Iterable
from copy import copy
from numbers import Real
from typing import Any, Self

import numpy as np

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.dictionary import Dictionary
from outliers.jobs.ranking import load_domain, rank_documents
from outliers.ranking.collection import strip_template
from outliers.ranking.languages import are_foreign
from outliers.ranking.methods.sampled import foreign_score, score_rows
from outliers.ranking.options import RankOptions
from outliers.ranking.scores import DECIMALS
from outliers.runtime.local_batches import as_documents, grouped
from outliers.sources.tables.rows import is_blank
from outliers.text.batches import Batch, read_batch
from outliers.text.document import Document

Texts = Iterable[Document | str]


class Detector:
    """Learn what belongs from texts, then score others. Higher is stranger, and 1 is an outlier.

    The cut-off is automatic unless `contamination` names the share of the fitted texts to flag.
    `X` is a list or one column of texts. A text with nothing to judge, such as an empty or missing
    one, gets the lowest score. After `fit`: `decision_scores_`, `labels_` and `threshold_`.
    """

    def __init__(
        self,
        *,
        dictionary: Dictionary | PathLike | None = None,
        method: str = "adaptive",
        mixed: bool | None = None,
        sensitivity: float | None = None,
        contamination: float | None = None,
        language: str | None = None,
        model: str | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.method = method
        self.mixed = mixed
        self.sensitivity = sensitivity
        self.contamination = contamination
        self.language = language
        self.model = model

    def fit(self, X: Texts, y: object = None) -> Self:
        options = self._options()
        documents = _numbered(X)
        outcome = rank_documents(documents, load_domain(self.dictionary, None, options), options)
        collection, scores = outcome.collection, outcome.scores
        assert scores.fit
        rows = collection.ranked
        values = scores.values[collection.originals[rows]]
        self._fit, self._template, self._reading = scores.fit, collection.template, options.reading
        self.decision_scores_ = np.full(len(documents), values.min())
        self.decision_scores_[[int(collection.pages[row].id) for row in rows]] = values
        self.threshold_ = scores.cut
        if self.contamination is not None:
            self.threshold_ = float(np.quantile(self.decision_scores_, 1 - self.contamination))
        self.labels_ = (self.decision_scores_ > self.threshold_).astype(int)
        return self

    def decision_function(self, X: Texts) -> np.ndarray:
        if not self.__sklearn_is_fitted__():
            raise OutliersError("this Detector is not fitted yet; call fit first")
        documents = _numbered(X)
        scores = np.full(len(documents), self.decision_scores_.min())
        for group in grouped(documents):
            batch = read_batch(group, self._reading)
            scores[[int(page.id) for page in batch.pages]] = self._score(batch)
        return scores

    def predict(self, X: Texts) -> np.ndarray:
        return (self.decision_function(X) > self.threshold_).astype(int)

    def fit_predict(self, X: Texts, y: object = None) -> np.ndarray:
        return self.fit(X).labels_

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := sorted(params.keys() - self.get_params().keys()):
            raise OutliersError(f"Detector has no parameter {unknown[0]!r}")
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is installed.
        from sklearn.utils import InputTags, Tags, TargetTags

        texts = InputTags(two_d_array=False, string=True)
        return Tags("outlier_detector", TargetTags(required=False), input_tags=texts)

    def __repr__(self) -> str:
        given = (
            f"{name}={value!r}" for name, value in self.get_params().items() if value is not None
        )
        return f"Detector({', '.join(given)})"

    def _options(self) -> RankOptions:
        share = self.contamination
        if share is not None and not (isinstance(share, Real) and 0 < share < 1):
            raise OutliersError(f"contamination is a share below 1, or None, not {share!r}")
        shared = ("method", "mixed", "sensitivity", "language", "model")
        options = RankOptions(**{name: getattr(self, name) for name in shared})
        if not options.algorithm.scores_new_texts:
            raise OutliersError(f"{self.method} fits no model for new texts; use rank() for it")
        return options

    def _score(self, batch: Batch) -> np.ndarray:
        batch, rows = strip_template(batch, self._template), np.arange(len(batch.pages))
        values = score_rows(batch, rows, self._fit.scorer)
        foreign = are_foreign(batch, rows, self._fit.scorer.analyzer.language)
        values[foreign] = foreign_score(self._fit)
        return values.round(DECIMALS)


def _numbered(texts: Any) -> list[Document]:
    shape: tuple[int, ...] = getattr(texts, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise OutliersError(
                f"Detector takes one column of texts, not {shape[1]:,} columns; "
                "select it, and put no vectorizer before it"
            )
        texts = np.asarray(texts).ravel()
    if shape:  # A table marks a missing text with None or NaN.
        texts = ["" if is_blank(text) else text for text in np.asarray(texts, dtype=object)]
    documents = list(map(copy, as_documents(texts)))
    for position, document in enumerate(documents):
        document.id = str(position)
    return documents
