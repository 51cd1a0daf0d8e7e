"""`outliers freshness`."""

import re
import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from outliers.cli.bundling import choice
from outliers.cli.freshness_options import METRIC_OPTION, named_numbers
from outliers.cli.output_options import REPORT_OPTION, output_options, refuse_other_suffixes
from outliers.cli.sections import SectionedCommand
from outliers.cli.watch.options import STORE_OPTION, duration, time_from
from outliers.files import require_apart, write_text
from outliers.jobs.exclusions import Exclusions
from outliers.jobs.page_names import stem_of
from outliers.reports.data import print_json, write_csv, write_jsonl
from outliers.reports.terminal import remark, with_progress
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.reading import check_selector
from outliers.watching.freshness.effort import EffortWeights

if TYPE_CHECKING:
    from outliers.jobs.freshness import Settings, Survey

_BASE_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/.*)?", re.IGNORECASE)


class _FreshnessCommand(SectionedCommand):
    sections = {  # noqa: RUF012
        "What to read": "--git --store --exclude --selector --ignore",
        "Output": "--format --output --versions --report",
        "Checks": "--older-than --check --copy-from --tolerance",
        "Sitemaps and claimed dates": "--sitemap --base-url --claims --margin",
        "Method": "--metric --formula --weight --links --derive-links --factor",
    }


@click.command(cls=_FreshnessCommand)
@click.argument("source", nargs=-1, required=True, metavar="URL|FOLDER|FILE...")
@click.option("--git", is_flag=True, help="Read the history from git, and follow text that moved.")
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out paths or URLs that contain this (* is any text). May be repeated.",
)
@click.option(
    "--older-than",
    metavar="DURATION",
    callback=duration,
    help="List only the pages whose content is older, such as 18mo or 2y.",
)
@click.option("--check", is_flag=True, help="Exit 1 if any page is older than that.")
@STORE_OPTION
@click.option("--selector", metavar="SELECTOR", help="Date only this part, in CSS or XPath.")
@click.option(
    "--ignore",
    multiple=True,
    metavar="TEXT|/REGEX/",
    help="Leave out lines that hold this text, or what this expression matches.",
)
@METRIC_OPTION
@click.option(
    "--formula",
    type=choice(["bounded", "paper"]),
    default="bounded",
    show_default=True,
    help="The paper's also counts edits that were undone, and may pass the last version.",
)
@click.option(
    "--weight",
    multiple=True,
    metavar="KIND=SECONDS",
    callback=named_numbers,
    help="Effort for a node that is added, changed, markup, removed or moved.  [default: about 2]",
)
@click.option("--links", metavar="FILE", help="Pass freshness along the typed links in this TOML.")
@click.option("--derive-links", is_flag=True, help="Pass it along the pages' own hyperlinks.")
@click.option(
    "--factor",
    multiple=True,
    metavar="TYPE=SHARE",
    callback=named_numbers,
    help="How much a type of link passes on.  [default: part=0.5, background=0.25]",
)
@click.option("--copy-from", metavar="TIME", help="Exit 1 unless a copy this old is good enough.")
@click.option(
    "--tolerance",
    metavar="DURATION",
    callback=duration,
    help="How far that copy's freshness may be from the latest, such as 2d.",
)
@click.option("--claims", metavar="FILE|URL", help="Also check the dates in this sitemap.")
@click.option(
    "--margin",
    metavar="DURATION",
    default="90d",
    show_default=True,
    callback=duration,
    help="Name pages that claim to be this much newer than their content.",
)
@click.option(
    "--sitemap",
    callback=refuse_other_suffixes(".xml"),
    metavar="FILE.xml",
    help="Write a sitemap with honest lastmod values.",
)
@click.option("--base-url", metavar="URL", help="Where the folder is published.")
@click.option("--versions", is_flag=True, help="Show every page's versions and contributions.")
@output_options("table", "json", "jsonl", "csv")
@REPORT_OPTION
@click.pass_context
def command(ctx: click.Context, /, source: tuple[str, ...], **options: Any) -> None:
    """Date pages by when their present content arrived, stalest first.

    A history comes from a watched URL, a folder of copies with dates in their names, WARC files,
    or git. No page is fetched.

    \b
    Examples:
      outliers freshness docs/ --git --report freshness.html
      outliers freshness docs/ --git --exclude archive/ --check --older-than 18mo
      outliers freshness copies/ --base-url https://example.org/ --sitemap sitemap.xml
      outliers freshness https://example.org/terms --copy-from 2026-03-01 --tolerance 2d
    """
    from outliers.jobs.freshness import survey
    from outliers.jobs.histories import Histories
    from outliers.store.database import store_path

    inputs = [*source, str(store_path(options["store_file"]))]
    inputs += filter(None, [options["links"], options["claims"]])
    for output in filter(None, [options["report"], options["sitemap"]]):
        require_apart(output, inputs)
    if options["selector"] is not None:
        check_selector(options["selector"])
    now = datetime.fromtimestamp(time.time(), UTC)
    ignore = IgnoreRules(options["ignore"]) if options["ignore"] else None
    histories = Histories(
        now,
        options["store_file"],
        options["selector"],
        ignore,
        Exclusions(options["exclude"]),
        is_check=options["check"],
        progress=with_progress,
    )
    settings = _settings(options, now)
    trails = histories.of(source, git=options["git"])
    result = survey(trails if options["git"] else with_progress(trails, "Dating"), settings)
    _write_files(result, options)
    _print(result, options)
    for line in (
        *histories.remarks,
        *(f"Skipped {one.id}: {one.reason}" for one in result.skipped),
    ):
        remark(line)
    if options["claims"] and settings.sitemap_claims.keys().isdisjoint(
        stem_of(page.url or "") for page in result.pages
    ):
        remark(f"{options['claims']} dates none of these pages; for files, check --base-url.")
    is_outdated = any(page.copy and not page.copy.good_enough for page in result.pages)
    ctx.exit(int(is_outdated or (options["check"] and bool(result.listed))))


