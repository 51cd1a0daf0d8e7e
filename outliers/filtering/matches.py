"""How well each result matches the query or the dictionary, taken alone."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from outliers.filtering.bags import Bags
from outliers.ranking.dictionary.contents import Contents

_SNIPPET_TERMS = 60
_COMMONPLACE = 0.8
"""A query word that this share of the results hold tells nothing about any of them."""
_SHORT_TEXT_TERMS = 5
_TYPED_WORD_FREQUENCY = 2e-3
_TYPICAL_OF_DOMAIN = 20
"""A term is half the domain's own when it is this much commoner there than elsewhere."""


class Match(NamedTuple):
    amount: np.ndarray
    """From 0 to 1, whatever the other results are. It tells "all" from "none"."""
    closeness: np.ndarray
    """Comparable within one list only. It puts the results in order."""
    evidence: np.ndarray
    """About how many rare words match. No result holds much of a long query."""
    telling: np.ndarray
    """The part of the amount that other results lack."""


def match_query(bags: Bags) -> Match:
    """The amount is the share of the query that a result holds, rare words counting most."""
    asked = len(bags.vocabulary.asked)
    # In a long page, one mention is a passing one.
    mentions_needed = np.sqrt(np.maximum(bags.lengths / _SNIPPET_TERMS, 1))
    held = (sparse.diags_array(1 / mentions_needed) @ bags.counts[:, :asked]).minimum(1)
    evidence = held @ bags.rarity[:asked]
    closeness = bags.vectors[:, :asked] @ bags.weights[:asked]
    shares = bags.rarity[:asked] / bags.rarity[:asked].sum()
    scarcity = np.maximum(1 - held.mean(axis=0) / _COMMONPLACE, 0)
    return Match(held @ shares, closeness, evidence, held @ (shares * scarcity))


def domain_weights(bags: Bags, dictionary: Contents) -> np.ndarray:
    """Return how much each term belongs to the domain rather than to general language."""
    stems = bags.vocabulary.stems
    entries = dictionary.terms.find([stems.get(term, term) for term in bags.terms])
    total = sum(entry.uses for entry in dictionary.terms)
    weights = np.zeros(len(entries))
    for column, entry in enumerate(entries):
        if entry is not None:
            own = entry.uses / total if entry.uses else _TYPED_WORD_FREQUENCY
            trust = entry.documents / (entry.documents + 1) if entry.uses else 1
            rival = bags.general[column] * (_TYPICAL_OF_DOMAIN if entry.uses else 1)
            weights[column] = trust * own / (own + rival)
    return weights


def match_domain(bags: Bags, weights: np.ndarray) -> Match:
    """The amount is the share of a result's words that are the domain's."""
    amount = bags.counts @ weights / (bags.lengths + _SHORT_TEXT_TERMS)
    evidence = amount * np.minimum(bags.lengths, _SNIPPET_TERMS)
    return Match(amount, bags.vectors @ weights, evidence, amount - amount.min())
