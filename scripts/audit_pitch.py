"""Fit the weights of the words that make a text a sales pitch."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from outliers.auditing.pitch import PADDING
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.tokens import tokenize

COMMON_WORDS = 8_000
KEPT_WORDS = 2_500
PENALTY = 1.2e-5


def fit_pitch(sets: list[tuple[float, list[str]]]) -> dict[str, float]:
    """Each set of texts has a weight, which is above 0 for pitches and below 0 for others."""
    tokens = tokenize([text for _, texts in sets for text in texts])
    signed = np.concatenate([np.full(len(texts), say / len(texts)) for say, texts in sets])
    frequencies = word_frequencies("en")
    common = set(sorted(frequencies, key=frequencies.get, reverse=True)[:COMMON_WORDS])
    words = tokens.lexicon.words()
    columns = sorted((n for n, word in enumerate(words) if word in common), key=words.__getitem__)
    shares = np.repeat(1 / (tokens.lengths + PADDING), tokens.lengths)
    entries = (shares, tokens.numbers.astype(int), tokens.offsets)
    values = sparse.csr_array(entries, shape=(len(tokens), len(words)))[:, columns]

    def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        margins = np.sign(signed) * (values @ vector)
        total = np.abs(signed) @ np.logaddexp(0, -margins) + PENALTY * vector @ vector
        return total, 2 * PENALTY * vector - (signed * expit(-margins)) @ values

    found = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    kept = np.sort(np.argsort(-np.abs(found))[:KEPT_WORDS])
    return {words[columns[at]]: round(float(found[at]), 1) for at in kept}
