"""All the text of a page, as BeautifulSoup reads it."""

import re
import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import PageElement, PreformattedString

from outliers.text.blocks import BLOCK_TAGS, BREAK
from outliers.text.pages.markup import html_text
from outliers.text.pages.nesting import limit_nesting

_NOT_TEXT = {"script", "style", "template"}
# At each end tag BeautifulSoup searches a list of all those that did not close themselves.
_VOID_TAG = re.compile(
    r"""<(br|hr|img|input|link|meta|wbr)\b(?:"[^"<]*+"|[^<>])*+>""", re.IGNORECASE
)


def whole_page_text(html: str) -> str:
    """Return the title and every block of the body, menus and footers included."""
    source = limit_nesting(html.encode(errors="replace")).decode()
    source = _VOID_TAG.sub(r"<\1/>", source)
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        try:
            soup = BeautifulSoup(source, "html.parser")
        except ParserRejectedMarkup:
            return html_text(html)
    pieces: list[str] = []
    waiting: list[PageElement | str] = [soup]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            if node.name in BLOCK_TAGS:
                pieces.append(BREAK)
                waiting.append(BREAK)
            if node.name not in _NOT_TEXT:
                waiting.extend(reversed(node.contents))
        elif isinstance(node, str) and not isinstance(node, PreformattedString):
            pieces.append(node)
    return "".join(pieces)
