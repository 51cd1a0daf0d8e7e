"""The ranking as an estimator, in the conventions of PyOD and scikit-learn."""

import inspect
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.dictionary import Dictionary
from outliers.jobs.given import Given
from outliers.jobs.ranking import load_domain, rank_documents
from outliers.ranking.collection import Excerpt, strip_template
from outliers.ranking.counting import sure_score
from outliers.ranking.languages import are_foreign
from outliers.ranking.methods.sampled import score_rows
from outliers.ranking.options import RankOptions
from outliers.ranking.scores import shifted
from outliers.runtime.local_batches import as_documents, grouped, read_groups
from outliers.sources.frames import frame_of
from outliers.sources.tables.rows import is_blank
from outliers.text.batches import Batch
from outliers.text.document import Document

Texts = Iterable[Document | str] | Any


class Detector:
    """Learn what belongs from texts, then score others. Higher is stranger, and 1 is an outlier.

    The cut-off is automatic unless `contamination` names the share of the fitted texts to flag.
    `X` is a list or a column of texts, or a frame with a `text_column`. A text with nothing to
    judge, such as an empty or missing one, gets the lowest score. If `fit` is given `embeddings`,
    every later call needs them too. After `fit`: `decision_scores_`, `labels_` and `threshold_`.
    In those, each fitted text is left out of the statistics that judge it.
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
        text_column: str | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.method = method
        self.mixed = mixed
        self.sensitivity = sensitivity
        self.contamination = contamination
        self.language = language
        self.model = model
        self.text_column = text_column

    def fit(self, X: Texts, y: object = None, *, embeddings: Any = None) -> Self:
        given = self._given(X, embeddings)
        options, documents = self._options(given.embedding_column), _numbered(given)
        outcome = rank_documents(documents, load_domain(self.dictionary, None, options), options)
        scores = outcome.scores
        assert scores.fit
        self._fit, self._offset, self._junk_test = scores.fit, scores.offset, scores.junk.test
        self._template, self._reading = outcome.collection.template, options.reading
        self._dimensions = _dimensions(outcome.collection.excerpt(outcome.collection.distinct[:1]))
        values = np.array([finding.score for finding in outcome.ranking])
        self.decision_scores_ = np.full(len(documents), values.min())
        self.decision_scores_[[int(finding.id) for finding in outcome.ranking]] = values
        self.threshold_ = float(shifted(scores.cut, self._offset))
        if self.contamination is not None:
            self.threshold_ = float(np.quantile(self.decision_scores_, 1 - self.contamination))
        self.labels_ = (self.decision_scores_ > self.threshold_).astype(int)
        return self

    def decision_function(self, X: Texts, *, embeddings: Any = None) -> np.ndarray:
        if not self.__sklearn_is_fitted__():
            raise OutliersError("this Detector is not fitted yet; call fit first")
        given = self._given(X, embeddings)
        documents = _numbered(given)
        scores = np.full(len(documents), self.decision_scores_.min() - self._offset)
        reading = replace(self._reading, embedding_column=given.embedding_column)
        for batch in read_groups(grouped(documents), reading):
            if batch.pages:
                scores[[int(page.id) for page in batch.pages]] = self._score(batch)
            if self._junk_test and (margin := self._junk_test.number_dump_margin):
                scores[[int(page.id) for page in batch.number_dumps]] = self._fit.cut + margin
        return shifted(scores, self._offset)

    def predict(self, X: Texts, *, embeddings: Any = None) -> np.ndarray:
        return (self.decision_function(X, embeddings=embeddings) > self.threshold_).astype(int)

    def fit_predict(self, X: Texts, y: object = None, *, embeddings: Any = None) -> np.ndarray:
        return self.fit(X, embeddings=embeddings).labels_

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

    def _options(self, embedding_column: str | None) -> RankOptions:
        share = self.contamination
        if share is not None and not (isinstance(share, Real) and 0 < share < 1):
            raise OutliersError(f"contamination is a share below 1, or None, not {share!r}")
        shared = ("method", "mixed", "sensitivity", "language", "model")
        options = RankOptions(
            embedding_column=embedding_column, **{name: getattr(self, name) for name in shared}
        )
        if not options.algorithm.scores_new_texts:
            raise OutliersError(f"{self.method} fits no model for new texts; use rank() for it")
        return options

    def _given(self, X: Any, embeddings: Any) -> Given:
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if shape and frame_of(X) is None:
            if shape[1:] not in ((), (1,)):
                raise OutliersError(
                    f"Detector takes one column of texts, not {shape[1]:,} columns; "
                    "select it, and put no vectorizer before it"
                )
            # An array marks a missing text with None or NaN.
            X = ["" if is_blank(text) else text for text in np.asarray(X, dtype=object).ravel()]
        # A detector that was fitted on a frame also scores a list.
        text_column = None if isinstance(X, list | tuple) else self.text_column
        given = Given(X, text_column, None, embeddings)
        if given.frame_documents is not None and given.frame_documents.is_guess:
            raise OutliersError(
                "Detector takes one column of texts; name it with text_column= "
                f"(the columns are {given.frame_documents.frame.listed})"
            )
        return given

    def _score(self, batch: Batch) -> np.ndarray:
        if (dimensions := _dimensions(batch)) != self._dimensions:
            fitted, given = (
                f"embeddings of {size:,} numbers" if size else "no embeddings"
                for size in (self._dimensions, dimensions)
            )
            raise OutliersError(f"this Detector was fitted with {fitted}, but got {given}")
        batch, rows = strip_template(batch, self._template), np.arange(len(batch.pages))
        values = score_rows(batch, rows, self._fit.scorer)
        foreign = are_foreign(batch, rows, self._fit.scorer.analyzer.language)
        values[foreign] = sure_score(self._fit.cut, self._fit.sample_scores)
        if self._junk_test:
            margins = self._junk_test.margins(batch, foreign)
            values = np.where(margins, np.maximum(values, self._fit.cut + margins), values)
        return values


def _dimensions(pages: Batch | Excerpt) -> int:
    return 0 if pages.embeddings is None else pages.embeddings.shape[1]


def _numbered(given: Given) -> list[Document]:
    documents = list(map(copy, as_documents(given.documents)))
    for position, document in enumerate(documents):
        document.id = str(position)
    return documents
