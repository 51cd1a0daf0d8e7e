"""Measure each page against the trusted ones."""

import numpy as np
from scipy import sparse

from outliers.auditing.baseline import SHORT, Baseline, values_at
from outliers.auditing.excuses import site_pages, translations
from outliers.auditing.floods import FULL_COSINE, page_groups
from outliers.auditing.model import Features
from outliers.auditing.pitch import pitch_of
from outliers.auditing.site_words import SiteWords
from outliers.text.words.language import UNKNOWN
from outliers.text.words.terms import (
    by_entry,
    document_frequencies,
    row_sums,
    unit_rows,
    with_values,
)

_MAX_REFERENCE_PAGES = 1_000
_ROWS_AT_ONCE = 2_000
_NEIGHBOURS = 8
_NEAREST = 3
_KEYWORDS = 80
_FULL_PAGE_STEMS = 40
_LONG_PAGE_STEMS = 150
_SIGNATURE_WORDS = 30
_MIN_CORE_PAGES = 12
_CORE_SHARE = 0.3
_MIN_PEERS = 8
_MIN_JUDGED_STEMS = 8
# Each is also given as its distance above the site's usual, in spreads of at least this much.
_RELATIVE = {
    "surprise": 0.15,
    "unseen": 0.04,
    "distance": 0.04,
    "term_distance": 0.08,
    "vector_distance": 0.04,
    "signature_lack": 0.1,
}


class PageEvidence:
    def __init__(self, words: SiteWords) -> None:
        self.words, self.site = words, words.site
        site, own = self.site, words.own
        self.sizes = np.diff(own.indptr)
        self._written = values_at(words.written, by_entry(own, np.arange(len(site))), own.indices)
        self._pitch = np.concatenate([pitch_of(*words.page_pitches(part)) for part in site.parts])
        self.is_translation = translations(site)
        self.is_excused = site.structure.menu | self.is_translation | site_pages(site)
        self.is_excused |= self.sizes < _MIN_JUDGED_STEMS
        """These may be on any subject, as long as they are not spam."""
        rows = np.flatnonzero(site.readable & (site.originals == np.arange(len(site))))
        rows = rows[np.argsort(site.standing[rows])]
        self._reference = rows[
            np.unique(np.linspace(0, len(rows) - 1, _MAX_REFERENCE_PAGES).astype(int))
        ]
        keywords = _keywords(own, site.readable)
        against = keywords[self._reference].T.tocsr()
        self._term_cosines = np.empty((len(site), len(self._reference)), np.int16)
        self._vector_cosines = np.empty_like(self._term_cosines)
        count = min(_NEIGHBOURS, len(self._reference))
        self.neighbours = np.empty((len(site), count), int)
        self.similarities = np.empty((len(site), count))
        vectors = FULL_COSINE * (words.vectors * (words.english > 0.5)[:, None])[self._reference].T
        for span in _spans(len(site)):
            is_other = site.originals[span, None] != self._reference
            terms = (keywords[span] @ against).toarray() * is_other
            self._term_cosines[span] = terms * FULL_COSINE
            self._vector_cosines[span] = words.vectors[span] @ vectors * is_other
            nearest = np.argpartition(-terms, count - 1, axis=1)[:, :count]
            self.neighbours[span] = self._reference[nearest]
            self.similarities[span] = np.take_along_axis(terms, nearest, axis=1)

    def core(self) -> np.ndarray:
        """Mark the pages that are trusted before any is judged."""
        site = self.site
        reached = (site.structure.trust > 0) & site.readable
        if reached.sum() < min(_MIN_CORE_PAGES, site.judged.sum() / 2):
            return site.readable & (site.is_example if site.is_example.any() else True)
        best = site.standing < max(_MIN_CORE_PAGES, _CORE_SHARE * reached.sum())
        return (best & reached) | site.anchors | self.is_translation

    def groups(self) -> list[np.ndarray]:
        groups = page_groups(self.site, self._term_cosines, self._reference)
        return [rows for rows in groups if not self.is_translation[rows].all()]

    def features(self, baseline: Baseline) -> tuple[Features, np.ndarray]:
        """Return the features, and the trade that each page is likest."""
        site, trusted = self.site, baseline.trusted
        signature = _signature(baseline)
        parts, trades = zip(
            *(self._wording(span, baseline, signature) for span in _spans(len(site))), strict=True
        )
        features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        peers = trusted & (self.sizes >= _MIN_JUDGED_STEMS)
        for name, least in _RELATIVE.items():
            features[f"relative_{name}"] = self._relative(features[name], peers, least)

        backers = baseline.backers
        usually_linked = (backers > 0)[trusted].mean() if trusted.any() else 0
        lack_of_links = (backers == 0) + 1.0 * (backers <= 1) - (backers > 3)
        _, languages = np.unique(site.languages, return_inverse=True)
        fellows = np.bincount(languages, trusted)[languages] - trusted
        is_foreign = ~np.isin(site.languages, (site.language, UNKNOWN))
        features |= {
            "pitch": self._pitch,
            "unlinked": usually_linked * lack_of_links,
            "is_foreign": is_foreign / (1 + fellows / 4),
            "is_brief": np.maximum(np.log(_FULL_PAGE_STEMS / (self.sizes + 1)), 0),
            "few_pages": np.full(len(site), 1 / np.sqrt(trusted.sum() + 1)),
        }
        return features, np.concatenate(trades)

    def _wording(
        self, span: slice, baseline: Baseline, signature: np.ndarray
    ) -> tuple[Features, np.ndarray]:
        own, is_trusted = self.words.own[span], baseline.trusted[self._reference]
        entries = slice(*self.words.own.indptr[[span.start, span.stop]])
        is_own = self._written[entries] * by_entry(own, baseline.trusted[span])
        wording = baseline.wording(own, is_own, self.words.vectors[span])
        by_terms = _mean_of_best(self._term_cosines[span], is_trusted)
        by_vectors = _mean_of_best(self._vector_cosines[span], is_trusted)
        has_vectors = (by_vectors > 0) * wording.features["english"]
        used = row_sums(own, signature[own.indices] * (wording.pages_with > 0))
        room = np.sqrt(np.minimum((self.sizes[span] + SHORT) / _LONG_PAGE_STEMS, 1))
        features = {
            "term_distance": 0.5 - np.sqrt(by_terms),
            "vector_distance": has_vectors * (0.7 - by_vectors),
            "signature_lack": -np.sqrt(used / room),
        }
        return wording.features | features, wording.trades

    def _relative(self, values: np.ndarray, peers: np.ndarray, least: float) -> np.ndarray:
        """Measure a page against those of its own language, where there are enough."""
        relative = np.zeros(len(values))
        for language in [None, *np.unique(self.site.languages[peers]).tolist()]:
            group = self.site.languages == language if language else np.ones(len(values), bool)
            usual = values[group & peers]
            if len(usual) >= (_MIN_PEERS if language else 1):
                middle, high = np.quantile(usual, (0.5, 0.84))
                relative[group] = (values[group] - middle) / np.hypot(high - middle, least)
        return np.arcsinh(relative / 3) * 3


