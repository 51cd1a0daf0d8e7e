"""Features from the dictionary: how well a page matches it, whatever the other pages are like."""

from typing import Any

import numpy as np

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.kinds import Kinds, margins
from outliers.ranking.methods.adaptive.vocabulary import (
    TermColumns,
    Vocabulary,
    example_statistics,
    general_frequencies,
)
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import FORM, Terms
from outliers.text.words.vectors import stem_vectors, unit

# A stem is half in a domain when it is this many times as frequent there as in general language.
GENERAL_WEIGHT = 10.0
_TYPED_FREQUENCY = 1e-3
# A kind is the dictionary's own, and no rival, if it is nearly as close as the closest.
_OWN_KIND = 0.8
_SURE_GENRE = 1.5
_KIND_SHARPNESS = 15.0


class Standard:
    def __init__(
        self,
        dictionary: Contents,
        analyzer: Analyzer,
        vocabulary: Vocabulary,
        kinds: Kinds | None,
        example_embeddings: np.ndarray | None,
    ) -> None:
        entries, forms = list(dictionary.terms), list(dictionary.forms)
        stems = [entry.stem for entry in entries]
        keys = stems + [FORM + entry.stem for entry in forms]
        documents, weights = example_statistics(dictionary, keys)
        counted = weights[: len(stems)]
        frequencies = np.where(counted > 0, counted / (counted.sum() or 1), _TYPED_FREQUENCY)
        membership = frequencies / (
            frequencies + GENERAL_WEIGHT * general_frequencies(stems, analyzer)
        )
        self._membership = dict(zip(stems, membership.tolist(), strict=True))
        self.examples = dictionary.examples
        self.context: dict[str, float] = {
            "has_examples": self.examples > 0,
            "dictionary_share": np.log(np.average(membership, weights=frequencies) + 0.01),
            "dictionary_size": np.log(len(stems)),
        }
        self._centres: dict[str, np.ndarray] = {}
        if dictionary.examples:
            places = vocabulary.places_of(keys)
            self.context["few_examples"] = self.examples**-0.5
            for view, (idf, _) in vocabulary.own.weights.items():
                self._centres[view] = _centre(
                    places, weights, documents / self.examples, idf, self.examples
                )
        if example_embeddings is not None:
            self._centres["embedding"] = unit(example_embeddings.mean(axis=0))

        self._kinds = kinds
        self.genre: str | None = None
        """The genre that the dictionary asks for, if it asks for one rather than for a subject."""
        if kinds:
            self._centres["vectors"] = unit(frequencies @ stem_vectors(stems, analyzer))
            self.likeness = kinds.centres @ self._centres["vectors"]
            if not dictionary.examples:
                weights = unit(np.ones(len(keys)))
            self._genre_logits = weights @ kinds.genres.weights_of(keys)
            self.genre = self._asked_genre(kinds)
            self.context["asks_genre"] = self.genre is not None
            self.context["dictionary_focus"] = self.likeness.max()

    def features(
        self, terms: Terms, columns: TermColumns, views: dict[str, Any]
    ) -> dict[str, np.ndarray]:
        membership = np.zeros(len(terms.keys))
        membership[columns.is_stem] = [self._membership.get(stem, 0.0) for stem in terms.stems]
        share = terms.damped @ membership / np.maximum(terms.damped @ columns.is_stem, 1)
        features = {f"{view}_match": views[view] @ centre for view, centre in self._centres.items()}
        features["share_match"] = np.log(share + 0.01)
        features["share_mismatch"] = -2.3 - features["share_match"]
        if self._kinds:
            features["vectors_mismatch"] = 5 * (0.35 - features["vectors_match"])
            features |= self._against_rivals(self._kinds, terms, views["vectors"])
        return features

    def _against_rivals(
        self, kinds: Kinds, terms: Terms, vectors: np.ndarray
    ) -> dict[str, np.ndarray]:
        if self.genre:
            lead = kinds.genres.margins_of(terms)[:, kinds.genres.keys.index(self.genre)]
            return {"genre_mismatch": -2 * np.tanh(lead / 2)}
        subjects = kinds.having("topic", "spam")
        own = self.likeness >= _OWN_KIND * self.likeness.max()
        likeness = vectors @ kinds.centres.T
        rival = np.max(likeness[:, subjects & ~own], axis=1, initial=0)
        chances = np.exp(_KIND_SHARPNESS * likeness[:, subjects | own])
        closeness = self.likeness[subjects | own] / max(self.likeness.max(), 0.1)
        return {
            "subject_mismatch": 6 * (rival - np.max(likeness[:, own], axis=1, initial=0)),
            "kind_mismatch": 4 * (0.6 - chances @ closeness / chances.sum(axis=1)),
        }

    def _asked_genre(self, kinds: Kinds) -> str | None:
        leads = margins(self._genre_logits)
        genre = kinds.genres.keys[leads.argmax()]
        is_typed = not self.context["has_examples"]
        is_nearest = kinds.keys[self.likeness.argmax()] == genre
        is_sure = leads.max() >= _SURE_GENRE or (is_typed and is_nearest)
        return genre if is_sure and genre in kinds.strict else None


def _centre(
    places: np.ndarray, weights: np.ndarray, presence: np.ndarray, idf: np.ndarray, examples: int
) -> np.ndarray:
    """Return the examples' mean in one view, at about unit length.

    Its squared length is taken without each example's product with itself, or few examples would
    seem to have more in common than many.
    """
    weights = weights * np.append(idf, 0)[places]
    own = (weights**2 / np.maximum(presence, 1e-9)).sum()
    shared = max(weights @ weights - own / examples, 0.1 * weights @ weights, 1e-12)
    return np.bincount(places, weights, len(idf) + 1) / np.sqrt(shared)
