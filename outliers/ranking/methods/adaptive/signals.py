"""A score is a sum of signals, each linear in one view of a document.

That is what lets a model fitted on a sample score any number of documents, and lets a reason
name the very terms that made the score.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy import sparse

from outliers.text.terms import Terms, by_entry, row_sums, with_values

View = Literal["share", "presence", "topic", "style", "all", "meaning"]
Views = dict[View, Any]


@dataclass(frozen=True)
class Vocabulary:
    """The sample's terms. One more column, the last, stands for every term that it lacks."""

    columns: dict[str, int]
    idf: np.ndarray
    focus: np.ndarray
    """From 0 for a term of general language to 1 for one that is special to the collection."""
    prior: float
    """A short text's share is drawn to the usual one, as if it had this many more usual terms."""

    def locate(self, terms: Terms) -> np.ndarray:
        unknown = len(self.columns)
        return np.array([self.columns.get(key, unknown) for key in terms.keys], dtype=np.int64)


@dataclass(frozen=True)
class Signal:
    view: View
    directions: np.ndarray
    """One row for each topic. A document takes its lowest value: that of its nearest topic."""
    shift: float = 0.0
    length_slope: float = 0.0
    factor: float = 1.0
    one_sided: bool = False
    """Whether values below the shift count as nothing."""

    def scaled(self, factor: float) -> "Signal":
        return replace(self, factor=self.factor * factor)

    def values(self, views: Views, columns: np.ndarray, log_lengths: np.ndarray) -> np.ndarray:
        raw = (views[self.view] @ self._local(columns).T).min(axis=1)
        values = raw - self.shift - self.length_slope * log_lengths
        return self.factor * (np.maximum(values, 0) if self.one_sided else values)

    def pulls(self, views: Views, columns: np.ndarray) -> np.ndarray:
        """Return what each term adds to its document's score, for each entry of the view."""
        view, directions = views[self.view], self._local(columns)
        raw = view @ directions.T
        silent = self.one_sided & (raw.min(axis=1) < self.shift)
        weights = directions[by_entry(view, raw.argmin(axis=1)), view.indices]
        return view.data * weights * by_entry(view, np.where(silent, 0.0, self.factor))

    def _local(self, columns: np.ndarray) -> np.ndarray:
        return self.directions if self.view == "meaning" else self.directions[:, columns]


@dataclass(frozen=True)
class Evidence:
    """Signals, and their sum on the sample, where no document has vouched for itself."""

    signals: tuple[Signal, ...]
    values: np.ndarray

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(self.signals + other.signals, self.values + other.values)

    def __mul__(self, factor: float) -> "Evidence":
        signals = tuple(signal.scaled(factor) for signal in self.signals)
        return Evidence(signals, self.values * factor)

    def rescaled(self, centre: float, spread: float) -> "Evidence":
        first, *rest = self.signals
        if first.factor:
            first = replace(first, shift=first.shift + centre / first.factor)
        moved = Evidence((first, *rest), self.values - centre)
        return moved * (1 / spread if spread > 1e-9 else 0.0)

    def standardised(self) -> "Evidence":
        return self.rescaled(self.values.mean(), self.values.std())


def evidence_of(
    view: View, directions: np.ndarray, values: np.ndarray, log_lengths: np.ndarray | None = None
) -> Evidence:
    """Standardise one signal, first taking out the effect of length if that is given."""
    slope = 0.0
    if log_lengths is not None:
        centred = log_lengths - log_lengths.mean()
        slope = float(centred @ values / (centred @ centred + 0.1))
        values = values - slope * log_lengths
    signal = Signal(view, with_unknown_term(view, directions), length_slope=slope)
    return Evidence((signal,), values).standardised()


def with_unknown_term(view: View, directions: np.ndarray) -> np.ndarray:
    """Give the term that the sample lacks no weight, where the signal has not set one."""
    directions = np.atleast_2d(directions)
    return directions if view in ("meaning", "share") else np.pad(directions, ((0, 0), (0, 1)))


def views_of(
    terms: Terms, idf: np.ndarray, focus: np.ndarray, prior: float, counted: np.ndarray
) -> Views:
    """Return the term views. Only `counted` terms, which another document uses, set a norm."""
    damped = terms.damped
    is_stem = np.arange(len(terms.keys)) < terms.stem_count
    stems = damped.data * is_stem[damped.indices]
    views: Views = {
        "share": with_values(damped, stems / by_entry(damped, row_sums(damped, stems) + prior)),
        "presence": with_values(damped, np.sign(stems)),
    }
    weights: dict[View, np.ndarray] = {
        "topic": idf * focus * is_stem,
        "style": idf * terms.is_stop_word,
        "all": idf,
    }
    for view, weight in weights.items():
        values = damped.data * weight[damped.indices]
        norms = np.sqrt(row_sums(damped, values**2 * counted[damped.indices]))
        scales = np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)
        views[view] = with_values(damped, values * by_entry(damped, scales))
    return views


def without_columns(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    """Return a matrix of the same shape with only the entries in the kept columns."""
    kept = with_values(matrix, matrix.data * keep[matrix.indices]).copy()
    kept.eliminate_zeros()
    return kept


def log_lengths_of(terms: Terms) -> np.ndarray:
    return np.log1p(terms.stem_counts.sum(axis=1))
