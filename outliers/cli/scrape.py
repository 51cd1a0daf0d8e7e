"""`outliers scrape`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from outliers.cli.output_options import NAGIOS_OPTION, format_option, notify_option
from outliers.cli.rank_options import shown_reading
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.errors import OutliersError
from outliers.files import replacing, require_apart
from outliers.phrases import listed
from outliers.reports.notifications import DeliveryError, notify
from outliers.reports.terminal import remark
from outliers.sources.tables.reading import EXCEL_SUFFIXES

if TYPE_CHECKING:
    from outliers.jobs.scraping import Scraped
    from outliers.text.document import Document

_NOT_WRITTEN = {*EXCEL_SUFFIXES, ".parquet", ".gz", ".zip"}


@dataclass(frozen=True)
class ScrapeOutput:
    output: str | None
    form: str
    strict: bool
    nagios: bool
    notify: tuple[str, ...]


def _examples(
    ctx: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[str]]:
    examples: dict[str, list[str]] = {}
    for name, _, value in (example.partition("=") for example in given):
        if not name.strip() or not value.strip():
            raise click.BadParameter('write it as NAME=VALUE, such as "price=$19.99".')
        examples.setdefault(name.strip(), []).append(value.strip())
    return examples


@click.command(cls=SectionedCommand)
@click.argument("recipe")
@click.argument("source", nargs=-1, required=True)
@click.option("--heal", is_flag=True, help="After a redesign, repair the recipe and go on.")
@click.option(
    "--example",
    "examples",
    multiple=True,
    callback=_examples,
    metavar="NAME=VALUE",
    help="Make RECIPE from values on one of the pages. Repeat a NAME for a list.",
)
@click.option("--repeated", is_flag=True, help="With --example: a page holds many records.")
@click.option("--relearn", is_flag=True, help="Forget earlier runs, and take this one as good.")
@click.option("--output", "-o", metavar="FILE", help="Write the records here, not to stdout.")
@format_option("jsonl", "csv", help="How to write the records. A FILE named .csv gets csv.")
@notify_option()
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too, such as a healed run.")
@NAGIOS_OPTION
@source_options(columns=("html", "url", "id"), cache="checked")
def command(
    recipe: str, source: tuple[str, ...], sources: Sources, heal: bool, relearn: bool, **given: Any
) -> None:
    """Run a recipe, verify each page, and heal it. Exit 1 if the scraper is broken.

    A SOURCE is a URL, a list of URLs, a sitemap, a folder of pages, a WARC file, or - for stdin.
    RECIPE is a TOML file with a CSS or XPath selector for each field:

    \b
      [fields]
      name = "h1"
      tags = { selector = "ul.tags a", list = true, required = false }

    \b
    Examples:
      outliers scrape shop.toml page.html --example "name=Blue kettle"
      outliers scrape shop.toml urls.txt --heal -o products.csv
    """
    context = click.get_current_context()
    examples, repeated = given.pop("examples"), given.pop("repeated")
    output = ScrapeOutput(**given)
    if repeated and not examples:
        raise click.UsageError("--repeated goes with --example.")
    if examples and Path(recipe).exists():
        raise OutliersError(f"{recipe} exists; --example makes a new recipe, so give another name")
    if examples:
        require_apart(recipe, source)
    if output.output:
        require_apart(output.output, [recipe, f"{recipe}.memory", *source])
        if (ending := Path(output.output).suffix.lower()) in _NOT_WRITTEN:
            raise OutliersError(f"cannot write {ending} files; name the output .jsonl or .csv")
        is_chosen = context.get_parameter_source("form") != ParameterSource.DEFAULT
        if not is_chosen and output.output.lower().endswith(".csv"):
            output = replace(output, form="csv")
    pages = shown_reading(sources.open(source), "Scraping")
    if examples:
        scraped = _made_and_run(recipe, pages, examples, repeated=repeated, heal=heal)
    else:
        scraped = _run(recipe, pages, relearn=relearn, heal=heal)
    context.exit(_report(scraped, output))


def _run(path: str, pages: Iterable["Document"], *, relearn: bool, heal: bool) -> "Scraped":
    from outliers.jobs.scraping import gather, scrape
    from outliers.scrapers.scraping.memory import RecipeMemory, load_memory
    from outliers.scrapers.scraping.recipe import Recipe

    recipe, memory = Recipe.load(path), RecipeMemory() if relearn else load_memory(path)
    return scrape(path, recipe, memory, gather(pages), heal=heal)


def _made_and_run(
    path: str,
    pages: Iterable["Document"],
    examples: dict[str, list[str]],
    *,
    repeated: bool,
    heal: bool,
) -> "Scraped":
    from outliers.jobs.scraping import gather, make_recipe, scrape
    from outliers.scrapers.scraping.memory import RecipeMemory
    from outliers.scrapers.scraping.recipe import Recipe

    spool = gather(pages)
    optional = make_recipe(path, spool, examples, repeated=repeated)
    note = f"; {listed(optional)} may be absent, as on some of these pages" if optional else ""
    remark(f"Wrote {path}{note}.")
    return scrape(path, Recipe.load(path), RecipeMemory(), spool, heal=heal)


def _report(scraped: "Scraped", output: ScrapeOutput) -> int:
    from outliers.reports import scraping as report

    status = report.status_of(scraped)
    for url in output.notify if status != "ok" else ():
        try:
            notify(url, report.notification_of(scraped))
        except DeliveryError as error:
            scraped = replace(scraped, troubles=(*scraped.troubles, str(error)))
    if not output.output:
        if not output.nagios:
            report.write_records(scraped.run, output.form)
    elif status == "broken" and Path(output.output).is_file() and not any(scraped.run.records()):
        kept = f"there are no records, so {output.output} is left as it was"
        scraped = replace(scraped, troubles=(*scraped.troubles, kept))
    else:
        _write(scraped, output.form, Path(output.output))
    if output.nagios:
        return report.print_for_nagios(scraped, output.strict)
    report.print_outcome(scraped)
    return int(status == "broken" or (output.strict and status == "warning"))


def _write(scraped: "Scraped", form: str, path: Path) -> None:
    from outliers.reports.scraping import write_records

    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        write_records(scraped.run, form, stream)
