"""HTML as a lexbor tree and as blocks of text."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from outliers.text.blocks import BLOCK_TAGS, BREAK
from outliers.text.pages.deferred import place_deferred_content
from outliers.text.pages.nesting import limit_nesting
from outliers.text.pages.visibility import NOT_TEXT_TAGS

# In XHTML these may close themselves. An HTML parser takes the rest of the page as their text.
_SELF_CLOSED = re.compile(
    r"<(script|iframe|title|textarea|style|noscript)\b([^<>]*+)(?<=/)>", re.IGNORECASE
)


def tag_ids(names: str) -> frozenset[int]:
    """Return lexbor's numbers for standard tags, which compare faster than their names."""
    tree = LexborHTMLParser("")
    return frozenset(tree.create_node(name).tag_id for name in names.split())


BLOCKS = tag_ids(" ".join(BLOCK_TAGS))
NOT_TEXT = tag_ids(" ".join(NOT_TEXT_TAGS))
BREAK_BYTES = BREAK.encode()


def _for_bytes(method: Callable[..., None]) -> Callable[[LexborNode, bytes], None]:
    """Pick Cython's variant once: picking it at each call takes as long as the call itself."""
    return getattr(method, "__signatures__", {}).get("bytes", method)


insert_before = _for_bytes(LexborNode.insert_before)
insert_after = _for_bytes(LexborNode.insert_after)


def parse_html(html: str | bytes) -> LexborHTMLParser:
    """Return the tree that a browser has once the page has loaded."""
    tree = parse_as_written(html)
    if tree.body:
        place_deferred_content(tree.body)
    return tree


def parse_as_written(html: str | bytes) -> LexborHTMLParser:
    """Parse as a browser that runs scripts does: what `<noscript>` holds stays unparsed."""
    source = limit_nesting(html.encode(errors="replace") if isinstance(html, str) else html)
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS, scripting=True)


def with_end_tags(html: str) -> str:
    """Spell out the end of `<script/>` and its kin, so that they swallow nothing."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", html)


def html_text(html: str) -> str:
    """Return all the text of a page's body or of a fragment, menus and footers included."""
    body = parse_html(with_end_tags(html)).body
    if body is None:
        return ""
    for node in list(body.traverse()):
        tag = node.tag_id
        if tag in NOT_TEXT:
            node.decompose(recursive=False)
        elif tag in BLOCKS:
            insert_before(node, BREAK_BYTES)
            insert_after(node, BREAK_BYTES)
    return body.text_lexbor()
