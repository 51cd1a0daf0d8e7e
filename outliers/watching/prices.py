"""The price that a watch follows: a product's, or the one that the user selected."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from outliers.watching.changes import patterns
from outliers.watching.changes.json_blocks import JSON_TAGS
from outliers.watching.changes.judging import Judgement
from outliers.watching.changes.offers import (
    BACK_IN_STOCK,
    Price,
    price_from,
    prices_in,
    without_former_prices,
)
from outliers.watching.changes.snapshots import Block, Snapshot

_MAX_PRICE_TEXT_LENGTH = 200
_NUMBER = re.compile(patterns.NUMBER)


class PriceMove(NamedTuple):
    old: Price | None
    new: Price
    high: Price | None
    """The highest since the last alert about it, so that many small falls add up."""
    is_restock: bool = False


def price_of(snapshot: Snapshot, *, expected: bool) -> Price | None:
    """Of a selected list of prices, return the lowest. If one is `expected`, any number will do."""
    if snapshot.offer:
        return snapshot.offer.price
    is_list = all(block.is_followed for block in snapshot.blocks)
    is_short = snapshot.selected and (is_list or len(snapshot.text) <= _MAX_PRICE_TEXT_LENGTH)
    if snapshot.is_checksum or not (expected or is_short):
        return None
    blocks = [block for block in snapshot.blocks if block.zone in ("main", "side")]
    for any_number in (False, True) if expected and is_short else (False,):
        if prices := [price for block in blocks if (price := _price_in(block, any_number))]:
            return min(prices) if is_list else prices[0]
    return None


def _price_in(block: Block, any_number: bool) -> Price | None:
    text = without_former_prices(block.current_text)
    if block.tag in JSON_TAGS:
        text = text.removeprefix(f"{block.place}: ")
        any_number = any_number or "price" in block.place.lower().rpartition(".")[2]
        if any_number and re.fullmatch(r"[0-9]{1,30}(?:\.[0-9]+)?", text):
            return Price(float(text), text)
    if prices := prices_in(text):
        return prices[0]
    number = _NUMBER.search(text) if any_number else None
    return price_from(number[0]) if number else None


def price_moves(
    judgement: Judgement, snapshot: Snapshot, known: Sequence[Price], price: Price | None
) -> list[PriceMove]:
    """Return how the page's price moved, then how those of its variants or its list did.

    `known` holds the page's prices since the last alert about them, oldest first.
    """
    last = known[-1] if known else None
    is_restock = any(change.new == BACK_IN_STOCK for change in judgement.offer_changes)
    moves = [PriceMove(last, price, max(known, default=None), is_restock)] if price else []
    pairs = [(price_from(one.old), one.price) for one in judgement.offer_changes]
    followed = {block.text: block for block in snapshot.blocks if block.is_followed}
    for edit in judgement.edits if len(followed) > 1 else ():
        if edit.old and (block := followed.get(edit.new)):
            old = block._replace(text=edit.old, price_text=None)
            pairs.append((_price_in(old, True), _price_in(block, True)))
    return moves + [PriceMove(old, new, old) for old, new in pairs if old and new and new != price]
