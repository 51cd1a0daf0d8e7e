"""What the subcommands of `watch` share."""

import re
from datetime import UTC, datetime

import click

from outliers.cli.output_options import format_option, notify_option
from outliers.watching.records import DAY, HOUR, WEEK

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
_DAYS_AGO = {"today": 0, "yesterday": 1}
_MAX_DURATION = 3650 * DAY

STORE_OPTION = click.option(
    "--store",
    "store_file",
    metavar="FILE",
    help="The store to use.  [default: $OUTLIERS_STORE, else one in your data folder]",
)
NOTIFY_OPTION = notify_option("Send alerts to")
FORMAT_OPTION = format_option("table", "json")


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


def duration(ctx: click.Context, option: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    seconds = seconds_in(given)
    if seconds is None or not 1 <= seconds <= _MAX_DURATION:
        raise click.BadParameter("write it with a unit, like 30m, 6h, 2d or 1mo, from 1s to 10y.")
    return seconds


def time_from(text: str, now: float) -> float:
    """Read a date, a date and time (UTC unless it says otherwise), or how long ago."""
    words = " ".join(text.split())
    if words.lower() in _DAYS_AGO:
        return now - now % DAY - _DAYS_AGO[words.lower()] * DAY
    if (seconds := seconds_in(re.sub(r"(?i) ?ago$", "", words))) is not None:
        return max(now - seconds, 0)
    # With the year first, the order of the rest is not in doubt.
    iso = re.sub(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", _padded, words.upper())
    try:
        time = datetime.fromisoformat(re.sub(r" ?(?:UTC|GMT)$", "", iso))
        return max(time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC).timestamp(), 0)
    except (ValueError, OverflowError):
        raise click.UsageError(
            f"{text!r} is not a time; write it like 2026-03-31, 2026-03-31T14:00 or 7d."
        ) from None


def _padded(date: re.Match[str]) -> str:
    return "-".join(part.zfill(2) for part in date.groups())
