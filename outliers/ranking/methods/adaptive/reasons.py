"""Say how a page differs from those that belong: its kind, its own words, and those it lacks."""

import numpy as np
from scipy import sparse

from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.kinds import Kinds
from outliers.ranking.kinds.naming import NO_KIND, sure_kinds
from outliers.ranking.methods.adaptive.sample import Sample, text_vectors
from outliers.ranking.methods.adaptive.vocabulary import TermColumns, general_frequencies
from outliers.ranking.scorers import LACKED_CANDIDATES, WORDS_HAD, Clues
from outliers.text.words.splitting import is_unspaced
from outliers.text.words.stop_words import CONTRACTION_STUBS
from outliers.text.words.terms import Terms, by_entry, row_entries, with_values
from outliers.text.words.vectors import stem_vectors, unit

_EXPECTED_WORDS = 300
_NEAREST_PAGES = 5
_MIN_ACCEPTED = 4
_MIN_PRESENCE = 0.1
_MAX_OWN_PRESENCE = 0.25
# A kind is not what sets a page apart if this share of the pages that belong are of it too.
_SHARED_KIND = 0.1
_USUAL_KIND = 0.6
_SURELY_BEHIND = 1.0
_WORDS_OF_A_KIND = 4
# A word is key if it is on more pages than chance would put it on, were they this long.
_TEXT_WORDS = 300
# Rarer words than this are no more telling, and are often names or slips.
_RARE_WORD = 1e-5


