"""The domain share: the part of a document's words that belongs to the domain."""

from dataclasses import dataclass

import numpy as np

from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.signals import Evidence, Signal, evidence_of
from outliers.text.terms import by_entry, row_sums

# A term is half in the domain when it is this many times as frequent there as in general language.
GENERAL_WEIGHT = 10.0
RIVAL_TOPICS = 1.0
SUSPECT_SHARE = 0.2
DICTIONARY_WEIGHT = 0.5
LISTED_FREQUENCY = 0.1
ROUNDS = 3
_LEAST_TELLING_SHARE = 0.05


@dataclass(frozen=True)
class Shares:
    term_weights: np.ndarray
    """For each topic, how far each term belongs to it, from 0 to 1."""
    by_topic: np.ndarray
    """For each topic, each document's share, less `usual`."""
    usual: float

    @property
    def values(self) -> np.ndarray:
        return self.by_topic.max(axis=0) + self.usual

    @property
    def median(self) -> float:
        return float(np.median(self.values))

    def shortfall(self, beyond: float | None = None) -> Evidence:
        """Return the part of the median share that each document lacks, past `beyond` if given."""
        # Where hardly any word is shared, the ratio of two shares is mere chance.
        scale = max(self.median, _LEAST_TELLING_SHARE)
        shift = self.usual - self.median + (beyond or 0.0) * scale
        values = self.usual - self.values - shift
        signal = Signal("share", self._directions, shift, one_sided=beyond is not None)
        return Evidence((signal,), values if beyond is None else values.clip(0)) * (1 / scale)

    @property
    def _directions(self) -> np.ndarray:
        return self.usual - np.pad(self.term_weights, ((0, 0), (0, 1)))

    def evidence(self) -> Evidence:
        return evidence_of("share", self._directions, self.usual - self.values)


class ShareMeter:
    def __init__(self, sample: Sample) -> None:
        self._view = sample.views["share"]
        self._terms = self._view.indices
        self._counts = sample.terms.damped * sample.is_stem
        self._own = sample.terms.damped.data * sample.is_stem[self._terms]
        self._lengths = row_sums(self._view, self._own)
        self._general = GENERAL_WEIGHT * sample.general
        self._dictionary = dictionary_frequencies(sample)

    def grown(self, topics: np.ndarray) -> Shares:
        """Grow the dictionary from each topic's documents, in rounds that drop the worst."""
        shares = self.measure(topics, lead=1.0)
        for _ in range(ROUNDS):
            suspects = shares.values < np.quantile(shares.values, SUSPECT_SHARE)
            shares = self.measure(topics * ~suspects, DICTIONARY_WEIGHT, RIVAL_TOPICS)
        return shares

    def measure(self, topics: np.ndarray, lead: float = 0.0, rivalry: float = 0.0) -> Shares:
        """Measure every document against each row of document weights in `topics`.

        `lead` is the dictionary's part in a term's frequency, beside those documents' part.
        `rivalry` is how much a term's use in the other topics counts against it.
        """
        lead = lead if self._dictionary.any() else 0.0
        overall, by_others = map(np.array, zip(*map(self._frequencies, topics), strict=True))

        def weights(frequencies: np.ndarray, terms: np.ndarray | slice) -> np.ndarray:
            rivals = (frequencies.sum(axis=0) - frequencies) / max(len(topics) - 1, 1)
            ours = (1 - lead) * frequencies + lead * self._dictionary[terms]
            return ours / (ours + self._general[terms] + rivalry * rivals)

        term_weights, entry_weights = weights(overall, slice(None)), weights(by_others, self._terms)
        usual = float(np.max(entry_weights, axis=0) @ self._own / max(self._own.sum(), 1.0))
        by_topic = [row_sums(self._view, self._view.data * (row - usual)) for row in entry_weights]
        return Shares(term_weights, np.array(by_topic), usual)

    def _frequencies(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each term's frequency, and for each entry the same without its own document."""
        members = members.astype(float)
        totals, size = members @ self._counts, members @ self._lengths
        others = np.maximum(totals[self._terms] - by_entry(self._view, members) * self._own, 0)
        other_sizes = np.maximum(size - members * self._lengths, 1e-9)
        return totals / max(size, 1e-9), others / by_entry(self._view, other_sizes)


def dictionary_frequencies(sample: Sample) -> np.ndarray:
    """Return each term's share of the examples' text. A typed word counts as a common one."""
    if sample.dictionary is None:
        return np.zeros(len(sample.terms.keys))
    weights = [entry.weight for entry in sample.dictionary.terms]
    frequencies = sample.example_weights * sample.is_stem / (sum(weights) or 1.0)
    typed = sample.listed & (sample.example_frequencies == 0)
    return np.where(typed, LISTED_FREQUENCY / max(weights.count(0.0), 100), frequencies)
