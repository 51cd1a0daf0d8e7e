"""Name the kind of a text, where that is sure."""

import numpy as np

from outliers.ranking.kinds import Kinds, Role
from outliers.text.words.terms import Terms

NO_KIND = -1
# For each role: the least cosine with a kind's words, the least lead over every other subject,
# and the fewest of its listed words.
_SURE: dict[Role, tuple[float, float, int]] = {
    "spam": (0.5, 0.05, 3),
    "topic": (0.5, 0.17, 3),
    "site": (0.6, 0.1, 4),
}
_SURE_STRICT_GENRE = 0.7
_SURE_GENRE = 2.5
# A text of an unknown genre leads in some known one, but lacks its listed words.
_MIN_GENRE_WORDS = 3
# A complaint about a loan has the words of loan spam, but it does not sell.
_SELLING_GENRES = ("advice", "product", "service")


def sure_kinds(kinds: Kinds, terms: Terms, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each text's genre, and its topic, trade of spam or kind of site page.

    Each is a place in `kinds`, or `NO_KIND`.
    """
    leads, keys = kinds.genres.margins_of(terms), kinds.genres.keys
    least = np.array([_SURE_STRICT_GENRE if key in kinds.strict else _SURE_GENRE for key in keys])
    best = leads.argmax(axis=1)
    places = np.array([kinds.keys.index(key) for key in keys])
    listed = (terms.stem_counts.sign() @ kinds.listing(terms.stems)).toarray()
    has_words = listed[np.arange(len(best)), places[best]] >= _MIN_GENRE_WORDS
    genres = np.where((leads.max(axis=1) >= least[best]) & has_words, places[best], NO_KIND)
    subjects = _sure_subjects(kinds, listed, vectors)
    sells = leads[:, np.isin(keys, _SELLING_GENRES)].max(axis=1) > -0.5
    return genres, np.where(kinds.having("spam")[subjects] & ~sells, NO_KIND, subjects)


def _sure_subjects(kinds: Kinds, listed: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    likeness = np.where(kinds.having("genre"), -1, vectors @ kinds.centres.T)
    best, rows = likeness.argmax(axis=1), np.arange(len(vectors))
    # Two trades of spam, such as casinos and betting, are no rivals of each other.
    is_spam = kinds.having("spam")
    rivals = np.where(is_spam & is_spam[best, None], -1, likeness)
    rivals[rows, best] = -1
    found = [likeness[rows, best], likeness[rows, best] - rivals.max(axis=1), listed[rows, best]]
    least = np.array([_SURE.get(role, (0, 0, 0)) for role in kinds.roles.tolist()])[best]
    return np.where((np.transpose(found) >= least).all(axis=1), best, NO_KIND)
