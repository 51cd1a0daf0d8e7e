"""Cut HTML into blocks that know their place: in which row or card, in an advert or a menu."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from outliers.text.blocks import BLOCK_TAGS
from outliers.text.pages.boilerplate import Role, boilerplate_words, role_of
from outliers.text.pages.visibility import (
    DRAWN_TAGS,
    HIDDEN,
    NOT_TEXT_TAGS,
    UNSHOWN_MATH_TAGS,
    display_of,
)
from outliers.watching.changes import patterns
from outliers.watching.changes.links import destination
from outliers.watching.changes.snapshots import Block, Zone, digest

DISABLED = " (disabled)"
"""Ends the text of a button to buy or book, or of an option, that cannot be chosen."""

_SILENT = {*NOT_TEXT_TAGS, *DRAWN_TAGS, *UNSHOWN_MATH_TAGS, "-comment"}
_CONTROLS = {"label", "select", "button"}
_PRESSED_TAGS = {"button", "input", "a", "fieldset", "option"}
_ALWAYS_RECORDS = {"li", "tr", "article"}
_MAY_BE_RECORDS = {"div", "section", "a", "dl", "table", "details", "figure", "blockquote", "p"}
_SIDE_TAGS = {"aside", "header", "footer", "form", "dialog", *_CONTROLS}
_RECORD_NAMES = {"post", "comment", "item", "card", "message", "thread", "result"}
_ADVERT_NAMES = boilerplate_words("advert")
_NOT_ADVERT_NAMES = {"hoc", "free"}
_BOILERPLATE_NAMES = boilerplate_words("navigation", "related", "teasers", "consent")
_ADVERT_LABEL = re.compile(
    r"\[?(?:ad|advert|advertisement|sponsored(?: links?| content| post)?|promoted|anzeige|werbung"
    r"|publicité|publicidad|pubblicità|реклама|广告|広告)(?:$|\s*[]:：|·–—]|\s+-\s)|sponsored by\b",
    re.IGNORECASE,
)
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_STRUCK_TAGS = {"s", "del", "strike"}
_STRUCK_NAMES = {"rrp", "strike", "strikethrough", "was", "compare", "old", "cross", "crossed"}
_CENTS_NAMES = {"cents", "fraction", "decimal", "decimals"}
_CENTS = re.compile(r"\d\d(?:\s*[^\w\s.,%])?\s*")
_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:([.,])\d{3})*\Z")
_STRIPES = {"odd", "even", "alt", "first", "last", "active", "new"}
_MAX_RECORD_DEPTH = 8
_MAX_ADVERT_LENGTH = 400


class HtmlBlock(NamedTuple):
    """A block whose zone is a guess from the markup alone."""

    block: Block
    hidden: bool
    in_comments: bool


class _Scope(NamedTuple):
    """What an element hands down to the text in it."""

    tag: str = ""
    path: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    records: tuple[int, ...] = ()
    zone: Zone = "main"
    hidden: bool = False
    in_comments: bool = False
    column: str = ""
    link: str = ""
    struck: bool = False
    disabled: bool = False
    raised: bool = False


@dataclass
class _OpenBlock:
    """The block that is being read."""

    pieces: list[str] = field(default_factory=list)
    price_pieces: list[str] = field(default_factory=list)
    scopes: list[_Scope] = field(default_factory=list)


def html_blocks(root: LexborNode, host: str) -> list[HtmlBlock]:
    """Return all the text under an element, in reading order."""
    return _BlockWalker(host).walk(root)


class _BlockWalker:
    def __init__(self, host: str) -> None:
        self._host = host
        self._found: list[HtmlBlock] = []
        self._lines = [_OpenBlock()]
        self._numbers = count()
        self._headings: dict[int, list[str]] = {}

    def walk(self, root: LexborNode) -> list[HtmlBlock]:
        waiting: list[tuple[LexborNode, _Scope] | str] = ["end", (root, _Scope())]
        while waiting:
            step = waiting.pop()
            if isinstance(step, str):
                self._end_line()
                if step == "resume":
                    self._lines.pop()
                continue
            node, scope = step
            tag = node.tag
            if tag == "-text":
                self._add_text(node.text_content or "", scope)
                continue
            if tag == "input":
                self._add_button(node, scope)
            elif tag in BLOCK_TAGS and tag != "select":
                self._end_line()
                waiting.append("end")
            elif tag in _CONTROLS:
                # The main text reads on around a control, so its line stays open.
                if tag in BLOCK_TAGS:
                    self._end_line()
                self._lines.append(_OpenBlock())
                waiting.append("resume")
            waiting.extend(reversed(self._children(node, scope)))
        return self._found

    def _children(self, node: LexborNode, scope: _Scope) -> list[tuple[LexborNode, _Scope]]:
        children = [child for child in node.iter(include_text=True) if not _is_silent(child)]
        names = [() if child.is_text_node else _names_of(child) for child in children]
        kinds = [_kind(child, words) for child, words in zip(children, names, strict=True)]
        repeats = Counter(kinds)
        columns = iter(self._column_headings(node) if node.tag == "tr" else ())
        steps = []
        for child, words, kind in zip(children, names, kinds, strict=True):
            inner = scope
            if not child.is_text_node:
                inner = self._enter(child, scope, words, kind, repeated=repeats[kind] > 1)
                if child.tag in ("td", "th"):
                    inner = inner._replace(column=next(columns, ""))
            steps.append((child, inner))
        return steps

    def _enter(
        self, node: LexborNode, outer: _Scope, names: tuple[str, ...], kind: str, *, repeated: bool
    ) -> _Scope:
        tag, attributes = node.tag or "", node.attributes
        role = role_of(attributes, trust_id=tag != "section") if attributes else Role.UNKNOWN
        is_block = tag in BLOCK_TAGS
        records = outer.records
        if _is_record(node, names, repeated):
            records = (*records[: _MAX_RECORD_DEPTH - 1], next(self._numbers))
        href = attributes.get("href") if tag == "a" else None
        return _Scope(
            tag if is_block else outer.tag,
            (*outer.path, kind)[-4:] if is_block else outer.path,
            names or (() if is_block else outer.names),
            records,
            _zone(node, names, role, outer.zone),
            outer.hidden or _is_hidden(attributes),
            outer.in_comments or role is Role.COMMENTS,
            outer.column,
            destination(href, self._host) if href else outer.link,
            outer.struck or tag in _STRUCK_TAGS or _is_named_struck(node, names),
            outer.disabled or (tag in _PRESSED_TAGS and _is_disabled(attributes)),
            outer.raised or tag == "sup" or not (is_block or _CENTS_NAMES.isdisjoint(names)),
        )

    def _column_headings(self, row: LexborNode) -> list[str]:
        table = row.parent.parent if row.parent else None
        if table is None:
            return []
        if table.mem_id not in self._headings:
            first = table.css_first("tr") or row
            is_headed = all(cell.tag == "th" for cell in first.iter())
            texts = [" ".join(cell.text().split())[:40] for cell in first.iter() if is_headed]
            self._headings[table.mem_id] = texts
        return self._headings[table.mem_id]

    def _add_button(self, node: LexborNode, scope: _Scope) -> None:
        attributes = node.attributes
        if (attributes.get("type") or "").lower() in ("submit", "button"):
            self._lines.append(_OpenBlock())
            zone = "side" if scope.zone == "main" else scope.zone
            self._add_text(attributes.get("value") or "", scope._replace(zone=zone))
            self._end_line()
            self._lines.pop()

    def _add_text(self, text: str, scope: _Scope) -> None:
        line = self._lines[-1]
        line.pieces.append(text)
        if not scope.struck and _CENTS.fullmatch(text.lstrip() if scope.raised else text):
            line.price_pieces[-4:] = [_with_cents("".join(line.price_pieces[-4:]), text, scope)]
        else:
            line.price_pieces.append(" " if scope.struck else text)
        if text.strip():
            line.scopes.append(scope)

    def _end_line(self) -> None:
        line = self._lines[-1]
        if line.scopes:
            self._found.append(_html_block(line))
        if line.pieces:
            self._lines[-1] = _OpenBlock()


def _with_cents(before: str, cents: str, scope: _Scope) -> str:
    """Shops set the cents in an element of their own, with no point: $19<sup>99</sup>."""
    amount = before.rstrip() if scope.raised else before
    if whole := _WHOLE_AMOUNT.search(amount[-30:]):
        return amount + ("," if whole[1] == "." else ".") + cents.lstrip()
    return before + cents


def _html_block(line: _OpenBlock) -> HtmlBlock:
    text, price_text = (" ".join("".join(one).split()) for one in (line.pieces, line.price_pieces))
    scopes, first = line.scopes, line.scopes[0]
    is_disabled = all(scope.disabled for scope in scopes)
    if is_disabled and (first.tag == "option" or patterns.ORDER.match(text)):
        text += DISABLED
    zones = {scope.zone for scope in scopes}
    zone: Zone = first.zone if len(zones) == 1 else "main" if "main" in zones else "side"
    if len(text) <= _MAX_ADVERT_LENGTH and _ADVERT_LABEL.match(text):
        zone = "advert"
    label = ""
    if any(map(str.isdigit, text)):
        words = dict.fromkeys(word for scope in scopes for word in (*scope.names, scope.column))
        label = " ".join(filter(None, words))[:120]
    links = tuple(dict.fromkeys(scope.link for scope in scopes if scope.link))
    place = digest(*first.path, first.column)[:6]
    block = Block(text, zone, first.tag, place, label, first.records, links)
    if price_text != text.removesuffix(DISABLED):
        block = block._replace(price_text=price_text)
    return HtmlBlock(block, all(scope.hidden for scope in scopes), first.in_comments)


def _is_named_struck(node: LexborNode, names: tuple[str, ...]) -> bool:
    """On a wrapper, such a name says only that a former price is somewhere inside."""
    return not _STRUCK_NAMES.isdisjoint(names) and sum(1 for _ in node.iter()) <= 1


def _is_disabled(attributes: dict[str, str | None]) -> bool:
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        return True
    names = (attributes.get("class") or "").split()
    return any(name == "disabled" or name.endswith(("-disabled", "_disabled")) for name in names)


def _is_silent(node: LexborNode) -> bool:
    """Hidden words within a line are no part of it. A hidden block is noted as such."""
    if node.tag in _SILENT:
        return True
    is_inline = node.is_element_node and node.tag not in BLOCK_TAGS
    return is_inline and display_of(node.attributes) in HIDDEN


def _names_of(node: LexborNode) -> tuple[str, ...]:
    attributes = node.attributes
    names = " ".join(attributes.get(key) or "" for key in ("class", "itemprop", "id"))[:200]
    kept = (name for name in names.split() if not name.startswith(("has-", "no-", "with-")))
    return tuple(word.lower() for name in kept for word in _NAME_WORD.findall(name))


def _kind(node: LexborNode, names: tuple[str, ...]) -> str:
    """Return what an element has in common with its siblings in a list."""
    if not names or not node.attributes.get("class"):
        return node.tag or ""
    return f"{node.tag}.{next((name for name in names if name not in _STRIPES), '')}"


def _is_record(node: LexborNode, names: tuple[str, ...], repeated: bool) -> bool:
    if node.tag in _ALWAYS_RECORDS:
        return True
    if node.tag not in _MAY_BE_RECORDS:
        return False
    if node.attributes.get("class") in _RECORD_NAMES:
        return True
    return repeated and any(child.tag in BLOCK_TAGS for child in node.iter())


def _zone(node: LexborNode, names: tuple[str, ...], role: Role, outer: Zone) -> Zone:
    if outer == "advert" or _is_advert(node, names):
        return "advert"
    if node.tag == "main":
        return "main"
    is_beside = role in (Role.BOILERPLATE, Role.NOTICE)
    if node.tag == "nav" or (is_beside and not _BOILERPLATE_NAMES.isdisjoint(names)):
        return "boilerplate"
    return "side" if outer == "main" and (is_beside or node.tag in _SIDE_TAGS) else outer


def _is_advert(node: LexborNode, names: tuple[str, ...]) -> bool:
    attributes = node.attributes
    is_labelled = _ADVERT_LABEL.match(attributes.get("aria-label") or "")
    if not is_labelled and "sponsored" not in (attributes.get("rel") or ""):
        if _ADVERT_NAMES.isdisjoint(names) or not _NOT_ADVERT_NAMES.isdisjoint(names):
            return False
        # On a section or a heading, id="advertising" anchors a clause about the subject.
        classes = {word.lower() for word in _NAME_WORD.findall(attributes.get("class") or "")}
        if _ADVERT_NAMES.isdisjoint(classes) and (node.tag != "div" or "advertising" in names):
            return False
    # A name such as "ad-layout" may be on a wrapper around the whole text.
    return len(" ".join(node.text().split())) <= _MAX_ADVERT_LENGTH


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return display_of(attributes) in HIDDEN or "hidden" in (attributes.get("class") or "").split()
