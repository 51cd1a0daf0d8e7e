"""A product's price and stock, and what to say when they change."""

import re
from typing import NamedTuple

from outliers.scrapers.amounts import first_amount
from outliers.watching.changes import patterns

_PRICE = re.compile(patterns.PRICE, re.IGNORECASE)
_POINT_IN_THOUSANDS = re.compile(r"[^$£]*\d\.\d{3}(?!\d)[^$£]*")
_FORMER_PRICE = re.compile(
    r"\b(?:was|rrp|msrp|previously|originally|compare at|reduced from|uvp|statt|au lieu de|antes)"
    rf"(?: price)?:? ?(?:{patterns.PRICE})",
    re.IGNORECASE,
)
_SECOND_AMOUNT = re.compile(
    rf"(?:\b(?:regular|list|original|old) price|\b(?:you )?save):? ?(?:{patterns.PRICE})"
    rf"|(?:{patterns.PRICE}) off\b",
    re.IGNORECASE,
)

BACK_IN_STOCK, OUT_OF_STOCK = "back in stock", "out of stock"


class Price(NamedTuple):
    amount: float
    text: str


class Variant(NamedTuple):
    """One offer in a page's structured data, such as one size of a shoe."""

    key: str
    name: str
    price: Price | None
    in_stock: bool | None


class Offer(NamedTuple):
    """Shops let their structured data and their buy box drift apart, so both are kept."""

    name: str
    declared: tuple[Variant, ...] = ()
    shown: tuple[Price, ...] = ()
    """The prices in the buy box, the likeliest to be the product's own first."""
    in_stock_signs: tuple[str, ...] = ()
    sold_out_signs: tuple[str, ...] = ()
    can_order: bool = False
    """Whether a button to buy it can be pressed."""
    options: tuple[Variant, ...] = ()
    """The sizes or colours in the buy box's menus."""

    @property
    def price(self) -> Price | None:
        declared = [one.price for one in self.declared if one.price]
        for shown in self.shown:
            for price in declared:
                if shown.amount == price.amount:
                    return shown
        return self.shown[0] if self.shown else min(declared, default=None)


class OfferChange(NamedTuple):
    old: str
    new: str
    name: str
    price: Price | None = None
    """The new price, or None for a change of stock."""

    @property
    def headline(self) -> str:
        news = self.new if self.new in (BACK_IN_STOCK, OUT_OF_STOCK) else f"{self.old} → {self.new}"
        if self.price and not _PRICE.search(self.new):
            news = f"price {self.old} became {self.new}"
        return f"{self.name}: {news}" if self.name else news


def price_from(text: str) -> Price | None:
    """Read an amount as a shop writes it, where 1.149 € is over a thousand."""
    amount = first_amount(text[:100], "," if _POINT_IN_THOUSANDS.fullmatch(text[:100]) else ".")
    return None if amount is None else Price(abs(amount), text)


def prices_in(text: str) -> list[Price]:
    """Return the amounts that have a currency."""
    return [price for found in _PRICE.finditer(text) if (price := price_from(found[0]))]


def without_former_prices(text: str) -> str:
    """Leave "Now $14" of "Was $19 Now $14 Save $5". A "regular price" alone is today's."""
    text = _FORMER_PRICE.sub("", text).strip()
    rest = _SECOND_AMOUNT.sub("", text).strip()
    return rest if _PRICE.search(rest) else text


def offer_changes(old: Offer, new: Offer) -> list[OfferChange]:
    """What the buy box and the structured data both say is said once."""
    stock = _shown_stock_change(old, new) or _option_changes(old, new)
    changes = [*_shown_price_change(old, new), *stock]
    told = {change.price.amount if change.price else change.new for change in changes}
    for change in _declared_changes(old, new):
        if change.price and change.price.amount in {one.amount for one in old.shown[:1]}:
            continue  # It only caught up with the buy box.
        if (change.price.amount if change.price else change.new) not in told:
            changes.append(change)
    return changes


def _shown_price_change(old: Offer, new: Offer) -> list[OfferChange]:
    before, after = old.price, new.price
    if not (before and after and old.shown and new.shown) or sorted(old.shown) == sorted(new.shown):
        return []
    if len(old.shown) == len(new.shown):
        # A stale copy of the price, as in a sticky bar, must not hide the change.
        pairs = list(zip(old.shown, new.shown, strict=True))
        own = [(a, b) for a, b in pairs if a.amount == before.amount or b.amount == after.amount]
        before, after = next(
            ((a, b) for a, b in (*own, (before, after), pairs[0]) if a.amount != b.amount), pairs[0]
        )
    if before.amount == after.amount:
        return []
    return [OfferChange(before.text, after.text, new.name, after)]


def _shown_stock_change(old: Offer, new: Offer) -> list[OfferChange]:
    more_sold_out = len(new.sold_out_signs) - len(old.sold_out_signs)
    if not more_sold_out:
        is_flip = old.can_order != new.can_order
        return [_stock_change(new.name, new.can_order)] if is_flip else []
    fewer, more = (old, new) if more_sold_out > 0 else (new, old)
    if len(more.in_stock_signs) < len(fewer.in_stock_signs) or not fewer.sold_out_signs:
        return [_stock_change(new.name, more_sold_out < 0)]
    # It is one size or colour of several.
    sign = next((one for one in more.sold_out_signs if one not in fewer.sold_out_signs), "")
    option = option_name(sign) or "one option"
    return [_stock_change(f"{new.name} ({option})", more_sold_out < 0)]


def _option_changes(old: Offer, new: Offer) -> list[OfferChange]:
    earlier = {one.key: one.in_stock for one in old.options}
    return [
        _stock_change(f"{new.name} ({one.name})", bool(one.in_stock))
        for one in new.options
        if earlier.get(one.key, one.in_stock) != one.in_stock
    ]


def option_name(sign: str) -> str:
    """Return "M" for "M - sold out"."""
    return patterns.SOLD_OUT.sub("", sign).strip(" -–—:,()")


def _stock_change(name: str, in_stock: bool) -> OfferChange:
    if in_stock:
        return OfferChange(OUT_OF_STOCK, BACK_IN_STOCK, name)
    return OfferChange("in stock", OUT_OF_STOCK, name)


def _declared_changes(old: Offer, new: Offer) -> list[OfferChange]:
    earlier = {one.key: one for one in old.declared}
    pairs = [(earlier[one.key], one) for one in new.declared if one.key in earlier]
    if not pairs and len(old.declared) == len(new.declared):
        pairs = list(zip(old.declared, new.declared, strict=True))
    changes = []
    for before, after in pairs:
        is_named = after.name not in ("", new.name) and len(new.declared) > 1
        name = f"{new.name} ({after.name})" if is_named else new.name
        if before.price and after.price and before.price.amount != after.price.amount:
            changes.append(OfferChange(before.price.text, after.price.text, name, after.price))
        if None not in (before.in_stock, after.in_stock) and before.in_stock != after.in_stock:
            changes.append(_stock_change(name, bool(after.in_stock)))
    return list(dict.fromkeys(changes))
