"""The text that a page is there for, without its menus, banners and footers.

One walk over the tree sets aside whatever looks like boilerplate. If that leaves too little, the
likeliest pieces are put back. Few pages need that, so most are walked and measured only once.
"""

from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from outliers.text.blocks import split_blocks, visible_length
from outliers.text.pages.boilerplate import Role, names_only_controls, role_of
from outliers.text.pages.deferred import is_deferred, place_deferred_content
from outliers.text.pages.markup import (
    BLOCKS,
    BREAK_BYTES,
    NOT_TEXT,
    insert_after,
    insert_before,
    tag_ids,
)
from outliers.text.pages.visibility import (
    DRAWN_TAGS,
    HIDDEN,
    MAY_CHANGE_DISPLAY,
    UNSHOWN_MATH_TAGS,
    display_of,
)

_MIN_MAIN_SIZE = 200
"""Characters that a `<main>` needs before the rest of the body is ignored unseen."""
_MIN_ARTICLE_SIZE = 2500
"""With fewer characters than this, a page's comments are its text."""
_MIN_OWN_SIZE = 20
_MAX_WRAPPERS = 8
_MIN_PASSAGE_SIZE = 30
_MAX_LINKED_SHARE = 0.15
_MAX_EXACT_SIZE = 1000
_SIZE_PER_VISIBLE_CHARACTER = 1.15
"""A longer text's spaces are estimated: counting them would take as long as the walk."""

_IGNORED = NOT_TEXT | tag_ids(" ".join(DRAWN_TAGS)) | tag_ids("select button label")
_ROLE_OF_TAG = {
    **dict.fromkeys(tag_ids("div section article ul ol table"), Role.UNKNOWN),
    **dict.fromkeys(tag_ids("nav aside header form menu"), Role.BOILERPLATE),
    **dict.fromkeys(tag_ids("footer dialog"), Role.NOTICE),
}
_NAMED_AFTER_HEADING = tag_ids("section")
# These are empty, or what follows them gets its break from a neighbour or a parent.
_BREAK_BEFORE_ONLY = tag_ids("br hr td th")
_MAY_BE_PRUNED = frozenset(_ROLE_OF_TAG) | _IGNORED | tag_ids("math")
_NOTABLE = (BLOCKS - tag_ids("tr")) | _MAY_BE_PRUNED
[_TEMPLATE] = tag_ids("template")
[_MATH] = tag_ids("math")
_MAIN = "main,[role=main]"
_UNSHOWN_MATH = ",".join(sorted(UNSHOWN_MATH_TAGS))
_HEADINGS = "h2,h3,h4,h5,h6"
_CONTROLS = "button,input,select,textarea,[role=button]"
_OWN_LINE = {"block", "flex", "grid", "list-item", "table", "table-row", "table-cell", "flow-root"}
_LAYS_OUT_CHILDREN = {"flex", "grid", "inline-flex", "inline-grid"}


class MainText(NamedTuple):
    raw_text: str
    own: str
    """The text outside the boilerplate. If there is next to none, `raw_text` has both."""
    size: int
    """Characters in `own`, once its white space is collapsed."""


class _Aside(NamedTuple):
    """An element whose children were taken out of the tree."""

    node: LexborNode
    children: list[LexborNode]
    role: Role
    is_passage: bool
    """Whether its name seems to be its subject, as in "lunch-menu", and not its purpose."""
    text: str


def main_text(body: LexborNode, *, has_breaks: bool = False) -> MainText:
    """Return the main text. The tree is changed, and serves nothing else afterwards.

    With `has_breaks`, the caller has already put a break around each block.
    """
    has_breaks = has_breaks and not body.css_first("template")  # Its blocks are still to come.
    main = _main_element(body)
    if main is None:
        return _Pruner(body, body, has_breaks).result()
    inside = _Pruner(main, body, has_breaks).result()
    if inside.size >= _MIN_MAIN_SIZE:
        return inside
    # A short <main> may be a short page, or a banner above the real text.
    whole = _Pruner(body, body, has_breaks).result()
    return inside if inside.raw_text and whole.size < inside.size + 2 * _MIN_MAIN_SIZE else whole


def _main_element(body: LexborNode) -> LexborNode | None:
    # A search of the tree is slow, so this one looks for templates too. The walk meets later ones.
    main = body.css_first(_MAIN + ",template")
    if main is not None and main.tag_id == _TEMPLATE:
        place_deferred_content(body)
        main = body.css_first(_MAIN)
    if main is not None and "hidden" in main.attrs:
        return body.css_first(f":is({_MAIN}):not([hidden])") or main
    return main


