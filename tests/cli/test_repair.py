import json
from pathlib import Path

import pytest

from outliers import repair
from outliers.scrapers.scraping.recipe import Recipe
from outliers.scrapers.verifying import Profile
from tests import shop
from tests.reports.browser import browser, visit  # noqa: F401
from tests.scrapers.repairing.pages import (
    KETTLE,
    LAMP,
    UNRELATED,
    new_listing,
    new_page,
    old_listing,
    old_page,
)

PRICE = ("--selector", "price=span.price")
PAGES = ("--old", "old.html", "--new", "new.html")
RECIPE = """version = 1

[fields]
name = "h1.product-name"
price = "span.price"  # with the currency sign
"""


def save(name, text):
    Path(name).write_text(text, encoding="utf-8")


@pytest.fixture(autouse=True)
def files(private_folders):
    save("old.html", old_page(KETTLE))
    save("new.html", new_page(LAMP))
    save("shop.toml", RECIPE)


def test_a_repair_is_shown_with_its_values(cli):
    result = cli("repair", *PRICE, *PAGES)
    assert result.code == 0
    assert "price: repaired" in result.out
    assert "'$54.00'" in result.out
    assert cli("repair", *PRICE, *PAGES, "--strict").code == 1


def test_json_and_pages_from_a_server(cli, serve):
    site = serve({"/a": new_page(KETTLE), "/b": new_page(LAMP)})
    pages = ("--new", site.url("/a"), "--new", site.url("/b"), "--old", "old.html")
    price = cli("repair", *PRICE, *pages, "--format", "json").json["fields"]["price"]
    assert (price["status"], price["values"]) == ("repaired", ["$19.99", "$54.00"])


def test_a_page_cached_before_the_redesign_is_asked_for_again(cli, serve):
    site = serve({"/a": old_page(LAMP)})
    arguments = ("repair", *PRICE, "--old", "old.html", "--new", site.url("/a"))
    assert "price: intact" in cli(*arguments).out
    site.pages["/a"] = new_page(LAMP)
    assert "price: repaired" in cli(*arguments).out


@pytest.mark.parametrize("good", ["good.csv", "good.jsonl", "profile.json"])
def test_good_records_or_a_profile_in_place_of_the_old_page(cli, good):
    save("good.csv", "Name;Price\nOak Reading Lamp;$54.00\nBlue Enamel Kettle;$19.99\n")
    save("good.jsonl", json.dumps(LAMP))
    Profile.build([{"price": f"${n}.50"} for n in range(5, 45)]).save("profile.json")
    result = cli("repair", *PRICE, "--new", "new.html", "--against", good, "--format", "json")
    assert result.json["fields"]["price"]["values"] == ["$54.00"]


def test_repeated_records(cli):
    save("old.html", old_listing([KETTLE, LAMP]))
    save("new.html", new_listing([LAMP, KETTLE]))
    fields = (*PRICE, "--selector", "name=a.name", "--each", "li.card")
    records = cli("repair", *fields, *PAGES, "--format", "json").json["records"]
    assert records == [{"price": [one["price"]], "name": [one["name"]]} for one in (LAMP, KETTLE)]


def test_write_keeps_comments_the_old_layout_and_the_previous_file(cli):
    assert cli("repair", "shop.toml", *PAGES).code == 0
    assert Path("shop.toml").read_text() == RECIPE
    assert cli("repair", "shop.toml", *PAGES, "--write").code == 0
    recipe = Recipe.load("shop.toml")
    assert "# with the currency sign" in str(recipe)
    assert Path("shop.toml.previous").read_text() == RECIPE
    for page in (old_page(LAMP), new_page(LAMP)):
        assert recipe.extract(page) == [{"name": LAMP["name"], "price": LAMP["price"]}]
    again = cli("repair", "shop.toml", *PAGES, "--write", "--strict")
    assert (again.code, again.err) == (0, "shop.toml needs no change.\n")


@pytest.mark.parametrize("page", [UNRELATED, new_page({**LAMP, "price": ""})])
def test_an_unresolved_repair_leaves_the_recipe_untouched(cli, page):
    save("new.html", page)
    result = cli("repair", "shop.toml", *PAGES, "--write")
    assert result.code == 1
    assert "price: unresolved" in result.out
    assert Path("shop.toml").read_text() == RECIPE


