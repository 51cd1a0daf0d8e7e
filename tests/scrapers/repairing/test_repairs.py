import random

import parsel
import pytest
from bs4 import BeautifulSoup

from outliers.errors import OutliersError
from outliers.scrapers.repairing import repair
from outliers.scrapers.repairing.inputs import known_records
from outliers.scrapers.repairing.parsing import flat_tree
from outliers.scrapers.selectors import is_xpath
from outliers.scrapers.verifying import Profile
from tests.scrapers.repairing.pages import (
    KETTLE,
    LAMP,
    RUG,
    SELECTORS,
    UNRELATED,
    as_lists,
    framed,
    new_page,
    old_page,
)

OLD = old_page(KETTLE)


def values_of(fixes):
    return {name: fix.values for name, fix in fixes.items()}


def statuses_of(fixes):
    return {fix.status for fix in fixes.values()}


@pytest.mark.parametrize("item", [KETTLE, LAMP, RUG], ids=["same item", "lamp", "rug"])
def test_every_field_is_found_again(item):
    fixes = repair(SELECTORS, old=OLD, new=new_page(item))
    assert values_of(fixes) == as_lists(item)
    assert statuses_of(fixes) == {"repaired"}


@pytest.mark.parametrize("item", [KETTLE, RUG])
def test_selectors_that_still_work_are_left_alone(item):
    fixes = repair(SELECTORS, old=OLD, new=old_page(item))
    assert statuses_of(fixes) == {"intact"}
    assert {name: fix.selector for name, fix in fixes.items()} == SELECTORS
    assert values_of(fixes) == as_lists(item)


def test_unusual_values_in_unchanged_markup_are_no_redesign():
    def page(name, about):
        return framed(name, f'<h1>{name}</h1><div class="x1">{about}</div>')

    old = page("Blue Kettle", "<p>It turns through a full circle, and comes with a bulb.</p>" * 9)
    assert repair({"f": ".x1"}, old=old, new=page("Oak Lamp", "n/a"))["f"].status == "intact"


def test_unusual_values_under_a_new_label_are_not_the_field():
    def page(name, label, about):
        return framed(name, f'<h1>{name}</h1><dl><dt>{label}</dt><dd class="x1">{about}</dd></dl>')

    old = page("Blue Kettle", "Use", "<p>It turns through a full circle, and has a bulb.</p>" * 9)
    for label, status in [("Use", "intact"), ("Colour", "unresolved")]:
        new = page("Oak Lamp", label, "n/a")
        assert repair({"f": ".x1"}, old=old, new=new)["f"].status == status


def test_repaired_selectors_serve_other_items_in_parsel_and_beautifulsoup():
    other = new_page(RUG, extra="<dt>Colour</dt><dd>Sand</dd>")
    for name, fix in repair(SELECTORS, old=OLD, new=new_page(KETTLE)).items():
        page, selector = parsel.Selector(other), fix.selector
        found = page.xpath(selector) if is_xpath(selector) else page.css(selector)
        texts = found.getall() if name == "image" else found.xpath("string()").getall()
        assert texts == as_lists(RUG)[name]
        assert not any(hashed in selector for hashed in ("x7Yq2", "css-", "Kettle"))
        if not is_xpath(selector):
            soup = BeautifulSoup(other, "html.parser")
            assert len(soup.select(selector.partition("::")[0])) == len(texts)


def test_xpath_stays_xpath_and_text_nodes_stay_text_nodes():
    selectors = {
        "name": "normalize-space(//h1[@class='product-name'])",
        "price": "span.price::text",
        "image": "//img[@class='photo']/@src",
        "features": "//ul[@class='features']/li/text()",
    }
    page = new_page(KETTLE)
    fixes = repair(selectors, old=OLD, new=page)
    tree = parsel.Selector(page)
    assert tree.css(fixes["price"].selector).getall() == [KETTLE["price"]]
    for name in ("name", "image", "features"):
        assert tree.xpath(fixes[name].selector).getall() == as_lists(KETTLE)[name]


@pytest.mark.parametrize("known", [KETTLE, [LAMP, KETTLE, RUG]], ids=["one", "several"])
def test_known_values_do_in_place_of_the_old_page(known):
    assert values_of(repair(SELECTORS, against=known, new=new_page(KETTLE))) == as_lists(KETTLE)


