"""How much a text sounds like a sales pitch, whatever it sells.

Each common English word has a fitted weight: "your" and "today" sell, and "was" and "I" do not.
"""

import numpy as np

from outliers.text.words.lexicon import Lexicon
from outliers.text.words.tokens import Tokens

PADDING = 15
"""A text counts as this many words longer, so that a word or two cannot make it extreme."""


class Pitch:
    def __init__(self, weights: dict[str, float]) -> None:
        hashes = Lexicon.of_words(list(weights)).hashes
        order = np.argsort(hashes)
        self._hashes, self._weights = hashes[order], np.array(list(weights.values()))[order]

    def sums(self, tokens: Tokens) -> np.ndarray:
        """Add up the weights of each text's words."""
        places = np.searchsorted(self._hashes[:-1], tokens.lexicon.hashes)
        weights = self._weights[places] * (self._hashes[places] == tokens.lexicon.hashes)
        return np.diff(np.concatenate([[0], np.cumsum(weights[tokens.numbers])])[tokens.offsets])


def pitch_of(sums: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """It is above 0 for a pitch, and near 0 for a text in another language."""
    return sums / (lengths + PADDING)
