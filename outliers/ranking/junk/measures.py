"""The kinds of junk, and how much each text is like each of them."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from outliers.ranking.junk.word_order import WordOrder
from outliers.text.batches import Batch
from outliers.text.words.arrays import sorted_distinct
from outliers.text.words.tokens import Tokens


class JunkKind(NamedTuple):
    name: str
    reason: str
    """With a place for the measure."""
    floor: float
    """In plain prose, a text is junk if its measure is above this."""
    leeway: float
    """How fast that limit rises where milder cases are common."""
    in_code: float
    """The least limit in a collection of source code, which holds tables and templates too."""


# A text of several kinds is named by the first.
KINDS = {
    "markup": JunkKind("raw markup", "raw markup", 0.12, 3, 0.7),
    "code": JunkKind("code", "raw markup or code", 0.06, 1, math.inf),
    "numbers": JunkKind("number dumps", "a number dump ({:.0%} digits)", 0.45, 1, 0.85),
    "loop": JunkKind("loops", "a loop: {:.0%} of it repeats", 0.42, 1, 0.75),
    "salad": JunkKind(
        "word salad", "word salad: its words are in no natural order", 0.83, 0.15, math.inf
    ),
}

_RUN = 8
_LARGE_PRIME = 1_000_003
_MIN_LOOP_WORDS = 16
_MAX_VARIETY_OF_LOOPS = 0.8
_MIN_SAMPLE_WORDS = 5000
_MIN_USUAL_FLUENCY = 0.1
_FLUENCY_NOISE = 0.8
_MIN_SALAD_WORDS = 20
_MAX_SEPARATORS = 0.05
_MAX_SIGNS = 0.015


@dataclass(frozen=True)
class Gauge:
    """Measures texts against a sample of their collection."""

    order: WordOrder | None = None
    """None if the sample is too small to show an order, or has none, as lists of tags do."""
    usual_fluency: float = 1.0

    @classmethod
    def fit(cls, sample: Tokens, fingerprints: np.ndarray) -> "Gauge":
        if len(sample.numbers) < _MIN_SAMPLE_WORDS:
            return cls()
        order = WordOrder.learn(sample, fingerprints)
        usual, shuffled = (
            float(np.median(order.fluency(texts, fingerprints)))
            for texts in (sample, _shuffled(sample))
        )
        # Words that merely keep company, as tags on one subject do, are as fluent in any order.
        has_order = usual >= max(_MIN_USUAL_FLUENCY, 2 * shuffled)
        return cls(order, usual) if has_order else cls()

    def measure(self, batch: Batch, may_loop: np.ndarray) -> np.ndarray:
        """Return a row for each page, and a column for each of `KINDS`."""
        measures = {name: batch.characters[name] for name in ("markup", "code", "numbers")}
        measures["loop"] = np.zeros(len(batch.pages))
        measures["loop"][may_loop] = _repeated_shares(batch.tokens.take(may_loop))
        measures["salad"] = self._disorder(batch)
        return np.column_stack([measures[kind] for kind in KINDS])

    def _disorder(self, batch: Batch) -> np.ndarray:
        """Return about 0 for a usual text. A few words, a list and code need have no order."""
        if self.order is None or not batch.pages:
            return np.zeros(len(batch.pages))
        fluency = self.order.fluency(batch.tokens, batch.fingerprints)
        at_best = fluency + _FLUENCY_NOISE / np.sqrt(batch.tokens.lengths)
        is_prose = (
            (batch.tokens.lengths >= _MIN_SALAD_WORDS)
            & (batch.characters["separators"] <= _MAX_SEPARATORS)
            & (batch.characters["signs"] <= _MAX_SIGNS)
        )
        return np.where(is_prose, 1 - at_best / self.usual_fluency, 0)


def might_loop(variety: np.ndarray) -> np.ndarray:
    """The estimate that came with the search for copies spares most pages an exact count."""
    return variety < _MAX_VARIETY_OF_LOOPS


def _shuffled(texts: Tokens) -> Tokens:
    """Step through each text by a large prime, which parts all neighbours."""
    starts, lengths = (np.repeat(one, texts.lengths) for one in (texts.offsets[:-1], texts.lengths))
    places = starts + np.arange(len(starts)) * _LARGE_PRIME % lengths
    return replace(texts, numbers=texts.numbers[places])


def _repeated_shares(texts: Tokens) -> list[float]:
    """Return the share of each text's runs of words that stood in it before."""
    hashes = texts.shingles(_RUN)
    return [
        1 - len(sorted_distinct(runs := hashes[start : end - _RUN + 1])) / len(runs)
        if end - start >= _MIN_LOOP_WORDS
        else 0.0
        for start, end in pairwise(texts.offsets.tolist())
    ]
