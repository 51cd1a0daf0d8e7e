"""A scraper as a small file: a selector and rules for each field."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike, write_text
from outliers.scrapers.layouts import MAX_LAYOUTS, Layout, RecordSchema
from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.repairing.inputs.examples import texts_in
from outliers.scrapers.scraping.extraction import extract_page, finished
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.scraping.recipe_file import new_recipe, parse_recipe, with_layouts
from outliers.scrapers.selectors import parse_page, records_of, require_markup


class Recipe:
    """What to take from a site's pages. Make one with `load`, `from_examples` or TOML text."""

    def __init__(self, text: str, *, _label: str = "the recipe") -> None:
        if not isinstance(text, str) or (text.endswith(".toml") and "=" not in text):
            raise OutliersError("Recipe() takes TOML text; use Recipe.load for a file")
        self._text = text
        self._schema, self._layouts = parse_recipe(text, _label)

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
        values = {name: texts_in(given) for name, given in examples.items()}
        lists = [name for name, given in examples.items() if isinstance(given, list | tuple)]
        derived = derive_layout(html, values, repeated=repeated, lists=lists)
        if repeated:  # Several examples may also be one value from each of several records.
            records = records_of(parse_page(html), derived.fields, derived.each)
            lists = [name for name in lists if any(len(one[name]) > 1 for one in records)]
        return cls(new_recipe(derived, lists))

    def save(self, path: PathLike) -> None:
        write_text(path, self._text)

    def extract(self, html: str | bytes, *, url: str = "") -> list[dict[str, Any]]:
        """Return a page's records. A value that is missing or breaks its rule is None or [].

        Fields of type `url` are made absolute against `url`.
        """
        require_markup(html, "extract")
        extraction = extract_page(
            parse_page(html), url, self._schema, self._layouts, None, FieldPaths()
        )
        return finished(extraction, self._schema)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Recipe for {', '.join(self._schema.names)}>"


def schema_of(recipe: Recipe) -> RecordSchema:
    return recipe._schema


def layouts_of(recipe: Recipe) -> tuple[Layout, ...]:
    """Return the layouts, newest first."""
    return recipe._layouts


def with_layout(recipe: Recipe, layout: Layout) -> Recipe:
    """Put a layout first. The others stay, for pages that a rollout has not reached."""
    others = [other for other in recipe._layouts if other != layout]
    return Recipe(with_layouts(recipe._text, [layout, *others][:MAX_LAYOUTS]))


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
