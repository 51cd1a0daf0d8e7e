"""Keep a new selector off the struck-out price that a sale puts before the real one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import parsel

from outliers.errors import OutliersError
from outliers.scrapers.layouts import Layout
from outliers.scrapers.repairing.parsing.names import words_in
from outliers.scrapers.repairing.parsing.regions import STRUCK, SUPERSEDED
from outliers.scrapers.selectors import Element, compile_selector, owner_of, scopes_of, value_of

_MAX_DEPTH = 3
"""How far above a value its mark may stand. Further up, `old` says nothing of the value."""
_MAX_MARKS = 4
_FORMER = words_in(SUPERSEDED)


def past_former_values(name: str, layout: Layout, roots: Sequence[Element]) -> str:
    """Return the field's selector, narrowed if a former value comes before a current one."""
    text = layout.fields[name]
    if compile_selector(text).json:
        return text
    scopes = [scope for root in roots for scope in scopes_of(root, layout.each)]
    found = [_matches(text, scope) for scope in scopes]
    wanted = [_current(matches) for matches in found]
    taken = [matches[0] for matches in found if matches[:1] != _current(matches)]
    marks = list(dict.fromkeys(mark for element in taken for mark in _marks(element)))
    for narrower in _narrowed(text, marks[:_MAX_MARKS]) if marks else ():
        with suppress(OutliersError):  # Not every selector takes a condition.
            if [_matches(narrower, scope)[:1] for scope in scopes] == wanted:
                return narrower
    return text


def reads_former_values(name: str, layout: Layout, root: Element) -> bool:
    firsts = (_matches(layout.fields[name], scope)[:1] for scope in scopes_of(root, layout.each))
    return any(_marks(element) for first in firsts for element in first)


def _matches(selector: str, scope: Element) -> list[Element]:
    owners = map(owner_of, filter(value_of, compile_selector(selector).matches(scope)))
    return [owner for owner in owners if owner is not None]


def _current(matches: list[Element]) -> list[Element]:
    return ([one for one in matches if not _marks(one)] or matches)[:1]


def _marks(element: Element) -> list[str]:
    """Return the tags and classes, as CSS, that show a value to be a former one."""
    line = [element, *element.iterancestors()][: _MAX_DEPTH + 1]
    classes = [name for one in line for name in one.get("class", "").split()]
    return [one.tag for one in line if one.tag in STRUCK] + [
        f".{name}" for name in classes if words_in(name) & _FORMER
    ]


def _narrowed(text: str, marks: Sequence[str]) -> Iterator[str]:
    """CSS can say what an element or its parent is not. For its ancestors it takes XPath."""
    selector = compile_selector(text)
    if not selector.is_xpath:
        excluded = "".join(f":not({mark})" for mark in marks)
        css, colons, ending = text.partition("::")
        yield f"{css}{excluded}{colons}{ending}"
        yield f"{excluded} > {text}"
    path = text if selector.is_xpath else parsel.css2xpath(text)
    tests = (f'contains(@class, "{m[1:]}")' if m[0] == "." else f"self::{m}" for m in marks)
    last = f"/@{selector.attribute}" if selector.attribute else "/text()"
    condition = f"[not(ancestor-or-self::*[{' or '.join(tests)}])]"
    yield f"({path.removesuffix(last)}){condition}{last * path.endswith(last)}"
