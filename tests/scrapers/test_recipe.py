import gzip
import json
import random
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.scrapers.layouts import MAX_LAYOUTS, Layout, Pager
from outliers.scrapers.scraping.memory import GoodPage, load_memory, memory_path
from outliers.scrapers.scraping.recipe import (
    Recipe,
    item_of,
    layouts_of,
    names_of,
    pager_of,
    replace_recipe,
    schema_of,
    with_layout,
)
from outliers.scrapers.scraping.recipe_file import MAX_RECIPE_LENGTH
from outliers.scrapers.verifying import Profile
from tests.mistyping import mistyped
from tests.shop import RECIPE, listing, new_page, old_page, product

SAMPLE = Path(__file__).parents[1] / "formats" / "recipe-1.toml"


def test_a_recipe_from_examples_reads_other_pages():
    Recipe.from_examples(old_page(product(1)), product(1)).save("made.toml")
    assert Recipe.load("made.toml").extract(old_page(product(8))) == [product(8)]


def test_repeated_records_attributes_and_rules():
    recipe = Recipe("""
        each = "div.card"
        [fields]
        link = { selector = "a::attr(href)", type = "url" }
        price = { selector = ".//span/text()", max = 20 }
    """)
    assert recipe.extract(listing([product(0), product(2)]), url="https://shop.example/all") == [
        {"link": "https://shop.example/p/HS-1000", "price": "$12.10"},
        {"link": "https://shop.example/p/HS-1074", "price": None},
    ]


