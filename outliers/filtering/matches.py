"""How well each result matches the query or the dictionary. A higher signal is a better match."""

from functools import cached_property

import numpy as np
from scipy import sparse

from outliers.filtering.bags import Bags
from outliers.filtering.model import STRENGTH, Signals
from outliers.ranking.dictionary.contents import Contents
from outliers.text.words.vectors import unit

MAX_QUERY_TERMS = 50
"""Of a longer query, the rarest terms are matched one by one."""
_SNIPPET_TERMS = 60
_OPENING_TERMS = 12
"""A term that stands this far into a text counts half as much for its opening as the first."""
_UNRELATED = 0.3
"""The cosine up to which two words have nothing to do with each other."""
_SHORT_TEXT_TERMS = 5
_TYPED_WORD_FREQUENCY = 2e-3
_TYPICAL_OF_DOMAIN = 20
"""A term is half the domain's own when it is this much commoner there than elsewhere."""


class QueryMatch:
    """The query's terms against each result. Matrices have a column for each of those terms."""

    def __init__(self, bags: Bags) -> None:
        self._bags, self._asked = bags, len(bags.vocabulary.asked)
        self._wanted = np.argsort(-bags.rarity[: self._asked], kind="stable")[:MAX_QUERY_TERMS]
        self._counts = bags.counts[:, self._wanted].toarray()
        self._rarity = bags.rarity[self._wanted]
        self._shares = _shares(self._rarity)
        self._scarcity = bags.scarcity[self._wanted] ** 2
        self._rows = bags.tokens.rows
        self._positions = np.arange(len(self._rows)) - bags.tokens.starts[self._rows]
        places = np.full(self._asked + 1, -1)
        places[self._wanted] = range(len(self._wanted))
        self._places = places[bags.matches]
        """For each term of the results, its column in the matrices, else -1."""

    @property
    def is_whole(self) -> np.ndarray:
        """Which results hold all of the query. In a long page, one mention is a passing one."""
        return self._counts.min(axis=1) ** 2 >= np.maximum(self._bags.lengths / _SNIPPET_TERMS, 1)

    @property
    def known_share(self) -> float:
        """The share of the query for which there are word vectors."""
        return float(np.average(self._bags.word_vectors[self._wanted].any(axis=1), 0, self._rarity))

    @cached_property
    def word_signals(self) -> Signals:
        bags, counts = self._bags, self._counts
        # As in BM25, further mentions add less and less, and a long text needs more of them.
        needed = 0.3 + 0.5 * np.maximum(bags.lengths / _SNIPPET_TERMS, 0.5) ** 0.7
        mentioned = counts / (counts + needed[:, None])
        early, adjacent = self._placement()
        # A term that opens the results which have it names their subject.
        subjects = self._rarity * (early.sum(axis=0) + 0.1) / ((counts > 0).sum(axis=0) + 1)
        wanted = unit(bags.weights[: self._asked])
        mentions, coverage = mentioned @ self._shares, (counts > 0) @ self._shares
        return {
            STRENGTH: _strength(mentions, 0.1, 0.4),
            "coverage": coverage,
            "evenness": _evenness(coverage),
            "mentions": mentions,
            "scarce mentions": mentioned @ _shares(self._rarity * self._scarcity),
            "evidence": np.log1p(mentioned @ self._rarity),
            "word cosine": bags.vectors[:, : self._asked] @ wanted,
            "proximity": adjacent @ self._shares,
            "opening": early @ _shares(subjects),
            "shortness": -np.log1p(bags.lengths),
            "query length": np.full(len(counts), np.log(self._rarity.sum())),
            **self._concentration(self._places >= 0, "word"),
        }

    @cached_property
    def vector_signals(self) -> Signals:
        bags, vectors = self._bags, self._bags.word_vectors
        asked = vectors[: self._asked]
        query = unit(asked.sum(axis=0))
        likeness = unit(vectors) @ unit(vectors[self._wanted]).T
        likeness = np.clip((likeness - _UNRELATED) / (1 - _UNRELATED), 0, 1)
        likeness[self._wanted, range(len(self._wanted))] = 1
        nearest = np.column_stack([_row_maxima(bags.counts, column) for column in likeness.T])
        # What a term adds to the query's vector tells "flutter" from "considered".
        added = np.maximum(vectors[self._wanted] @ query, 0)
        importance = _shares(np.where(vectors[self._wanted].any(axis=1), added, added.max()) + 1e-6)
        scarce = _shares(np.sqrt(importance * self._shares * self._scarcity))
        entries = self._rows, bags.tokens.columns
        early = _earliness(self._positions).astype(np.float32)
        openings = sparse.csr_array((early, entries), bags.counts.shape) @ vectors
        return {
            "soft coverage": nearest @ importance,
            "soft evenness": _evenness(nearest @ importance),
            "scarce soft coverage": nearest @ scarce,
            "vector cosine": bags.embedding @ query,
            "scarce vector cosine": bags.scarce_embedding
            @ unit(bags.scarcity[: self._asked] @ asked),
            "opening cosine": unit(openings) @ query,
            **self._concentration(likeness.max(axis=1), "vector"),
        }

    def _placement(self) -> tuple[np.ndarray, np.ndarray]:
        """Return how early each term first stands, and whether it ever stands beside another."""
        places = self._places[self._bags.tokens.columns]
        rows, positions, places = (a[places >= 0] for a in (self._rows, self._positions, places))
        early, adjacent = np.zeros((2, *self._counts.shape))
        np.maximum.at(early, (rows, places), _earliness(positions))
        if len(self._wanted) == 1:
            return early, early > 0
        pairs = np.flatnonzero(
            (np.diff(rows) == 0) & (np.diff(positions) <= 2) & (np.diff(places) != 0)
        )
        adjacent[rows[pairs], places[pairs]] = adjacent[rows[pairs], places[pairs + 1]] = 1
        return early, adjacent

    def _concentration(self, fits: np.ndarray, name: str) -> Signals:
        """Return how much of each text, and of its opening, is in terms that fit the query."""
        columns = self._bags.tokens.columns

        def share(weights: np.ndarray, smoothing: float) -> np.ndarray:
            fitting = np.bincount(self._rows, weights * fits[columns], len(self._counts))
            return fitting / (np.bincount(self._rows, weights, len(self._counts)) + smoothing)

        rarity = self._bags.rarity[columns]
        return {
            f"{name} density": np.sqrt(share(rarity, 3)),
            f"{name} focus": share(rarity * np.exp(-self._positions / _OPENING_TERMS), 0.5),
        }


