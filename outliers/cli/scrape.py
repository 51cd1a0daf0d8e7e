"""`outliers scrape`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from outliers.cli.output_options import NAGIOS_OPTION, format_option, notify_option
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.errors import OutliersError
from outliers.files import replacing, require_apart
from outliers.reports.notifications import DeliveryError, notify
from outliers.reports.terminal import remark, with_progress
from outliers.sources.settings import Scope, SourceSettings
from outliers.sources.tables.reading import EXCEL_SUFFIXES

if TYPE_CHECKING:
    from outliers.jobs.scraped_site import ScrapedSite
    from outliers.jobs.scraping import Scraped

_NOT_WRITTEN = {*EXCEL_SUFFIXES, ".parquet", ".gz", ".zip"}
# These endings have always had JSON Lines, and programs read them so.
_ADVICE = {
    ".json": "for one JSON array, add --format json",
    ".tsv": "for a table, end the name in .csv",
}
_NO_WALK = "--max-pages goes with --crawl, or with a recipe that has next or follow."


@dataclass(frozen=True)
class ScrapeOutput:
    output: str | None
    form: str
    strict: bool
    nagios: bool
    notify: tuple[str, ...]
    notes: tuple[str, ...] = ()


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
@format_option(
    "jsonl",
    "json",
    "csv",
    help="How to write the records. A FILE named .csv gets csv, and any other, even .json, jsonl.",
)
@notify_option()
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too, such as a healed run.")
@NAGIOS_OPTION
@source_options(walks=True, columns=("html", "url", "id"), cache="checked")
def command(
    recipe: str, source: tuple[str, ...], sources: Sources, heal: bool, relearn: bool, **given: Any
) -> None:
    """Run a recipe, verify each page, and heal it. Exit 1 if the scraper is broken.

    A SOURCE is a URL, a list of URLs, a sitemap, a folder of pages, a WARC file, or - for stdin.
    RECIPE is a TOML file with CSS, XPath or a JSON path for each field:

    \b
      [fields]
      name = "h1"
      price = "json-ld:Product $.offers.price"
      tags = { selector = "ul.tags a", list = true, required = false }

    To go from a listing to its items, name the links:

    \b
      each = "article"   # a row of the listing
      follow = "h2 a"    # the row's link to its item
      next = "a.next"    # the link to the next page
      [fields]           # from the row
      date = "time"
      [item.fields]      # from the item's page
      title = "h1"

    \b
    Examples:
      outliers scrape shop.toml page.html --example "name=Blue kettle"
      outliers scrape shop.toml urls.txt --heal -o products.csv
    """
    context = click.get_current_context()
    examples, repeated = given.pop("examples"), given.pop("repeated")
    if given["output"] == "-":
        given["output"] = None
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
            raise OutliersError(f"cannot write {ending} files; end the name in .jsonl or .csv")
        is_chosen = context.get_parameter_source("form") != ParameterSource.DEFAULT
        if not is_chosen and ending == ".csv":
            output = replace(output, form="csv")
        elif not is_chosen and ending in _ADVICE:
            note = f"{output.output} holds JSON Lines; {_ADVICE[ending]}"
            output = replace(output, notes=(note,))
    if examples:
        scraped = _made_and_run(recipe, source, sources, examples, repeated=repeated, heal=heal)
    else:
        scraped = _run(recipe, source, sources, relearn=relearn, heal=heal)
    context.exit(_report(scraped, output))


def _run(
    path: str, names: Sequence[str], sources: Sources, *, relearn: bool, heal: bool
) -> "Scraped":
    from outliers.jobs.saved_replies import for_selectors
    from outliers.jobs.scraping import ScrapeSettings, scrape
    from outliers.scrapers.scraping.memory import RecipeMemory, load_memory
    from outliers.scrapers.scraping.recipe import Recipe, pager_of, schema_of, selectors_of

    recipe, memory = Recipe.load(path), RecipeMemory() if relearn else load_memory(path)
    opening, follows = (
        for_selectors(sources.settings, selectors_of(recipe)),
        schema_of(recipe).follows,
    )
    if sources.max_pages and not (follows or pager_of(recipe)):
        raise click.UsageError(_NO_WALK)
    settings = ScrapeSettings(heal=heal, relearn=relearn, max_pages=sources.max_pages)
    if follows and not opening.crawl:
        settings, opening = replace(settings, scope=opening.scope), replace(opening, scope=Scope())
    with _site(names, opening) as site:
        return scrape(path, recipe, memory, site, settings)


def _made_and_run(
    path: str,
    names: Sequence[str],
    sources: Sources,
    examples: dict[str, list[str]],
    *,
    repeated: bool,
    heal: bool,
) -> "Scraped":
    from outliers.jobs.recipe_making import make_recipe
    from outliers.jobs.saved_replies import for_examples
    from outliers.jobs.scraping import ScrapeSettings, scrape
    from outliers.scrapers.scraping.memory import RecipeMemory
    from outliers.scrapers.scraping.recipe import Recipe

    if sources.max_pages:
        raise click.UsageError(_NO_WALK)
    values = [text for texts in examples.values() for text in texts]
    with _site(names, for_examples(sources.settings, values)) as site:
        for line in make_recipe(path, site, examples, repeated=repeated):
            remark(line)
        return scrape(path, Recipe.load(path), RecipeMemory(), site, ScrapeSettings(heal=heal))


def _site(names: Sequence[str], settings: SourceSettings) -> "AbstractContextManager[ScrapedSite]":
    """A crawl passes through listings, and only the pages in `--include` are scraped."""
    from outliers.jobs.scraped_site import open_site

    if settings.crawl:
        settings = replace(settings, crawl=replace(settings.crawl, only_included=True))
    return open_site(
        Sources(settings).open(names), lambda pages, total: with_progress(pages, "Scraping", total)
    )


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
            report.write_records(scraped, output.form)
    elif status == "broken" and Path(output.output).is_file() and not any(scraped.records()):
        kept = f"there are no records, so {output.output} is left as it was"
        scraped = replace(scraped, troubles=(*scraped.troubles, kept))
    else:
        _write(scraped, output.form, Path(output.output))
    if output.nagios:
        return report.print_for_nagios(scraped, output.strict)
    report.print_outcome(scraped)
    for note in output.notes:
        remark(note)
    return int(status == "broken" or (output.strict and status == "warning"))


def _write(scraped: "Scraped", form: str, path: Path) -> None:
    from outliers.reports.scraping import write_records

    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        write_records(scraped, form, stream)