def test_the_change_record_keeps_page_text_as_text(cli, visit):  # noqa: F811
    name = "Kettle &lt;script&gt;alert(1)&lt;/script&gt; \x9b[31m"
    save("old.html", old_page({**KETTLE, "name": name}))
    head = '<meta name="cost" content="now $19.99">'
    save("new.html", new_page({**KETTLE, "name": name, "price": ""}, head=head))
    result = cli("repair", "shop.toml", *PAGES, "--report", "record.html")
    assert "\x9b" not in result.out
    assert 'meta[name="cost"]::attr(content)' in result.out
    price = cli("repair", "shop.toml", *PAGES, "--format", "json").json["fields"]["price"]
    assert price["sightings"][0]["id"] == "new.html"
    tab = visit("record.html", width=360)
    assert "<script>alert(1)</script>" in tab.inner_text(".repaired")
    assert tab.inner_text(".unresolved mark") == "$19.99"
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (PAGES, "either a RECIPE or --selector"),
        (("--selector", "a[rel=author]", *PAGES), "has no name"),
        ((*PRICE, *PRICE, *PAGES), "given twice"),
        (("--selector", "a=p[", *PAGES), "not valid CSS"),
        ((*PRICE, *PAGES, "--write"), "needs a RECIPE"),
        ((*PRICE, "--new", "new.html"), "--old"),
        (("shop.toml", "--new", "new.html"), "--against"),
        ((*PRICE, "--old", "old.html", "--new", "absent.html"), "absent.html"),
        ((*PRICE, "--old", "old.html", "--new", "notes.md"), "not an HTML page"),
        ((*PRICE, *PAGES, "--report", "old.html"), "also an input"),
        ((*PRICE, *PAGES, "--against", "other.csv"), "no field called price"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, message):
    save("other.csv", "a,b\n1,2\n")
    save("notes.md", "# Notes\n\nSome words.")
    result = cli("repair", *arguments)
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize("lacks_tags", [False, True])
def test_a_saved_profile_repairs_as_much_as_its_records(cli, lacks_tags):
    items = [shop.product(number) for number in range(40)]
    for item in items[::4] if lacks_tags else ():
        item["tags"] = []
    Profile.build(items).save("profile.json")
    save("shop.toml", shop.RECIPE)
    save("item.html", shop.new_page(items[7]))
    done = cli(
        "repair", "shop.toml", "--new", "item.html", "--against", "profile.json", "--format", "json"
    )
    assert done.json["records"] == [
        {name: value if name == "tags" else [value] for name, value in items[7].items()}
    ]


@pytest.mark.parametrize("later_price", [None, "$7.00"])
def test_a_profile_of_several_runs_still_knows_its_items(later_price):
    items = [shop.product(number) for number in range(40)]
    for item in items[::4]:
        item["tags"] = []
    later = [{**item, "price": later_price or item["price"]} for item in items[::2]] + items[1::2]
    profile = Profile.build(items).updated(later)
    selectors = {"name": "h1.title", "sku": "td.sku", "tags": "ul.tags li"}
    selectors["price"] = "span.price"
    for item in later[1], later[23]:
        tags = "".join(f"<i>{tag}</i>" for tag in item["tags"])
        page = f"<h1>{item['name']}</h1><b>{item['sku']}</b><u>{item['price']}</u><p>{tags}</p>"
        fixes = repair(selectors, new=page, against=profile)
        assert all("holds the old values" in fixes[name].reason for name in ("sku", "tags"))
        assert fixes.records == [
            {name: value if name == "tags" else [value] for name, value in item.items()}
        ]


def test_a_profile_of_a_whole_listing_repairs_one_of_its_pages():
    items = [shop.product(number) for number in range(40)]
    rows = [
        {"name": one["name"], "price": one["price"], "link": f"/p/{one['sku']}"} for one in items
    ]
    selectors = {"name": "a.name", "price": "span.price", "link": "a.name::attr(href)"}
    new = shop.listing(items[10:20], redesigned=True)
    fixes = repair(selectors, each="div.card", new=new, against=Profile.build(rows))
    assert fixes.records == [{name: [row[name]] for name in row} for row in rows[10:20]]
