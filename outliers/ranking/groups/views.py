"""Every distinct page as a vector, in each view: its terms, its word vectors, its embedding."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from outliers.ranking.collection import Encode, excerpt_of
from outliers.ranking.methods.adaptive.sample import text_vectors
from outliers.ranking.scores import Task
from outliers.text.batches import Batch, joined_embeddings
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.arrays import offsets_of, ranges
from outliers.text.words.terms import (
    FORM,
    by_entry,
    count_terms,
    document_frequencies,
    with_values,
)
from outliers.text.words.tokens import Tokens
from outliers.text.words.vectors import has_vectors

MAX_WEIGHTS = 24_000_000
"""Terms times groups. With many groups, the rarest terms are left out."""

# A title or a first sentence says what a text is, so its words count again, as terms apart.
_OPENING_WORDS = 20
_OPENING_WEIGHT = 0.5
_OPENING = "^"
# Stop words and inflected forms tell genres apart, but say less than stems.
_FORM_WEIGHT = 0.6


@dataclass(frozen=True)
class Views:
    matrices: dict[str, Any]
    """A row for each page. That of `terms` is sparse."""
    columns: dict[str, int]
    """Of each term."""
    lengths: np.ndarray
    """In words."""
    known_shares: np.ndarray
    """How much of each page's weight is in terms that other pages use too."""


class _Part(NamedTuple):
    keys: list[str]
    counts: sparse.csr_array
    lengths: np.ndarray
    vectors: np.ndarray | None
    embeddings: np.ndarray | None


def views_of(task: Task, rows: np.ndarray, group_count: int) -> Views:
    """The result does not depend on how the pages were batched, if the order of `rows` does not."""
    found = task.collection.map_rows(_part_of, rows, task.analyzer, task.domain.encode)
    parts = [part for part in found if part is not None]
    places = np.argsort(np.argsort(rows))
    keys = sorted(set(chain.from_iterable(part.keys for part in parts)))
    numbers = dict(zip(keys, range(len(keys)), strict=True))
    counts = sparse.vstack([_renumbered(part, numbers) for part in parts], format="csr")[places]

    frequencies = document_frequencies(counts)
    commonest = np.argsort(-frequencies, kind="stable")[: MAX_WEIGHTS // group_count]
    kept = np.sort(commonest[frequencies[commonest] > 1])
    is_opening = np.array([key.startswith(_OPENING) for key in keys])
    rarity = (1 + np.log((1 + len(rows)) / (1 + frequencies))).astype(np.float32)
    rarity[[key.startswith(FORM) for key in keys]] *= _FORM_WEIGHT
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    whole = _norms(counts, ~is_opening)
    terms, is_opening = counts[:, kept], is_opening[kept]
    body, opening = _norms(terms, ~is_opening), _norms(terms, is_opening) / _OPENING_WEIGHT
    terms.data /= np.where(
        is_opening[terms.indices], by_entry(terms, opening), by_entry(terms, body)
    )

    matrices = {"terms": terms}
    for name in ("vectors", "embeddings"):
        if (matrix := joined_embeddings([getattr(part, name) for part in parts])) is not None:
            matrices[name] = matrix[places].astype(np.float32, copy=False)
    columns = {keys[number]: column for column, number in enumerate(kept.tolist())}
    lengths = np.concatenate([part.lengths for part in parts])[places]
    return Views(matrices, columns, lengths, body / whole)


def _part_of(
    batch: Batch, rows: np.ndarray, analyzer: Analyzer, encode: Encode | None
) -> _Part | None:
    if not len(rows):
        return None
    pages = excerpt_of(batch, rows)
    terms = count_terms(pages.tokens, analyzer)
    words, openings = _openings(pages.tokens)
    keys = [_OPENING + word for word in words] + terms.keys
    counts = sparse.hstack([openings, terms.counts], format="csr", dtype=np.float32)
    vectors = text_vectors(terms, analyzer) if has_vectors(analyzer) else None
    return _Part(keys, counts, pages.tokens.lengths, vectors, pages.embedded(encode))


def _openings(tokens: Tokens) -> tuple[list[str], sparse.csr_array]:
    offsets = offsets_of(np.minimum(tokens.lengths, _OPENING_WORDS))
    first = Tokens(tokens.lexicon, tokens.numbers[ranges(tokens.offsets[:-1], offsets)], offsets)
    first = first.compacted()
    counts = sparse.csr_array(
        (np.ones(len(first.numbers)), first.numbers.astype(np.int32), offsets.astype(np.int32)),
        shape=(len(first), len(first.lexicon)),
    )
    counts.sum_duplicates()
    return first.lexicon.words(), counts


def _renumbered(part: _Part, numbers: dict[str, int]) -> sparse.csr_array:
    columns = np.fromiter(map(numbers.__getitem__, part.keys), np.int32, len(part.keys))
    counts = part.counts
    shape = (counts.shape[0], len(numbers))
    renumbered = sparse.csr_array((counts.data, columns[counts.indices], counts.indptr), shape)
    renumbered.sort_indices()
    return renumbered


def _norms(matrix: sparse.csr_array, columns: np.ndarray) -> np.ndarray:
    squares = with_values(matrix, matrix.data**2) @ columns.astype(np.float32)
    return np.maximum(np.sqrt(squares), np.float32(1e-6))
