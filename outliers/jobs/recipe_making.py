"""Make a recipe from values that a person copied off one of the pages."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.scraped_site import ScrapedSite
from outliers.phrases import listed
from outliers.scrapers.page_json import JSON_LD
from outliers.scrapers.repairing.json_fields.from_examples import Examples, respelled_in_json_ld
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.scrapers.scraping.designs import texts_of
from outliers.scrapers.scraping.recipe import Recipe, layouts_of, recipe_from, with_optional
from outliers.scrapers.selectors import parse_page
from outliers.text.pages.problems import Problem

_MAX_SAMPLED_PAGES = 200
_MAX_COMPARED_PAGES = 20


def make_recipe(
    path: PathLike, site: ScrapedSite, examples: Examples, *, repeated: bool
) -> list[str]:
    """Write the recipe, and return what there is to remark."""
    given = {name: texts[0] if len(texts) == 1 else texts for name, texts in examples.items()}
    page = _page_of(site, examples)
    others = [html for html in islice(_htmls(site), _MAX_COMPARED_PAGES) if html != page]
    recipe = recipe_from(page, given, repeated=repeated, others=others)
    records = [
        record
        for html in islice(_htmls(site), _MAX_SAMPLED_PAGES)
        for record in recipe.extract(html)
    ]
    # A record that lacks most fields is from another kind of page, and is to be reported.
    records = [one for one in records if 2 * sum(map(bool, one.values())) >= len(one)]
    optional = [name for name in examples if not all(record[name] for record in records)]
    with_optional(recipe, optional).save(path)
    note = f"; {listed(optional)} may be absent, as on some of these pages" if optional else ""
    return [f"Wrote {path}{note}.", *([] if repeated else _steadier(recipe, page, examples))]


def _steadier(recipe: Recipe, page: str, examples: Examples) -> Iterator[str]:
    for name, selector in layouts_of(recipe)[0].fields.items():
        if not selector.startswith(JSON_LD) and (
            path := respelled_in_json_ld(page, name, examples[name])
        ):
            found = f"{path.selector} gives {path.values[0]!r}"
            yield f"{name} is also in JSON-LD, which outlives most redesigns: {found}"


def _page_of(site: ScrapedSite, examples: Examples) -> str:
    """Return the first page that shows all the examples, or else the one that shows most."""
    wanted = [key_of(text) for texts in examples.values() for text in texts]
    best = None
    for html in _htmls(site):
        page = parse_page(html)
        # What a page shows counts before its scripts, which may also hold other items.
        shown = key_of(" ".join([*texts_of(page, False), *page.xpath("//@*")]))
        held = key_of(" ".join(texts_of(page, True)))
        count = sum(max(2 * (key in shown), key in held) for key in wanted)
        if best is None or count > best[0]:
            best = count, html
        if count == 2 * len(wanted):
            break
    if best is None:
        reason = cast(Problem, site.read(site.starts[0])).reason
        raise OutliersError(f"cannot take examples from {site.starts[0]}: {reason}")
    return best[1]


def _htmls(site: ScrapedSite) -> Iterator[str]:
    return (html for html in map(site.read, site.starts) if isinstance(html, str))
