import json
import random
from pathlib import Path

import pytest

from outliers import OutliersError, Recipe, repair
from outliers.scrapers.page_json import json_texts
from outliers.scrapers.repairing.json_fields import outline
from outliers.scrapers.repairing.json_fields.places import places_in
from outliers.scrapers.selectors import compile_selector, link_selector, parse_page
from tests.shop import new_page, old_page, product

SHOP = {"@type": "Organization", "name": "Hearth Supply"}


def linked(item, **changes):
    offer = {"@type": "Offer", "price": item["price"][1:], "priceCurrency": "USD"}
    data = {"@type": "Product", "name": item["name"], "sku": item["sku"], "offers": offer}
    return {key: value for key, value in (data | changes).items() if value is not None}


def script(data, attributes='type="application/ld+json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


def values(selector, page):
    return compile_selector(selector).values(parse_page(page))


KETTLE = product(0)
NEXT_DATA = 'id="__NEXT_DATA__" type="application/json"'


@pytest.mark.parametrize(
    "scripts",
    [
        script(SHOP) + script(linked(KETTLE)),
        script([SHOP, linked(KETTLE)]),
        script({"@graph": [SHOP, linked(KETTLE, **{"@type": ["https://schema.org/Product"]})]}),
        '<script type="application/ld+json">{broken</script>' + script(linked(KETTLE)),
    ],
)
def test_an_item_of_json_ld_is_found_however_it_is_wrapped(scripts):
    assert values("json-ld:Product $.name", scripts) == ["Copper kettle"]
    assert values("$.offers.price", scripts) == values("$..price", scripts) == ["12.10"]


@pytest.mark.parametrize(
    ("selector", "page", "found"),
    [
        ("$.a", ')]}\'\n{"a": [1.5, true, null, " x\\n y "]}', ["1.5", "true", "x y"]),
        ("$.a", '{"a": {"b": 1}}', []),
        ("$.a", '{"a": "</script><b>"}', ["</script><b>"]),
        ("script#__NEXT_DATA__ $.a", script({"a": 1}) + script({"a": 2}, NEXT_DATA), ["2"]),
        ("$.a", '<script>x = 1; window.__STATE__ = {"a": 3};</script>', ["3"]),
        ("div::attr(data-page) $.a", "<div data-page='{\"a\": 4}'></div>", ["4"]),
        ("$[?@['@type'] == 'Organization'].name", script(SHOP), ["Hearth Supply"]),
        ("a[title='1 $.a']", "<a title='1 $.a'>CSS</a>", ["CSS"]),
    ],
)
def test_what_a_path_gives(selector, page, found):
    assert values(selector, page) == found


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (
            "a:is(.x, .y), link[title='a,b']",
            "a:is(.x, .y)::attr(href), link[title='a,b']::attr(href)",
        ),
        ("//a | //link", "(//a | //link)/@href"),
        ("b::attr(data-url)", "b::attr(data-url)"),
    ],
)
def test_a_link_needs_no_href(given, meant):
    assert link_selector(given) == meant


def test_every_place_is_written_as_a_path_that_gives_its_values():
    draw = random.Random(0)
    keys = ["a", "name", "@type", "@graph", "it's", 'x"\\', "ü b", "1234", "\n"]

    def value(depth):
        if depth == 0 or draw.random() < 0.3:
            return draw.choice(["x", "it's", 'y"', 5, True, None])
        if draw.random() < 0.4:
            return [value(depth - 1) for _ in range(draw.randrange(3))]
        return {key: value(depth - 1) for key in draw.sample(keys, 2)}

    checked = 0
    for _ in range(60):
        root = parse_page(json.dumps({"top": value(4)}))
        for leaves in outline.Outline(json_texts(root)).families.values():
            for place in places_in(leaves):
                found = compile_selector(place.selectors()[-1]).values(root)
                assert {leaf.text for leaf in place.leaves} <= set(found)
                checked += 1
    assert checked > 100


PATHS = {"name": "$.name", "sku": "$.sku", "price": "$.offers.price"}


