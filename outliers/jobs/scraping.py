"""Run a recipe over pages, and keep the recipe and its memory up to date."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import cast

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.runtime.spool import Spool
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.scraping.memory import RecipeMemory, save_memory
from outliers.scrapers.scraping.memory_updates import learned, still_valid
from outliers.scrapers.scraping.pages import PageChecker, ScrapedPage
from outliers.scrapers.scraping.recipe import (
    Recipe,
    layouts_of,
    replace_recipe,
    schema_of,
    with_optional,
)
from outliers.scrapers.scraping.runs import ScrapeRun, judge_run
from outliers.scrapers.selectors import parse_page, value_of
from outliers.text.content import ReadError
from outliers.text.document import Document, origin_of
from outliers.text.formats.loading import load_html
from outliers.text.pages.problems import Problem

_MAX_SAMPLED_PAGES = 200
_NOT_HTML = Problem("unsupported", "not an HTML page")


@dataclass(frozen=True)
class Scraped:
    path: str
    run: ScrapeRun
    previous: Path | None
    """Where the recipe is kept as it was before healing."""
    troubles: tuple[str, ...]
    """What could not be written or sent. The records are not lost over it."""


def gather(documents: Iterable[Document]) -> Spool:
    spool = Spool(documents)
    if not spool.ids:
        raise OutliersError("the sources hold no pages to scrape")
    return spool


def scrape(
    path: PathLike, recipe: Recipe, memory: RecipeMemory, spool: Spool, *, heal: bool
) -> Scraped:
    memory = still_valid(memory, layouts_of(recipe))
    schema = schema_of(recipe)
    paths = FieldPaths.of(memory.pages, schema)
    checker = PageChecker(schema, layouts_of(recipe), memory.profile, paths)

    def markup(id: str) -> str:
        html = html_of(spool[id])
        return html if isinstance(html, str) else ""

    visits = {document.id: _visit(document, checker) for document in spool}
    run = judge_run(recipe, checker, visits, memory, markup, heal=heal)
    previous, troubles = None, []
    try:
        if run.heals:
            previous = replace_recipe(path, recipe, run.recipe)
        if run.status != "broken":
            save_memory(path, learned(memory, run.pages, layouts_of(run.recipe), markup))
    except OutliersError as error:
        troubles.append(str(error))
    return Scraped(str(path), run, previous, tuple(troubles))


def make_recipe(
    path: PathLike, spool: Spool, examples: Mapping[str, Sequence[str]], *, repeated: bool
) -> list[str]:
    """Write a recipe from values that stand on one of the pages. Return its optional fields."""
    given = {name: texts[0] if len(texts) == 1 else texts for name, texts in examples.items()}
    recipe = Recipe.from_examples(_page_of(spool, examples), given, repeated=repeated)
    records = [
        record
        for html in islice(_htmls(spool), _MAX_SAMPLED_PAGES)
        for record in recipe.extract(html)
    ]
    # A record that lacks most fields is from another kind of page, and is to be reported.
    records = [one for one in records if 2 * sum(map(bool, one.values())) >= len(one)]
    optional = [name for name in examples if not all(record[name] for record in records)]
    with_optional(recipe, optional).save(path)
    return optional


def _page_of(spool: Spool, examples: Mapping[str, Sequence[str]]) -> str:
    """Return the first page that shows all the examples, or else the one that shows most."""
    wanted = [key_of(text) for texts in examples.values() for text in texts]
    best = None
    for html in _htmls(spool):
        page = parse_page(html)
        shown = key_of(" ".join([value_of(page), *page.xpath("//@*")]))
        count = sum(key in shown for key in wanted)
        if best is None or count > best[0]:
            best = count, html
        if count == len(wanted):
            break
    if best is None:
        first = next(iter(spool))
        reason = cast(Problem, html_of(first)).reason
        raise OutliersError(f"cannot take examples from {first.id}: {reason}")
    return best[1]


def _htmls(spool: Spool) -> Iterator[str]:
    return (html for html in map(html_of, spool) if isinstance(html, str))


def _visit(document: Document, checker: PageChecker) -> ScrapedPage | Problem:
    html = html_of(document)
    return (
        html if isinstance(html, Problem) else checker.visit(document.id, html, document.url or "")
    )


def html_of(document: Document) -> str | Problem:
    origin = origin_of(document)
    if isinstance(origin, Problem):
        return origin
    try:
        html = load_html(origin)
    except ReadError as error:
        return error.problem
    return _NOT_HTML if html is None else html
