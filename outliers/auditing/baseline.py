"""What a site says of itself: the words of its trusted pages, against which texts are read."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from outliers.auditing.model import Features
from outliers.auditing.site_words import SiteWords, english_share
from outliers.ranking.kinds import bundled_kinds
from outliers.text.words.terms import by_entry, row_sums, with_values
from outliers.text.words.tokens import tokenize
from outliers.text.words.vectors import unit

SHORT = 3
"""Every share counts this many more words, so that a word or two cannot make it extreme."""
_SMOOTHING = 0.3
_MAX_SITE_WORD_SURPRISE = -1.5
_TELLING_WORDS = 4
_MIN_FAMILIARITY = 0.3
_RARE_WORD = 3e-7


@dataclass(frozen=True)
class Wording:
    """What some texts' words say, each text against the site without its own page."""

    features: Features
    trades: np.ndarray
    """The trade that each is likest."""
    pages_with: np.ndarray
    """For each stored entry of the counts, the other trusted pages that have its stem."""


class Baseline:
    def __init__(self, words: SiteWords, trusted: np.ndarray) -> None:
        self.words, self.trusted = words, trusted
        vocabulary, size = words.vocabulary, max(trusted.sum(), 1)
        self.pages_with = trusted.astype(np.float32) @ words.written
        length = np.diff(words.written.indptr)[trusted].sum() / size
        # A text has about three running words for each distinct stem.
        chance = -np.expm1(-3 * length * np.maximum(vocabulary.general, _RARE_WORD))
        self.by_chance = (size * chance).astype(np.float32)
        """On how many pages each stem would be if the site were general language."""
        languages = words.site.languages
        self.pages_in = Counter(languages[trusted].tolist())
        fellows = [self.pages_in[code] if code else size for code in languages.tolist()]
        self.few_pages = 1 / np.sqrt(np.array(fellows) + 1)
        """For each page, how little the trusted pages in its language can say."""
        self.backers = trusted.astype(np.float32) @ words.site.structure.links
        """For each page, the trusted pages that link to it."""
        self.centre = unit((words.vectors * words.english[:, None])[trusted].sum(axis=0))
        selling = self.pages_with @ vocabulary.selling / max(self.pages_with.sum(), 1)
        self._selling = np.sqrt(selling)
        self._usual = max(1.5, 0.01 * size)
        kinds = bundled_kinds()
        self._centres = kinds.centres.astype(np.float32)
        self._trade_kinds = vocabulary.trades.kinds[
            ~words.own_trades[: len(vocabulary.trades.kinds)]
        ]
        self._other_kinds = np.setdiff1d(np.arange(len(kinds.keys)), self._trade_kinds)
        self._site_kinds = kinds.having("site")

    def wording(self, counts: sparse.csr_array, is_own: np.ndarray, vectors: np.ndarray) -> Wording:
        """`is_own` marks the entries that the text's own page gave to the baseline."""
        vocabulary, columns = self.words.vocabulary, counts.indices
        pages_with = np.maximum(self.pages_with[columns] - is_own, 0)
        is_word, is_new = vocabulary.general[columns] > 0, pages_with == 0
        surprise = np.log((self.by_chance[columns] + _SMOOTHING) / (pages_with + _SMOOTHING))
        english = english_share(counts, self.words.site)
        of_trades, trades = self._trade_features(counts, pages_with)
        features = {
            "size": np.log1p(np.diff(counts.indptr)),
            "surprise": share_of(counts, surprise),
            "unseen": share_of(counts, is_word & is_new),
            "unknown": share_of(counts, ~is_word & is_new),
            "site_words": share_of(counts, surprise < _MAX_SITE_WORD_SURPRISE),
            "selling": np.sqrt(share_of(counts, vocabulary.selling[columns])) - self._selling,
            "english": english,
        }
        by_meaning = {name: english * one for name, one in self._vector_features(vectors).items()}
        return Wording(features | of_trades | by_meaning, trades, pages_with)

    def _trade_features(
        self, counts: sparse.csr_array, pages_with: np.ndarray
    ) -> tuple[Features, np.ndarray]:
        """A text's mass for a trade sums its words' strengths. The site's words add less."""
        unusual = with_values(
            counts, (1 + np.log(counts.data)) / (1 + (pages_with / self._usual) ** 2)
        )
        masses = (unusual @ self.words.strengths).toarray()
        sure = (unusual @ self.words.sure_strengths).toarray().max(axis=1)
        of_all_words = (counts.sign() @ self.words.strengths).toarray()
        mass, size = masses.max(axis=1), np.diff(counts.indptr) + SHORT
        features = {
            "trade_mass": np.log1p(mass),
            "sure_trade_mass": np.log1p(sure),
            "trade_share": np.sqrt(mass / size),
            "sure_trade_share": np.sqrt(sure / size),
            "any_trade_share": np.sqrt(of_all_words.max(axis=1) / size),
        }
        return features, (masses + 0.1 * of_all_words).argmax(axis=1)

    def _vector_features(self, vectors: np.ndarray) -> Features:
        """Each is measured from about its value for an ordinary text, which then has 0."""
        likeness = vectors @ self._centres.T
        trades = likeness[:, self._trade_kinds]
        of_the_site = np.maximum(self._centres[self._trade_kinds] @ self.centre, 0)
        excess = (trades - of_the_site).max(axis=1, initial=0)
        lead = trades.max(axis=1, initial=-1) - likeness[:, self._other_kinds].max(axis=1)
        return {
            "trade_likeness": np.maximum(excess - 0.2, 0),
            "trade_lead": np.maximum(lead + 0.1, 0),
            "site_page_likeness": np.maximum(likeness[:, self._site_kinds].max(axis=1) - 0.3, 0),
            "distance": (0.5 - vectors @ self.centre) * self.centre.any(),
        }

    def telling_words(
        self, columns: np.ndarray, trade: int, is_spam: bool, counts: np.ndarray | float = 1.0
    ) -> tuple[str, tuple[str, ...]]:
        """Return a text's trade, if it has one, and the words that show it or are new here."""
        vocabulary, pages_with = self.words.vocabulary, self.pages_with[columns]
        weights = self.words.strength_columns[trade][columns] * np.sqrt(counts)
        name = vocabulary.trades.names[trade] if is_spam and weights.sum() >= 0.7 else ""
        if not name:
            general = vocabulary.general[columns]
            weights = (
                np.log(1e-3 / np.where(general > 0, general, 1e-4)) * counts * (pages_with <= 1)
            )
        best = [at for at in np.lexsort((columns, -weights))[:_TELLING_WORDS] if weights[at] > 0.25]
        return name, tuple(vocabulary.words[column] for column in columns[best])

    def is_familiar(self, text: str, row: int) -> bool:
        """Whether some text of a page is mostly in words that are commoner here than elsewhere."""
        counts = self.words.vocabulary.counts_of(tokenize([text]))
        others = self.pages_with[counts.indices] - self.given_by(counts, np.array([row]))
        ours = (others + _SMOOTHING) / (self.by_chance[counts.indices] + _SMOOTHING)
        return bool(counts.nnz and np.log(ours).mean() > _MIN_FAMILIARITY)

    def trade_mass(self, text: str) -> float:
        """Sum the strengths of a text's words for the trade that it is likest."""
        counts = self.words.vocabulary.counts_of(tokenize([text]))
        return float((counts @ self.words.strengths).max())

    def given_by(self, counts: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
        """Mark the entries whose stem the row's page gave to the baseline."""
        if not len(rows):
            return np.zeros(0, np.float32)
        # SciPy searches a row by halves only if it is asked for a fair part of the matrix.
        first, pages = rows.min(), by_entry(counts, rows)
        written = self.words.written[first : rows.max() + 1]
        return values_at(written, pages - first, counts.indices) * self.trusted[pages]


def share_of(counts: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Average one value for each stem of each text."""
    return row_sums(counts, values) / (np.diff(counts.indptr) + SHORT)


def values_at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix[rows, columns] if len(rows) else np.zeros(0, np.float32)
