"""A map of a collection: a bounded sample and the findings, placed by the words they share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from outliers.ranking.collection import Collection
from outliers.reports.map.tsne import plane_layout
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import (
    Terms,
    count_terms,
    document_frequencies,
    unit_rows,
    with_values,
)

SAMPLE_SIZE = 500
_MIN_PAGES = 5
_MAX_REGIONS = 7
_PAGES_A_REGION = 8
_WORDS_A_REGION = 2

Place = tuple[float, float]


@dataclass(frozen=True)
class Atlas:
    places: dict[str, Place]
    """By document id, within the unit square."""
    regions: list[tuple[Place, str]]
    """Parts of the map, with the words that set their pages apart."""


def map_collection(collection: Collection, analyzer: Analyzer, ids: Sequence[str]) -> Atlas | None:
    """Map a sample of the distinct pages, and those with `ids`. Too few pages have no map."""
    wanted = set(ids)
    named = [row for row, page in enumerate(collection.pages) if page.id in wanted]
    rows = np.union1d(collection.sample(collection.distinct, SAMPLE_SIZE), named).astype(int)
    if len(rows) < _MIN_PAGES:
        return None
    rows = collection.sample(rows, len(rows))  # The same order, whatever the input's was.
    terms = count_terms(collection.excerpt(rows).tokens, analyzer)
    weights = _tf_idf(terms.counts)
    points = plane_layout((weights @ weights.T).toarray())
    places = zip(rows.tolist(), points.tolist(), strict=True)
    return Atlas(
        {collection.pages[row].id: (x, y) for row, (x, y) in places}, _regions(points, terms)
    )


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    rarity = np.log((1 + counts.shape[0]) / (0.5 + document_frequencies(counts)))
    return unit_rows(with_values(counts, (1 + np.log(counts.data)) * rarity[counts.indices]))


def _regions(points: np.ndarray, terms: Terms) -> list[tuple[Place, str]]:
    count = min(len(points) // _PAGES_A_REGION, _MAX_REGIONS)
    if count < 2:
        return []
    groups, words = _groups(points, count), terms.display_words(np.arange(terms.stem_count))
    everywhere = document_frequencies(terms.stem_counts)
    regions = []
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        here = document_frequencies(terms.stem_counts[rows])
        # High for a word that most pages here have, and few elsewhere.
        merit = here / len(rows) - 2 * (everywhere - here) / max(len(points) - len(rows), 1)
        best = np.argsort(-merit, kind="stable")[:_WORDS_A_REGION].tolist()
        if names := [words[column] for column in best if here[column] > 3 and merit[column] > 0.2]:
            x, y = np.median(points[rows], axis=0).tolist()
            regions.append(((x, y), ", ".join(names)))
    return regions


def _groups(points: np.ndarray, count: int) -> np.ndarray:
    """Ward's clustering of the points, which needs no random start."""
    from scipy.cluster.hierarchy import fcluster, ward

    return fcluster(ward(points), count, "maxclust")
