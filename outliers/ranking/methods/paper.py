"""The paper's rule, exactly as printed."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from outliers.errors import OutliersError
from outliers.phrases import counted
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.methods.contrast import Contrast
from outliers.ranking.requirements import require_match
from outliers.ranking.scorers import Clues
from outliers.ranking.scores import DECIMALS, Scores, Task, moved_cut
from outliers.ranking.ztest import CRITICAL_VALUES, count_alike, robust_scale, z_statistic
from outliers.text.words.terms import Terms, count_terms, with_values

MAX_DOCUMENTS = 10_000
_BLOCK_CELLS = 1_000_000
_CUT = 2.0


def score(task: Task) -> Scores:
    collection, foreign, analyzer, domain, options = task
    distinct = np.sort(collection.distinct)
    require_small(len(distinct))
    terms = count_terms(collection.excerpt(distinct).tokens, analyzer)
    require_match(terms, domain.dictionary)
    matches = dictionary_counts(terms, domain.dictionary)
    counts = np.zeros(len(collection.pages), dtype=int)
    counts[distinct] = dissimilarities(matches, CRITICAL_VALUES[options.confidence])
    # Copies only break a tie: the rarer page is the stranger one.
    tie_break = (1 / np.maximum(collection.copies, 1) - 1) / 2
    values = ((counts + tie_break) / len(distinct)).round(DECIMALS)
    centre, spread = robust_scale(values[distinct])
    contrast = Contrast.of(terms, domain.dictionary)

    def explain(rows: np.ndarray) -> list[Clues]:
        return contrast.clues(count_terms(collection.excerpt(rows).tokens, analyzer))

    def pairwise_z(rows: np.ndarray) -> np.ndarray:
        return np.vstack(list(z_blocks(matches[np.searchsorted(distinct, rows)])))

    cut = moved_cut(centre + _CUT * spread, options.sensitivity, spread)
    tally = f"Z is under the critical value with {{:,}} of {counted(len(distinct), 'page')}"
    return Scores(values, counts, cut, foreign, explain, pairwise_z, tally)


def require_small(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise OutliersError(
            f"the paper's rule compares every pair, so it takes at most {MAX_DOCUMENTS:,} "
            f"documents, not {documents:,}; use the adaptive method, or rank a sample"
        )


def dictionary_counts(terms: Terms, dictionary: Contents | None) -> sparse.csr_array:
    """Keep the counts of the dictionary's words; with no dictionary, of all stems."""
    if dictionary is None:
        return terms.stem_counts
    listed = [entry is not None for entry in dictionary.terms.find(terms.stems)]
    return terms.stem_counts[:, np.flatnonzero(listed)]


def dissimilarities(counts: sparse.csr_array, critical: float) -> np.ndarray:
    return np.concatenate([count_alike(block, critical) for block in z_blocks(counts)])


def z_blocks(counts: sparse.csr_array) -> Iterator[np.ndarray]:
    """Yield the rows of the Z matrix, a bounded number at a time."""
    counts = counts.astype(np.float64)
    present = with_values(counts, np.ones(counts.nnz))
    sizes = counts.sum(axis=1)
    divisors = np.maximum(sizes, 1)
    step = max(1, _BLOCK_CELLS // max(counts.shape))
    for start in range(0, len(sizes), step):
        block = slice(start, start + step)
        # Each side's proportion counts only the words that the other side also uses.
        ours = (present @ counts[block].T.toarray()).T / divisors[block, None]
        theirs = (counts @ present[block].T.toarray()).T / divisors
        yield z_statistic(ours, sizes[block, None], theirs, sizes)
