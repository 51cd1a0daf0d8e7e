"""Write the selectors that match given elements and no others, the most natural first."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Literal, NamedTuple

import numpy as np

from outliers.errors import OutliersError
from outliers.scrapers.repairing.parsing.matches import TEXT, Getter
from outliers.scrapers.repairing.parsing.names import is_generated, words_in
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.writing.steps import (
    Hints,
    SelectorStep,
    bare_step,
    narrowed,
    position_conditions,
    steps_for,
    without_class,
)
from outliers.scrapers.selectors import compile_selector

_IMPLIED = ("html", "head", "body", "tbody")
"""Parsers disagree about these where a page leaves them out."""
_MAX_NAMED = 60
_POSITION_COST = 20.0
_GENERATED_NAME_COST = 50.0
_MAX_STEPS = 5
_MAX_TRIES = 150
_MAX_CONTEXTS = 40
_MAX_ANCESTORS = 25
_UNNAMED_COST = 1.5
"""A selector of bare tags holds by luck, so a longer one with a name is better."""
_BLANK_MATCH_COST = 2.0
_LABEL_COST = 3.0
_MIN_STEP_COST = 0.7

Steps = tuple[tuple[SelectorStep, str], ...]
"""Steps, each with the combinator that follows it."""


@dataclass(frozen=True)
class SelectorStyle:
    """The form of the user's own selector, which the new one keeps."""

    xpath: bool = False
    reads_text_nodes: bool = False


@dataclass(frozen=True)
class Target:
    page: ParsedPage
    elements: Sequence[int]
    getter: Getter = TEXT
    scopes: Sequence[int] = ()
    """The records from which a relative selector starts."""
    exact: bool = False
    """Whether it must be these very elements, not others with the same text."""


def selectors_for(
    target: Target, hints: Hints, style: SelectorStyle
) -> Iterator[tuple[float, str]]:
    """Yield selectors with their cost, cheapest first. The caller runs each before trusting it."""
    writer = _Writer(target, hints, style)
    named = islice(heapq.merge(writer.by_names(), sorted(writer.by_label())), _MAX_NAMED)
    written = chain(named, writer.by_position(), _by_generated_names(target, hints, style))
    return (pair for pair in written if _is_valid(pair[1]))


def _by_generated_names(
    target: Target, hints: Hints, style: SelectorStyle
) -> Iterator[tuple[float, str]]:
    """A hashed class lasts only until the site's next build, so it is the last resort for lists."""
    if len(target.elements) > 1:
        writer = _Writer(target, replace(hints, allows_generated=True), style)
        yield from (
            (cost + _GENERATED_NAME_COST, text) for cost, text in islice(writer.by_names(), 5)
        )


def _is_valid(text: str) -> bool:
    """Pages have tags and attributes with names that no selector can spell."""
    try:
        compile_selector(text)
    except OutliersError:
        return False
    return True


class _Draft(NamedTuple):
    path: Steps
    region: np.ndarray
    """Where the next step may match or, until the draft is tried, its last one."""
    level: int
    stage: Literal["try", "extend", "done"] = "try"


