"""Find a product's buy box: the prices, stock notices and buttons around its heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from outliers.phrases import shortened
from outliers.watching.changes import patterns
from outliers.watching.changes.declared_offers import declared_offers
from outliers.watching.changes.html_blocks import DISABLED, HtmlBlock
from outliers.watching.changes.links import WITHIN_PAGE, is_own
from outliers.watching.changes.offers import (
    Offer,
    Price,
    Variant,
    option_name,
    prices_in,
    without_former_prices,
)
from outliers.watching.changes.snapshots import Block
from outliers.watching.changes.word_diffs import WORD

# Distances are in blocks, from the product's heading.
_MAX_BEFORE = 12
_MAX_AFTER = 250
_MAX_PRICE_DISTANCE = 60
_MAX_MENU_DISTANCE = 25
"""Some shops give their buy box a name that reads like a menu's."""
_MAX_CARD_BLOCKS = 15
_MAX_SIGN_WORDS = 9
_MAX_PRICE_LINE_WORDS = 14
_MAX_PRICE_TAG_WORDS = 2
_MAX_PRICES = 6
_MAX_NAME_LENGTH = 80
_MIN_NAME_LIKENESS = 1 / 3
_OTHER_PRODUCTS = re.compile(
    r"related|similar|recommend|also (?:like|bought|viewed|need)|bought together|recently viewed"
    r"|reviews|ähnliche|zubehör|aimerez|relacionados",
    re.IGNORECASE,
)
_OTHER_AMOUNT = re.compile(
    r"shipping|delivery|postage|versand|livraison|envío|subtotal|orders?\b|\bsave\b|\boff\b"
    r"|/ ?mo|month|payments|instal+ments|warranty|protection|\(\+",
    re.IGNORECASE,
)
_OTHER_SERVICE = re.compile(r"pick-?up|collect|abholung|hide|show|\?", re.IGNORECASE)


def offer_of(html: str, found: Sequence[HtmlBlock], title: str) -> Offer | None:
    """Return what a page offers, or None if it is not the page of one product."""
    name, declared = declared_offers(html)
    shown = [one for one in found if not one.hidden and one.block.zone != "advert"]
    anchor = _heading(shown, f"{name} {title}")
    if anchor is None:
        return Offer(shortened(name or title, _MAX_NAME_LENGTH), declared) if declared else None
    box = _box(shown, anchor)
    terse = [one for _, one in box if len(one.block.text.split()) <= _MAX_SIGN_WORDS]
    texts = [one.block.text for one in terse if one.block.tag != "option"]
    signs = [text for text in texts if not _OTHER_SERVICE.search(text)]
    sold_out = [text for text in signs if is_sold_out(text)]
    buttons = [text for text in signs if text not in sold_out and patterns.BUY.match(text)]
    notices = [text for text in signs if text not in sold_out and patterns.IN_STOCK.search(text)]
    prices = _prices(box)
    has_cart = any(map(patterns.ADD_TO_CART.match, signs))
    is_priced = prices and (sold_out or buttons or notices or _has_price_tag(box))
    if not (
        declared
        or has_cart
        or (is_priced and shown[anchor].block.tag == "h1")
        or (prices and sold_out)
    ):
        return None
    name = shortened(name or shown[anchor].block.text, _MAX_NAME_LENGTH)
    in_stock = (*buttons, *notices)
    return Offer(name, declared, prices, in_stock, tuple(sold_out), bool(buttons), _options(terse))


def _options(box: Sequence[HtmlBlock]) -> tuple[Variant, ...]:
    """An option that stands in several menus is in stock if any of them offers it."""
    in_stock: dict[str, bool] = {}
    for text in (one.block.text for one in box if one.block.tag == "option"):
        name = option_name(text.removesuffix(DISABLED))
        in_stock[name] = in_stock.get(name) or not is_sold_out(text)
    return tuple(Variant(name, name, None, state) for name, state in in_stock.items() if name)


def _has_price_tag(box: Sequence[tuple[int, HtmlBlock]]) -> bool:
    """Whether one price, and no list of them, stands by itself close to the heading."""
    near = [one.block for distance, one in box if distance <= _MAX_BEFORE]
    near = [one for one in near if one.zone != "boilerplate"]
    tags = [one for one in near if prices_in(_today(one)) and not _OTHER_AMOUNT.search(_today(one))]
    if len(set(map(_today, tags))) != 1 or tags[0].tag in ("td", "li"):
        return False
    if any(one.tag in ("h2", "h3", "h4") for one in near[: near.index(tags[0])]):
        return False
    return len(_today(tags[0]).split()) <= _MAX_PRICE_TAG_WORDS and not tags[0].links