def test_slightly_edited_text_is_still_a_fix_point():
    before = {**KETTLE, "features": ["1/4 cup of scale remover", "2 spare filters", "1 lid"]}
    after = {**KETTLE, "features": ["¼ cup of scale remover", "2 spare Filters.", "1 lid"]}
    fix = repair(SELECTORS, old=old_page(before), new=new_page(after))["features"]
    assert fix.values == after["features"]


def test_a_selector_that_matches_the_wrong_thing_is_not_intact():
    def page(*rows):
        cells = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows)
        return framed("Sizes", f"<table>{cells}</table>")

    old = page(("Width", "40 cm"), ("Height", "30 cm"))
    new = page(("Height", "55 cm"), ("Width", "62 cm"))
    fix = repair({"first": "tr:nth-child(1) td"}, old=old, new=new)["first"]
    assert (fix.status, fix.values) == ("repaired", ["62 cm"])
    assert "'55 cm'" in fix.reason


def test_a_price_that_was_cut_is_not_taken_from_the_struck_out_one():
    page = new_page({**KETTLE, "price": "$15.00"}).replace("$99.00", KETTLE["price"])
    assert repair(SELECTORS, old=OLD, new=page)["price"].values == ["$15.00"]


def test_json_ld_tells_which_of_several_figures_is_the_price():
    def page(name, price, markup):
        data = f'{{"@type": "Product", "name": "{name}", "offers": {{"price": {price}}}}}'
        return framed(name, markup, f'<script type="application/ld+json">{data}</script>')

    old = page("Kettle", 19.5, "<h1>Kettle</h1><i class=p>$19.50</i>")
    figures = "<p>$70.00</p><div><b>$54.00</b></div><u>$4.00</u>"
    fixes = repair({"cost": "i.p"}, old=old, new=page("Lamp", 54, f"<h1>Lamp</h1>{figures}"))
    assert fixes["cost"].values == ["$54.00"]


def test_a_value_that_lost_its_element_is_read_as_a_text_node():
    page = OLD.replace('<span class="price">$19.99</span>', "$19.99").replace(
        "Price:", "<b>Price:</b>"
    )
    assert repair(SELECTORS, old=OLD, new=page)["price"].values == ["$19.99"]


def test_a_page_nested_hundreds_deep():
    new = "<div>x" * 900 + "<b>Blue kettle, large</b>"
    fix = repair({"name": ".name"}, old="<p class=name>Blue kettle, large</p>", new=new)["name"]
    assert fix.values == ["Blue kettle, large"]


def test_an_attribute_may_move():
    page = new_page(KETTLE).replace('src="/media', 'src="/blank.gif" data-src="/media')
    assert repair(SELECTORS, old=OLD, new=page)["image"].selector.endswith("::attr(data-src)")


@pytest.mark.parametrize("item", [KETTLE, LAMP])
@pytest.mark.parametrize("name", ["price", "weight", "features"])
def test_content_that_is_gone_is_unresolved(item, name):
    fixes = repair(SELECTORS, old=OLD, new=new_page({**item, name: ""}))
    assert (fixes[name].status, fixes[name].selector, fixes[name].values) == (
        "unresolved",
        None,
        [],
    )
    assert fixes["name"].values == [item["name"]]


@pytest.mark.parametrize(
    "page",
    [
        UNRELATED,
        "",
        framed("Page not found", '<h1 class="product-name">Page not found</h1>'),
        "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>",
    ],
    ids=["another site", "empty", "gone", "wall"],
)
def test_nothing_is_learned_from_a_page_of_another_kind(page):
    fixes = repair(SELECTORS, old=OLD, new=page)
    assert statuses_of(fixes) == {"unresolved"}
    assert fixes.records == []


def test_another_shop_on_the_same_software_is_another_site():
    def page(host, name, menu):
        link = f'<link rel="canonical" href="https://{host}/p">'
        return f"{link}<nav>{menu}</nav><h1 class=t>{name}</h1>"

    old = page("www.hearth.example", "Blue Kettle", "Kitchen")
    assert repair({"t": ".t"}, old=old, new=page("hearth.example", "Oak Lamp", "Rooms"))["t"].values
    fix = repair({"t": ".t"}, old=old, new=page("www.forge.example", "Oak Lamp", "Rooms"))["t"]
    assert "another site" in fix.reason


