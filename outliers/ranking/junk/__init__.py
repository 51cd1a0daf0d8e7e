"""Junk that has the right words: loops, raw markup, word salad and number dumps.

Each kind has a limit that rises with how common that kind is in the collection.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from outliers.ranking.collection import Collection
from outliers.ranking.junk.measures import KINDS, Gauge, might_loop
from outliers.text.batches import NO_WORDS, Batch, Page
from outliers.text.document import Skipped, problem_of
from outliers.text.words.tokens import Tokens

MAX_JUNK_SHARE = 1 / 3
"""A kind that more of a collection or a group has is what it holds, and no junk."""

_MIN_SHARING = 3
_MILD_QUANTILE = 0.99
_MIN_MARGIN, _MAX_MARGIN = 0.1, 6
_MARGIN_A_LIMIT = 6
_CODE_LIKE = 0.01
_FLOORS = np.array([kind.floor for kind in KINDS.values()])
_NUMBERS, _SALAD = map(list(KINDS).index, ("numbers", "salad"))


@dataclass(frozen=True)
class JunkTest:
    gauge: Gauge
    limits: np.ndarray

    def margins(self, batch: Batch, is_foreign: np.ndarray) -> np.ndarray:
        """Return how far above the cut-off each page of a new batch is as junk, or 0."""
        measures = self.gauge.measure(batch, np.arange(len(batch.pages)))
        measures[is_foreign, _SALAD] = 0
        return _margins(measures, self.limits).max(axis=1)

    @property
    def number_dump_margin(self) -> float:
        return float(_margins(np.ones(len(KINDS)), self.limits)[_NUMBERS])


@dataclass(frozen=True)
class Junk:
    reasons: Mapping[int, str] = field(default_factory=dict)
    """By row. The number dumps are numbered on from the collection's pages."""
    margins: Mapping[int, float] = field(default_factory=dict)
    """How far above the cut-off each of those rows is to score."""
    number_dumps: Sequence[Page] = ()
    """Junk with no word in it, which the collection therefore holds as skipped."""
    remarks: tuple[str, ...] = ()
    test: JunkTest | None = None

    def still_skipped(self, collection: Collection) -> list[Skipped]:
        ids = {page.id for page in self.number_dumps}
        return [s for s in collection.skipped if s.id not in ids or problem_of(s) != NO_WORDS]


def find_junk(
    collection: Collection,
    sample: np.ndarray,
    sample_tokens: Tokens,
    foreign: np.ndarray,
    groups: np.ndarray | None = None,
) -> Junk:
    """`groups` numbers the pages and then the number dumps, with 0 for those that have no label."""
    gauge = Gauge.fit(sample_tokens, collection.fingerprints[sample])
    may_loop = np.flatnonzero(might_loop(collection.variety))
    of_pages = np.concatenate(collection.map_rows(_measure, may_loop, gauge))
    # The order of words is known only for the collection's own language.
    of_pages[np.isin(collection.originals, foreign), _SALAD] = 0
    dumps = collection.number_dumps
    measures = np.vstack([of_pages, np.eye(len(KINDS))[[_NUMBERS] * len(dumps)]])
    rows = np.append(collection.ranked, len(of_pages) + np.arange(len(dumps)))
    measures = measures[rows]

    shares = (measures > _FLOORS).mean(axis=0)
    is_code = (np.concatenate(collection.batches.map(_signs)) > _CODE_LIKE).mean() > MAX_JUNK_SHARE
    limits = np.where(shares > MAX_JUNK_SHARE, np.inf, _limits(measures, is_code))
    margins = _margins(measures, limits)
    if groups is not None:
        margins *= ~np.column_stack([usual_in_group(one > 0, groups[rows]) for one in margins.T])

    places = np.flatnonzero(margins.any(axis=1))
    kinds, found = (margins[places] > 0).argmax(axis=1), rows[places]
    is_dump = found >= len(of_pages)
    dumps = [dumps[row - len(of_pages)] for row in found[is_dump]]
    found[is_dump] = len(of_pages) + np.arange(len(dumps))
    wordings = [kind.reason for kind in KINDS.values()]
    reasons = [wordings[k].format(m) for k, m in zip(kinds, measures[places, kinds], strict=True)]
    remarks = tuple(
        f"{share:.0%} of the documents are {kind.name}, so that is taken as normal here."
        for kind, share in zip(KINDS.values(), shares, strict=True)
        if MAX_JUNK_SHARE < share < 1 - MAX_JUNK_SHARE
    )
    return Junk(
        dict(zip(found.tolist(), reasons, strict=True)),
        dict(zip(found.tolist(), margins[places].max(axis=1).tolist(), strict=True)),
        dumps,
        remarks,
        JunkTest(gauge, limits),
    )


def _limits(measures: np.ndarray, is_code: bool) -> np.ndarray:
    """Junk stands apart. Where milder cases lead up to it, it is part of the collection."""
    mild = np.quantile(np.where(measures > _FLOORS, 0, measures.clip(0)), _MILD_QUANTILE, axis=0)
    limits = _FLOORS + mild * [kind.leeway for kind in KINDS.values()]
    return np.maximum(limits, [kind.in_code for kind in KINDS.values()]) if is_code else limits


def usual_in_group(marked: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Tell the rows in whose group the mark is too common to be a fault. 0 is no group."""
    counts = np.bincount(groups, marked)
    usual = (counts >= _MIN_SHARING) & (counts > MAX_JUNK_SHARE * np.bincount(groups))
    return usual[groups] & (groups > 0)


def _margins(measures: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """A doubtful case scores just above the cut-off, so a lower sensitivity lets it pass."""
    margins = (_MARGIN_A_LIMIT * (measures / limits - 1)).clip(_MIN_MARGIN, _MAX_MARGIN)
    return margins * (measures > limits)


def _signs(batch: Batch) -> np.ndarray:
    return batch.characters["signs"]


def _measure(batch: Batch, may_loop: np.ndarray, gauge: Gauge) -> np.ndarray:
    return gauge.measure(batch, may_loop)
