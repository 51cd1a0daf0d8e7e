import pytest

from outliers.errors import OutliersError
from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.repairing.parsing.names import is_generated, module_stem
from outliers.scrapers.selectors import parse_page, records_of
from tests.scrapers.repairing.pages import (
    KETTLE,
    LAMP,
    RUG,
    as_lists,
    link_of,
    new_listing,
    new_page,
)


def test_selectors_from_one_item_serve_another():
    examples = as_lists(KETTLE) | {"features": KETTLE["features"][:2]}
    derived = derive_layout(new_page(KETTLE), examples)
    assert records_of(parse_page(new_page(RUG)), derived.fields) == [as_lists(RUG)]


def test_one_record_is_example_enough_for_a_listing():
    page = new_listing([KETTLE, LAMP, RUG])
    link = "https://hearth.example" + link_of(LAMP)
    derived = derive_layout(page, {"price": ["$54.00"], "link": [link]}, repeated=True)
    assert records_of(parse_page(page), derived.fields, derived.each) == [
        {"price": [item["price"]], "link": [link_of(item)]} for item in (KETTLE, LAMP, RUG)
    ]


def test_the_items_own_name_stays_out_of_a_selector():
    page = '<p id="ann-lee" class="by-ann-lee byline">Ann Lee</p><p>Another line</p>'
    assert derive_layout(page, {"who": ["Ann Lee"]}).fields == {"who": "p.byline"}


@pytest.mark.parametrize(
    ("examples", "repeated", "message"),
    [
        (["Teapot"], False, "'Teapot' is not on the page"),
        (["Enamel"], False, "only a part of 'Blue Enamel Kettle"),
        ([" "], False, "has no example"),
        (["$19.99", "Holds two litres"], False, "not in elements of one kind"),
        (["$19.99"], True, "not in a repeated record"),
    ],
)
def test_a_bad_example_is_explained(examples, repeated, message):
    with pytest.raises(OutliersError, match=message):
        derive_layout(new_page(KETTLE), {"field": examples}, repeated=repeated)


@pytest.mark.parametrize(
    "name",
    [
        "css-1x9k2f",
        "sc-bdVaJa",
        "hOUMxP",
        "_84eee",
        "post-31511",
        "Card_price__x7Yq2",
        "a1b2c3",
        "x9f3k",
        "e1abc23",
    ],
)
def test_generated_names(name):
    assert is_generated(name)


@pytest.mark.parametrize(
    "name",
    [
        "price",
        "card__title",
        "productName",
        "col-6",
        "h2",
        "sku",
        "entry-title--large",
        "ArticleBody",
    ],
)
def test_chosen_names(name):
    assert not is_generated(name)


def test_a_module_name_keeps_its_stem():
    assert module_stem("Card_price__x7Yq2") == "Card_price__"


def derived_records(page, examples, other=None, **options):
    layout = derive_layout(page, examples, **options)
    return records_of(parse_page(other or page), layout.fields, layout.each)


def test_a_heading_with_a_hidden_sign_beats_its_copy_in_a_menu():
    page = "<nav><a>Start</a><a>Lists: a tour</a></nav><h1><b>Lists</b>: a tour<a>¶</a></h1>"
    assert derive_layout(page, {"title": ["Lists: a tour"]}).fields == {"title": "h1"}


def test_a_table_whose_header_is_a_row_like_the_others():
    page = "<table><tr><th>Name<th>Cost<tr><td>Ash<td>$1<tr><td>Yew<td>$2</table>"
    assert derived_records(page, {"name": ["Ash"], "cost": ["$1"]}, repeated=True) == [
        {"name": ["Ash"], "cost": ["$1"]},
        {"name": ["Yew"], "cost": ["$2"]},
    ]


def test_labelled_rows_in_repeated_records():
    part = '<div class="tree"><h2>{}</h2><table>{}<tr><th>Leaf&nbsp;form:<td>{}</table></div>'
    page = part.format("Ash", "", "pinnate") + part.format("Yew", "<tr><th>Age:<td>900", "needle")
    assert derived_records(page, {"name": ["Ash"], "leaf": ["pinnate"]}, repeated=True) == [
        {"name": ["Ash"], "leaf": ["pinnate"]},
        {"name": ["Yew"], "leaf": ["needle"]},
    ]


def test_a_selector_by_label_gives_nothing_where_the_value_is_absent():
    page = "<h3>Links</h3><ul><li>Home<li>Help</ul><h3>Tags</h3>{}<h3>More</h3><ul><li>Bugs</ul>"
    tagged, bare = page.format("<ul><li>red<li>big</ul>"), page.format("<p>None yet</p>")
    assert derived_records(tagged, {"tags": ["red", "big"]}, bare) == [{"tags": []}]
