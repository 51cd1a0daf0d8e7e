"""Confirm that a CSS selector gives the same elements in BeautifulSoup, whose tree may differ."""

import re
import warnings
from functools import cached_property
from typing import Any

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.selectors import compile_selector
from outliers.text.formats.loading import decode_html

_MAX_PAGE_LENGTH = 1_000_000
# These depend on parents and siblings, which is where parsers disagree about unclosed tags.
_PARSER_DEPENDENT = re.compile(r"[>:]|(?:^| )(?:p|li|dd|dt|td|tr|a)\b\S* ")
_ENDING = re.compile(r"::(?:text|attr\([^()]*\))$")


class Soup:
    def __init__(self, page: FlatTree) -> None:
        self._page = page

    @cached_property
    def _tree(self) -> Any:
        from bs4 import BeautifulSoup

        source = self._page.source
        with warnings.catch_warnings(action="ignore"):
            markup = decode_html(source) if isinstance(source, bytes) else source or ""
            return BeautifulSoup(markup, "html.parser")

    def agrees(self, selector: str) -> bool:
        """Compare the number of matches. BeautifulSoup is slow, so it is asked only in doubt."""
        css, source = _ENDING.sub("", selector), self._page.source
        if compile_selector(selector).is_xpath or not _PARSER_DEPENDENT.search(css):
            return True
        if source is None or len(source) > _MAX_PAGE_LENGTH:
            return True
        return len(self._tree.select(css)) == len(compile_selector(css).matches(self._page.root))
