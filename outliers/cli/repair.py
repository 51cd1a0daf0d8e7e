"""`outliers repair`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from outliers.cli.fetch_options import fetch_options
from outliers.cli.output_options import OUTPUT_OPTIONS, REPORT_OPTION
from outliers.cli.sections import SectionedCommand
from outliers.files import require_apart
from outliers.reports.terminal import remark
from outliers.sources.http.messages import FetchSettings

if TYPE_CHECKING:
    from outliers.scrapers.repairing import Fixes
    from outliers.scrapers.scraping.recipe import Recipe


@dataclass(frozen=True)
class RepairOptions:
    recipe: str | None
    selectors: dict[str, str]
    each: str | None
    new: tuple[str, ...]
    old: tuple[str, ...]
    against: str | None
    write: bool
    form: str
    report: str | None
    strict: bool

    def __post_init__(self) -> None:
        if bool(self.recipe) == bool(self.selectors):
            raise click.UsageError("Give either a RECIPE or --selector NAME=SELECTOR.")
        if self.recipe and self.each:
            raise click.UsageError("--each goes with --selector; a recipe has its own.")
        if self.write and not self.recipe:
            raise click.UsageError("--write needs a RECIPE to write to.")


def _named(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    selectors = {}
    for pair in given:
        name, equals, selector = (part.strip() for part in pair.partition("="))
        if not (name and equals) or "[" in name:
            raise click.BadParameter(f"{pair!r} has no name; write it like price=span.price.")
        if name in selectors:
            raise click.BadParameter(f"{name!r} is given twice.")
        selectors[name] = selector
    return selectors


@click.command(cls=SectionedCommand)
@click.argument("recipe", required=False)
@click.option(
    "--selector",
    "selectors",
    multiple=True,
    callback=_named,
    metavar="NAME=SELECTOR",
    help="A field and its CSS, XPath or JSON path, in place of a recipe. May be repeated.",
)
@click.option("--each", metavar="SELECTOR", help="The repeated record that holds the fields.")
@click.option(
    "--new",
    multiple=True,
    required=True,
    metavar="PAGE",
    help="A page in the new layout. May be repeated; one selector must hold on all.",
)
@click.option(
    "--old",
    multiple=True,
    metavar="PAGE",
    help="A page on which the selectors worked. May be repeated.",
)
@click.option("--against", metavar="GOOD", help="Records of a good run, or a saved profile.")
@click.option("--write", is_flag=True, help="Update the recipe, if every field is resolved.")
@OUTPUT_OPTIONS
@REPORT_OPTION
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too: a repaired field.")
@fetch_options("checked")  # A copy from before the redesign would make every selector look intact.
def command(fetching: FetchSettings, **given: Any) -> None:
    """Find a scraper's fields again after a redesign.

    Each field comes back intact, repaired or unresolved; any unresolved field makes the exit
    code 1. A PAGE is an HTML or JSON file, a URL, or a folder or list of them. The old and new
    pages need not show the same item. A RECIPE that `scrape` has run needs only --new.

    \b
    Examples:
      outliers repair --selector price=span.price --old a.html --new b.html
      outliers repair shop.toml --new b.html --against good.csv --write
    """
    from outliers.reports.repair import print_change_record, print_repair_data, write_repair_page
    from outliers.scrapers.scraping.recipe import Recipe

    options = RepairOptions(**given)
    if options.report:
        inputs = (options.recipe, options.against, *options.new, *options.old)
        require_apart(options.report, filter(None, inputs))
    recipe = Recipe.load(options.recipe) if options.recipe else None
    recipe, fixes, pages = _repaired(options, recipe, fetching)
    statuses = {fix.status for fix in (*fixes.values(), fixes.each) if fix}
    if options.report:
        write_repair_page(fixes, options.report, pages=pages)
    if options.write and options.recipe and recipe:
        remark(_written(options.recipe, recipe, fixes))
    if options.form == "table":
        print_change_record(fixes, pages=pages)
    else:
        print_repair_data(fixes, options.form, pages=pages)
    if "unresolved" in statuses or (options.strict and "repaired" in statuses):
        click.get_current_context().exit(1)


def _repaired(
    options: RepairOptions, recipe: "Recipe | None", fetching: FetchSettings
) -> tuple["Recipe | None", "Fixes", list[str]]:
    from outliers.jobs.repair import read_knowledge, read_pages, repair_layout, repair_recipe
    from outliers.jobs.saved_replies import for_selectors
    from outliers.scrapers.layouts import Layout
    from outliers.scrapers.scraping.recipe import names_of, selectors_of
    from outliers.sources.loading import Documents
    from outliers.sources.settings import SourceSettings

    selectors = selectors_of(recipe, every_level=True) if recipe else options.selectors.values()
    settings = for_selectors(SourceSettings(fetching=fetching, remark=remark), selectors)
    old = read_pages(Documents(options.old, settings), "--old") if options.old else {}
    new = read_pages(Documents(options.new, settings), "--new")
    names = names_of(recipe) if recipe else list(options.selectors)
    knowledge = read_knowledge(list(old.values()), options.against, names)
    if recipe and options.recipe:
        recipe, fixes = repair_recipe(options.recipe, recipe, new, knowledge)
    else:
        layout = Layout(options.selectors, options.each)
        fixes = repair_layout(layout, list(new.values()), knowledge)
    return recipe, fixes, list(new)


def _written(path: str, recipe: "Recipe", fixes: "Fixes") -> str:
    from outliers.jobs.repair import write_recipe

    if any(fix.status == "unresolved" for fix in fixes.values()):
        return f"{path} is unchanged, because not every field is resolved."
    if previous := write_recipe(path, recipe, fixes):
        return f"Wrote {path}; the previous recipe is kept as {previous}."
    return f"{path} needs no change."
