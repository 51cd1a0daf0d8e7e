"""The cases on which `repair` is fitted and measured, in the form of `redesigns.jsonl.gz`."""

import hashlib
import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import repair_shops as shops
from lxml import etree
from ranking_data import read_jsonl

from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.selectors import compile_selector, parse_page, value_of


def real_pairs(folder: Path, tuning: bool) -> list[dict]:
    """Return one half of the sites, split by a hash of their names."""
    pairs = read_jsonl(folder / "redesigns.jsonl.gz")
    return [
        pair
        for pair in pairs
        if (hashlib.sha256(pair["site"].encode()).digest()[0] % 2 == 0) == tuning
    ]


def comparable(values: list[str]) -> list[str]:
    return ["".join(unicodedata.normalize("NFKC", one).casefold().split()) for one in values]


def selectors_of(pair: dict) -> dict[str, str]:
    return {name: field["selector"] for name, field in pair["fields"].items()}


def without_field(pair: dict, name: str) -> str:
    """Return the new page less every element that shows the field. Its metadata stays."""
    if "without" in pair:
        return pair["without"][name]
    root = parse_page(pair["new_html"])
    gone = set(comparable(pair["fields"][name]["new"]))
    body = [one for one in root.xpath("//body//*") if one.tag not in ("script", "style")]
    longest = 3 * max(map(len, gone)) + 200
    for element in body:
        text = value_of(element) if len(element) < 50 else ""
        if len(text) < longest and comparable([text])[0] in gone:
            element.drop_tree()
    return etree.tostring(root, encoding="unicode", method="html")


def shop_pairs(seeds: range) -> Iterator[dict]:
    for seed in seeds:
        draw = random.Random(seed)
        old = shops.Look(draw.randrange(10**6), 6 * draw.randrange(10**5), seed)
        new = shops.redesigned(old, draw)
        make = _listing_pair if seed % 3 == 0 else _product_pair
        pair = make(old, new, draw, same_item=draw.random() < 0.35)
        yield _as_people_write(pair, draw)


def _as_people_write(pair: dict, draw: random.Random) -> dict:
    """Give some fields a name that says nothing, and some the path that a browser copies."""
    old, new = parse_page(pair["old_html"]), parse_page(pair["new_html"])
    fields, without = {}, {}
    for number, (name, field) in enumerate(pair["fields"].items()):
        selector = compile_selector(field["selector"])
        if len(field["old"]) == 1 and not selector.attribute and draw.random() < 0.3:
            selector = compile_selector(old.getroottree().getpath(selector.elements(old)[0]))
        alias = f"f{number}" if draw.random() < 0.5 else name
        broken = selector.values(new) != field["new"]
        fields[alias] = field | {"selector": selector.text, "broken": broken}
        without[alias] = pair["without"][name]
    return pair | {"fields": fields, "without": without}


def _product_pair(old: shops.Look, new: shops.Look, draw: random.Random, same_item: bool) -> dict:
    before, after = (shops.product(draw.randrange(10**6)) for _ in range(2))
    if same_item:
        sale = {"was": before["price"], "price": after["price"], "stock": after["stock"]}
        after = before | sale if draw.random() < 0.4 else before
    names = ["title", "price", *draw.sample([*shops.PRODUCT_FIELDS[2:], *shops.LABELS[:4]], 3)]
    pages = shops.product_page(old, before), shops.product_page(new, after)
    without = {name: shops.product_page(new, after, name) for name in names}
    return _pair(pages, {name: (before[name], after[name]) for name in names}, same_item, without)


def _listing_pair(old: shops.Look, new: shops.Look, draw: random.Random, same_item: bool) -> dict:
    before, after = (
        [shops.product(draw.randrange(10**6)) for _ in range(draw.randint(3, 12))] for _ in range(2)
    )
    after = before if same_item else after
    values = {
        name: tuple([item[name][0] for item in items] for items in (before, after))
        for name in shops.CARD_FIELDS
    }
    pages = shops.listing_page(old, before), shops.listing_page(new, after)
    without = {name: shops.listing_page(new, after, name) for name in values}
    without["link"] = without["name"]
    return _pair(pages, values, same_item, without)


def _pair(pages: tuple[str, str], values: dict, same_item: bool, without: dict[str, str]) -> dict:
    selectors = derive_layout(pages[0], {name: old for name, (old, _) in values.items()}).fields
    old_root, new_root = map(parse_page, pages)
    fields = {
        name: {"selector": text, "old": old, "new": new, "broken": selector.values(new_root) != new}
        for name, text in selectors.items()
        for selector, (old, new) in [(compile_selector(text), values[name])]
        if selector.values(old_root) == old
    }
    return {
        "site": "shop",
        "kind": "shop",
        "same_item": same_item,
        "old_html": pages[0],
        "new_html": pages[1],
        "fields": fields,
        "without": without,
    }
