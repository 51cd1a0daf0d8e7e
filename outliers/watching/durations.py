"""Durations, as people write them."""

import re

from outliers.errors import OutliersError
from outliers.watching.records import DAY, HOUR, WEEK

MAX_DURATION = 3650 * DAY

_UNITS = {
    "s sec second": 1,
    "m min minute": 60,
    "h hr hour hourly": HOUR,
    "d day daily": DAY,
    "w wk week weekly": WEEK,
    "mo month monthly": 30 * DAY,
    "y yr year yearly": 365 * DAY,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names.split()}
_SECONDS |= {f"{name}s": seconds for name, seconds in _SECONDS.items() if len(name) > 1}
_PART = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?) *([A-Za-z]+),? *")


def parse_duration(text: str) -> float:
    seconds = seconds_in(text)
    if seconds is None or not 1 <= seconds <= MAX_DURATION:
        raise OutliersError("write it with a unit, like 30m, 6h, 2d or 1mo, from 1s to 10y")
    return seconds


def seconds_in(text: str) -> float | None:
    """Read "90m", "1.5 hours", "1d 12h" or "daily"."""
    text = " ".join(text.split())
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text):
        return _SECONDS.get(text.lower()) if len(text) > 2 else None
    # A capital M is a month to some and a minute to others.
    if any(unit == "M" or unit.lower() not in _SECONDS for _, unit in parts):
        return None
    return sum(float(number.replace(",", ".")) * _SECONDS[unit.lower()] for number, unit in parts)


def duration_text(seconds: float) -> str:
    """Return what `seconds_in` reads back, such as "1d 12h"."""
    parts = []
    for unit, size in (("d", DAY), ("h", HOUR), ("m", 60)):
        number, seconds = divmod(seconds, size)
        parts += [f"{number:.0f}{unit}"] * bool(number)
    return " ".join(parts + [f"{round(seconds, 2):g}s"] * bool(round(seconds, 2)))
