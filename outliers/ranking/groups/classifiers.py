"""Two ways to score a page for each group. Neither lets a page vouch for its own label.

`members` is a pages x groups matrix of how far each page counts for each group.
"""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from outliers.ranking.methods.adaptive.similarity import Index

_PENALTY = 1.2
_INTERCEPT = 0.1


class Centroids:
    """The cosine with each group's centre. It reads every page, so it serves many groups."""

    def __init__(self, view: Any, members: sparse.csr_array) -> None:
        self._view, self._members = view, members
        sums = members.T.tocsr() @ view
        self.sums = np.ascontiguousarray((sums.toarray() if sparse.issparse(sums) else sums).T)
        """A column for each group."""
        self._squares = np.einsum("ij,ij->j", self.sums, self.sums).clip(1e-6)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        pages, own = self._view[rows], self._members[rows].tocoo()
        products = pages @ self.sums
        # Take each page out of the centres that it is in.
        with_own, itself = products[own.coords], (pages * pages).sum(axis=1)[own.row] * own.data
        rest = self._squares[own.col] - own.data * (2 * with_own - itself)
        products /= np.sqrt(self._squares)
        products[own.coords] = (with_own - itself) / np.sqrt(rest.clip(1e-3))
        return products


class Ridge:
    """A ridge regression on a sample, which finds the words that tell near groups apart."""

    def __init__(self, view: Any, sample: np.ndarray) -> None:
        """`sample` is in rising order."""
        self._view, self._sample = view, sample
        self._centre: Any = 0.0
        if sparse.issparse(view):
            self._pages = view[sample]
            kernel = Index(self._pages).similarities(self._pages)
        else:
            # Some models put all texts in one narrow cone, so only differences may count.
            self._centre = view[sample].mean(axis=0)
            self._pages = view[sample] - self._centre
            kernel = self._pages @ self._pages.T
        kernel = kernel.astype(float)
        size = max(kernel.diagonal().mean(), 1e-9)
        kernel += _INTERCEPT * size
        kernel[np.diag_indices_from(kernel)] += _PENALTY * size
        inverse = linalg.lapack.dpotri(linalg.cholesky(kernel, check_finite=False))[0]
        self._inverse, self._constant = inverse + np.triu(inverse, 1).T, _INTERCEPT * size

    def fit(self, members: sparse.csr_array) -> "Ridge":
        targets = members[self._sample]
        duals = (targets.T @ self._inverse).T
        self._left_out = targets.toarray() - duals / self._inverse.diagonal()[:, None]
        self._weights = np.ascontiguousarray(self._pages.T @ duals.astype(np.float32))
        self._offsets = self._constant * duals.sum(axis=0)
        if not sparse.issparse(self._view):
            self._offsets -= self._centre @ self._weights
        return self

    def scores(self, rows: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self._sample, rows).clip(max=len(self._sample) - 1)
        scores = self._left_out[places].astype(np.float32)
        others = self._sample[places] != rows
        scores[others] = self._view[rows[others]] @ self._weights + self._offsets
        return scores
