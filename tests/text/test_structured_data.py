import pytest

from outliers.text.pages.structured_data import StructuredData, first_text


@pytest.mark.parametrize(
    "script", ["{}", "<!-- {} -->", "//<![CDATA[\n{}\n//]]>", "{};"], ids=lambda script: script[:4]
)
def test_json_ld_is_read_in_its_usual_wrappings(script):
    scripts = [script.format('{"name": "Pears\nand plums"}'), '{"broken": }']
    html = "".join(f"<script type='application/LD+json'>{text}</script>" for text in scripts)
    assert StructuredData(html).json_ld == [{"name": "Pears\nand plums"}]


def test_microdata_is_shaped_like_json_ld():
    html = """<div itemscope itemtype="https://schema.org/Product">
    <h1 itemprop="name headline">Ripe <b>pears</b></h1><img itemprop=image src=a.png>
    <p itemprop=offers itemscope itemtype="https://schema.org/Offer">
    <span itemprop=price content=2.50>£2.50</span><time itemprop=validFrom datetime=2024>now</time>
    </p></div><meta itemprop=dateModified content=2023>"""
    offer = {"@type": "Offer", "price": ["2.50"], "validFrom": ["2024"]}
    names = {"name": ["Ripe pears"], "headline": ["Ripe pears"]}
    assert StructuredData(html).microdata == [
        {"@type": "Product", **names, "image": ["a.png"], "offers": [offer]},
        {"dateModified": ["2023"]},
    ]


def test_open_graph_values_keep_their_order():
    html = "<meta property=og:image content=a><meta name=OG:image content=b><meta charset=utf-8>"
    assert StructuredData(html).meta == {"og:image": ["a", "b"]}


def test_an_items_own_value_comes_before_those_of_its_parts():
    item = {"comment": [{"dateModified": "2025"}], "dateModified": "2020"}
    assert first_text(item, "dateModified") == "2020"
    assert first_text(item, "author") is None
