"""Features from the known kinds: is a page spam?"""

import numpy as np

from outliers.ranking.kinds import Kinds

# Low, so that a flood of spam is not taken for the collection's own subject.
_OWN_QUANTILE = 0.3
# From a collection that has nothing to do with a kind, to one that is about it.
_OWN_LIKENESS = (0.1, 0.3)


class Background:
    def __init__(self, kinds: Kinds, sample_vectors: np.ndarray) -> None:
        self._kinds = kinds
        usual = np.quantile(sample_vectors @ kinds.centres.T, _OWN_QUANTILE, axis=0)
        # How far each kind is evidence: a casino's site may speak of slots.
        self._foreignness = np.interp(usual, _OWN_LIKENESS, (1, 0))

    def features(self, vectors: np.ndarray) -> dict[str, np.ndarray]:
        kinds = self._kinds
        likeness = vectors @ kinds.centres.T
        spam = (likeness * self._foreignness)[:, kinds.having("spam")].max(axis=1)
        other = likeness[:, ~kinds.having("spam")].max(axis=1)
        return {"spam": 8 * (spam - 0.35), "spam_lead": 8 * (spam - other)}
