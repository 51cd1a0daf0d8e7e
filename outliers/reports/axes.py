"""A chart's axes: their range, and round values to mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

_MAX_STEPS = 6
_DAY = 86_400


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()

    @classmethod
    def of_numbers(cls, title: str, low: float, high: float, *, whole: bool = False) -> "Axis":
        """Widen the range to round numbers. With `whole`, mark no fractions."""
        high = high if high > low else low + 1
        rough = max((high - low) / _MAX_STEPS, whole)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
        values = [place * step for place in range(first, max(last, first + 1) + 1)]
        return cls(title, values[0], values[-1], [(value, f"{value:,.10g}") for value in values])

    @classmethod
    def of_times(cls, title: str, start: float, end: float) -> "Axis":
        """Take Unix seconds, and mark them in UTC."""
        span = max(end - start, 240)
        form = "%H:%M" if span <= _DAY else "%d %b %Hh" if span < 4 * _DAY else "%d %b"
        form = "%b %Y" if span > 300 * _DAY else form
        times = [start + span * part / 3 for part in range(4)]
        ticks = [(time, datetime.fromtimestamp(time, UTC).strftime(form)) for time in times]
        return cls(title, start, start + span, ticks)

    def share(self, value: float) -> float:
        """Return how far along a value lies, in percent. One out of range sits at the edge."""
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 2)
