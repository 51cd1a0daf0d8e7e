"""What the subcommands of `watch` share."""

import re
from datetime import UTC, datetime

import click

from outliers.errors import OutliersError
from outliers.reports.notifications import check_notify_url
from outliers.watching.durations import parse_duration, seconds_in
from outliers.watching.records import DAY
from outliers.watching.variables import expanded, unset_variables

_DAYS_AGO = {"today": 0, "yesterday": 1}

STORE_OPTION = click.option(
    "--store",
    "store_file",
    metavar="FILE",
    help="The store to use.  [default: $OUTLIERS_STORE, else one in your data folder]",
)
NAMES_ARGUMENT = click.argument("names", nargs=-1, metavar="[NAME]...")
TAG_OPTION = click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Take the watches with this tag."
)


def check_target(url: str) -> None:
    """An address in a variable that is set only where the watch runs cannot be checked here."""
    if not unset_variables(url):
        check_notify_url(expanded(url))


def _checked_targets(
    ctx: click.Context, option: click.Parameter, urls: tuple[str, ...]
) -> tuple[str, ...]:
    for url in urls:
        check_target(url)
    return tuple(dict.fromkeys(urls))


NOTIFY_OPTION = click.option(
    "--notify",
    multiple=True,
    callback=_checked_targets,
    metavar="URL",
    help="Send alerts to this webhook or Apprise URL. May be repeated.",
)


def duration(ctx: click.Context, option: click.Parameter, given: str | None) -> float | None:
    try:
        return None if given is None else parse_duration(given)
    except OutliersError as error:
        raise click.BadParameter(f"{error}.") from error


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