def test_the_change_record_shows_where_the_old_content_went():
    head = '<meta property="product:price" content="$19.99">'
    fix = repair(SELECTORS, old=OLD, new=new_page({**KETTLE, "price": ""}, head=head))["price"]
    assert fix.status == "unresolved"
    assert fix.sightings[0].path.endswith('meta[property="product:price"]::attr(content)')
    scores = [candidate.score for candidate in fix.candidates]
    assert scores and scores == sorted(scores, reverse=True)


def test_one_selector_holds_on_all_the_new_pages():
    badge = '<div class="gift"><strong class="Buy_amount__x7Yq2">Gift wrap</strong></div></main>'
    pages = [new_page(KETTLE), new_page(LAMP).replace("</main>", badge), new_page(RUG)]
    fixes = repair(SELECTORS, old=OLD, new=pages)
    assert fixes.records == [as_lists(item) for item in (KETTLE, LAMP, RUG)]


def test_a_page_on_which_no_selector_holds_is_named():
    pages = [new_page(KETTLE), new_page({**LAMP, "price": ""})]
    fix = repair(SELECTORS, old=OLD, new=pages)["price"]
    assert fix.status == "unresolved"
    assert "page 2" in fix.reason


def test_a_field_that_was_optional_may_be_absent():
    pages = [new_page(KETTLE), new_page({**LAMP, "weight": ""})]
    fix = repair(SELECTORS, old=OLD, against=[{**RUG, "weight": None}], new=pages)["weight"]
    assert fix.values == [KETTLE["weight"]]


def test_old_records_crawled_again_confirm_or_refute_a_repair():
    items = [KETTLE, LAMP, RUG]
    pages = [new_page(item) for item in items]
    assert "3 of 3 pages" in repair(SELECTORS, old=OLD, against=items, new=pages)["price"].reason
    monthly = [new_page({**item, "price": f"$1{n}.00"}) for n, item in enumerate(items)]
    fix = repair(SELECTORS, old=OLD, against=items, new=monthly)["price"]
    assert fix.status == "unresolved"
    assert "0 of 3 pages" in fix.reason


def test_a_repair_must_keep_the_rules_of_the_profile():
    profile = Profile.build([KETTLE], rules={"fields": {"price": {"pattern": r"\$\d\d\.\d\d"}}})
    assert repair(SELECTORS, old=OLD, new=new_page(LAMP), against=profile)["price"].values
    fix = repair(SELECTORS, old=OLD, new=new_page(RUG), against=profile)["price"]
    assert fix.status == "unresolved"
    assert "rule" in fix.reason


def test_a_profile_alone_is_something_to_go_by():
    profile = Profile.build([{"price": f"${n}.50"} for n in range(5, 45)])
    fixes = repair({"price": "span.price"}, new=new_page(LAMP), against=profile)
    assert fixes["price"].values == [LAMP["price"]]


def test_a_selector_that_never_matched_does_not_stop_the_others():
    fixes = repair({**SELECTORS, "isbn": ".isbn"}, old=OLD, new=new_page(KETTLE))
    assert "matches nothing on the old page" in fixes["isbn"].reason
    assert fixes["price"].status == "repaired"


@pytest.mark.parametrize(
    ("selectors", "arguments", "message"),
    [
        ({}, {"old": OLD, "new": OLD}, "selectors by field name"),
        ({"a": "p["}, {"old": OLD, "new": OLD}, "field 'a'.*not valid CSS"),
        ({"a": 1}, {"old": OLD, "new": OLD}, "must be strings"),
        (SELECTORS, {"new": OLD}, "old page or known-good values"),
        (SELECTORS, {"old": OLD, "new": []}, "no new page"),
        (SELECTORS, {"old": OLD, "new": None}, "not NoneType"),
        (SELECTORS, {"old": "old.html", "new": OLD}, "not its address or path"),
        (SELECTORS, {"old": OLD, "new": [OLD] * 51}, "more than 50"),
        (SELECTORS, {"against": ["$19"], "new": OLD}, "takes a Profile, or records"),
        (SELECTORS, {"against": 5, "new": OLD}, "takes a Profile, or records"),
    ],
)
def test_bad_input_is_named(selectors, arguments, message):
    with pytest.raises(OutliersError, match=message):
        repair(selectors, **arguments)