def _strength(matches: np.ndarray, weak: float, strong: float) -> np.ndarray:
    return np.full(len(matches), np.interp(matches.mean(), [weak, strong], [0, 1]))


def _evenness(coverage: np.ndarray) -> np.ndarray:
    """Where all results cover the query about as well, the last is no worse for being last."""
    return np.full(len(coverage), -coverage.std())


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def _earliness(positions: np.ndarray) -> np.ndarray:
    return 1 / (1 + positions / _OPENING_TERMS)


def _row_maxima(counts: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Return for each row the highest value among its terms."""
    highest = np.maximum.reduceat(np.append(values[counts.indices], 0), counts.indptr[:-1])
    return highest * (np.diff(counts.indptr) > 0)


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


def domain_signals(bags: Bags, weights: np.ndarray) -> Signals:
    """The vector cosine is 0 in a language without word vectors, so it serves the order alone."""
    share = bags.counts @ weights / (bags.lengths + _SHORT_TEXT_TERMS)
    return {
        STRENGTH: _strength(share, 0.05, 0.25),
        "domain share": np.sqrt(share),
        "evidence": np.log1p(share * np.minimum(bags.lengths, _SNIPPET_TERMS)),
        "word cosine": np.log1p(bags.vectors @ weights),
        "vector cosine": bags.scarce_embedding
        @ unit((weights * bags.scarcity) @ bags.word_vectors),
    }


def meaning_signals(word_odds: np.ndarray, cosines: np.ndarray) -> Signals:
    """For the semantic method: what the words say, beside the embeddings' cosines."""
    return {STRENGTH: _strength(cosines, 0.1, 0.5), "word odds": word_odds, "cosine": cosines}