def _today(block: Block) -> str:
    return without_former_prices(block.current_text)


def is_sold_out(text: str) -> bool:
    return bool(patterns.SOLD_OUT.search(text)) or text.endswith(DISABLED)


def _heading(found: Sequence[HtmlBlock], title: str) -> int | None:
    """Return the position of the heading that the page's title repeats best."""
    words = _words(title)

    def likeness(at: int) -> float:
        block = found[at].block
        own = _words(block.text)
        shared = len(own & words) / max(len(own | words), 1)
        return shared + 0.3 * (block.tag == "h1") - 0.3 * (block.zone == "boilerplate")

    headings = [at for at, one in enumerate(found) if one.block.tag in ("h1", "h2", "h3")]
    best = max(headings, key=likeness, default=None)
    if best is not None and (likeness(best) > 0 or len(headings) == 1):
        return best
    # Some shops only style the name as a heading.
    best = max(range(len(found)), key=likeness, default=None)
    return best if best is not None and likeness(best) >= _MIN_NAME_LIKENESS else None


def _words(text: str) -> set[str]:
    return set(filter(str.isalnum, WORD.findall(text[:300].lower())))


def _box(found: Sequence[HtmlBlock], anchor: int) -> list[tuple[int, HtmlBlock]]:
    """Return the blocks around the heading, each with its distance from it."""
    teasers = _teasers(found, anchor)
    start = max(anchor - _MAX_BEFORE, 0)
    box = [
        (3 * (anchor - at), found[at])  # What comes before is more often the site's own header.
        for at in range(start, anchor)
        if at not in teasers and found[at].block.zone != "boilerplate"
    ]
    distance = 0
    for at in range(anchor + 1, len(found)):
        block = found[at].block
        distance += block.tag != "option"
        has_button = block.tag in ("h2", "h3") and any(_is_button(one) for _, one in box)
        if distance > _MAX_AFTER or (has_button and _OTHER_PRODUCTS.search(block.text)):
            break
        if at not in teasers and (block.zone != "boilerplate" or distance <= _MAX_MENU_DISTANCE):
            box.append((distance, found[at]))
    return box


def _is_button(one: HtmlBlock) -> bool:
    return bool(patterns.BUY.match(one.block.text) or patterns.SOLD_OUT.match(one.block.text))


def _teasers(found: Sequence[HtmlBlock], anchor: int) -> set[int]:
    """Return the blocks of other products' cards and rows, of which there are several alike."""
    members = defaultdict(list)
    for at, one in enumerate(found):
        for record in one.block.records:
            members[record].append(at)
    cards = [
        (title, positions)
        for positions in members.values()
        if len(positions) <= _MAX_CARD_BLOCKS and anchor not in positions
        if (title := _card_title([found[at] for at in positions]))
    ]
    alike = Counter(place for place, _ in {(title.place, title.text) for title, _ in cards})
    return {at for title, positions in cards if alike[title.place] > 1 for at in positions}


def _card_title(card: Sequence[HtmlBlock]) -> Block | None:
    if any(one.block.tag == "h1" for one in card):
        return None
    if title := next(filter(_names_another_page, card), None):
        return title.block
    text = " ".join(one.block.text[:100] for one in card)
    is_offer = card[0].block.tag in ("td", "th", "li") and patterns.AVAILABILITY.search(text)
    return card[0].block if is_offer and prices_in(text) else None


def _names_another_page(one: HtmlBlock) -> bool:
    is_linked = any(is_own(link) and link != WITHIN_PAGE for link in one.block.links)
    return is_linked or one.block.tag in ("h2", "h3", "h4")


def _prices(box: Sequence[tuple[int, HtmlBlock]]) -> tuple[Price, ...]:
    ranked = []
    for distance, one in box:
        text = one.block.text
        is_near = distance <= _MAX_PRICE_DISTANCE and one.block.tag != "option"
        if is_near and len(text.split()) <= _MAX_PRICE_LINE_WORDS:
            today = _today(one.block)
            current = prices_in(today)
            is_other = bool(_OTHER_AMOUNT.search(today)) and not _starts_with(current, today)
            rank = (is_other, not current, one.block.zone == "boilerplate", distance)
            ranked += [(rank, price) for price in current or prices_in(text) if price.amount]
    ranked.sort(key=lambda pair: pair[0])
    return tuple(price for (is_other, *_), price in ranked[:_MAX_PRICES] if not is_other)


def _starts_with(prices: Sequence[Price], text: str) -> bool:
    """In "$19 (save 20%)" the price comes first, and nothing qualifies it."""
    if not prices or not text.startswith(prices[0].text):
        return False
    return not _OTHER_AMOUNT.match(text.removeprefix(prices[0].text).lstrip())
