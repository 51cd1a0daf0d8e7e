"""VEWRA's decision: Pearson's statistic on five means, plus a penalty from the patterns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from outliers.scrapers.verifying.checks.comparison import Alarm
from outliers.scrapers.verifying.checks.vewra_patterns import (
    Pattern,
    patterns_of,
    pruned,
    sets_correlate,
    tokens_of,
)
from outliers.scrapers.verifying.flattening import unclipped
from outliers.scrapers.verifying.model.weights import VEWRA_PENALTY

CRITICAL_VALUE = 9.488
"""Chi-square with four degrees of freedom, at 0.05."""
FEATURES = ("letter density", "punctuation density", "digit density", "word length", "tokens")

_MIN_EXPECTED = 0.01
_PLENTY_BASE = 4


@dataclass(frozen=True)
class Penalty:
    """The paper left its values of r unpublished. scripts/fit_verify.py searches for these."""

    gain: float
    correlated: float
    """What is left of the penalty when the two sets are correlated."""
    per_token: float
    """What each token of the patterns after the first takes off."""


PENALTY = Penalty(**VEWRA_PENALTY)


@dataclass(frozen=True)
class Measurements:
    terms: dict[str, float]
    """Each feature's part of Pearson's statistic."""
    good_patterns: Counter[Pattern]
    new_patterns: Counter[Pattern]
    good_records: int
    new_records: int

    @property
    def pearson(self) -> float:
        return sum(self.terms.values())

    def r(self, penalty: Penalty) -> float:
        """The paper's Table 7 as one product, from 0 to 1."""
        good, new = self.good_patterns.keys(), self.new_patterns.keys()
        if good == new:
            return 0.0
        common, length = good & new, len(next(iter(good)))
        apart = 1 - len(common) / len(good | new)
        uncovered = 1 - sum(self.new_patterns[p] for p in common) / self.new_records
        certainty = 1 - 0.5 ** (len(good) + len(new))
        training = min(self.good_records / _PLENTY_BASE**length, 1) ** 0.5
        r = penalty.gain * (apart + uncovered) / 2 * certainty * training
        r *= (1 - penalty.per_token) ** (length - 1)
        return min(r * (penalty.correlated if sets_correlate(good, new) else 1), 1.0)

    def statistic(self, penalty: Penalty) -> float:
        return self.pearson + (
            self.r(penalty) * CRITICAL_VALUE if self.pearson < CRITICAL_VALUE else 0
        )


def vewra_alarm(good: Sequence[str], new: Sequence[str]) -> Alarm | None:
    found = measure(good, new)
    if found.statistic(PENALTY) < CRITICAL_VALUE:
        return None
    if found.pearson >= CRITICAL_VALUE:
        feature = max(found.terms, key=found.terms.__getitem__)
        cause = f"is over {CRITICAL_VALUE}, mostly from a change in {feature}"
    else:
        before, now = (
            " ".join(patterns.most_common(1)[0][0])
            for patterns in (found.good_patterns, found.new_patterns)
        )
        cause = (
            f"reaches {CRITICAL_VALUE} with the pattern penalty r = {found.r(PENALTY):.2f}; "
            f"the commonest pattern was {before} and is {now}"
        )
    return Alarm("broken", f"Pearson's statistic, {found.pearson:.2f}, {cause}")


def measure(good: Sequence[str], new: Sequence[str]) -> Measurements:
    terms = {
        name: (observed - expected) ** 2 / max(expected, _MIN_EXPECTED)
        for name, expected, observed in zip(FEATURES, means(good), means(new), strict=True)
    }
    trees = [patterns_of([unclipped(value)[0] for value in values]) for values in (good, new)]
    length = min(len(next(iter(tree))) for tree in trees)
    return Measurements(
        terms, pruned(trees[0], length), pruned(trees[1], length), len(good), len(new)
    )


def means(values: Sequence[str]) -> list[float]:
    return [fmean(column) for column in zip(*map(_features, values), strict=True)]


def _features(value: str) -> tuple[float, ...]:
    text, length = unclipped(value)
    tokens = tokens_of(text)
    words = [len(token) for token in tokens if token[0].isalnum()]
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    marks = len(text) - letters - digits - text.count(" ")
    densities = (count / len(text) for count in (letters, marks, digits))
    return *densities, fmean(words or [0]), len(tokens) * length / len(text)