class _Pruner:
    def __init__(self, root: LexborNode, body: LexborNode, has_breaks: bool) -> None:
        self._has_breaks = has_breaks
        self._root = root
        self._body = body
        self._asides: list[_Aside] = []
        self._kept = {root.mem_id}
        self._placed_deferred = False
        self._keep_heading()
        self._prune(root)
        self._measure()

    def result(self) -> MainText:
        for depth in range(_MAX_WRAPPERS + 1):
            if not self._put_back(self._is_the_text, whole=depth == _MAX_WRAPPERS):
                break
        self._put_back(lambda aside: aside.is_passage, whole=True)
        own, size = self._raw_text, self._size
        if size < _MIN_OWN_SIZE:
            self._put_back(lambda aside: not _mostly_links(aside))
        if not self._raw_text:
            self._put_back(lambda aside: True, whole=True)
            # Only now has the walk met what is hidden inside the boilerplate.
            if self._size < _MIN_OWN_SIZE:
                self._put_back(lambda aside: True, whole=True)
        return MainText(self._raw_text, own, size)

    def _keep_heading(self) -> None:
        """Whatever holds the heading stays, even if it is hidden until the scripts have run."""
        node = self._root.css_first("h1")
        while node is not None and (node := node.parent) and node.mem_id not in self._kept:
            self._kept.add(node.mem_id)

    def _apply_display(self, root: LexborNode) -> None:
        """Set aside what is hidden, and break the lines that a style breaks."""
        for node in root.css(MAY_CHANGE_DISPLAY):
            display = display_of(node.attributes)
            if display not in HIDDEN:
                _mark_styled_blocks(node, display)
            elif node.mem_id not in self._kept:
                # What keeps its room on the page may be waiting to fade in.
                self._set_aside(node, Role.BOILERPLATE if display == "invisible" else Role.NOTICE)

    def _set_aside(self, node: LexborNode, role: Role, *, is_doubtful: bool = False) -> None:
        if node.first_child is None:
            return
        text = node.text_lexbor()
        is_passage = is_doubtful and self._is_passage(node, text)
        self._asides.append(_Aside(node, _take_children(node), role, is_passage, text))

    def _prune(self, root: LexborNode, *, whole: bool = False) -> None:
        """Mark the blocks and empty the boilerplate, which the walk then does not enter."""
        met_deferred = False
        notable = _MAY_BE_PRUNED if self._has_breaks else _NOTABLE
        for node in root.traverse():
            tag = node.tag_id
            if tag not in notable:
                continue
            if tag in _ROLE_OF_TAG and not whole:
                role = _ROLE_OF_TAG[tag]
                if attributes := node.attributes:
                    role = role_of(attributes, trust_id=tag not in _NAMED_AFTER_HEADING) or role
                if role and role is not Role.CONTENT and node.mem_id not in self._kept:
                    is_doubtful = not _ROLE_OF_TAG[tag] and names_only_controls(attributes)
                    self._set_aside(node, role, is_doubtful=is_doubtful)
            elif tag in _IGNORED:
                while child := node.first_child:
                    child.decompose(False)
                met_deferred = met_deferred or (tag == _TEMPLATE and is_deferred(node))
                if tag not in BLOCKS:
                    continue
            elif tag == _MATH:
                for source in node.css(_UNSHOWN_MATH):
                    _take_children(source)
                continue
            if self._has_breaks:
                continue
            insert_before(node, BREAK_BYTES)
            if tag not in _BREAK_BEFORE_ONLY:
                insert_after(node, BREAK_BYTES)
        if met_deferred and not self._placed_deferred:
            self._placed_deferred = True
            place_deferred_content(self._body)
            self._keep_heading()
            self._prune(root, whole=whole)
        else:
            self._apply_display(root)

    def _is_passage(self, node: LexborNode, text: str) -> bool:
        """Tell a lunch menu or a clause on cookies from the site's menu or its cookie banner."""
        if len(text) < _MIN_PASSAGE_SIZE:
            return False
        first = node.css_first(f"{_HEADINGS},a,{_CONTROLS}")
        if first is None:
            if self._root is self._body:
                return False
        elif first.tag not in _HEADINGS.split(",") or node.css_first(_CONTROLS):
            return False
        size = visible_length(text)
        is_shown = display_of(node.attributes) not in HIDDEN
        return is_shown and size >= _MIN_PASSAGE_SIZE and _linked([node]) < _MAX_LINKED_SHARE * size

    def _measure(self) -> None:
        self._raw_text = self._root.text_lexbor().strip()
        self._size = round(_SIZE_PER_VISIBLE_CHARACTER * visible_length(self._raw_text))
        if self._size < _MAX_EXACT_SIZE:
            self._size = sum(map(len, split_blocks(self._raw_text)))

    def _is_the_text(self, aside: _Aside) -> bool:
        if aside.role is Role.COMMENTS and self._size < _MIN_ARTICLE_SIZE:
            return True
        if aside.role is not Role.BOILERPLATE or len(aside.text) <= self._size:
            return False
        return visible_length(aside.text) > 1.5 * self._size and not _mostly_links(aside)

    def _put_back(self, wanted: Callable[[_Aside], bool], *, whole: bool = False) -> bool:
        """Restore the wanted asides: `whole`, or without the boilerplate inside them."""
        asides, self._asides = self._asides, []
        changed = False
        for aside in asides:
            if not wanted(aside):
                self._asides.append(aside)
                continue
            for child in aside.children:
                aside.node.insert_child(child, move=True)
            self._kept.add(aside.node.mem_id)
            self._prune(aside.node, whole=whole)
            changed = True
        if changed:
            self._measure()
        return changed


def _mark_styled_blocks(node: LexborNode, display: str | None) -> None:
    blocks = [node] if display in _OWN_LINE else []
    for block in [*blocks, *node.iter()] if display in _LAYS_OUT_CHILDREN else blocks:
        insert_before(block, BREAK_BYTES)
        insert_after(block, BREAK_BYTES)


def _take_children(node: LexborNode) -> list[LexborNode]:
    children = list(node.iter(include_text=True))
    for child in children:
        child.decompose(False)
    return children


def _mostly_links(aside: _Aside) -> bool:
    """Say whether links and controls make up half of the text, as they do in a menu."""
    return 2 * _linked(aside.children) > visible_length(aside.text)


def _linked(nodes: list[LexborNode]) -> int:
    """Count the visible characters in links and controls."""
    parents = (node for node in nodes if node.is_element_node)
    controls = (node for parent in parents for node in parent.css("a,button,label,select"))
    return visible_length("".join(node.text_lexbor() for node in controls))