def test_a_page_is_read_in_one_layout_though_the_other_matches_in_part():
    recipe = Recipe('[fields]\nname = ["h2", "h1"]\nprice = ["b", "i"]')
    pages = "<h1>Old</h1><i>1</i><h2>Related</h2>", "<h1>Shop</h1><h2>New</h2><b>2</b>"
    assert [recipe.extract(page) for page in (*pages, "<h2>Mixed</h2><i>3</i>")] == [
        [{"name": name, "price": price}]
        for name, price in zip(("Old", "New", "Mixed"), "123", strict=True)
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_new_layouts_keep_the_comments_and_the_latest_layouts(line_end):
    text = '[fields]\nkept = "p" # a\nname = [\n  "h1", # b\n]\nprice.selector = "i" # c\n'
    recipe = Recipe(text.replace("\n", line_end))
    added = [Layout({"kept": "p", "name": f'[x="{n}"]', "price": f"b.n{n // 2}"}) for n in range(7)]
    recipe = with_layout(recipe, added[0])
    assert all(comment in str(recipe) for comment in ('"p" # a', '"h1", # b', "# c"))
    for layout in added[1:]:
        recipe = with_layout(recipe, layout)
    assert list(layouts_of(recipe)) == added[::-1][:MAX_LAYOUTS]


def test_an_edit_during_the_run_is_not_overwritten():
    Path("shop.toml").write_text(RECIPE + "# mine\n")
    with pytest.raises(OutliersError, match="edited during the run"):
        replace_recipe("shop.toml", Recipe(RECIPE), Recipe(RECIPE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no fields"),
        ("[fields]\nname = h1", "single quotes"),
        ('version = 3\n[fields]\nname = "h1"', "newer"),
        ('name = "h1"', "unknown 'name'"),
        ('[fields]\nname = "h1["', "name: the selector"),
        ("[fields]\nname = 3", "selector in quotes"),
        ('[fields.name]\nselecter = "h1"', "unknown 'selecter'"),
        ('[fields.name]\nselector = "h1"\ntype = "money"', "no type 'money'"),
    ],
)
def test_a_faulty_recipe_names_the_cause(text, message):
    with pytest.raises(OutliersError, match=message):
        Recipe(text)


def test_the_limits_of_a_recipe():
    def with_selectors(count):
        return Recipe(f"[fields]\nname = {[f'p.n{number}' for number in range(count)]}")

    assert len(layouts_of(with_selectors(MAX_LAYOUTS))) == MAX_LAYOUTS
    with pytest.raises(OutliersError, match="at most 5 layouts"):
        with_selectors(MAX_LAYOUTS + 1)
    longest = (RECIPE + "#").ljust(MAX_RECIPE_LENGTH)
    assert str(Recipe(longest)) == longest
    with pytest.raises(OutliersError, match="too long"):
        Recipe(longest + " ")


def test_a_mistyped_recipe_is_read_or_refused_in_one_line():
    draw, outcomes = random.Random(0), set()
    for _ in range(150):
        try:
            Recipe(mistyped(SAMPLE.read_text(), draw)).extract(old_page(product(1)))
            outcomes.add("read")
        except OutliersError as error:
            outcomes.add(f"{len(str(error).splitlines())} line")
    assert outcomes == {"read", "1 line"}


NEW = Layout(
    {
        "name": "h2.heading",
        "sku": ".//dd[@class='code']",
        "tags": "a.chip, ul.tags li",
        "price": "dd.amount",
    },
    "main",
)
OLD = Layout(
    {**NEW.fields, "name": "h1.title", "sku": "td.sku", "price": "span.price::text"}, "div.product"
)


def test_a_version_1_recipe_opens_whole():
    recipe = Recipe.load(SAMPLE)
    assert layouts_of(recipe) == (NEW, OLD)
    schema = schema_of(recipe)
    assert (schema.names, schema.lists) == (("name", "sku", "tags", "price"), {"tags"})
    assert schema.rules.as_json() == {
        "records": {"min": 1, "max": 2},
        "fields": {
            "name": {"required": True},
            "sku": {"required": True, "type": "text", "pattern": r"HS-\d+"},
            "tags": {},
            "price": {"required": True, "min": 1, "max": 500},
        },
    }
    for page in (old_page, new_page):
        assert recipe.extract(page(product(4))) == [product(4)]


def test_a_version_1_memory_opens_whole():
    memory, items = load_memory(SAMPLE), [product(number) for number in range(3)]
    assert memory.pages == [
        GoodPage("2.html", new_page(items[2]), NEW),
        GoodPage("0.html", old_page(items[0]), OLD),
        GoodPage("1.html", old_page(items[1]), OLD),
    ]
    assert memory.records == {f"{number}.html": [item] for number, item in enumerate(items)}
    assert memory.layouts == memory.in_use == [NEW, OLD]
    assert memory.profile == Profile.build(items)


def save_edited_memory(edit):
    data = json.loads(gzip.decompress(memory_path(SAMPLE).read_bytes()))
    edit(data)
    Path("shop.toml.memory").write_bytes(gzip.compress(json.dumps(data).encode()))


def test_a_newer_memory_is_refused():
    save_edited_memory(lambda data: data.update(version=3))
    with pytest.raises(OutliersError, match="a newer outliers"):
        load_memory("shop.toml")


def test_a_damaged_memory_is_used_or_refused(cli):
    draw, codes = random.Random(0), set()
    Path("shop.toml").write_text(SAMPLE.read_text())
    Path("page.html").write_text(old_page(product(0)))

    def damage(part):
        key = draw.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if part[key] and isinstance(part[key], dict | list) and draw.random() < 0.8:
            damage(part[key])
        else:
            part[key] = draw.choice([None, [], {}, "", 0, "p[", [[]], {"a": 1}])

    for _ in range(40):
        save_edited_memory(damage)
        codes.add(cli("scrape", "shop.toml", "page.html").code)
    assert codes == {0, 2}


def test_a_version_2_recipe_and_its_memory_open_whole():
    path = SAMPLE.with_name("recipe-2.toml")
    recipe, memory = Recipe.load(path), load_memory(path)
    assert layouts_of(recipe) == (
        Layout({"date": "time", "follow": "h2 a::attr(href)"}, "article.post"),
    )
    assert pager_of(recipe) == Pager(("a.more::attr(href)", "a.older::attr(href)"))
    assert pager_of(item_of(recipe)) == Pager(("script#state $.cursor",), "after")
    assert names_of(recipe) == ["date", "title", "author"]
    ((first, second),) = memory.next.items()
    assert second == f"{first}page/2/" and len(memory.records[first]) == 4
    assert memory.item.in_use == [layouts_of(item_of(recipe))[1]]
    assert len(memory.item.profile.fields["title"].sample) == 5


def test_a_recipe_that_needs_nothing_new_stays_at_version_1(cli):
    Path("page.html").write_text(old_page(product(0)))
    cli("scrape", "shop.toml", "page.html", "--example", "sku=HS-1000")
    assert Path("shop.toml").read_text().startswith("version = 1")
    assert json.loads(gzip.decompress(memory_path("shop.toml").read_bytes()))["version"] == 1
