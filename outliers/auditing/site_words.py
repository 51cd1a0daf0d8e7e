"""The words of each page of a site, and the trades of spam that are the site's own business."""

import numpy as np
from scipy import sparse

from outliers.auditing.model import NOTICE_SCORE
from outliers.auditing.pitch import Pitch
from outliers.auditing.reading.batch import Place
from outliers.auditing.site import Part, Site
from outliers.ranking.kinds import bundled_kinds
from outliers.text.words.terms import row_sums, with_values
from outliers.text.words.vectors import unit

# A text's mass is the sum of its words' strengths for a trade; its share is that for each word.
_MIN_SPAM_MASS = 1.5
_MIN_SPAM_SHARE = 0.06
_MIN_OWN_TRADE_MASS = 1.5
_MIN_OWN_TRADE_SHARE = 0.025
_MIN_OWN_TRADE_PAGE_SHARE = 0.25
_MIN_LABEL_MASS = 0.5
_MAX_LABEL_WORDS = 4
_MIN_KIN_COSINE = 0.55
_MIN_NEAR_TRADE_COSINE = 0.4
_MIN_NAMED_TRADE_COSINE = 0.5
_ENGLISH_SHARES = (0.45, 0.8)


class SiteWords:
    """The stems of each page. It does not depend on which pages are trusted."""

    def __init__(self, site: Site, pitch: Pitch) -> None:
        self.site, self.vocabulary = site, site.vocabulary
        self.pitches = {part.start: pitch.sums(part.batch.tokens) for part in site.parts}
        """By the start of each part, the summed pitch of each of its texts."""
        own = [part.by_page(_is_own_or_title(part)) for part in site.parts]
        self.own = sparse.vstack(own, format="csr")
        """For each page and stem, the number of its own blocks that have it."""
        self.own.sort_indices()
        damped = with_values(self.own, 1 + np.log(self.own.data))
        self.vectors = unit(self.vocabulary.vectors_of(damped))
        self.english = english_share(self.own, site)
        self._nearness = self._nearness_to_trades()
        self.own_trades = self._own_trades()
        is_near = self._nearness > _MIN_NAMED_TRADE_COSINE
        self._named_trades = is_near & self._in_labels(Place.TITLE)
        strengths = self.vocabulary.strengths
        is_foreign_word = strengths @ self.own_trades.astype(np.float32) == 0
        self.strengths = sparse.csr_array(strengths * is_foreign_word[:, None] * ~self.own_trades)
        self.strengths.eliminate_zeros()
        """As the vocabulary's, without the site's own trades and their words."""
        self.sure_strengths = self.strengths.power(3)
        """Many weak words, such as "fee" and "apply", do not add up in these."""
        self.strength_columns = self.strengths.T.toarray()
        self.strongest = self.strength_columns.max(axis=0)
        written = [part.by_page(self._is_written(part)) for part in site.parts]
        self.written = sparse.vstack(written, format="csr")
        """The stems that each page adds to the site's. A repeated text counts on one page."""
        self.written.data[:] = 1
        self.written.sort_indices()

    def page_pitches(self, part: Part) -> tuple[np.ndarray, np.ndarray]:
        """Return the summed pitch of each page's own text, and its number of words."""
        own, size = part.is_own_text, len(part.batch.pages)
        pages, texts = part.snippets.pages[own], part.snippets.texts[own]
        return (
            np.bincount(pages, self.pitches[part.start][texts], size),
            np.bincount(pages, part.batch.tokens.lengths[texts], size),
        )

    def excused(self, scores: np.ndarray, trades: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Lower scores to a notice's where the site's name and subject are near their trade.

        A pharmacy may write of Viagra on the pages that it links to, though its menu does not.
        """
        is_ours = self._named_trades[trades] & (self.site.structure.trust[rows] > 0)
        return np.where(is_ours, np.minimum(scores, NOTICE_SCORE), scores)

    def _nearness_to_trades(self) -> np.ndarray:
        """Return the cosine between the menu's pages and each trade, or 0 if it has no vector."""
        trades = self.vocabulary.trades
        centre = unit((self.vectors * self.english[:, None])[self.site.anchors].sum(axis=0))
        cosines = bundled_kinds().centres[trades.kinds] @ centre
        return np.pad(cosines, (0, len(trades.names) - len(cosines)))

    def _own_trades(self) -> np.ndarray:
        """A trade is the site's own if its menu says so. One page may have been taken over."""
        site = self.site
        about = self._about_trades()
        pages, anchors = about.sum(axis=0), site.anchors.sum()
        if site.anchors[site.readable].all():  # There is no menu.
            own = pages >= max(anchors / 3, 1)
        else:
            is_enough = pages >= max(min(2, anchors - 1), 1, _MIN_OWN_TRADE_PAGE_SHARE * anchors)
            is_labelled = (pages > 0) & self._in_labels(Place.SIDE, Place.TITLE)
            own = is_enough | is_labelled | about[site.is_example].any(axis=0)
        centres = bundled_kinds().centres[self.vocabulary.trades.kinds]
        are_kin = centres @ centres[own[: len(centres)]].T > _MIN_KIN_COSINE
        own[: len(centres)] |= are_kin.any(axis=1)
        return own

    def _about_trades(self) -> np.ndarray:
        """Mark, for each page of the menu, the trades that it speaks of throughout."""
        site, strengths = self.site, self.vocabulary.strengths.power(2)
        about = np.zeros((len(site), strengths.shape[1]), bool)
        for part in site.parts:
            chosen = np.flatnonzero(_is_own_or_title(part) & site.anchors[part.rows])
            if not len(chosen):
                continue
            counts = part.counts[part.snippets.texts[chosen]]
            masses = (counts @ strengths).toarray()
            rows, starts = np.unique(part.rows[chosen], return_index=True)
            total, most = np.add.reduceat(masses, starts), np.maximum.reduceat(masses, starts)
            size = np.add.reduceat(np.diff(counts.indptr), starts)[:, None]
            # One slipped-in passage must not make its trade the site's.
            about[rows] = total - most >= np.maximum(
                _MIN_OWN_TRADE_MASS, _MIN_OWN_TRADE_SHARE * size
            )
        return about

    def _in_labels(self, *places: Place) -> np.ndarray:
        """Mark the trades that a label of the menu, or the site's name, has a word of."""
        strongest = np.zeros(self.vocabulary.strengths.shape[1])
        for part in self.site.parts:
            texts = part.snippets.texts[part.is_template & part.at(*places)]
            texts = np.unique(texts[part.batch.tokens.lengths[texts] <= _MAX_LABEL_WORDS])
            masses = (part.counts[texts] @ self.vocabulary.strengths).toarray()
            telling = np.flatnonzero(masses.max(axis=1) >= _MIN_LABEL_MASS)
            # An intruder's link in the footer is as short as a label, and on as many pages.
            anchors = _repeated_anchors(part) if len(telling) and Place.SIDE in places else set()
            for at in telling.tolist():
                label = part.batch.text(texts[at])
                if not any(anchor in label for anchor in anchors):
                    strongest = np.maximum(strongest, masses[at])
        return strongest >= _MIN_LABEL_MASS

    def _is_written(self, part: Part) -> np.ndarray:
        """Spam must not vouch for other spam, unless the site's subject is near its trade."""
        masses = (part.counts @ self.strengths).toarray()
        masses[:, self._nearness > _MIN_NEAR_TRADE_COSINE] = 0
        mass, size = masses.max(axis=1), np.diff(part.counts.indptr)
        is_spam = (mass >= np.maximum(_MIN_SPAM_MASS, _MIN_SPAM_SHARE * size)) | (4 * mass > size)
        is_example = self.site.is_example[part.rows]
        is_shown = part.at(Place.MAIN, Place.SIDE, Place.TITLE)
        return part.is_first & is_shown & (~is_spam[part.snippets.texts] | is_example)


def _repeated_anchors(part: Part) -> set[str]:
    texts = np.unique(part.snippets.texts[part.is_template & part.at(Place.LINK)])
    return {part.batch.text(text).partition("\n")[0] for text in texts.tolist()} - {""}


def _is_own_or_title(part: Part) -> np.ndarray:
    return part.at(Place.MAIN, Place.TITLE) & ~part.is_template


def english_share(counts: sparse.csr_array, site: Site) -> np.ndarray:
    """From 0 to 1: how far the word vectors can be trusted with each text."""
    known = row_sums(counts, site.vocabulary.has_vector[counts.indices].astype(np.float32))
    return np.interp(known / np.maximum(np.diff(counts.indptr), 1), _ENGLISH_SHARES, (0, 1))