@pytest.mark.parametrize("item", [KETTLE, product(7)])
@pytest.mark.parametrize(
    "change",
    [
        lambda one: linked(one, name=None, title=one["name"], sku=None, mpn=one["sku"]),
        lambda one: linked(one, offers={"price": {"amount": one["price"][1:], "currency": "USD"}}),
        lambda one: linked(one, offers=[linked(one)["offers"]]),
        lambda one: {"data": {"product": linked(one)}},
        lambda one: linked(one, sku=None, specs=[{"name": "sku", "value": one["sku"]}]),
    ],
)
def test_a_key_that_was_renamed_or_moved_is_repaired(change, item):
    fixes = repair(PATHS, old=json.dumps(linked(KETTLE)), new=json.dumps(change(item)))
    expected = {"name": [item["name"]], "sku": [item["sku"]], "price": [item["price"][1:]]}
    assert fixes.records == [expected]


PEARS = {"id": 1, "name": "Poached pears", "prepTime": "PT5M", "cookTime": "PT20M"}
SOUP = {"id": 2, "name": "Leek soup with cream and chives", "prepTime": "PT15M", "cookTime": "PT1H"}


def soup(without, **more):
    return {key: value for key, value in SOUP.items() if key != without} | more


@pytest.mark.parametrize("has_old_page", [True, False])
@pytest.mark.parametrize(
    ("key", "new", "path"),
    [
        ("name", soup("name", attributes={"name": SOUP["name"]}), "$.attributes.name"),
        ("name", {"recipe": SOUP}, "$.recipe.name"),
        ("name", soup("name", name=[{"name": SOUP["name"]}]), "$.name[*].name"),
        ("prepTime", soup("prepTime", prepTime_v2="PT15M"), "$.prepTime_v2"),
        ("prepTime", soup("prepTime"), None),
        ("name", soup("name", author={"id": 7, "name": "Ada Byron"}), None),
        ("name", soup("name", author={"name": "Ada Byron"}), None),
    ],
)
def test_the_keys_alone_tell_where_another_items_field_went(key, new, path, has_old_page):
    known = {"old": json.dumps(PEARS)}
    if not has_old_page:
        known = {"against": [{name: PEARS[name] for name in ("id", "cookTime", key)}]}
    fixes = repair(
        {name: f"$.{name}" for name in ("id", "cookTime", key)}, new=json.dumps(new), **known
    )
    assert fixes[key].selector == path


def test_a_removed_key_is_not_replaced_by_its_twin():
    old = {"title": "Pears", "datePublished": "2024-05-01", "dateModified": "2024-05-01"}
    new = json.dumps({"title": "Pears", "dateModified": "2024-05-01"})
    fix = repair({"date": "$.datePublished"}, old=json.dumps(old), new=new)["date"]
    assert (fix.status, fix.sightings[0].path) == ("unresolved", "$.dateModified")


@pytest.mark.parametrize(
    ("offers", "found"),
    [
        ({"price": "9.99", "listPrice": "12.10"}, ["9.99"]),
        ({"wasPrice": "12.10"}, []),
        ({"priceInCents": 1210}, []),
        ({"weight": "1.25"}, []),
    ],
)
def test_another_figure_is_not_taken_for_the_price(offers, found):
    old, new = json.dumps(linked(KETTLE)), json.dumps(linked(KETTLE, offers=offers))
    assert repair(PATHS, old=old, new=new)["price"].values == found


def test_a_path_that_slips_to_another_item_is_repaired():
    old, new = ({"@graph": items} for items in ([linked(KETTLE), SHOP], [SHOP, linked(product(3))]))
    fix = repair({"name": "$['@graph'][0].name"}, old=script(old), new=script(new))["name"]
    assert (fix.status, fix.values) == ("repaired", [product(3)["name"]])


def test_an_error_is_no_new_version_of_the_reply():
    new = json.dumps({"error": {"name": "Rate limited", "retry": "12.50"}})
    fixes = repair(PATHS, old=json.dumps(linked(KETTLE)), new=new)
    assert {fix.status for fix in fixes.values()} == {"unresolved"}


def test_records_are_not_replaced_by_related_ones():
    rows, related = ([linked(product(n)) for n in part] for part in (range(5), range(5, 9)))
    old = json.dumps({"items": rows, "related": related})
    moved = repair(
        PATHS, each="$.items", old=old, new=json.dumps({"related": related, "hits": rows})
    )
    assert moved.each.selector == "$.hits[*]" and len(moved.records) == 5
    assert (
        repair(PATHS, each="$.items", old=old, new=json.dumps({"related": related})).records == []
    )


