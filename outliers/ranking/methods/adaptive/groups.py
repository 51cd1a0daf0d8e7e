"""How well a page fits groups of the sample's pages: in its words, and in each view."""

import numpy as np

from outliers.ranking.methods.adaptive.sample import Pages
from outliers.text.words.terms import by_entry, row_sums

# A stem is half in a group's domain when it is this many times as frequent there as in general.
_GENERAL_WEIGHT = 40.0
_PRIOR_SHARE = 0.042
_MIN_PRIOR = 2.0


class PageGroups:
    """Each result has a row for each page, and a column for each group."""

    def __init__(self, sample: Pages, members: np.ndarray) -> None:
        """`members` has a row of the sample's memberships for each group."""
        # The last column is for pages that have no twin.
        self._members = np.pad(members.astype(float), ((0, 0), (0, 1)))
        self._uses = members @ sample.stems
        self._lengths = np.append(sample.lengths, 0)
        self._prior = max(_MIN_PRIOR, _PRIOR_SHARE * float(np.median(sample.lengths)))
        self._usual = self._domain_words(sample).max(axis=1).sum() / max(sample.lengths.sum(), 1)
        self._norms: dict[str, np.ndarray] = {}

    def shares(self, pages: Pages) -> np.ndarray:
        """Return the part of each page's words that are the group's.

        A short page's share is drawn towards the usual one.
        """
        words = self._domain_words(pages) + self._prior * self._usual
        return words / (pages.lengths + self._prior)[:, None]

    def closeness(self, pages: Pages, view: str) -> np.ndarray:
        """Return the cosine with the group's centre. The first call must be for the sample."""
        members = self._members[:, :-1]
        others = np.maximum(members.sum(axis=1) - self._members[:, pages.twins].T, 1e-9)
        means = pages.cosines[view] @ members.T / others
        if view not in self._norms:
            within = (members * means.T).sum(axis=1) / np.maximum(members.sum(axis=1), 1)
            self._norms[view] = np.sqrt(np.maximum(within, 1e-3))
        return means / self._norms[view]

    def _domain_words(self, pages: Pages) -> np.ndarray:
        stems, general, sums = pages.stems, _GENERAL_WEIGHT * pages.general, []
        for members, uses in zip(self._members, self._uses, strict=True):
            has_twin = members[pages.twins]
            total = members @ self._lengths - has_twin * self._lengths[pages.twins]
            others = uses[stems.indices] - by_entry(stems, has_twin) * pages.twin_counts
            expected = general * by_entry(stems, np.maximum(total, 1))
            sums.append(row_sums(stems, stems.data * others / (others + expected)))
        return np.column_stack(sums)


class Keywords:
    """The few words that most pages here use and general text does not.

    A manual for another product is as full of jargon as the site, so its share is high. What
    gives it away is that it never names the site's subject.
    """

    _SHARPNESS = 2.5
    _MIN_CHANCE = 0.01

    def __init__(self, sample: Pages) -> None:
        stems = sample.stems
        self._size = len(sample)
        self._users = np.bincount(stems.indices, minlength=stems.shape[1])
        self._words = 2 * float(np.median(sample.lengths))

    def covered(self, pages: Pages) -> np.ndarray:
        share = (self._users[pages.stems.indices] - (pages.twin_counts > 0)) / self._size
        chance = self._MIN_CHANCE - np.expm1(-self._words * pages.general)
        keyness = (share * np.log(np.maximum(share / chance, 1))) ** self._SHARPNESS
        return row_sums(pages.stems, keyness)
