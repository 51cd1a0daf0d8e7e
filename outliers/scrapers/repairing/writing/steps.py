"""The steps of a selector, such as `span.price`, and how much a person would dislike each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.names import (
    is_generated,
    is_plain,
    is_state,
    is_utility,
    module_stem,
    words_in,
)
from outliers.scrapers.repairing.parsing.similarity import key_of

_TELLING_TAGS = frozenset(["h1", "time", "address", "title"])
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_PLAIN_VALUE = re.compile(r"[\w:. -]{1,40}")
_FOLDER = re.compile(r"(?:https?://[\w.-]+)?(/[a-z-]{2,15}/).")


@dataclass(frozen=True)
class Hints:
    """What a selector should speak of, and what it must not."""

    words: frozenset[str]
    item_keys: Sequence[str]
    """The item's own text, which would tie the selector to this one page."""
    values: frozenset[str] = frozenset()
    """The keys of every field's good values."""
    allows_generated: bool = False

    def is_item_text(self, name: str) -> bool:
        if words_in(name) and words_in(name) <= self.words:
            return False
        key = key_of(name)
        return key in self.values or any(
            (len(own) > 3 and own in key) or (len(key) > 7 and key in own[:80])
            for own in self.item_keys
        )


@dataclass(frozen=True)
class Condition:
    """One condition on an element, in both languages."""

    css: str
    xpath: str
    cost: float
    mask: np.ndarray
    is_name: bool = True


@dataclass(frozen=True)
class SelectorStep:
    tag: str
    conditions: tuple[Condition, ...]
    mask: np.ndarray
    surcharge: float = 0

    @property
    def css(self) -> str:
        return self.tag + "".join(condition.css for condition in self.conditions) or "*"

    @property
    def xpath(self) -> str:
        conditions = "".join(f"[{condition.xpath}]" for condition in self.conditions)
        if self.tag and self.conditions and self.conditions[0].css.startswith(":nth-child"):
            return f"*{conditions}[self::{self.tag}]"
        return (self.tag or "*") + conditions

    @property
    def cost(self) -> float:
        if self.conditions:
            return sum(condition.cost for condition in self.conditions) + (0 if self.tag else 0.2)
        return self.surcharge + (1.6 if self.tag in ("div", "span", "") else 0.9)

    @property
    def is_named(self) -> bool:
        return self.tag in _TELLING_TAGS or any(condition.is_name for condition in self.conditions)


def steps_for(page: FlatTree, index: int, hints: Hints) -> list[SelectorStep]:
    """Return the ways to describe one element."""
    bare = bare_step(page, index)
    names = sorted(_naming_conditions(page, index, hints), key=lambda condition: condition.cost)[:5]
    conditions: list[tuple[Condition, ...]] = [
        (condition,) for condition in (*names, *position_conditions(page, index))
    ]
    conditions += [(first, second) for first in names[:1] for second in names[1:3]]
    # A bare tag is a poor description of an element that has a good name.
    is_nameless = bare.is_named or not names or names[0].cost > 2
    steps = [replace(bare, surcharge=0 if is_nameless else 0.6)]
    steps += [narrowed(bare, *some) for some in conditions]
    return steps + [SelectorStep("", (condition,), condition.mask) for condition in names[:2]]


def bare_step(page: FlatTree, index: int) -> SelectorStep:
    tag = page.tags[index]
    if _PLAIN_TAG.fullmatch(tag):
        return SelectorStep(tag, (), page.tagged(tag))
    return SelectorStep("", (), np.ones(len(page), bool))


def narrowed(step: SelectorStep, *conditions: Condition) -> SelectorStep:
    mask = np.logical_and.reduce([step.mask, *(condition.mask for condition in conditions)])
    return SelectorStep(step.tag, step.conditions + conditions, mask)


def position_conditions(page: FlatTree, index: int) -> list[Condition]:
    place, child = page.nth_of_type[index], page.nth_child[index]
    of_type, children = page.positions
    if page.tags[index] == "td" or not _PLAIN_TAG.fullmatch(page.tags[index]):
        return [Condition(f":nth-child({child})", str(child), 3.0, children == child, False)]
    css = ":first-of-type" if place == 1 else f":nth-of-type({place})"
    return [Condition(css, str(place), 3.6 + min(place, 10) / 10, of_type == place, False)]


def class_condition(page: FlatTree, name: str, cost: float) -> Condition:
    holders = page.by_mark[name]
    if all(page.elements[index].get("class") == name for index in holders):
        xpath = f'@class="{name}"'
    elif page.classes_with(name) == [name]:
        xpath = f'contains(@class, "{name}")'
    else:
        xpath = f'contains(concat(" ", normalize-space(@class), " "), " {name} ")'
    return Condition(f".{name}", xpath, cost, page.mask(holders))


def without_class(page: FlatTree, name: str) -> Condition:
    condition = class_condition(page, name, 2.2)
    return Condition(
        f":not({condition.css})", f"not({condition.xpath})", condition.cost, ~condition.mask, False
    )


def _naming_conditions(page: FlatTree, index: int, hints: Hints) -> Iterator[Condition]:
    def cost(name: str, base: float) -> float:
        return base + len(name) / 100 - 0.4 * bool(words_in(name) & hints.words)

    for name in page.classes[index]:
        if hints.is_item_text(name):
            continue
        if stem := module_stem(name):
            holders = [one for mark in page.classes_with(stem) for one in page.by_mark[mark]]
            css, xpath = f'[class*="{stem}"]', f'contains(@class, "{stem}")'
            yield Condition(css, xpath, cost(stem, 1.8), page.mask(holders))
        elif is_generated(name):
            # A class that one element has may be the item's number.
            if hints.allows_generated and len(page.by_mark[name]) > 1 and is_plain(name):
                yield class_condition(page, name, cost(name, 1.8))
        else:
            base = 4.5 if is_state(name) else 2.8 if is_utility(name) or len(name) < 3 else 1.1
            yield class_condition(page, name, cost(name, base))
    for attribute, value in page.namings[index]:
        if not _PLAIN_VALUE.fullmatch(value) or hints.is_item_text(value):
            continue
        if attribute == "id" and (is_generated(value) or re.search(r"\d", value)):
            continue
        if not any(map(is_generated, re.split("[:. ]+", value))):
            css = f"#{value}" if attribute == "id" else f'[{attribute}="{value}"]'
            mask = page.mask(page.by_mark[attribute, value])
            yield Condition(css, f'@{attribute}="{value}"', cost(value, 1.1), mask)
    if page.tags[index] == "a":
        yield from _link_conditions(page, index, hints)


def _link_conditions(page: FlatTree, index: int, hints: Hints) -> Iterator[Condition]:
    folder = _FOLDER.match(page.elements[index].get("href", ""))
    if folder and words_in(folder[1]) & hints.words:
        links = [one for one in page.by_tag["a"] if folder[1] in page.elements[one].get("href", "")]
        css, xpath = f'[href*="{folder[1]}"]', f'contains(@href, "{folder[1]}")'
        yield Condition(css, xpath, 2.0, page.mask(links))
