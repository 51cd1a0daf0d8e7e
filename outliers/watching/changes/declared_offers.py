"""The offers that a page declares to machines: in JSON-LD, microdata or Open Graph's tags."""

import math
import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from outliers.text.pages.structured_data import StructuredData
from outliers.watching.changes.offers import Price, Variant, price_from

MAX_VARIANTS = 500

_MAY_DECLARE = re.compile(r"ld\+json|itemprop|:price|:availability", re.IGNORECASE)
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
# schema.org's ItemAvailability, and Open Graph's words.
_IN_STOCK = {
    *("instock", "instoreonly", "onlineonly", "limitedavailability", "madetoorder"),
    *("preorder", "presale", "availablefororder"),
}
_SOLD_OUT = {"outofstock", "soldout", "discontinued", "backorder", "reserved", "oos"}
_NOT_THE_PRICE = re.compile("ListPrice|MSRP|Strikethrough|SRP|InvoicePrice")
_MAX_WRAPPERS = 4


def declared_offers(html: str) -> tuple[str, tuple[Variant, ...]]:
    """Return the product's name and its offers. A page that lists products has neither."""
    if not _MAY_DECLARE.search(html):
        return "", ()
    data = StructuredData(html)
    for items in (data.json_ld, data.microdata):
        products = [item for item in _main_items(items) if any(_variants(item))]
        names = {_text(product, "name") for product in products}
        if len(names) > 1:  # Related products may stand beside the page's own.
            title = " ".join(data.meta.get("og:title", ())) or _title(html)
            products = [one for one in products if (_text(one, "name") or "\0") in title][:1]
        if products:
            variants = [one for product in products for one in _variants(product)]
            return _text(products[0], "name"), _with_distinct_keys(variants[:MAX_VARIANTS])
    return "", _from_meta_tags(data.meta)


def _title(html: str) -> str:
    found = re.search(r"<title[^>]{0,200}>([^<]{0,500})", html, re.IGNORECASE)
    return " ".join(unescape(found[1]).split()) if found else ""


def _main_items(value: Any, depth: int = 0) -> Iterator[dict]:
    for item in _objects(value):
        yield item
        for wrapper in ("@graph", "mainEntity") if depth < _MAX_WRAPPERS else ():
            yield from _main_items(item.get(wrapper), depth + 1)


def _objects(value: Any) -> list[dict]:
    members = value if isinstance(value, list) else [value]
    flat = (one for member in members for one in (member if isinstance(member, list) else [member]))
    return [one for one in flat if isinstance(one, dict)]


def _variants(product: dict) -> Iterator[Variant]:
    for item in (product, *_objects(product.get("hasVariant"))):
        # Microdata often puts the price on the product itself, or leaves the offer by itself.
        is_own_offer = re.search("Product|Offer", str(item.get("@type", "Offer")))
        for outer in _objects(item.get("offers")) or ([item] if is_own_offer else []):
            for offer in _objects(outer.get("offers")) or [outer]:
                name = _text(offer, "name") or _text(item, "name")
                key = _text(offer, "sku") or _text(offer, "url") or _text(item, "sku") or name
                price, in_stock = _price(offer), _in_stock(_text(offer, "availability"))
                if price or in_stock is not None:
                    yield Variant(key, name, price, in_stock)


def _with_distinct_keys(variants: list[Variant]) -> tuple[Variant, ...]:
    """Offers that share a key go by price, so that another order of sellers is no change."""
    found: dict[str, Variant] = {}
    for variant in sorted(dict.fromkeys(variants), key=lambda one: one.price or (0,)):
        key = variant.key
        while key in found:
            key += "+"
        found[key] = variant._replace(key=key)
    return tuple(found.values())


def _price(offer: dict) -> Price | None:
    parts = _objects(offer.get("priceSpecification"))
    for part in (offer, *(p for p in parts if not _NOT_THE_PRICE.search(_text(p, "priceType")))):
        if amount := _text(part, "price") or _text(part, "lowPrice"):
            return _priced(amount, _text(part, "priceCurrency") or _text(offer, "priceCurrency"))
    return None


def _priced(text: str, currency: str) -> Price | None:
    """The standard asks for a decimal point, and shops also write 1.149,00 €."""
    price = Price(float(text), text) if re.fullmatch(r"[0-9]+\.[0-9]+", text) else price_from(text)
    if price is None or not 0 < price.amount < math.inf:  # Shops declare 0 for "ask us".
        return None
    number, currency = f"{price.amount:,.2f}".removesuffix(".00"), currency.upper()[:10]
    shown = _SIGNS[currency] + number if currency in _SIGNS else f"{number} {currency}".rstrip()
    return Price(price.amount, shown)


def _in_stock(availability: str) -> bool | None:
    word = re.sub(r"[\W_]", "", re.split("[/:]", availability.rstrip("/"))[-1]).lower()
    return True if word in _IN_STOCK else False if word in _SOLD_OUT else None


def _text(item: dict, name: str) -> str:
    value = item.get(name)
    value = value[0] if isinstance(value, list) and value else value
    value = value.get("@id", value.get("@value")) if isinstance(value, dict) else value
    if not isinstance(value, str | int | float):
        return ""
    return " ".join(unescape(str(value)[:300]).encode(errors="replace").decode().split())


def _from_meta_tags(meta: dict[str, list[str]]) -> tuple[Variant, ...]:
    def tag(name: str) -> str:
        return _text(meta, f"product:{name}") or _text(meta, f"og:{name}")

    amount = tag("sale_price:amount") or tag("price:amount")
    price = _priced(amount, tag("price:currency")) if amount else None
    in_stock = _in_stock(tag("availability"))
    return (Variant("", "", price, in_stock),) if price or in_stock is not None else ()
