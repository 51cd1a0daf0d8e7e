"""Confirm that a CSS selector gives the same elements in BeautifulSoup, whose tree may differ."""

import re
import warnings
from functools import cached_property
from typing import Any

from outliers.scrapers.repairing.parsing.outline import Outline
from outliers.scrapers.selectors import compile_selector
from outliers.text.loading import decode_html

_LONGEST_PAGE = 1_000_000
# These depend on parents and siblings, which is where parsers disagree about unclosed tags.
_DELICATE = re.compile(r"[>:]|(?:^| )(?:p|li|dd|dt|td|tr|a)\b\S* ")
_ENDING = re.compile(r"::(?:text|attr\([^()]*\))$")


class Soup:
    def __init__(self, page: Outline) -> None:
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
        if compile_selector(selector).is_xpath or not _DELICATE.search(css):
            return True
        if source is None or len(source) > _LONGEST_PAGE:
            return True
        return len(self._tree.select(css)) == len(compile_selector(css).matches(self._page.root))
