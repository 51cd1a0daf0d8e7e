"""The options that say how something is watched, which `add` and `edit` share."""

import click
from click.core import ParameterSource

from outliers.cli.bundling import Given, Option, bundle
from outliers.cli.fetch_options import RENDER_OPTION, WAIT_FOR_OPTION, parse_headers
from outliers.cli.sections import SectionedCommand
from outliers.cli.watch.options import NOTIFY_OPTION
from outliers.jobs.watch.options import DEFAULT_DEPTH, Options, option_named
from outliers.sources.settings import MAX_CRAWLED_PAGES

_PATTERN = "TEXT|/REGEX/"


class RuleCommand(SectionedCommand):
    sections = {  # noqa: RUF012
        "What to read": "--selector --ignore-selector --keep --ignore --exact --checksum",
        "Alert only if one of these holds": "--appears --disappears --only-additions"
        " --price-below --price-drop",
        "Sites": "--crawl --depth --max-pages --include --exclude",
        "When to return": "--every --min-interval --max-interval",
        "The request": "--header --cookies --data --method --render --wait-for",
    }


def _one(flag: str, metavar: str, help: str) -> Option:
    return click.option(flag, metavar=metavar, help=help)


def _many(flag: str, metavar: str, help: str) -> Option:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{help} May be repeated.")


def _switch(flag: str, help: str) -> Option:
    return click.option(flag, is_flag=True, help=help)


_OPTIONS = [
    _one("--name", "NAME", "What alerts call it, and commands take in place of its URL."),
    _many("--tag", "TAG", "File it under this tag."),
    NOTIFY_OPTION,
    _one(
        "--selector", "SELECTOR", "Watch this part alone: CSS, XPath, or a JSON path like $.a[*]."
    ),
    _many("--ignore-selector", "SELECTOR", "Leave this part out."),
    _many("--keep", _PATTERN, "Watch only the lines that match."),
    _many("--ignore", _PATTERN, "Ignore the lines that hold TEXT, or what REGEX matches."),
    _switch("--exact", "Alert on any change of the text, noise included."),
    _switch("--checksum", "Alert on any change of the bytes."),
    _many("--appears", _PATTERN, "This text appears."),
    _many("--disappears", _PATTERN, "This text goes."),
    _switch("--only-additions", "Words are added, not only removed."),
    _one("--price-below", "AMOUNT", "The price falls below this."),
    _one("--price-drop", "PERCENT", "The price falls by this share, such as 10%."),
    _switch("--crawl", "Watch every page of the site that links reach."),
    _one("--depth", "N", f"Crawl at most N links from the start.  [default: {DEFAULT_DEPTH}]"),
    _one("--max-pages", "N", f"Crawl at most N pages.  [default: {MAX_CRAWLED_PAGES}]"),
    _many("--include", "PATTERN", "Take only URLs that contain this (* is any text)."),
    _many("--exclude", "PATTERN", "Leave out such URLs."),
    _one("--every", "DURATION", "The interval to start from, such as 30m or 2d.  [default: 6h]"),
    _one("--min-interval", "DURATION", "Never return sooner.  [default: an eighth of --every]"),
    _one("--max-interval", "DURATION", "Never return later.  [default: eight times --every]"),
    click.option(
        "--header",
        multiple=True,
        callback=parse_headers,
        metavar='"NAME: VALUE"',
        help="Send this header. ${VARIABLE} here, in --data or in --notify is read from the"
        " environment at each run. May be repeated.",
    ),
    _one("--cookies", "FILE", "Send the cookies in a browser's exported cookies.txt."),
    _one("--data", "TEXT", "POST this form or JSON."),
    _one("--method", "METHOD", "Use another HTTP method, such as PUT."),
    RENDER_OPTION,
    WAIT_FOR_OPTION,
]


def _take(given: Given) -> Options:
    """Return only what was typed."""
    ctx, options = click.get_current_context(), {}
    for name in list(given):
        if option := option_named(name):
            value = given.pop(name)
            if ctx.get_parameter_source(name) is not ParameterSource.DEFAULT:
                options[option] = value
    return options


RULE_OPTIONS = bundle("options", _OPTIONS, _take)
