"""Tell an API's saved reply, which is one page, from a JSON table of pages."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from outliers.scrapers.page_json import scalar_text
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.sources.inputs import InputFile
from outliers.sources.settings import Columns, SourceSettings
from outliers.text.content import ReadError
from outliers.text.formats.json_paths import is_json_path, parse_json
from outliers.text.limits import MAX_MARKUP
from outliers.text.pages.structured_data import nested_values

_HTML_COLUMN = re.compile(
    rb'"(?:html|raw_html|body|content)"\s*:\s*"\s*(?:<|\\u003c)(?:!|html|head)', re.I
)


def for_selectors(settings: SourceSettings, selectors: Collection[str]) -> SourceSettings:
    """Paths that name no script are written for replies."""
    is_for_replies = any(map(is_json_path, selectors))
    return _with_test(settings, lambda data: True) if is_for_replies else settings


def for_examples(settings: SourceSettings, examples: Collection[str]) -> SourceSettings:
    """A table of URLs does not hold the examples itself, and one of pages has them in markup."""

    def holds_examples(data: object) -> bool:
        values = {key_of(scalar_text(value)) for _, value in nested_values(data)}
        return any(key_of(text) in values for text in examples)

    return _with_test(settings, holds_examples)


def _with_test(settings: SourceSettings, test: Callable[[object], bool]) -> SourceSettings:
    def is_page(file: InputFile) -> bool:
        if file.suffix in (".jsonl", ".ndjson", ".jl") or _HTML_COLUMN.search(file.head):
            return False
        with file.binary() as stream:
            body = stream.read(MAX_MARKUP + 1)
        try:
            data = parse_json(body)
        except ReadError:
            return False
        return data is not None and test(data)

    return replace(settings, is_page=is_page) if settings.columns == Columns() else settings
