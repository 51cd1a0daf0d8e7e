import json
import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from outliers.text.blocks import BREAK, split_blocks
from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.text.pages.markup import html_text
from outliers.text.pages.nesting import MAX_DEPTH, limit_nesting

PROSE = ("Pears ripen best off the tree, in a cool room. " * 12).strip()
MENU = "".join(f"<li><a href=/{number}>Department {number}</a>" for number in range(80))
both_ways = pytest.mark.parametrize("extract", ["main", "all"])


def read(html, extract="main"):
    return read_body(Body(html, "text/html"), extract)


@both_ways
@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ("<b>W</b>ord", ("Word",)),
        ("<table><tr><td>a</td><td colspan=999999999>b</td></table>c", ("a", "b", "c")),
        ("a<div>b</div>c<br>d<ul><li>e</ul>f", tuple("abcdef")),
        ("<li>a</li>b<dd>c</dd>d<dt>e</dt>f", tuple("abcdef")),
        ("<p>a\n\t b&nbsp;c<!-- d --><script>e</script><style>f</style>", ("a b c",)),
    ],
)
def test_blocks_end_where_a_browser_breaks_the_line(html, blocks, extract):
    assert read(html, extract).blocks == split_blocks(html_text(html)) == blocks


@pytest.mark.parametrize(
    "boilerplate",
    [
        f"<nav>{MENU}</nav>",
        f"<div class='col megaMenu'>{MENU}</div>",
        "<div id=sidebar>Archive</div>",
        "<div role=contentinfo>Imprint</div>",
        "<div style='display: none'>Thanks!</div>",
        "<form><label>Name</label><select><option>Peru</select></form>",
        f"<div class=cookie-banner>{'We use cookies to measure visits. ' * 60}</div>",
    ],
    ids=lambda html: html[:25],
)
def test_boilerplate_is_left_out_of_the_main_text_only(boilerplate):
    html = f"{boilerplate}<p>{PROSE}</p>"
    assert read(html).blocks == (PROSE,)
    assert len(read(html, "all").blocks) > 1
    assert len(split_blocks(html_text(html))) > 1


@both_ways
@pytest.mark.parametrize(
    "template",
    [
        "<form><nav><a href=/>Home</a></nav><p>{}</p></form>",
        "<header><p>{}</p></header>",
        "<footer><p>{}</p></footer>",
        "<main></main><p>{}</p>",
        "<main>Big sale</main><p>{}</p>",
        "<p>Hello</p><div class=content-sidebar-wrap><div class=social><p>{}</p></div></div>",
        '<noscript><iframe src="x"/></noscript><p>{}</p>',
        '<head><script src="x"/></head><p>{}</p>',
        "<div id=app></div><script src=a></script><noscript><p>{}</p></noscript>",
        "<p>Hello</p><section id=cookies><p>{}</p></section>",
        "<p>Hello</p><div class=sect1 id=footer><p>{}</p></div>",
        "<p>Which pear?</p><div class=comment><p>{}</p></div>",
    ],
)
def test_content_in_an_odd_place_is_kept(template, extract):
    content = read(template.format(PROSE), extract)
    assert PROSE in content.blocks and content.problem is None


def test_an_articles_heading_and_notes_stay_and_its_comments_go():
    html = (
        f"<header><h1>Pears</h1></header><p>{PROSE * 6}</p><aside class=footnote>Mostly.</aside>"
        "<div id=comments>First!</div>"
    )
    assert read(html).blocks == ("Pears", PROSE * 6, "Mostly.")


LUNCH = "<h2>Lunch</h2><div class=menu-item>Smoked eel, $12</div><p>Barley and leek broth, $8</p>"
RIGHTS = "<p>You may ask us to erase your booking history at any time, and free of charge.</p>"


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        (f"<main>{{}}<div class=lunch-menu>{LUNCH}</div></main>", True),
        (f"{{}}<div class=menu>{LUNCH}</div>", True),
        (f"<main>{{}}<div class=cookie-policy>{RIGHTS}</div></main>", True),
        (f"{{}}<div id=gdpr-rights><h2>Rights</h2>{RIGHTS}<a href=/>More</a></div>", True),
        (f"{{}}<div id=gdpr><h2>Rights</h2>{RIGHTS}<button>OK</button></div>", False),
        (f"<main>{{}}<div class=menu hidden>{LUNCH}</div></main>", False),
        (f"<main>{{}}<div class=menu><h2>Shop</h2>{MENU}</div></main>", False),
        (f"<main>{{}}<div class=advert>{LUNCH}</div></main>", False),
    ],
)
def test_a_box_named_after_its_subject_is_kept(box, is_kept):
    text = read(box.format(f"<p>{PROSE}</p>")).text
    assert (text != PROSE) == is_kept
    assert ("Smoked eel" in text or "booking history" in text) == is_kept


@pytest.mark.parametrize(
    "template",
    [
        "<main hidden>Sign in</main><main><p>{}</p></main>",
        "<p>A shop for all who like fruit</p><main hidden><p>{}</p></main>",
        "<p>A shop for all who like fruit</p><div style=visibility:hidden><p>{}</p></div>",
        "<x-page><template shadowrootmode=open><main><p>{}</p></main></template></x-page>",
        "<body><!--$?--><template id=B:0></template><main>Loading</main><!--/$-->"
        "<div hidden id=S:0><main><p>{}</p></main></div>",
        "<main><div id=S:0><p>{}</p><template id=B:0></template></div></main>",
    ],
)
def test_the_text_is_found_where_a_browser_will_show_it(template):
    assert PROSE in read(template.format(PROSE)).blocks


