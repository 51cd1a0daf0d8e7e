"""Where a result goes, worded the same in every command."""

from collections.abc import Callable
from pathlib import Path

import click

from outliers.cli.bundling import Option, choice
from outliers.reports.notifications import check_notify_url
from outliers.sources.tables.reading import TABLE_SUFFIXES

_OTHER_SUFFIXES = {".txt", ".toml", ".xml", ".warc", ".gz", ".sqlite", ".py"}


def refuse_other_suffixes(*endings: str) -> Callable[..., str | None]:
    """Make an option refuse to replace a file that, by its name, is not of the kind it writes."""

    def check(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
        path = Path(name or "")
        suffix = path.suffix.lower()
        if suffix in endings or not path.is_file():
            return name
        from outliers.sources.local import PAGE_SUFFIXES

        if suffix in PAGE_SUFFIXES | TABLE_SUFFIXES | _OTHER_SUFFIXES:
            raise click.BadParameter(f"it would replace {name}; end the name in {endings[0]}.")
        return name

    return check


REPORT_OPTION = click.option(
    "--report",
    callback=refuse_other_suffixes(".html", ".htm"),
    metavar="FILE.html",
    help="Also write a report to open in a browser.",
)
NAGIOS_OPTION = click.option("--nagios", is_flag=True, help="Print and exit as a Nagios plugin.")


def format_option(*forms: str, help: str = "How to print the result.") -> Option:
    """Hand the command `form`, which is the first of `forms` by default."""
    return click.option(
        "--format", "form", type=choice(forms), default=forms[0], show_default=True, help=help
    )


def notify_option(lead: str = "Unless all is ok, tell") -> Option:
    return click.option(
        "--notify",
        multiple=True,
        callback=_checked_targets,
        metavar="URL",
        help=f"{lead} this webhook or Apprise URL. May be repeated.",
    )


def _checked_targets(
    ctx: click.Context, option: click.Parameter, urls: tuple[str, ...]
) -> tuple[str, ...]:
    for url in urls:
        check_notify_url(url)
    return tuple(dict.fromkeys(urls))