@pytest.mark.parametrize("seed", range(40))
def test_on_any_tag_soup_a_fix_gives_what_its_selector_gives(seed):
    draw = random.Random(seed)
    parts = [
        *[
            "<p>",
            "</p>",
            "<li>",
            "<td>",
            "<tr>",
            "<table>",
            "</div>",
            "<b>",
            "</b>",
            "<br>",
            "<o:p>",
            "<h1>",
            "</h1>",
        ]
    ]
    parts += ['<div class="a b">', '<a href="/x" id="1">', "<i class='q\"r'>", "<!-- c -->"]
    parts += ["<dt>Cost:</dt>", "Blue kettle ", "$19.99", "é ", "Oak lamp for the hall"] * 2

    def soup():
        return "<body>" + "".join(draw.choices(parts, k=draw.randint(0, 50)))

    selectors = {"a": "p", "b": "//b/text()", "c": "a::attr(href)", "d": "count(//li)"}
    old = soup()
    new = draw.choice([soup(), old.replace("<p>", "<section>").replace("<b>", "<u>")])
    fixes = repair(selectors, old=old, new=new, each=draw.choice([None, None, "li"]))
    for name, fix in fixes.items():
        assert (fix.status == "unresolved") == (not fix.values) == (fix.selector is None)
        assert fix.values == [value for record in fixes.records for value in record.get(name, [])]


def test_a_label_that_lost_its_value_does_not_claim_the_next_row():
    def page(name, cell):
        rows = f"<tr><th>Status:</th>{cell}</tr><tr><th>File:</th><td>{name}.c</td></tr>"
        return framed(name, f"<h1>{name}</h1><table>{rows}</table>")

    old = page("alias", '<td class="state">Experimental</td>')
    assert repair({"status": ".state"}, old=old, new=page("proxy", ""))["status"].values == []


def test_a_list_that_only_a_hashed_class_sets_apart_is_still_found():
    def page(first, other):
        titles = [(first, "Synopsis"), *((other, one) for one in ("Options", "Notes", "Examples"))]
        parts = "".join(f'<div class="{name}"><h2>{title}</h2>Text</div>' for name, title in titles)
        return framed("Abort", f"<h1>Abort</h1>{parts}")

    old, new = page("lead", "part"), page("css-1x9k2f", "css-88ab1c")
    fix = repair({"parts": ".part h2"}, old=old, new=new)["parts"]
    assert fix.values == ["Options", "Notes", "Examples"]


def test_the_most_pages_and_fields():
    tiny = "<h1>Blue kettle</h1>"
    assert len(repair({"a": "h1"}, old=[tiny] * 50, new=[tiny] * 50).records) == 50
    selectors = {f"f{number}": "h1" for number in range(200)}
    assert statuses_of(repair(selectors, old=tiny, new=tiny)) == {"intact"}
    with pytest.raises(OutliersError, match="1 to 200 selectors"):
        repair(selectors | {"more": "h1"}, old=tiny, new=tiny)


def test_the_most_elements(monkeypatch):
    monkeypatch.setattr(flat_tree, "MAX_ELEMENTS", 10)
    page = "<h1>Blue kettle</h1>" + "<br>" * 7
    assert repair({"a": "h1"}, old=page, new=page)["a"].status == "intact"
    with pytest.raises(OutliersError, match="more than 10 elements"):
        repair({"a": "h1"}, old=page, new=page + "<br>")


def test_records_past_the_limit_are_not_read(monkeypatch):
    monkeypatch.setattr(known_records, "MAX_RECORDS", 2)
    known = iter([KETTLE, LAMP, RUG])
    assert values_of(repair(SELECTORS, against=known, new=new_page(LAMP))) == as_lists(LAMP)
    assert list(known) == [RUG]