class _Writer:
    def __init__(self, target: Target, hints: Hints, style: SelectorStyle) -> None:
        self.target, self.hints, self.style = target, hints, style
        self.page = page = target.page
        self.wanted = np.unique(target.elements)
        one_node = bool((page.end_node - page.first_node == 1)[self.wanted].all())
        self.reads_text_nodes = target.getter.own_text or (style.reads_text_nodes and one_node)
        self.loose = target.getter == TEXT and not (self.reads_text_nodes or target.exact)
        self.identity = page.inner if self.loose else np.arange(len(page))
        self.wanted = np.unique(self.identity[self.wanted])
        first = int(self.wanted[0])
        self.chain = page.wrappers(first)[:5] if self.loose else [first]
        self.within = page.mask(target.scopes or [0])
        self.within |= page.below(self.within)
        self.filled = self._filled()
        self._tried: set[tuple[bytes, bool]] = set()

    def _filled(self) -> np.ndarray:
        if attribute := self.target.getter.attribute:
            return np.array([bool(one.get(attribute)) for one in self.page.elements])
        return np.ones(len(self.page), bool) if self.target.exact else self.page.length > 0

    def by_names(self) -> Iterator[tuple[float, str]]:
        """Search outwards from the shortest selectors: add a context only where one is needed."""
        order = count()
        queue: list[tuple[float, int, _Draft]] = [(0, 0, _Draft((), self.within, -1))]
        while queue:
            cost, _, draft = heapq.heappop(queue)
            if draft.stage == "done":
                yield cost, self._spelled(draft.path)
            elif len(self._tried) < _MAX_TRIES:
                grow = self._extensions if draft.stage == "extend" else self._completions
                for more, grown in grow(draft):
                    heapq.heappush(queue, (cost + more, next(order), grown))

    def _extensions(self, draft: _Draft) -> Iterator[tuple[float, _Draft]]:
        for level, step, joint in self._contexts:
            if level > draft.level:
                cost = step.cost + 0.15 * (joint == ">") + (_MAX_ANCESTORS - level) / 20
                yield (
                    cost - _MIN_STEP_COST,
                    _Draft((*draft.path, (step, joint)), draft.region, level),
                )

    def _completions(self, draft: _Draft) -> Iterator[tuple[float, _Draft]]:
        path = draft.path
        region = self._region(draft.region, *path[-1]) if path else draft.region
        named = any(step.is_named for step, _ in path)
        if (mark := (region.tobytes(), named)) in self._tried or not self._covers(region):
            return
        self._tried.add(mark)
        for step, matches in self._subjects:
            if (cost := self._misfit(matches[region[matches]])) is not None:
                cost += step.cost + _UNNAMED_COST * (not named and not step.is_named)
                yield cost - _MIN_STEP_COST, _Draft((*path, (step, "")), region, 0, "done")
        if len(path) < _MAX_STEPS - 1:
            yield _MIN_STEP_COST, _Draft(path, region, draft.level, "extend")

    def _region(self, outer: np.ndarray, step: SelectorStep, combinator: str) -> np.ndarray:
        marked = outer & step.mask
        return marked[self.page.parent] if combinator == ">" else self.page.below(marked)

    def _covers(self, region: np.ndarray) -> bool:
        reached = np.zeros(len(self.page), bool)
        reached[self.identity[region]] = True
        return bool(reached[self.wanted].all())

    def _misfit(self, matches: np.ndarray) -> float | None:
        """Return None for the wrong elements, else the cost of also matching empty ones."""
        filled = matches[self.filled[matches]]
        if len(filled) != len(self.wanted) or (self.identity[filled] != self.wanted).any():
            return None
        is_harmless = len(filled) == len(matches) or self.target.getter.attribute
        return 0 if is_harmless else _BLANK_MATCH_COST

    @cached_property
    def _subjects(self) -> list[tuple[SelectorStep, np.ndarray]]:
        steps = [one for index in self.chain for one in steps_for(self.page, index, self.hints)]
        steps = list({step.css: step for step in steps if self._covers(step.mask)}.values())
        steps.sort(key=lambda step: step.cost)
        steps += [one for step in steps[:3] for one in self._exclusions(step)]
        return [(step, step.mask.nonzero()[0]) for step in steps]

    def _exclusions(self, step: SelectorStep) -> Iterator[SelectorStep]:
        """Yield `li:not(.heading)` where a class sets the unwanted apart."""
        page = self.page
        is_wanted = page.mask(self.wanted.tolist())[self.identity]
        families = page.mask(page.parent[step.mask & is_wanted].tolist())
        unwanted = (step.mask & ~is_wanted & families[page.parent]).nonzero()[0]
        for name in page.classes[unwanted[0]] if len(unwanted) else ():
            if not is_generated(name) and not self.hints.is_item_text(name):
                other = narrowed(step, without_class(page, name))
                if self._covers(other.mask):
                    yield other

    @cached_property
    def _contexts(self) -> list[tuple[int, SelectorStep, str]]:
        """Return the steps that describe an ancestor of every target, with their depth."""
        page = self.page
        above = [index for index in page.ancestors(self.chain[0]) if self.within[index]]
        above = [index for index in above if index not in self.target.scopes]
        above = [index for index in above if page.tags[index] not in _IMPLIED]
        found: dict[str, tuple[int, SelectorStep]] = {}
        for height, index in enumerate(above[:_MAX_ANCESTORS]):
            for step in steps_for(page, index, self.hints):
                if step.css not in found and self._covers(page.below(step.mask)):
                    found[step.css] = (_MAX_ANCESTORS - height, step)
        # The near ancestors tell siblings apart, so their positions are worth keeping.
        ranked = sorted(found.values(), key=lambda pair: pair[1].cost - pair[0] / 5)
        return [
            (level, step, combinator)
            for level, step in ranked[:_MAX_CONTEXTS]
            # A browser puts a tbody under each table, and lxml does not.
            for combinator in (" " if step.tag == "table" else " >")
        ]

    def by_label(self) -> Iterator[tuple[float, str]]:
        """Yield XPath that starts from a label, which holds when rows come and go."""
        page = self.page
        above = [self.chain[0], *page.ancestors(self.chain[0])][:6]
        for height, index in enumerate(above):
            label = next(page.elements[index].itersiblings("*", preceding=True), None)
            if label is None or not self.within[page.parents[index]]:
                continue
            if text := self._label_text(page.number[label], index):
                start = f"{bare_step(page, page.number[label]).xpath}[normalize-space()={text}]"
                tag = bare_step(page, index).xpath
                # Elsewhere the next such element may lie far below, when the value is absent.
                nearest = f"{tag}[1]" if tag in ("td", "dd", "*") else f"*[1][self::{tag}]"
                sibling = f"following-sibling::{nearest}"
                below = [] if index in self.chain else above[:height][::-1]
                steps = [start, sibling, *(bare_step(page, one).xpath for one in below)]
                path = "/".join(steps)
                yield _LABEL_COST + height / 10, self._xpath(path)
        first = next(page.elements[self.chain[0]].iterchildren("*"), None)
        is_inline = self.target.getter.own_text and first is not None
        if is_inline and (text := self._label_text(page.number[first], self.chain[0])):
            tag = bare_step(page, self.chain[0]).xpath
            yield _LABEL_COST + 1, self._xpath(f"{tag}[*[normalize-space()={text}]]")

    def _label_text(self, label: int, value: int) -> str | None:
        text = self.page.text_of(label, 41)
        is_label = (
            text == self.page.regions.labels[value]
            or text.endswith(":")
            or (bool(words_in(text)) and words_in(text) <= self.hints.words)
        )
        usable = 0 < len(text) <= 40 and '"' not in text and not any(map(str.isdigit, text))
        if not (is_label and usable) or self.hints.is_item_text(text):
            return None
        # XPath, unlike Python, takes a no-break space for a letter.
        return '"' + self.page.elements[label].xpath("normalize-space()") + '"'

    def by_position(self) -> Iterator[tuple[float, str]]:
        """Yield ever more of the way down, with each position that all the targets share."""
        page = self.page
        path: list[tuple[SelectorStep, str]] = []
        here = self.wanted
        while here[0] and self.within[here[0]] and len(path) < _MAX_ANCESTORS:
            index = int(here[0])
            step, condition = bare_step(page, index), position_conditions(page, index)[0]
            siblings = step.mask & (page.parent == page.parents[index])
            if (
                siblings.sum() > 1
                and condition.mask[here].all()
                and index not in self.target.scopes
            ):
                step = narrowed(step, condition)
            path.insert(0, (step, (" " if step.tag == "table" else ">") if path else ""))
            here = page.parent[here]
            if self._misfit(self._matches(path)) is not None:
                yield _POSITION_COST + len(path), self._spelled(tuple(path))

    def _matches(self, path: Sequence[tuple[SelectorStep, str]]) -> np.ndarray:
        region = self.within
        for step, joint in path[:-1]:
            region = self._region(region, step, joint)
        return (region & path[-1][0].mask).nonzero()[0]

    def _spelled(self, path: Steps) -> str:
        if self.style.xpath:
            joints = {"": "", " ": "//", ">": "/"}
            steps = "".join(step.xpath + joints[combinator] for step, combinator in path)
            from_scope = path[0][0].mask[list(self.target.scopes)].any()
            return self._xpath(steps, "descendant-or-self::" if from_scope else "")
        joints = {"": "", " ": " ", ">": " > "}
        css = "".join(step.css + joints[combinator] for step, combinator in path)
        if attribute := self.target.getter.attribute:
            return f"{css}::attr({attribute})"
        return css + "::text" * self.reads_text_nodes

    def _xpath(self, steps: str, start: str = "") -> str:
        path = (start or (".//" if self.target.scopes else "//")) + steps
        if attribute := self.target.getter.attribute:
            return f"{path}/@{attribute}"
        return path + "/text()" * self.reads_text_nodes
