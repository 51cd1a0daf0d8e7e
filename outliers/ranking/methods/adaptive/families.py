"""Families of templated pages: too different to be copies, too alike to vouch for each other."""

import numpy as np
from scipy import sparse

from outliers.text.words.arrays import numbered
from outliers.text.words.terms import Terms
from outliers.text.words.tokens import NO_RUN, Tokens

_MIN_OVERLAP = 0.3
_MIN_PAIRS = 12
_LEADING_WORDS = 400
# A family this large is the collection itself, as a catalogue's pages are.
_WHOLE_COLLECTION = 0.7
_MIN_FAMILIES = 4


def family_heads(tokens: Tokens, terms: Terms) -> np.ndarray:
    """Return, for each page, the first page that shares much of its phrasing, or itself."""
    pairs = _word_pairs(tokens.without((terms.word_stems < 0)[tokens.numbers]))
    sizes = np.diff(pairs.indptr)
    shared = (pairs @ pairs.T).tocoo()
    overlap = shared.data / np.maximum(sizes[shared.row], sizes[shared.col])
    alike = (shared.col < shared.row) & (shared.data >= _MIN_PAIRS) & (overlap >= _MIN_OVERLAP)

    alone = np.arange(len(tokens))
    heads = alone.copy()
    for row, other in sorted(zip(shared.row[alike], shared.col[alike], strict=True)):
        if heads[row] == row:
            heads[row] = heads[other]
    heads = np.where(np.bincount(heads)[heads] > _WHOLE_COLLECTION * len(heads), alone, heads)
    return heads if len(np.unique(heads)) >= _MIN_FAMILIES else alone


def _word_pairs(tokens: Tokens) -> sparse.csr_array:
    """Return which pairs of adjacent words each text starts with."""
    hashes = tokens.shingles(2)
    rows = np.repeat(np.arange(len(tokens)), tokens.lengths)
    kept = (hashes != NO_RUN) & (np.arange(len(rows)) - tokens.offsets[rows] < _LEADING_WORDS)
    distinct, columns = numbered(hashes[kept])
    shape = (len(tokens), len(distinct))
    return sparse.csr_array((np.ones(len(columns)), (rows[kept], columns)), shape=shape).sign()
