import json

import pytest

from outliers.watching.changes.offers import price_from
from tests.watching.changes.pages import ARTICLE, outcomes, page, verdict

CART, SOLD = "<button>Add to cart</button>", "<button disabled>Sold out</button>"


def shop(box="<p>$19</p>" + CART, head="", after="", wrapper="aside"):
    return (
        f"<html><head><title>Steel kettle | Alder</title>{head}</head><body>"
        f"<header><p>Free shipping over $50</p></header><main><h1>Steel kettle</h1>"
        f"<{wrapper}>{box}</{wrapper.split()[0]}>{ARTICLE.replace('h1', 'h2')}</main>{after}"
    )


def json_ld(*offers, **more):
    product = {"@type": "Product", "name": "Steel kettle", "offers": offers, **more}
    return f'<script type="application/ld+json">{json.dumps({"@graph": [product]})}</script>'


def offer(price=19, stock="InStock", currency="USD", **more):
    state = f"https://schema.org/{stock}"
    return {"price": price, "priceCurrency": currency, "availability": state, **more}


@pytest.mark.parametrize("wrapper", ["aside", "form", "div", "div class=related-sidebar"])
@pytest.mark.parametrize(
    ("old", "new", "news"),
    [
        (f"<p>$19</p>{CART}", f"<p>$18</p>{CART}", "$19 → $18"),
        (f"<p>$19</p>{CART}", f"<p><del>$19</del> <b>$15</b></p>{CART}", "$19 → $15"),
        (f"<p>1.149,00 €</p>{CART}", f"<p>999,00 €</p>{CART}", "1.149,00 € → 999,00 €"),
        (f"<p>$19</p>{SOLD}", f"<p>$19</p>{CART}", "back in stock"),
        (f"<p>$19</p>{CART}", "<p>$19</p><p>Currently unavailable.</p>", "out of stock"),
        (f"<p>$19</p>{CART.replace('n>A', 'n disabled>A')}", f"<p>$19</p>{CART}", "back in stock"),
        (
            "<p>19 €</p><input type=submit value='In den Warenkorb' disabled>",
            "<p>19 €</p><input type=submit value='In den Warenkorb'>",
            "back in stock",
        ),
        (f"<p>$19</p>{SOLD}", f"<p>$18</p>{CART}", "$19 → $18, back in stock"),
    ],
)
def test_the_buy_box_gives_the_news(old, new, news, wrapper):
    visit = verdict(shop(old, wrapper=wrapper), shop(new, wrapper=wrapper))
    assert visit.summary == f"Steel kettle: {news}"


MICRODATA = """<div itemscope itemtype="https://schema.org/Product"><meta itemprop=name
content="Steel kettle"><div itemprop=offers itemscope itemtype="https://schema.org/Offer">
<meta itemprop=price content={}><meta itemprop=priceCurrency content=EUR>
<link itemprop=availability href="https://schema.org/{}"></div></div>"""
TAGS = (
    "<meta property=product:price:amount content={}><meta property=og:price:currency content=SEK>"
)


@pytest.mark.parametrize(
    ("old", "new", "news"),
    [
        (json_ld(offer(75)), json_ld(offer("74.00")), ": $75 → $74"),
        (json_ld(offer(75, currency="")), json_ld(offer(74, currency="")), ": price 75 became 74"),
        (json_ld(offer(stock="OutOfStock")), json_ld(offer()), ": back in stock"),
        (
            json_ld({"lowPrice": "1.149,50"}),
            json_ld({"lowPrice": 999}),
            ": price 1,149.50 became 999",
        ),
        (
            json_ld({"priceSpecification": [{"price": 5, "priceCurrency": "GBP"}]}),
            json_ld({"priceSpecification": [{"price": 4.5, "priceCurrency": "GBP"}]}),
            ": £5 → £4.50",
        ),
        (
            json_ld(offer(sku="r", name="Red", stock="SoldOut"), offer(sku="b", name="Blue")),
            json_ld(offer(sku="b", name="Blue"), offer(sku="r", name="Red")),
            " (Red): back in stock",
        ),
        (MICRODATA.format(19, "InStock"), MICRODATA.format(19, "OutOfStock"), ": out of stock"),
        (TAGS.format(190), TAGS.format(180), ": 190 SEK → 180 SEK"),
    ],
)
def test_structured_data_alone_gives_the_news(old, new, news):
    visit = verdict(shop("", old), shop("", new))
    assert (visit.summary, len(visit.edits)) == (f"Steel kettle{news}", 1)


def test_a_price_by_the_heading_needs_no_button():
    assert verdict(shop("<p>$19</p>"), shop("<p>$18</p>")).summary == "Steel kettle: $19 → $18"


