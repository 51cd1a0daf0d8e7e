"""From a body to its blocks, by the reader that the table of formats names."""

from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

from outliers.text.content import Body, Content, Extract, ReadError
from outliers.text.formats.loading import load_body
from outliers.text.formats.registry import FORMATS
from outliers.text.pages.problems import Problem
from outliers.text.pages.stand_ins import stand_in_by_text

_NO_TEXT = Problem("empty", "no text")
_import_reader = cache(resolve_name)


def read_body(body: Body, extract: Extract = "main") -> Content:
    """Parse a body. A fault in it comes back as `Content.problem`, never as an exception."""
    try:
        loaded = load_body(body)
        content: Content = _import_reader(FORMATS[loaded.format].reader)(loaded, extract)
    except ReadError as error:
        return Content(problem=error.problem)
    # A page's reader makes this check itself, since the markup bears on it.
    return content if loaded.format == "html" else _checked(content)


def _checked(content: Content) -> Content:
    text = content.raw_text
    problem = stand_in_by_text(content.title, text) if text.strip() else _NO_TEXT
    return replace(content, problem=problem) if problem else content