def test_no_mix_of_templates_breaks_the_tree():
    chance = random.Random(4)
    parts = [
        *(f"<template id={kind}:{number}></template>" for kind in "BP" for number in (0, 1)),
        *(f"<div hidden id=S:{number}>" for number in (0, 1)),
        *["<template shadowrootmode=open>", "</template>", "<slot>", "</slot>", "<!--$?-->"],
        *["<!--/$-->", "<main>", "</main>", "<div>", "</div>", "<nav>", "<h1>", "w ", "w "],
    ]
    for _ in range(1000):
        html = "".join(chance.choices(parts, k=20))
        assert read(html).text.count("w") <= html.count("w ")


STORY = [
    f"On day {day} the pickers filled {day * 7} crates before the rain came over the {hill} hill."
    for day, hill in enumerate(["north", "south", "east", "west", "far"], 1)
]


def with_data(shown, data, kind="ld+json"):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in shown)
    return f'<main>{paragraphs}</main><script type="application/{kind}">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("shown", "data", "kind"),
    [
        (STORY[:2], {"@graph": [{"articleBody": " ".join(STORY)}]}, "ld+json"),
        ([], {"articleBody": " ".join(STORY)}, "ld+json"),
        (STORY[:2], {"props": {"paragraphs": STORY}}, "json"),
        (STORY[:2], {"body": [{"text": paragraph} for paragraph in STORY]}, "json"),
        (STORY[:2], {"html": "".join(f"<p>{paragraph}</p>" for paragraph in STORY)}, "json"),
        (STORY, {"articleBody": " ".join(STORY)}, "ld+json"),
    ],
)
def test_the_rest_of_an_article_is_taken_from_the_pages_data(shown, data, kind):
    assert read(with_data(shown, data, kind)).text.split() == " ".join(STORY).split()


@pytest.mark.parametrize(
    "data",
    [{"articleBody": PROSE}, {"articleBody": " ".join(STORY), "isAccessibleForFree": "False"}],
)
def test_data_that_no_script_would_show_is_left_out(data):
    assert read(with_data(STORY[:2], data)).blocks == tuple(STORY[:2])


def test_a_short_page_is_not_replaced_by_its_menu():
    assert (
        read(f"<nav>{MENU}</nav><p>The orchard opens in May.").text == "The orchard opens in May."
    )


def test_a_page_of_links_alone_keeps_them():
    assert len(read(f"<nav>{MENU}</nav>").blocks) == 80


def test_a_page_of_links_that_waits_for_its_scripts_keeps_them():
    assert len(read(f"<form>Index<div style=display:none>{MENU}</div></form>").blocks) == 81


def test_title_and_meta_tags_are_read():
    content = read(
        "<title> Pears &amp;\n plums</title><meta name=Description content='All about'>"
        "<meta name=keywords content=fruit><svg><title>Icon</title></svg><p>Text"
    )
    assert (content.title, content.description) == ("Pears & plums", "All about fruit")
    assert content.blocks == ("Text",)


def depth_of(html):
    level, depth = [LexborHTMLParser(html).root], 0
    while level:
        level, depth = [child for node in level for child in node.iter()], depth + 1
    return depth


@pytest.mark.parametrize(
    "unit",
    ["<div>", "<div class=menu>", "<p><font size={}>", "<ul><li>", "<li><dd>", "<table><tr><td>"],
)
def test_thousands_of_unclosed_tags_are_flattened_and_their_text_kept(unit):
    html = "".join(f"{unit.format(number)}w{number} " for number in range(5000))
    assert depth_of(limit_nesting(html.encode())) <= 5 * MAX_DEPTH
    assert read(html).text.split() == [f"w{number}" for number in range(5000)]


def test_deep_nesting_that_is_closed_is_flattened_too():
    html = "<div>" * 20_000 + "Pears" + "</div>" * 20_000
    assert depth_of(limit_nesting(html.encode())) <= MAX_DEPTH + 2
    assert read(html).text == "Pears"


def test_text_after_a_stray_angle_bracket_is_not_read_as_attributes():
    words = [f"w{number}" for number in range(10_000)]
    assert read("<p>a <b " + " ".join(words)).text.split() == ["a", "<b", *words]


def test_an_ordinary_long_page_is_parsed_as_it_is():
    html = ("<div><p>a <b>b</b><br><img src='" + "x" * 9000 + "'></div>").encode() * 50
    assert limit_nesting(html) is html


def test_tag_soup_loses_no_word():
    chance = random.Random(2)
    tags = ["div", "p", "b", "span", "ul", "li", "h2", "a", "section", "font", "pre"]
    for length in [30] * 100 + [8000] * 2:
        words = [f"w{number}" for number in range(length)]
        html = "".join(f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}> {w} " for w in words)
        for text in (
            read(html).text,
            read(html, "all").text,
            " ".join(split_blocks(html_text(html))),
        ):
            assert text.split() == words


def test_splitting_blocks_equals_the_plain_way():
    chance = random.Random(3)
    for _ in range(500):
        text = "".join(chance.choices(f"ab é字  \n\t\r\v\x1f\x85\xa0\u2003\u3000{BREAK}", k=25))
        pieces = (" ".join(piece.split()) for piece in text.split(BREAK))
        assert split_blocks(text) == tuple(filter(None, pieces))
