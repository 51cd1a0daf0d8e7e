"""How often a page changes, from visits that tell only whether it did.

The estimators are those of Cho and Garcia-Molina, "Estimating frequency of change" (2003).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

Weighted = tuple[float, float]
"""A gap between two visits, and how much it counts."""

_MAX_STEPS = 60
_SATURATED = 500  # A gap of this many expected changes says nothing, and would overflow.


def even_rate(visits: int, changed: int, gap: float) -> float:
    """Return changes per unit of time, from visits that are `gap` apart."""
    return math.log((visits + 0.5) / (visits - changed + 0.5)) / gap


def estimated_rate(changed: Sequence[float], unchanged: Sequence[float]) -> float:
    """Return changes per unit of time, from the gaps that did and did not end in a change."""
    gaps = [*changed, *unchanged]
    mean = sum(gaps) / len(gaps)
    if max(gaps) - min(gaps) <= mean / 20:
        return even_rate(len(gaps), len(changed), mean)
    # One imaginary gap of each kind keeps the rate above zero and finite.
    return likeliest_rate([(gap, 1) for gap in (*changed, mean)], sum(unchanged) + mean)


def likeliest_rate(changed: Sequence[Weighted], quiet: float) -> float:
    """Return the L at which the sum of t / (e^(Lt) - 1) over changed gaps equals `quiet`."""
    # Since t / (e^(Lt) - 1) > 1/L - t/2, this start lies just under the answer.
    rate = sum(weight for _, weight in changed) / (
        quiet + sum(gap * weight for gap, weight in changed) / 2
    )
    for _ in range(_MAX_STEPS):
        total = slope = 0.0
        for gap, weight in changed:
            if (expected := rate * gap) < _SATURATED:
                grown = math.expm1(expected)
                term = weight * gap / grown
                total += term
                slope += term * gap * (1 + 1 / grown)
        # Newton's method on the sum's logarithm, which is convex, so it never overshoots.
        step = math.log(total / quiet) * total / slope
        rate += step
        if step < rate * 1e-4:
            break
    return rate


class Horizon(NamedTuple):
    """How far back an estimate looks."""

    decay: float
    """What is left of a visit's weight after one more visit."""
    prior_weight: float
    """The weight of the two prior gaps."""


class GapHistory(NamedTuple):
    """A page's past gaps, the older ones counting less."""

    changed: tuple[Weighted, ...] = ()
    quiet: float = 0

    def after(self, gap: float, changed: bool, horizon: Horizon) -> "GapHistory":
        decay = horizon.decay
        gaps = [(length, weight * decay) for length, weight in self.changed]
        if not changed:
            return GapHistory(_compact(gaps), self.quiet * decay + gap)
        return GapHistory(_compact([*gaps, (gap, 1.0)]), self.quiet * decay)

    def rate(self, prior_gap: float, horizon: Horizon) -> float:
        return likeliest_rate(
            [*self.changed, (prior_gap, horizon.prior_weight)],
            self.quiet + prior_gap * horizon.prior_weight,
        )


def _compact(gaps: list[Weighted], max_gaps: int = 8) -> tuple[Weighted, ...]:
    """Forget what has faded, and merge the two gaps most alike, so that a page's state is small."""
    gaps = [gap for gap in gaps if gap[1] > 0.005]
    if len(gaps) > max_gaps:
        gaps.sort()
        at = min(range(max_gaps), key=lambda index: gaps[index + 1][0] / gaps[index][0])
        (shorter, first), (longer, second) = gaps[at : at + 2]
        both = first + second
        gaps[at : at + 2] = [((shorter * first + longer * second) / both, both)]
    return tuple(gaps)