def _settings(options: dict[str, Any], now: datetime) -> "Settings":
    from outliers.jobs.freshness import Settings

    if (options["copy_from"] is None) != (options["tolerance"] is None):
        raise click.UsageError("--copy-from and --tolerance go together.")
    if options["check"] and not options["older_than"]:
        raise click.UsageError("--check needs a limit, such as --older-than 18mo.")
    if options["factor"] and not (options["links"] or options["derive_links"]):
        raise click.UsageError("--factor needs --links or --derive-links.")
    if unknown := options["weight"].keys() - set(EffortWeights._fields):
        raise click.UsageError(
            f"--weight takes {', '.join(EffortWeights._fields)}, not {min(unknown)}."
        )
    if options["base_url"] and not _BASE_URL.fullmatch(options["base_url"]):
        raise click.UsageError("Write --base-url like https://example.org/docs/.")
    copy = None
    if options["copy_from"] is not None:
        seconds = time_from(options["copy_from"], now.timestamp())
        copy = datetime.fromtimestamp(min(max(seconds, 0), now.timestamp()), UTC)
    claims = {}
    if options["claims"]:
        from outliers.jobs.sitemap_claims import sitemap_claims

        claims = sitemap_claims(options["claims"])
    return Settings(
        now=now,
        older_than=timedelta(seconds=options["older_than"]) if options["older_than"] else None,
        metric=options["metric"],
        formula=options["formula"],
        weights=EffortWeights(**options["weight"]),
        margin=timedelta(seconds=options["margin"]),
        copy=copy,
        tolerance=timedelta(seconds=options["tolerance"] or 0),
        base_url=options["base_url"],
        sitemap_claims=claims,
        links_file=options["links"],
        derive_links=options["derive_links"],
        factors=options["factor"],
        with_stages=bool(options["report"]),
    )


def _write_files(result: "Survey", options: dict[str, Any]) -> None:
    if options["sitemap"]:
        from outliers.reports.sitemap import sitemap_xml

        write_text(options["sitemap"], sitemap_xml(result.pages))
        remark(f"Wrote the sitemap to {options['sitemap']}.")
    if options["report"]:
        from outliers.reports.freshness_page import write_freshness_page

        write_freshness_page(result, options["report"])


def _print(result: "Survey", options: dict[str, Any]) -> None:
    from outliers.reports import freshness

    if options["form"] == "json":
        print_json(freshness.survey_json(result))
    elif options["form"] == "jsonl":
        write_jsonl(map(freshness.page_row, result.listed))
    elif options["form"] == "csv":
        write_csv(freshness.CSV_COLUMNS, map(freshness.page_row, result.listed))
    else:
        freshness.print_survey(result, versions=options["versions"])
    # A log of CI should say why it failed, wherever the result went.
    if options["check"] and (options["form"] != "table" or _is_redirected()):
        remark(freshness.verdict(result))


def _is_redirected() -> bool:
    return click.get_current_context().params["output"] not in (None, "-")