class Reasons:
    def __init__(
        self, sample: Sample, terms: Terms, accepted: np.ndarray, dictionary: Contents | None
    ) -> None:
        """`accepted` marks the pages of the sample, whose terms these are, that belong."""
        self._sample, self._accepted = sample, accepted
        used = sample.pages.stems[np.flatnonzero(accepted)].sign()
        self._presence = used.sum(axis=0) / max(accepted.sum(), 1)
        self._nearby = None
        if dictionary and accepted.sum() < _MIN_ACCEPTED:
            entries = list(dictionary.terms)
            stems, words = [entry.stem for entry in entries], [entry.word for entry in entries]
            presence = np.array([e.documents / max(dictionary.examples, 1) or 0.5 for e in entries])
            keyness = key_weights(presence, general_frequencies(stems, sample.analyzer))
            best = _strongest(keyness * (presence >= _MIN_PRESENCE))
            spelled = [words[place] for place in best]
        else:
            stems, presence = terms.stems, self._presence[: terms.stem_count]
            keyness = key_weights(presence, sample.vocabulary.own.general[: len(stems)])
            best = _strongest(keyness * (presence >= _MIN_PRESENCE))
            spelled, self._nearby = terms.display_words(best), used[:, best].toarray()
        self._expected = dict(zip((stems[place] for place in best), spelled, strict=True))
        self._keyness = keyness[best] * [reads_as_word(word) for word in spelled]
        self._shared_kinds: set[int] = set()
        self._usual_genre = self._usual_subject = NO_KIND
        if sample.kinds:
            self._learn_kinds(sample.kinds, terms)

    def clues(self, terms: Terms) -> list[Clues]:
        columns, kinds = self._sample.vocabulary.locate(terms), self._sample.kinds
        stems = terms.damped[:, : terms.stem_count]
        presence = self._presence[columns.places[stems.indices]]
        general = np.maximum(columns.general[stems.indices], _RARE_WORD)
        surprise = -np.log(np.minimum(presence + _TEXT_WORDS * general, 0.9))
        weights = stems.data * surprise * (presence < _MAX_OWN_PRESENCE)
        vectors, named = None, np.full(len(terms), NO_KIND)
        if kinds:
            vectors = text_vectors(terms, self._sample.analyzer)
            named = self._kinds_of(kinds, terms, vectors)
            weights *= self._bearing(kinds, terms, stems, vectors, named)
        by_row = with_values(stems, weights.round(9))
        lacked = self._lacked(terms, columns, vectors)
        misfits = self._of_another_genre(terms)
        return [
            self._worded(kind, misfits[row], _had(terms, row, by_row), lacked[row])
            for row, kind in enumerate(named.tolist())
        ]

    def _learn_kinds(self, kinds: Kinds, terms: Terms) -> None:
        vectors, standard = text_vectors(terms, self._sample.analyzer), self._sample.standard
        found = sure_kinds(kinds, terms, vectors)
        genres, subjects = (
            np.bincount(each[self._accepted] + 1, minlength=len(kinds.keys) + 1)[1:]
            / max(self._accepted.sum(), 1)
            for each in found
        )
        self._shared_kinds = set(np.flatnonzero(genres + subjects >= _SHARED_KIND).tolist())
        if genres.max() >= _USUAL_KIND:
            self._usual_genre = int(genres.argmax())
        if subjects.max() >= _USUAL_KIND and kinds.roles[subjects.argmax()] == "topic":
            self._usual_subject = int(subjects.argmax())
        if standard and standard.genre:
            self._usual_genre = kinds.keys.index(standard.genre)
            self._shared_kinds.add(self._usual_genre)
        elif standard:
            self._shared_kinds.add(int(standard.likeness.argmax()))

    def _kinds_of(self, kinds: Kinds, terms: Terms, vectors: np.ndarray) -> np.ndarray:
        """Name the subject, unless the genre is what matters."""
        found = sure_kinds(kinds, terms, vectors)
        genres, subjects = (
            np.where(np.isin(f, list(self._shared_kinds)), NO_KIND, f) for f in found
        )
        is_strict = np.isin([*kinds.keys, ""], list(kinds.strict))
        is_spam = np.append(kinds.having("spam"), False)
        # A text of an unknown genre passes for the nearest known one, so most are rarely named.
        by_genre = (genres != NO_KIND) & (is_strict[genres] | is_strict[self._usual_genre])
        return np.where(by_genre & ~is_spam[subjects], genres, subjects)

    def _of_another_genre(self, terms: Terms) -> np.ndarray:
        """Mark the pages that are surely not of the genre that the dictionary asks for."""
        kinds, standard = self._sample.kinds, self._sample.standard
        if not (kinds and standard and standard.genre):
            return np.zeros(len(terms), dtype=bool)
        leads = kinds.genres.margins_of(terms)[:, kinds.genres.keys.index(standard.genre)]
        return leads < -_SURELY_BEHIND

    def _bearing(
        self,
        kinds: Kinds,
        terms: Terms,
        stems: sparse.csr_array,
        vectors: np.ndarray,
        named: np.ndarray,
    ) -> np.ndarray:
        """Tell how far each word of each page bears on its kind, or else on its own subject."""
        words = unit(stem_vectors(terms.stems, self._sample.analyzer))
        kind = by_entry(stems, named)
        own = np.concatenate(
            [words[row_entries(stems, row)[0]] @ vector for row, vector in enumerate(vectors)]
        )
        bearing = (0.25 + np.maximum(own.round(2), 0)).astype(float)
        entries = np.flatnonzero(kind != NO_KIND)
        columns, places = np.unique(stems.indices[entries], return_inverse=True)
        used = [terms.keys[column] for column in columns.tolist()]
        of_kinds = np.maximum(words[columns] @ kinds.centres.T, 0) ** 2
        of_kinds += kinds.listing(used).toarray() / 2
        genres = [kinds.keys.index(key) for key in kinds.genres.keys]
        of_kinds[:, genres] += np.maximum(kinds.genres.weights_of(used), 0)
        bearing[entries] = of_kinds[places, kind[entries]]
        return bearing

    def _lacked(
        self, terms: Terms, columns: TermColumns, vectors: np.ndarray | None
    ) -> list[tuple[str, ...]]:
        """Prefer the words of the nearest pages that belong, since those are its peers."""
        scores = np.tile(self._keyness, (len(terms), 1))
        if self._nearby is not None and len(self._nearby):
            cosines = self._sample.topic_cosines(terms, columns)[:, self._accepted]
            nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :_NEAREST_PAGES]
            scores = scores**0.5 * self._nearby[nearest].mean(axis=1)
        elif vectors is not None:
            words = unit(stem_vectors(list(self._expected), self._sample.analyzer))
            scores *= np.exp(3 * vectors @ words.T)
        own = np.array([terms.column_of(stem) for stem in self._expected], dtype=int)
        scores[:, own >= 0] *= terms.counts[:, own[own >= 0]].toarray() == 0
        order = np.argsort(-scores.round(9), axis=1, kind="stable")[:, :LACKED_CANDIDATES]
        spelled = list(self._expected.values())
        return [
            tuple(spelled[place] for place in places if row[place] > 0)
            for places, row in zip(order.tolist(), scores, strict=True)
        ]

    def _worded(
        self, kind: int, is_misfit: bool, has: tuple[str, ...], lacks: tuple[str, ...]
    ) -> Clues:
        kinds = self._sample.kinds
        if not kinds or not has or (kind == NO_KIND and not is_misfit):
            return Clues(has, lacks)
        if kind == NO_KIND:
            return Clues(has, lacks, f"does not read like {kinds.names[self._usual_genre]}")
        is_topic = kinds.roles[kind] == "topic"
        usual = self._usual_subject if is_topic and not is_misfit else self._usual_genre
        verb = "is about" if is_topic else "reads like"
        instead = kinds.names[usual] if usual != NO_KIND else ""
        return Clues(has[:_WORDS_OF_A_KIND], lacks, f"{verb} {kinds.names[kind]}", instead)


def key_weights(presence: np.ndarray, general: np.ndarray) -> np.ndarray:
    """Weigh stems by the share of pages that use them, against the share that would anyway."""
    chance = 0.01 - np.expm1(-_TEXT_WORDS * general)
    return presence * np.log(np.maximum(presence / chance, 1))


def reads_as_word(word: str) -> bool:
    return (len(word) > 2 or is_unspaced(word)) and word not in CONTRACTION_STUBS


def _strongest(weights: np.ndarray) -> np.ndarray:
    return np.argsort(-weights, kind="stable")[: min(_EXPECTED_WORDS, (weights > 0).sum())]


def _had(terms: Terms, row: int, weights: sparse.csr_array) -> tuple[str, ...]:
    used, values = row_entries(weights, row)
    strongest = np.lexsort((used, -values))[: min(2 * WORDS_HAD, (values > 0).sum())]
    return tuple(filter(reads_as_word, terms.display_words(used[strongest], row)))[:WORDS_HAD]