def test_what_the_box_and_the_data_both_say_is_said_once():
    pages = [shop(f"<p>${shown}</p>{CART}", json_ld(offer(n))) for shown, n in ((19, 19), (18, 18))]
    assert verdict(*pages).summary == "Steel kettle: $19 → $18"
    lagging = shop(f"<p>$18</p>{CART}", json_ld(offer(19)))
    assert outcomes(pages[0], lagging, pages[1]) == ["changed", "same"]


def test_a_page_that_needs_its_scripts_is_watched_by_its_data():
    app = "<title>Shop</title>{}<div id=root></div><script src=/app.js></script>"
    pages = (app.format(json_ld(offer(price))) for price in (19, 18))
    assert verdict(*pages).summary == "Steel kettle: $19 → $18"


def test_other_products_and_other_data_are_no_news():
    def related(*goods):
        cards = (f"<li><a href=/{name}>{name}</a><p>${n}</p>{sign}" for name, n, sign in goods)
        return f"<div class=related><ul>{''.join(cards)}</ul></div>"

    old = shop(head=json_ld(offer(), review=1), after=related(("Lid", 5, CART), ("Pan", 9, SOLD)))
    new = shop(head=json_ld(offer(), review=2), after=related(("Urn", 7, CART), ("Wok", 8, CART)))
    assert outcomes(old, new) == ["noise"]


def test_an_ignore_rule_covers_the_offer():
    assert outcomes(shop(), shop(f"<p>$18</p>{CART}"), ignore=[r"/\$\d+/"]) == ["same"]


@pytest.mark.parametrize("selector", [None, "button"])
def test_a_button_that_can_now_be_pressed_alerts_on_any_page(selector):
    pages = (page(f"<button {state}>Book a place</button>") for state in ("disabled", ""))
    assert outcomes(*pages, selector=selector) == ["changed"]
    assert outcomes(page("<button disabled>Next</button>"), page("<button>Next</button>")) == [
        "same"
    ]


@pytest.mark.parametrize("selector", ["script", "//script/text()", "$..price"])
def test_a_selected_script_is_read_as_json(selector):
    pages = (shop("", json_ld(offer(price), description="x" * 200)) for price in (75, 74))
    assert "price 75 became 74" in verdict(*pages, selector=selector).summary


@pytest.mark.parametrize(
    "offers", [7, [[None]], {"price": "9" * 400}, {"price": {"a": 1}}, {"offers": {"price": []}}]
)
def test_odd_structured_data_is_no_offer(offers):
    assert outcomes(shop(head=json_ld(offers)), shop(head=json_ld(offers, name=[1]))) == ["same"]


@pytest.mark.parametrize(
    ("text", "amount"),
    [("1.149 €", 1149), ("$1,149", 1149), ("$3.459", 3.459), ("1 149,50 zł", 1149.5)],
)
def test_amounts(text, amount):
    assert price_from(text).amount == amount


@pytest.mark.parametrize(
    ("old", "new", "news"),
    [
        ("<p>$19<sup>99</sup></p>", "<p>$14<sup>50</sup></p>", "$19.99 → $14.50"),
        ("<p>1.299<sup>00</sup> €</p>", "<p>999<sup>00</sup> €</p>", "1.299,00 € → 999.00 €"),
        ("<p><del>$19</del> $14</p>", "<p>$19</p>", "$14 → $19"),
        ("<p>Regular price $19</p>", "<p>Was $19</p><p>Now $14</p>", "$19 → $14"),
    ],
)
def test_raised_cents_and_former_prices(old, new, news):
    summary = verdict(shop(old + CART), shop(new + CART)).summary
    assert summary == f"Steel kettle: {news}"


@pytest.mark.parametrize("gone", ["<option disabled>M", "<option>M - sold out"])
def test_one_size_comes_back(gone):
    menu = "<p>$19</p><select><option disabled selected>Size<option>S{}</select>" + CART
    pages = [shop(menu.format(option)) for option in (gone, "<option>M")]
    assert verdict(*pages).summary == "Steel kettle (M): back in stock"
    assert verdict(*reversed(pages)).summary == "Steel kettle (M): out of stock"


def test_a_restock_in_a_listing_that_is_named_like_boilerplate():
    def listing(name, sign):
        cards = f"<li><a href=/a>{name}</a><p>$5</p>{sign}<li><a href=/b>Pan</a><p>$9</p>{CART}"
        return page(beside=f"<div class=related><ul>{cards}</ul></div>")

    visit = verdict(listing("Lid", SOLD), listing("Lid", CART))
    assert visit.summary == 'Lid: "Sold out" became "Add to cart"'
    assert outcomes(listing("Lid", SOLD), listing("Urn", CART)) == ["noise"]


def test_a_name_that_is_only_styled_as_a_heading():
    form = "<title>Steel kettle | Alder</title><div class=name>Steel kettle</div><p>${}</p>" + CART
    assert verdict(form.format(19), form.format(18)).summary == "Steel kettle: $19 → $18"
