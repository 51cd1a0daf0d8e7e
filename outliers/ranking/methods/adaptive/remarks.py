"""What the fit has to say of the collection as a whole."""

from collections.abc import Iterator

import numpy as np

from outliers.phrases import counted
from outliers.ranking.methods.adaptive.reasons import key_weights, reads_as_word
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.sections import MIN_PAGES, Sections
from outliers.ranking.scorers import Training
from outliers.text.words.terms import Terms

_WORDS_A_GROUP = 4
_MAX_FAMILIES = 3
_LARGE_SHARE = 0.07


def remarks_on(
    training: Training, sample: Sample, terms: Terms, rows: np.ndarray, flags: np.ndarray
) -> Iterator[str]:
    """`rows` gives each page of the training its row in the sample, whose terms these are."""
    if sample.standard and flags.all():
        yield "No page matches the dictionary; is it the right one for them?"
    elif sample.standard and flags.mean() > 0.5:
        yield "Most pages do not match the dictionary."

    def described(members: np.ndarray) -> str:
        size = int(members[rows].sum())
        pages = counted(round(size * training.population / len(rows)), "page")
        about = "about " * (training.population > len(rows))
        return f"{', '.join(_words_of(members, sample, terms))} ({about}{pages})"

    sizes = np.bincount(rows)
    accepted = np.bincount(rows, flags) < sizes / 2
    if len(topics := Sections(sample.pages, training.mixed, accepted).topics(_LARGE_SHARE)) > 1:
        named = "; ".join(described(topic) for topic in sorted(topics, key=lambda t: -t @ sizes))
        yield f"Found {len(topics)} topics that belong: {named}."
    for head in np.argsort(-sizes, kind="stable")[: min(_MAX_FAMILIES, (sizes >= MIN_PAGES).sum())]:
        family = described(np.arange(len(sizes)) == head)
        yield f"Pages made from one pattern do not vouch for each other: {family}."


def _words_of(members: np.ndarray, sample: Sample, terms: Terms) -> list[str]:
    used = terms.stem_counts.sign()
    inside, outside = (side @ used / max(side.sum(), 1) for side in (members, 1 - members))
    weights = key_weights(inside, sample.vocabulary.own.general[: terms.stem_count])
    weights *= np.maximum(inside - outside, 0) * np.log1p(members @ terms.stem_counts)
    best = np.argsort(-weights, kind="stable")[: 3 * _WORDS_A_GROUP]
    return list(filter(reads_as_word, terms.display_words(best)))[:_WORDS_A_GROUP]
