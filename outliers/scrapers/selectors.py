"""CSS and XPath selectors, meaning what they mean in Scrapy."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias
from urllib.parse import urljoin

import parsel
from cssselect import SelectorError
from lxml import etree

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.text.formats.loading import decode_html
from outliers.text.limits import MAX_MARKUP
from outliers.text.pages.nesting import limit_nesting, without_runaway_tags

Element: TypeAlias = etree._Element

MAX_SELECTOR_LENGTH = 2_000
# libxml2 drops the rest of a page where it gets about twice this deep.
_TOO_DEEP = etree.XPath("boolean(" + "/*" * 1000 + ")")
_NAMESPACES = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|\\.""")
_XPATH = re.compile(
    r"""^(?:[(/@] | \.\.?(?:$|[/\[\s]) | [a-z-]+\()
    | \[\s*(?:[@.]|\d+\s*\]|[a-z-]+\()
    | ^[^\[]*/
    | \b(?:ancestor|child|descendant|following|parent|preceding|self)(?:-or-self|-sibling)?::
      (?!text$|attr\()""",
    re.VERBOSE,
)
_CSS_ENDING = re.compile(r"""::(?:(text)|attr\(\s*["']?([^"')\s]+)["']?\s*\))$""")
_XPATH_ENDING = re.compile(r"(?:^|/)(?:(text)\(\)|@([\w:.-]+))$")
_VISIBLE_TEXT = etree.XPath(
    "descendant::text()[not(parent::script or parent::style)]", smart_strings=False
)


@dataclass(frozen=True)
class Selector:
    """A selector that is known to be valid. `compile_selector` makes one."""

    text: str
    is_xpath: bool
    attribute: str | None
    """The attribute that it reads, as in `a::attr(href)` and `//a/@href`."""
    reads_text_nodes: bool
    """Whether it ends in `::text` or `/text()`."""
    _query: etree.XPath

    def matches(self, scope: Element) -> list[Any]:
        """Return elements and strings; a string from the page knows its `getparent()`."""
        try:
            found = self._query(scope)
        # lxml asserts when `has-class` is asked of an attribute.
        except (etree.XPathError, re.error, TypeError, ValueError, AssertionError) as error:
            raise _invalid(self.text, "XPath", error) from error
        if isinstance(found, list):
            return found
        if isinstance(found, float) and math.isnan(found):  # `number()` of nothing is no value.
            return []
        return [found if isinstance(found, str) else str(found + 0)]  # A boolean is 1 or 0.

    def elements(self, scope: Element) -> list[Element]:
        """Return the elements that match, or that hold the matching text or attribute."""
        owners = map(owner_of, self.matches(scope))
        return list(dict.fromkeys(owner for owner in owners if owner is not None))

    def values(self, scope: Element) -> list[str]:
        """Return each match's text or attribute, white space collapsed, without the blank ones."""
        return [value for value in map(value_of, self.matches(scope)) if value]


def require_markup(page: object, taker: str) -> None:
    if not isinstance(page, str | bytes | Element):
        raise OutliersError(f"{taker} takes HTML as str or bytes, not {type(page).__name__}")
    if isinstance(page, str) and "<" not in page and len(page.split()) == 1:
        raise OutliersError(f"{taker} takes the page's HTML, not its address or path")


def parse_page(html: str | bytes) -> Element:
    """Return the root of the tree that parsel builds, from which selectors start."""
    markup = decode_html(html) if isinstance(html, bytes) else html
    if len(markup) > MAX_MARKUP:
        raise OutliersError(f"the page has more than {MAX_MARKUP // 1_000_000} MB of HTML")
    source = without_runaway_tags(markup.encode(errors="replace"))
    root = _parsed(source)
    # Flattening changes what selectors match, so it is kept for pages that cannot do without.
    return _parsed(limit_nesting(source)) if _TOO_DEEP(root) else root


def _parsed(source: bytes) -> Element:
    root = parsel.Selector(body=source or b" ", type="html").root
    return etree.Element("html") if root is None else root


@lru_cache(maxsize=1024)
def compile_selector(text: str) -> Selector:
    """Read CSS or XPath, whichever it is, or say what is wrong with it."""
    text = text.strip()
    if not text:
        raise OutliersError("a selector is empty; write CSS such as span.price, or XPath")
    if len(text) > MAX_SELECTOR_LENGTH:
        raise OutliersError(f"a selector is longer than {MAX_SELECTOR_LENGTH:,} characters")
    xpath = is_xpath(text)
    try:
        query = etree.XPath(text if xpath else parsel.css2xpath(text), namespaces=_NAMESPACES)
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise _invalid(text, "XPath" if xpath else "CSS", error) from error
    ending = (_XPATH_ENDING if xpath else _CSS_ENDING).search(text)
    attribute = ending[2] if ending else None
    selector = Selector(text, xpath, attribute, bool(ending and ending[1]), query)
    selector.matches(etree.Element("html"))  # An unknown function shows only when it runs.
    return selector


def is_xpath(text: str) -> bool:
    """Tell XPath from CSS. A bare name such as `h1`, which could be either, is CSS."""
    return bool(_XPATH.search(_QUOTED.sub("_", text.strip())))


def records_of(
    page: Element, fields: Mapping[str, str], each: str | None = None
) -> list[dict[str, list[str]]]:
    """Return the fields' values for the page or, with `each`, within each match that has any."""
    scopes = compile_selector(each).elements(page) if each else [page]
    selectors = {name: compile_selector(text) for name, text in fields.items()}
    records = [{name: one.values(scope) for name, one in selectors.items()} for scope in scopes]
    return [record for record in records if not each or any(record.values())]


def owner_of(match: Any) -> Element | None:
    """Return the element that a match is or belongs to. A computed string has none."""
    if not isinstance(match, str):
        return match if isinstance(getattr(match, "tag", None), str) else None
    if not isinstance(match, etree._ElementUnicodeResult):
        return None
    return match.getparent().getparent() if match.is_tail else match.getparent()


def value_of(match: Any) -> str:
    """Return a match's text. Scripts and styles count only when they are the match itself."""
    if isinstance(match, str):
        return collapsed(match)
    if owner_of(match) is None or len(match) == 0:
        return collapsed(getattr(match, "text", None) or "")
    return collapsed("".join(_VISIBLE_TEXT(match)))


def absolute_link(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link


def collapsed(text: str) -> str:
    return " ".join(text.split())


def _invalid(text: str, language: str, error: Exception) -> OutliersError:
    cause = (
        "it is nested too deeply" if isinstance(error, RecursionError) else collapsed(str(error))
    )
    return OutliersError(
        f"the selector {shortened(text, 80)!r} is not valid {language}: {cause.rstrip('.')}"
    )
