"""The text that a page is there for, without its menus, banners and footers.

One walk over the tree sets aside whatever looks like boilerplate. If that leaves too little, the
likeliest pieces are put back. Few pages need that, so most are walked and measured only once.
"""

from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from outliers.text.blocks import split_blocks, visible_length
from outliers.text.boilerplate import Role, role_of
from outliers.text.markup import BLOCKS, BREAK_BYTES, NOT_TEXT, insert_after, insert_before, tag_ids

_MIN_MAIN_SIZE = 200
"""Characters that a `<main>` needs before the rest of the body is ignored unseen."""
_MIN_ARTICLE_SIZE = 2500
"""With fewer characters than this, a page's comments are its text."""
_MIN_OWN_SIZE = 20
_MAX_WRAPPERS = 8
_MAX_EXACT_SIZE = 1000
_SIZE_PER_VISIBLE_CHARACTER = 1.15
"""A longer text's spaces are estimated: counting them would take as long as the walk."""

_IGNORED = NOT_TEXT | tag_ids("svg select button textarea label video audio canvas")
_ROLE_OF_TAG = {
    **dict.fromkeys(tag_ids("div section article ul ol table"), Role.UNKNOWN),
    **dict.fromkeys(tag_ids("nav aside header form menu"), Role.BOILERPLATE),
    **dict.fromkeys(tag_ids("footer dialog"), Role.NOTICE),
}
_NAMED_AFTER_HEADING = tag_ids("section")
# These are empty, or what follows them gets its break from a neighbour or a parent.
_BREAK_BEFORE_ONLY = tag_ids("br hr td th")
_NOTABLE = (BLOCKS - tag_ids("tr")) | _IGNORED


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
    text: str


def main_text(body: LexborNode) -> MainText:
    """Return the main text. The tree is changed, and serves nothing else afterwards."""
    main = body.css_first("main,[role=main]")
    if main is None:
        return _Pruner(body).result()
    inside = _Pruner(main).result()
    if inside.size >= _MIN_MAIN_SIZE:
        return inside
    # A short <main> may be a short page, or a banner above the real text.
    whole = _Pruner(body).result()
    return inside if inside.raw_text and whole.size < inside.size + 2 * _MIN_MAIN_SIZE else whole


class _Pruner:
    def __init__(self, root: LexborNode) -> None:
        self._root = root
        self._asides: list[_Aside] = []
        self._kept = {root.mem_id}
        node = root.css_first("h1")
        while node is not None and node.mem_id not in self._kept:
            self._kept.add(node.mem_id)
            node = node.parent
        self._prune(root)
        self._measure()

    def result(self) -> MainText:
        for depth in range(_MAX_WRAPPERS + 1):
            if not self._put_back(self._is_the_text, whole=depth == _MAX_WRAPPERS):
                break
        own, size = self._raw_text, self._size
        if size < _MIN_OWN_SIZE:
            self._put_back(lambda aside: not _mostly_links(aside))
        if not self._raw_text:
            self._put_back(lambda aside: True, whole=True)
        return MainText(self._raw_text, own, size)

    def _prune(self, root: LexborNode, *, whole: bool = False) -> None:
        """Mark the blocks and empty the boilerplate, which the walk then does not enter."""
        for node in root.traverse():
            tag = node.tag_id
            if tag not in _NOTABLE:
                continue
            if tag in _ROLE_OF_TAG and not whole:
                role = _ROLE_OF_TAG[tag]
                if attributes := node.attributes:
                    role = role_of(attributes, trust_id=tag not in _NAMED_AFTER_HEADING) or role
                if role and role is not Role.CONTENT and node.mem_id not in self._kept:
                    text = node.text_lexbor()
                    self._asides.append(_Aside(node, _take_children(node), role, text))
            elif tag in _IGNORED:
                _take_children(node)
                if tag not in BLOCKS:
                    continue
            insert_before(node, BREAK_BYTES)
            if tag not in _BREAK_BEFORE_ONLY:
                insert_after(node, BREAK_BYTES)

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


def _take_children(node: LexborNode) -> list[LexborNode]:
    children = list(node.iter(include_text=True))
    for child in children:
        child.decompose(recursive=False)
    return children


def _mostly_links(aside: _Aside) -> bool:
    """Say whether links and controls make up half of the text, as they do in a menu."""
    parents = (child for child in aside.children if child.is_element_node)
    controls = (node for parent in parents for node in parent.css("a,button,label,select"))
    return 2 * visible_length("".join(node.text_lexbor() for node in controls)) > visible_length(
        aside.text
    )
