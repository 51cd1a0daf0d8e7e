"""Latent semantic analysis of a page's own history.

The space is built from the history's distinct passages. Built from whole versions, which are
nearly alike, its dimensions and weights would all go to the typos that tell them apart.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import commonest_language, detect_language
from outliers.watching.freshness.versions import Version

DIMENSIONS = 100
_MAX_DENSE = 500


def semantic_vectors(versions: Sequence[Version]) -> np.ndarray:
    """Return a row for each version: of length 1, or 0 for a version without terms."""
    passages = list(dict.fromkeys(text for version in versions for text in version.texts))
    row_of = {text: row for row, text in enumerate(passages)}
    analyzer = Analyzer.of(commonest_language([detect_language(versions[-1].text)]))
    by_passage = _term_counts([Counter(analyzer.terms(text)) for text in passages])
    if not by_passage.nnz:
        return np.zeros((len(versions), 1))
    holds = _matrix([Counter(map(row_of.get, one.texts)) for one in versions], len(passages))
    spread = np.bincount(by_passage.indices, minlength=by_passage.shape[1])
    weights = sparse.diags_array(np.log1p(len(passages) / spread))
    vectors = ((holds @ by_passage).log1p() @ weights) @ _axes(by_passage.log1p() @ weights)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-12)


def _term_counts(passages: list[Counter[str]]) -> sparse.csr_array:
    columns: dict[str, int] = {}
    rows = [
        Counter({columns.setdefault(term, len(columns)): count for term, count in terms.items()})
        for terms in passages
    ]
    return _matrix(rows, len(columns))


def _matrix(rows: Sequence[Counter], width: int) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)])
    counts = np.array([count for row in rows for count in row.values()], float)
    columns = np.array([column for row in rows for column in row], int)
    return sparse.csr_array((counts, columns, ends), shape=(len(rows), width))


def _axes(matrix: sparse.csr_array) -> np.ndarray:
    """Return the leading right singular vectors, as columns."""
    if matrix.shape[1] <= DIMENSIONS:
        return np.eye(matrix.shape[1])
    if matrix.shape[0] > _MAX_DENSE:
        from scipy.sparse.linalg import svds

        start = np.random.default_rng(0).random(min(matrix.shape))
        return svds(matrix, DIMENSIONS, v0=start)[2].T
    squares, left = np.linalg.eigh((matrix @ matrix.T).toarray())
    kept = np.flatnonzero(squares > 1e-9 * squares[-1])[-DIMENSIONS:]
    return matrix.T @ (left[:, kept] / np.sqrt(squares[kept]))