def test_the_limit_on_values(monkeypatch):
    monkeypatch.setattr(outline, "MAX_VALUES", 3)
    assert repair({"a": "$.a"}, old='{"a": [1, 2, 3]}', new='{"a": [1, 2, 3]}')["a"].selector
    with pytest.raises(OutliersError, match="more than 3 values"):
        repair({"a": "$.a"}, old='{"a": [1, 2, 3]}', new='{"a": [1, 2, 3, 4]}')


def test_examples_prefer_json_ld_and_so_outlive_a_redesign():
    page = old_page(KETTLE) + script([SHOP, linked(KETTLE)])
    recipe = Recipe.from_examples(page, {"name": KETTLE["name"], "price": "12.10"})
    other = product(5)
    assert recipe.extract(new_page(other) + script(linked(other))) == [
        {"name": other["name"], "price": other["price"][1:]}
    ]


@pytest.mark.parametrize(
    ("markup", "example", "selector"),
    [
        ('<b class="price">$12.10</b>', "$12.10", "b.price"),
        ("<p>Now</p><p>$12.10</p>", "$12.10", "json-ld:Product $.offers.price"),
        ('<b class="price">USD</b>', "USD", "b.price"),
    ],
)
def test_markup_stays_if_it_is_steady_and_the_json_differs(markup, example, selector):
    recipe = Recipe.from_examples(markup + script(linked(KETTLE)), {"price": example})
    assert f'price = "{selector}"' in str(recipe)


def test_examples_find_the_records_of_a_reply():
    page = json.dumps({"total": 3, "hits": [{"doc": product(number)} for number in range(3)]})
    recipe = Recipe.from_examples(page, product(1), repeated=True)
    assert recipe.extract(page) == [product(number) for number in range(3)]
    with pytest.raises(OutliersError, match="'Lamp' is not in the JSON"):
        Recipe.from_examples(page, {"name": "Lamp"})


def test_a_page_that_is_only_a_script_is_scraped_and_healed(cli):
    def publish(key):
        for number in range(12):
            data = {"props": {"pageProps": {key: product(number)}}, "buildId": key}
            page = f'<div id="__next"></div>{script(data, NEXT_DATA)}<script src="/a.js"></script>'
            Path(f"pages/{number:02}.html").write_text(page)

    def scrape(*options):
        done = cli("scrape", "shop.toml", "pages", "--format", "json", *options)
        return done.code, [row["sku"] for row in done.json]

    Path("pages").mkdir()
    publish("product")
    good = scrape("--example", "name=Nordic teapot", "--example", "sku=HS-1037")
    assert good == (0, [product(number)["sku"] for number in range(12)])
    publish("item")
    assert scrape() == (1, []) and scrape("--heal") == good


def test_a_saved_reply_is_a_page_and_a_table_of_pages_is_not(cli):
    Path("reply.json").write_text(json.dumps(linked(KETTLE), indent=1))
    Path("pages.json").write_text(json.dumps([{"html": old_page(KETTLE) + script(linked(KETTLE))}]))
    Path("cut.json").write_text('{"sku": "HS')
    assert cli("scrape", "shop.toml", "reply.json", "--example", "sku=HS-1000").code == 0
    for name in ("reply.json", "pages.json"):
        assert json.loads(cli("scrape", "shop.toml", name).out)["sku"] == "HS-1000"
    assert "not valid JSON" in cli("scrape", "shop.toml", "cut.json").err
    Path("offer.toml").write_text('fields.offer = "$.offers"')
    assert "ends at an object" in cli("scrape", "offer.toml", "reply.json").err


def test_markup_and_json_ld_are_healed_together_and_two_shapes_are_no_rollout(cli):
    items = [product(number) for number in range(12)]

    def publish(design, data):
        for number, item in enumerate(items):
            Path(f"pages/{number:02}.html").write_text(design(item) + script(data(number, item)))

    def renamed(number, item):
        offer = {"amount": item["price"][1:]}
        return linked(item, offers=[offer] if number % 3 == 2 else offer)

    def scrape(*options):
        done = cli("scrape", "shop.toml", "pages", "--format", "json", *options)
        assert "rollout" not in done.err
        return done.code, done.json

    Path("pages").mkdir()
    Path("shop.toml").write_text("[fields]\nname = 'h1'\nprice = 'json-ld:Product $.offers.price'")
    publish(old_page, lambda number, item: linked(item))
    good = scrape()
    publish(new_page, renamed)
    assert scrape("--heal") == scrape("--strict") == scrape("--strict") == good
