"""The elements of a page that a reader does not see, though a search engine does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from outliers.auditing.reading.styles import (
    CLIPPED,
    NOT_DISPLAYED,
    WHITE,
    Hiding,
    hiding_by,
    hiding_rules,
)
from outliers.text.pages.markup import NOT_TEXT, tag_ids

MAX_HIDING_RULES = 500
"""Of those that may match on one page. Each is tried on every element."""
_MAX_BOXES_AROUND = 15
NO_SCRIPT = Hiding("in <noscript>", False)
_BY_ATTRIBUTE = Hiding("from view", False)
"""By the `hidden` attribute, which a rendered page also has where its style sheets hide."""
_CLOSED = Hiding("in a closed dialog", False)
MAY_HIDE_TAGS = tag_ids("font marquee dialog")
_CANDIDATES = "[style],[hidden],[popover]"
_SET_BY_SCRIPT = re.compile(
    rb"""(getElementById|querySelector)\(["']([\w#.-]{1,80})["']\)"""
    rb"""\.style\.(\w{1,20})\s*=\s*["']([^"']{1,40})"""
)
_FOR_SCREEN_READERS = re.compile(r"\bsr\b|screen.?reader|visually|assistive|skip|a11y|access")


def style_sheets(tree: LexborHTMLParser) -> list[str]:
    return [node.text() for node in tree.tags("style") if node.attrs.get("media") != "print"]


def hidden_elements(
    tree: LexborHTMLParser, source: bytes, sheets: Sequence[str], tagged: Sequence[LexborNode]
) -> list[tuple[LexborNode, Hiding]]:
    """Return each element that is itself hidden, with the most telling way in which it is.

    `tagged` has the page's elements of `MAY_HIDE_TAGS`.
    """
    found: dict[int, tuple[LexborNode, Hiding]] = {}
    candidates = [*tagged, *tree.css(_CANDIDATES)]
    for node, hiding in (*_by_attributes(candidates), *_by_rules(tree, source, sheets)):
        if node.first_child is None or node.tag_id in NOT_TEXT or node.tag in ("html", "body"):
            continue
        if hiding.is_furtive and _FOR_SCREEN_READERS.search(_names_of(node)):
            hiding = hiding._replace(is_furtive=False)
        if hiding.is_furtive or node.mem_id not in found:
            found[node.mem_id] = node, hiding
    return list(found.values())


def _names_of(node: LexborNode) -> str:
    return f"{node.attrs.get('class')} {node.attrs.get('id')}".lower()


def _by_attributes(nodes: Sequence[LexborNode]) -> Iterator[tuple[LexborNode, Hiding]]:
    for node in nodes:
        attributes = node.attributes
        style = attributes.get("style") or ""
        if len(attributes) == 1 and style and not hiding_by(style):
            continue  # Coloured code has thousands of these.
        if node.tag == "font":
            style = f"color:{attributes.get('color') or ''};{style}"
        elif node.tag == "marquee":
            sizes = (f"{name}:{attributes.get(name) or ''}" for name in ("width", "height"))
            if hiding_by(f"overflow:hidden;{';'.join(sizes)};{style}"):
                yield node, CLIPPED
        if hiding := hiding_by(style):
            if hiding is WHITE:
                hiding = _against_background(node, style)
            if hiding:
                yield node, hiding
        elif "hidden" in attributes:
            yield node, _BY_ATTRIBUTE
        elif "popover" in attributes:
            yield node, NOT_DISPLAYED
        elif node.tag == "dialog" and "open" not in attributes:
            yield node, _CLOSED


def _against_background(node: LexborNode, style: str) -> Hiding | None:
    """White text shows well on a dark box. A background that a style sheet sets is not seen."""
    parent = node.parent
    for _ in range(_MAX_BOXES_AROUND):
        if parent is None or not parent.is_element_node:
            break
        if colour := parent.attrs.get("bgcolor"):
            return hiding_by(f"background:{colour};{style}")
        declared = (parent.attrs.get("style") or "").split(";")
        if grounds := [part for part in declared if "background" in part.lower()]:
            return hiding_by(";".join([*grounds, style]))
        parent = parent.parent
    return WHITE


def _by_rules(
    tree: LexborHTMLParser, source: bytes, sheets: Sequence[str]
) -> Iterator[tuple[LexborNode, Hiding]]:
    texts = list(sheets)
    if b").style." in source:
        texts += map(_as_rule, _SET_BY_SCRIPT.findall(source))
    rules = [rule for text in texts for rule in hiding_rules(text)]
    if not rules:
        return
    # A name that is only in its rule is on no element. An intruder adds rules last.
    used = [rule for rule in rules[-4 * MAX_HIDING_RULES :] if _is_used(rule.name, source)]
    selectors = defaultdict(list)
    for rule in used[-MAX_HIDING_RULES:]:
        selectors[rule.hiding].append(rule.selector)
    for hiding, alike in selectors.items():
        for node in tree.css(",".join(alike)):
            yield node, hiding


def _as_rule(found: tuple[bytes, ...]) -> str:
    method, name, property, value = (part.decode(errors="replace") for part in found)
    return f"{'#' * (method == 'getElementById')}{name}{{{property}:{value}}}"


def _is_used(name: str, source: bytes) -> bool:
    needle = name.encode()
    return source.find(needle) != source.rfind(needle)
