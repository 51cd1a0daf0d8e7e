"""CSS and XPath selectors, meaning what they mean in Scrapy, and JSON paths."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any
from urllib.parse import urljoin

import parsel
from cssselect import SelectorError
from lxml import etree

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.scrapers.page_json import (
    JSON_LD,
    Element,
    JsonQuery,
    as_element,
    scalar_text,
    scalars_of,
)
from outliers.text.content import ReadError
from outliers.text.formats.json_paths import compile_path, parse_json
from outliers.text.formats.loading import decode_html
from outliers.text.limits import MAX_MARKUP
from outliers.text.pages.nesting import limit_nesting, without_runaway_tags

MAX_SELECTOR_LENGTH = 2_000
NOT_IN_JSON = "the records are JSON, so write a JSON path from the record on, such as $.name"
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
_PATH_START = re.compile(r"^\$|(?<=\s)\$(?=[.\[]|$)")
_JSON_LD = re.compile(rf"{JSON_LD}(?::[\w-]+)?")
_CSS_ENDING = re.compile(r"""::(?:(text)|attr\(\s*["']?([^"')\s]+)["']?\s*\))$""")
_XPATH_ENDING = re.compile(r"(?:^|/)(?:(text)\(\)|@([\w:.-]+))$")
_PATTERN_ERRORS = (re.error, OverflowError, RecursionError)
# lxml asserts when `has-class` is asked of an attribute.
_XPATH_ERRORS = (etree.XPathError, TypeError, ValueError, AssertionError, *_PATTERN_ERRORS)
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
    _query: Callable[[Element], Any]
    json: JsonQuery | None = None

    def matches(self, scope: Element) -> list[Any]:
        """Return elements and strings; a string from the page knows its `getparent()`."""
        try:
            found = self._query(scope)
        except _XPATH_ERRORS as error:
            raise _invalid(self.text, "XPath", error) from error
        if isinstance(found, list):
            return found
        if isinstance(found, float) and math.isnan(found):  # `number()` of nothing is no value.
            return []
        return [found if isinstance(found, str) else str(found + 0)]  # A boolean is 1 or 0.

    def elements(self, scope: Element) -> list[Element]:
        """Return the elements that match, or that hold the matching text or attribute."""
        if self.json:
            return [as_element(record.value) for record in self.json.records(scope)]
        owners = map(owner_of, self.matches(scope))
        return list(dict.fromkeys(owner for owner in owners if owner is not None))

    def values(self, scope: Element) -> list[str]:
        """Return each match's text or attribute, white space collapsed, without the blank ones."""
        return [value for value in map(value_of, self.matches(scope)) if value]


def require_markup(page: object, taker: str) -> None:
    if not isinstance(page, str | bytes | Element):
        raise OutliersError(f"{taker} takes HTML as str or bytes, not {type(page).__name__}")
    if isinstance(page, str) and not re.search(r"[<{\[]", page) and len(page.split()) == 1:
        raise OutliersError(f"{taker} takes the page's HTML, not its address or path")


def parse_page(html: str | bytes) -> Element:
    """Return the root of the tree that parsel builds, from which selectors start.

    An API's reply becomes a page with one script.
    """
    markup = decode_html(html) if isinstance(html, bytes) else html
    if len(markup) > MAX_MARKUP:
        raise OutliersError(f"the page has more than {MAX_MARKUP // 1_000_000} MB of HTML")
    if (reply := _reply_in(markup)) is not None:
        return as_element(reply)
    source = without_runaway_tags(markup.encode(errors="replace"))
    root = _parsed(source)
    # Flattening changes what selectors match, so it is kept for pages that cannot do without.
    return _parsed(limit_nesting(source)) if _TOO_DEEP(root) else root


def _reply_in(markup: str) -> dict | list | None:
    """Return the JSON that a page is, if it is any."""
    try:
        return parse_json(markup)
    except ReadError as error:
        raise OutliersError(f"the page is {error.problem.reason}") from error


def _parsed(source: bytes) -> Element:
    root = parsel.Selector(body=source or b" ", type="html").root
    return etree.Element("html") if root is None else root


@lru_cache(maxsize=1024)
def compile_selector(text: str) -> Selector:
    """Read CSS, XPath or a JSON path, whichever it is, or say what is wrong with it."""
    text = text.strip()
    if not text:
        raise OutliersError("a selector is empty; write CSS such as span.price, or XPath")
    if len(text) > MAX_SELECTOR_LENGTH:
        raise OutliersError(f"a selector is longer than {MAX_SELECTOR_LENGTH:,} characters")
    if start := _PATH_START.search(_masked(text)):
        return _json_selector(text, text[: start.start()].strip(), text[start.start() :])
    if text.startswith(JSON_LD):
        raise OutliersError(f"{shortened(text, 80)!r} has no path; write json-ld:Product $.name")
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


def _json_selector(text: str, source: str, path: str) -> Selector:
    holders = compile_selector(source) if source and not _JSON_LD.fullmatch(source) else None
    query = JsonQuery(compile_path(path), source, holders.matches if holders else None)

    def texts(scope: Element) -> list[str]:
        return [scalar_text(one.value) for node in query.nodes(scope) for one in scalars_of(node)]

    return Selector(text, False, None, False, texts, query)


def is_json(selector: str | None) -> bool:
    return selector is not None and compile_selector(selector).json is not None


def is_xpath(text: str) -> bool:
    """Tell XPath from CSS. A bare name such as `h1`, which could be either, is CSS."""
    return bool(_XPATH.search(_QUOTED.sub("_", text.strip())))


def scopes_of(page: Element, each: str | None) -> list[Element]:
    """Return where fields are looked for: in each record, or else in the whole page."""
    return compile_selector(each).elements(page) if each else [page]


def records_of(
    page: Element, fields: Mapping[str, str], each: str | None = None
) -> list[dict[str, list[str]]]:
    """Return the fields' values for the page or, with `each`, within each match that has any."""
    scopes = scopes_of(page, each)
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


def link_selector(text: str) -> str:
    """Return a selector of links with `::attr(href)` or `/@href`, if it names no attribute."""
    selector = compile_selector(text)
    if selector.json or selector.attribute or selector.reads_text_nodes:
        return selector.text
    masked = _masked(selector.text)
    if selector.is_xpath:
        if re.match(r"[a-z-]+\(", masked):  # A function gives a string.
            return selector.text
        return f"({selector.text})/@href" if "|" in masked else f"{selector.text}/@href"
    cuts = [-1, *(at for at, sign in enumerate(masked) if sign == "," and _is_outside(masked, at))]
    parts = (selector.text[a + 1 : b].strip() for a, b in pairwise([*cuts, len(masked)]))
    return ", ".join(part if "::" in part else f"{part}::attr(href)" for part in parts)


def union_of(first: str, second: str) -> str:
    """Return a selector that matches what either does, or nothing if none can be written."""
    if first == second:
        return first
    one, other = compile_selector(first), compile_selector(second)
    if one.json or other.json or one.is_xpath != other.is_xpath:
        return ""
    try:
        return compile_selector(f"{first}{' | ' if one.is_xpath else ', '}{second}").text
    except OutliersError:  # It is too long, or one of them computes a string.
        return ""


def _masked(text: str) -> str:
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def _is_outside(text: str, position: int) -> bool:
    return text.count("(", 0, position) == text.count(")", 0, position)


def base_url_of(page: Element, url: str) -> str:
    base = page.find(".//base[@href]")
    return url if base is None else absolute_link(url, base.get("href"))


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
