import random

import parsel
import pytest

from outliers.errors import OutliersError
from outliers.scrapers.selectors import (
    MAX_SELECTOR_LENGTH,
    compile_selector,
    is_xpath,
    parse_page,
    records_of,
)
from tests.mistyping import mistyped

PAGE = """<h1> Blue
 <b>kettle</b><script>track()</script></h1><p></p>
<table><tr><td>Price<td>$19</table>
<ul><li><a href="/a">A</a><i>new</i><li><a href="/b">B</a></ul>"""


@pytest.mark.parametrize(
    "text",
    ["h1", ".a > b", "a[href^='/']", 'a[title="[1]"]', "child::text", r".w-1\/2", "a::attr(href)"],
)
def test_css_is_told_from_xpath(text):
    assert not is_xpath(text)


@pytest.mark.parametrize(
    "text",
    [
        "//a",
        "./a",
        ".",
        "..",
        "(//a)[1]",
        "td[2]",
        "a/@href",
        "@id",
        "text()",
        "td[.=1]",
        "parent::div",
    ],
)
def test_xpath_is_told_from_css(text):
    assert is_xpath(text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("h1", ["Blue kettle"]),
        ("h1::text", ["Blue"]),
        ("script", ["track()"]),
        ("p", []),
        ("a::attr(href)", ["/a", "/b"]),
        ("//a/@href", ["/a", "/b"]),
        ("table > tr > td:nth-child(2)", ["$19"]),
        ("normalize-space(//td)", ["Price"]),
        ("count(//li)", ["2.0"]),
        ("//td[re:test(., '[0-9]')]", ["$19"]),
    ],
)
def test_values(text, values):
    assert compile_selector(text).values(parse_page(PAGE)) == values


@pytest.mark.parametrize(
    "text",
    [
        *("li ::text", "h1::text, a::attr('href')", "ul ::attr(href)", "li:has(i) > a::text"),
        *("count(//li)", "boolean(//li)", "//li = 'C'", "string(//a/@href)", "//h1/text()[1]"),
        "//a[not(has-class('x'))]/@*",
    ],
)
def test_results_that_are_not_elements_are_those_of_parsel(text):
    page = parsel.Selector(PAGE)
    theirs = page.xpath(text) if is_xpath(text) else page.css(text)
    assert compile_selector(text).values(parse_page(PAGE)) == [t.strip() for t in theirs.getall()]


def test_the_number_of_nothing_is_no_value():
    assert compile_selector("number(//del)").values(parse_page(PAGE)) == []


def test_the_longest_selector():
    longest = "p.".ljust(MAX_SELECTOR_LENGTH, "a")
    assert compile_selector(longest).text == longest
    with pytest.raises(OutliersError, match="longer than 2,000"):
        compile_selector(longest + "a")


def test_a_mistyped_selector_runs_or_is_refused_in_one_line():
    draw, page, outcomes = random.Random(0), parse_page(PAGE), set()
    good = ["li:nth-child(2) > a::attr(href)", "//td[re:test(., '[0-9]')]/text()", "count(//li)"]
    found = ['//@*[has-class("a")]', "a:\\attr(href)"]
    found += [f"//td[re:test(., '{one}')]" for one in ("a{99999999999}", "(" * 900 + ")" * 900)]
    for text in found + [mistyped(draw.choice(good), draw) for _ in range(500)]:
        try:
            compile_selector(text).values(page)
            outcomes.add("ran")
        except OutliersError as error:
            outcomes.add(f"{len(str(error).splitlines())} line")
    assert outcomes == {"ran", "1 line"}


@pytest.mark.parametrize("text", ["", "p[", "//a[", "p:odd", "nothing(1)", "p::before"])
def test_a_bad_selector_is_a_clear_error(text):
    with pytest.raises(OutliersError, match="selector"):
        compile_selector(text)


def test_records_stay_in_step_when_a_field_is_missing():
    records = records_of(parse_page(PAGE), {"name": "a", "badge": "i"}, each="li")
    assert records == [{"name": ["A"], "badge": ["new"]}, {"name": ["B"], "badge": []}]


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 5000 + "<p>é</p>",
        "<p>é</p><a " + " ".join(f"w{n}" for n in range(40_000)) + ">",
        '<?xml version="1.0" encoding="latin-1"?><html><p>é</p>',
        '<noscript><iframe src="x"/></noscript><p>é</p>',
        "<meta charset=latin-1><p>é</p>".encode("latin-1"),
    ],
    ids=["deep", "runaway tag", "xhtml", "iframe", "bytes"],
)
def test_awkward_pages_keep_their_text(html):
    assert compile_selector("p").values(parse_page(html)) == ["é"]


@pytest.mark.parametrize("html", ["", b"", "<!-- x -->", '{"a": 1}'])
def test_a_page_without_elements_matches_nothing(html):
    assert compile_selector("h1").values(parse_page(html)) == []
