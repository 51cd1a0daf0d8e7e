"""A scraper as a small file: a selector and rules for each field."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike, write_text
from outliers.scrapers.layouts import MAX_LAYOUTS, Layout, Pager, RecordSchema
from outliers.scrapers.repairing.inputs.examples import texts_in
from outliers.scrapers.repairing.json_fields.from_examples import steadiest_layout
from outliers.scrapers.scraping.extraction import extract_page, finished
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.scraping.recipe_file import (
    new_recipe,
    parse_recipe,
    with_layouts,
    with_pager,
)
from outliers.scrapers.selectors import parse_page, records_of, require_markup


class Recipe:
    """What to take from a site's pages. Make one with `load`, `from_examples` or TOML text."""

    def __init__(self, text: str, *, _label: str = "the recipe", _depth: int = 0) -> None:
        if not isinstance(text, str) or (text.endswith(".toml") and "=" not in text):
            raise OutliersError("Recipe() takes TOML text; use Recipe.load for a file")
        self._text = text
        self._levels, self._depth = parse_recipe(text, _label), _depth
        self._schema, self._layouts = self._levels[_depth].schema, self._levels[_depth].layouts

    @classmethod
    def load(cls, path: PathLike) -> "Recipe":
        try:
            return cls(Path(path).read_bytes().decode("utf-8-sig"), _label=str(path))
        except OSError as error:
            raise OutliersError(f"cannot read the recipe {path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise OutliersError(f"{path} is not UTF-8 text; save the recipe as UTF-8") from error

    @classmethod
    def from_examples(
        cls,
        html: str | bytes,
        examples: Mapping[str, str | Sequence[str]],
        *,
        repeated: bool = False,
    ) -> "Recipe":
        """Make a recipe from values that stand on a page. A list of examples makes a list field.

        With `repeated`, the page holds many records, and the examples come from one or more.
        """
        if not examples or not isinstance(examples, Mapping):
            raise OutliersError('give a value of each field, such as {"price": "$19.99"}')
        return cls(str(recipe_from(html, examples, repeated=repeated)))

    def save(self, path: PathLike) -> None:
        write_text(path, self._text)

    def extract(self, html: str | bytes, *, url: str = "") -> list[dict[str, Any]]:
        """Return a page's records. A value that is missing or breaks its rule is None or [].

        Fields of type `url` are made absolute against `url`. No link is followed: a listing's
        records have theirs under `follow`.
        """
        require_markup(html, "extract")
        page = parse_page(html)
        extraction = extract_page(page, url, self._schema, self._layouts, None, FieldPaths())
        return finished(extraction, self._schema.for_values(extraction.records, None))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Recipe for {', '.join(names_of(self))}>"


def recipe_from(
    page: str | bytes,
    examples: Mapping[str, str | Sequence[str]],
    *,
    repeated: bool,
    others: Sequence[str] = (),
) -> Recipe:
    """`others` are pages of the same kind, which show whether markup or JSON is steadier."""
    values = {name: texts_in(given) for name, given in examples.items()}
    lists = [name for name, given in examples.items() if isinstance(given, list | tuple)]
    derived = steadiest_layout(page, values, repeated=repeated, lists=lists, others=others)
    if repeated:  # Several examples may also be one value from each of several records.
        records = records_of(parse_page(page), derived.fields, derived.each)
        lists = [name for name in lists if any(len(one[name]) > 1 for one in records)]
    return Recipe(new_recipe(derived, lists))


def item_of(recipe: Recipe) -> Recipe | None:
    """Return the recipe as it applies to the pages that this level's links lead to."""
    return Recipe(recipe._text, _depth=recipe._depth + 1) if recipe._schema.follows else None


def names_of(recipe: Recipe) -> list[str]:
    """Return the fields of a whole record: those from the listing, and then the item's."""
    return [name for level in recipe._levels for name in level.schema.kept_names]


def selectors_of(recipe: Recipe, *, every_level: bool = False) -> list[str]:
    layouts = [one for level in recipe._levels for one in level.layouts]
    return [
        text
        for layout in (layouts if every_level else recipe._layouts)
        for text in layout.fields.values()
    ]


def pager_of(recipe: Recipe) -> Pager | None:
    return recipe._levels[recipe._depth].pager


def schema_of(recipe: Recipe) -> RecordSchema:
    return recipe._schema


def layouts_of(recipe: Recipe) -> tuple[Layout, ...]:
    """Return the layouts, newest first."""
    return recipe._layouts


def with_layout(recipe: Recipe, layout: Layout, replaced: Layout | None = None) -> Recipe:
    """Put a layout first. The others stay, for pages that a rollout has not reached."""
    others = [other for other in recipe._layouts if other not in (layout, replaced)]
    text = with_layouts(recipe._text, [layout, *others][:MAX_LAYOUTS], recipe._depth)
    return Recipe(text, _depth=recipe._depth)


def with_next(recipe: Recipe, pager: Pager) -> Recipe:
    return Recipe(with_pager(recipe._text, pager, recipe._depth), _depth=recipe._depth)


def with_optional(recipe: Recipe, names: Sequence[str]) -> Recipe:
    """Let a recipe that was just made from examples do without these fields."""
    return Recipe(new_recipe(recipe._layouts[0], recipe._schema.lists, names))


def replace_recipe(path: PathLike, old: Recipe, new: Recipe) -> Path:
    """Write `new` in the place of `old`, and return where the old one is kept."""
    if str(Recipe.load(path)) != str(old):
        raise OutliersError(f"{path} was edited during the run, and is left as it is; run again")
    previous = Path(f"{path}.previous")
    old.save(previous)
    new.save(path)
    return previous