def _signature(baseline: Baseline) -> np.ndarray:
    """Weigh the stems that are on many of the site's pages and rare elsewhere, such as its name."""
    lift = np.log((baseline.pages_with + 1) / (baseline.by_chance + 1)) * baseline.pages_with
    signature = np.zeros(len(lift), np.float32)
    chosen = np.argsort(-lift, kind="stable")[:_SIGNATURE_WORDS]
    signature[chosen] = np.maximum(lift[chosen], 0) / max(lift[chosen].sum(), 1e-9)
    return signature


def _keywords(counts: sparse.csr_array, readable: np.ndarray) -> sparse.csr_array:
    """Keep each page's heaviest stems by TF-IDF, which makes comparing pages cheap."""
    pages_with = document_frequencies(counts)
    rarity = np.log((readable.sum() + 1) / np.maximum(pages_with, 1)).astype(np.float32)
    weighted = unit_rows(with_values(counts, (1 + np.log(counts.data)) * rarity[counts.indices]))
    weighted = with_values(weighted, weighted.data.astype(np.float32)).copy()
    weighted.data[pages_with[weighted.indices] < 2] = 0
    for row in np.flatnonzero(np.diff(weighted.indptr) > _KEYWORDS).tolist():
        values = weighted.data[weighted.indptr[row] : weighted.indptr[row + 1]]
        values[values < np.partition(values, -_KEYWORDS)[-_KEYWORDS]] = 0
    weighted.eliminate_zeros()
    return weighted


def _mean_of_best(cosines: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Taking out the best a few times is much sooner than partitioning."""
    left, rows = cosines * among, np.arange(len(cosines))
    count, total = int(np.clip(among.sum(), 1, _NEAREST)), np.zeros(len(cosines))
    for _ in range(count):
        best = left.argmax(axis=1)
        total += np.maximum(left[rows, best], 0)
        left[rows, best] = 0
    return total / (count * FULL_COSINE)


def _spans(size: int) -> list[slice]:
    return [
        slice(start, min(start + _ROWS_AT_ONCE, size)) for start in range(0, size, _ROWS_AT_ONCE)
    ]
