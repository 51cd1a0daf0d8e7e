"""Cosines between any pages and those of the sample, exact in single precision."""

from typing import Any

import numpy as np
from scipy import sparse

from outliers.text.words.terms import document_frequencies

# Dot products of unit vectors on this grid need no rounding in 24 bits. So BLAS gives the same
# result for a page in any batch, in whatever order it adds.
_GRID = 2048
_COMMON_SHARE = 0.05


def rounded(unit_vectors: np.ndarray) -> np.ndarray:
    return (np.round(unit_vectors * _GRID) / _GRID).astype(np.float32)


class Index:
    """One view of the sample: dense for its common terms, and sparse for the rare."""

    def __init__(self, vectors: Any) -> None:
        self.vectors, self._common = vectors, None
        if sparse.issparse(vectors):
            self._common = document_frequencies(vectors) > _COMMON_SHARE * vectors.shape[0]
        self._dense, rare = self._split(vectors)
        self._rare = None if rare is None else rare.T.tocsr()

    def similarities(self, vectors: Any) -> np.ndarray:
        return self._products(*self._split(vectors))

    def among_itself(self) -> np.ndarray:
        """Return the sample's own cosines, with 0 for each page and itself."""
        rare = None if self._rare is None else self._rare.T.tocsr()
        cosines = self._products(self._dense, rare)
        np.fill_diagonal(cosines, 0)
        return cosines

    def _products(self, dense: np.ndarray, rare: sparse.csr_array | None) -> np.ndarray:
        products = dense @ self._dense.T
        if rare is not None:
            products += (rare @ self._rare).toarray()
        return products

    def _split(self, vectors: Any) -> tuple[np.ndarray, sparse.csr_array | None]:
        if self._common is None:
            return vectors, None
        return vectors[:, self._common].toarray(), vectors[:, ~self._common]


class Cosines:
    """A pages x sample matrix, with 0 for each page's twin. Only the rows asked for are made."""

    def __init__(self, index: Index, vectors: Any, twins: np.ndarray) -> None:
        self._index, self._vectors, self._twins = index, vectors.astype(float), twins
        self._exact = vectors
        self._paired = paired = np.flatnonzero(twins >= 0)
        self._of_twins = (self._vectors[paired] * index.vectors[twins[paired]]).sum(axis=1)

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        sums = self._vectors @ (self._index.vectors.T @ weights)
        sums[self._paired] -= (weights[self._twins[self._paired]].T * self._of_twins).T
        return sums

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        cosines, twins = self._index.similarities(self._exact[rows]), self._twins[rows]
        paired = np.flatnonzero(twins >= 0)
        cosines[paired, twins[paired]] = 0
        return cosines
