"""Evidence in the values themselves: the old ones again, the declared ones, and their look."""

import re
from collections import Counter

import numpy as np
from rapidfuzz import fuzz, process

from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import Matches, Values
from outliers.scrapers.repairing.parsing.metadata import meaning_of
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import (
    affordable,
    is_figure,
    similarity,
    spelling_of,
)

Features = dict[str, np.ndarray]

_LENGTH_SLACK = 0.3


def agreement(wanted: Values, groups: Groups) -> np.ndarray:
    """Return, from 0 to 1, how nearly each group holds the wanted values and no others."""
    matches = groups.matches
    if not affordable(wanted.keys, matches.keys):
        return _share(set(wanted.keys), matches.keys, len(wanted), groups)
    alike = similarity(wanted.keys, matches.keys)
    alike *= np.minimum(1, 1.5 * _ratio(wanted.lengths[:, None], matches.lengths[None, :]))
    if len(wanted) == 1:
        alike = np.maximum(alike, 0.9 * _same_figure(wanted, matches))
    found = np.minimum(groups.mean(alike.max(axis=0)) * groups.sizes, len(wanted))
    for group in ((found > 0) & (groups.sizes > 1)).nonzero()[0]:
        # Two copies of one value must not pass for two values.
        found[group] = min(found[group], alike[:, groups.members[group]].max(axis=1).sum())
    return 2 * found / (groups.sizes + len(wanted))


def exact_agreement(wanted: Values, groups: Groups) -> np.ndarray:
    spellings, keys = set(map(spelling_of, wanted.texts)), set(wanted.keys)
    matches = groups.matches
    found = [
        spelling_of(text) if key in keys else ""
        for text, key in zip(matches.texts, matches.keys, strict=True)
    ]
    spelled = _share(spellings, found, len(wanted), groups)
    return 0.8 * spelled + 0.2 * _share(set(wanted.texts), matches.texts, len(wanted), groups)


def containment(wanted: Values, groups: Groups) -> np.ndarray:
    """Mark a single value that is the wanted one with something added, or taken away."""
    own = wanted.keys[0]
    if len(wanted) > 1 or len(own) < 8:
        return np.zeros(len(groups))
    holds = [
        (own in key or key in own) and len(own) / 3 < len(key) < len(own) * 3
        for key in groups.matches.keys
    ]
    return groups.mean(np.array(holds)) * (groups.sizes == 1)


def _share(wanted: set[str], found: list[str], count: int, groups: Groups) -> np.ndarray:
    hits = groups.mean(np.array([one in wanted for one in found])) * groups.sizes
    return 2 * np.minimum(hits, count) / (groups.sizes + count)


def _ratio(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.minimum(first, second) / np.maximum(first, second)


def _same_figure(wanted: Values, matches: Values) -> np.ndarray:
    """Mark `$19.00` for 19."""
    if re.fullmatch(r"[\d.]+", wanted.texts[0]):
        return matches.numbers == wanted.numbers[0]
    return np.zeros(len(matches), bool)


def distinctiveness(values: Values) -> float:
    """Return how much it means to meet these values again: "4" is anywhere, a sentence is not."""
    weight = sum(len(text) / (3 if is_figure(text) else 1) for text in set(values.texts))
    return float(min(1, 0.25 + weight / 12))


def metadata_for(field: Field, old: Matches | None, page: ParsedPage) -> tuple[list[Values], bool]:
    """Return what the page declares for the field, and whether the old page proved the link."""
    proven = set()
    if old is not None and isinstance(old.page, ParsedPage):
        whole = Groups.whole(old)
        proven = {
            name
            for name, values in old.page.declared.items()
            if len(values) <= 2 * len(old) and _may_agree(values, old)
            if agreement(values, whole)[0] >= 0.75
        }
    meanings = {meaning_of(name) for name in proven} - {None} or field.name_words
    found = {
        tuple(values.keys): values
        for name, values in page.declared.items()
        if name in proven or meaning_of(name) in meanings
    }
    return list(found.values())[:6], bool(proven)


def _may_agree(values: Values, old: Values) -> bool:
    return len(values) > 1 or len(old) <= 2


def appearance_evidence(field: Field, groups: Groups) -> Features:
    """Compare each group's values with the good ones: length, make-up, shape and vocabulary."""
    good, matches = field.values, groups.matches
    lengths, good_lengths = np.log(matches.lengths + 3), np.log(good.lengths + 3)
    mean = groups.mean(lengths)
    measures = np.column_stack([groups.mean(column) for column in matches.measures.T])
    apart = np.abs(measures - good.measures.mean(axis=0))
    shapes = [shape for shape, _ in Counter(good.shapes).most_common(20)]
    alike = process.cdist(shapes, matches.shapes, scorer=fuzz.ratio).max(axis=0) / 100
    figures = float(np.mean([is_figure(text) for text in good.texts]))
    distinct = groups.variety(np.unique(matches.keys, return_inverse=True)[1]) / groups.sizes
    return {
        "length": np.clip(np.abs(mean - good_lengths.mean()) - _LENGTH_SLACK, 0, 3),
        "digits": apart[:, 0],
        "capitals": apart[:, 1],
        "opening": apart[:, 2],
        "ending": apart[:, 3],
        "shape": groups.mean(alike),
        "unlike figure": figures * (1 - groups.mean(alike**2)),
        "vocabulary": _vocabulary(good, groups),
        "repeats": np.maximum(len(set(good.keys)) / len(good) - distinct, 0),
        **_count_evidence(field, groups.sizes),
    }


def _vocabulary(good: Values, groups: Groups) -> np.ndarray:
    """Return how much of the words and signs that recur in the good values each group has."""
    counts = Counter(token for tokens in good.tokens for token in tokens)
    if len(good) < 3:
        counts = Counter({token: 2 for token in counts if is_figure(good.texts[0])})
    usual = {token: (count / len(good)) ** 2 for token, count in counts.items() if count > 1}
    if not usual:
        return np.zeros(len(groups))
    held = [
        sum(usual[token] for token in tokens & usual.keys()) for tokens in groups.matches.tokens
    ]
    expected = np.mean([sum(usual.get(token, 0) for token in tokens) for tokens in good.tokens])
    found = groups.mean(np.array(held))
    return np.minimum(found / expected, 1) * min(1, expected)


def _count_evidence(field: Field, sizes: np.ndarray) -> Features:
    if set(field.counts) == {1} and not field.is_plural:
        return {"several": np.minimum(np.log(sizes), 2)}
    return {"alone": (sizes == 1) * float(min(field.counts, default=0) > 1)}
