"""The rest of an article that a page holds only as data, for its scripts to show."""

import json
import re
from collections.abc import Iterator
from typing import Any

from outliers.text.blocks import BREAK, lines_as_blocks, split_blocks
from outliers.text.pages.markup import html_text
from outliers.text.pages.structured_data import StructuredData, nested_values

MAX_TEASER_SIZE = 2_500
"""Characters of main text. A page that shows more is taken to be whole."""
_MIN_TEASER_SIZE = 60
_MIN_REST_SIZE = 200
_MAX_HEADLINE_SIZE = 120
_MAX_ARTICLE_SIZE = 200_000
_SENTENCE_END = re.compile(rf"(?<=[.!?])(?=\s)|(?<=[。！？{BREAK}])")
_JSON_TYPE = re.compile(rb"application/(?:ld\+)?json")
_PHRASE = re.compile(r"\w[\w ]*")
_NOT_WORD = re.compile(r"\W+")


def rest_of_article(shown: str, source: bytes) -> str:
    """Return, as raw text, how a text in the page's data goes on whose start the page shows."""
    scripts = _likely_scripts(shown, source)
    if not scripts:
        return ""
    data = StructuredData(scripts)
    values = list(nested_values([data.json_ld, data.app_data]))
    # Behind a paywall, no script shows the rest.
    if any(
        name == "isAccessibleForFree" and str(value).lower() == "false" for name, value in values
    ):
        return ""
    shown_key = _key(shown)
    bodies = [value for name, value in values if name == "articleBody" and isinstance(value, str)]
    # A page that shows no more than a headline and a byline has all of its article to come.
    if (
        len(shown_key) < _MAX_HEADLINE_SIZE
        and len(bodies) == 1
        and not _starts_in(bodies[0], shown_key)
    ):
        return _raw_text(bodies[0]) if len(bodies[0]) >= _MIN_REST_SIZE else ""
    rests = [_rest(text, shown_key) for text in _long_texts(values)]
    # Several different ones are the teasers of a listing, which shows no more than it does.
    if len({_key(rest) for rest in rests if rest}) != 1:
        return ""
    return max(rests, key=lambda rest: len(split_blocks(rest)))


def _likely_scripts(shown: str, source: bytes) -> bytes:
    """Parsing all of a page's data would take longer than reading the page."""
    scripts = []
    end = 0
    while found := _JSON_TYPE.search(source, end):
        start = source.rfind(b"<", end, found.start())
        end = source.find(b"</script", found.end())
        if end < 0:
            break
        if source.startswith(b"<script", start):
            scripts.append(source[start:end] + b"</script>")
    if not scripts:
        return b""
    clues = [b'"articleBody"', b'"isAccessibleForFree"']
    for block in sorted(split_blocks(shown), key=len)[-2:]:
        phrase = max(_PHRASE.findall(block), key=len, default=block)[:30]
        clues += {phrase.encode(errors="replace"), json.dumps(phrase)[1:-1].encode()}
    return b"".join(script for script in scripts if any(clue in script for clue in clues))


def _long_texts(values: list[tuple[str, Any]]) -> Iterator[str]:
    """Yield each long string, and each list of paragraphs as one."""
    for _, value in values:
        if isinstance(value, list):
            parts = [one.get("text") if isinstance(one, dict) else one for one in value]
            value = "\n".join(part for part in parts if isinstance(part, str))
        if isinstance(value, str) and len(value) > _MIN_TEASER_SIZE + _MIN_REST_SIZE:
            yield value


def _starts_in(text: str, shown_key: str) -> bool:
    return _key(_raw_text(text[:1000]))[:_MIN_TEASER_SIZE] in shown_key


def _rest(text: str, shown_key: str) -> str:
    if not _starts_in(text, shown_key):
        return ""
    sentences = _SENTENCE_END.split(_raw_text(text))
    keys = list(map(_key, sentences))
    # A short sentence may be on the page by chance.
    seen = [at for at, key in enumerate(keys) if len(key) > 20 and key in shown_key]
    rest = "".join(sentences[seen[-1] + 1 :]) if seen else ""
    return rest if len(rest) >= _MIN_REST_SIZE else ""


def _raw_text(text: str) -> str:
    text = text[:_MAX_ARTICLE_SIZE]
    return html_text(text if "</p>" in text else lines_as_blocks(text))


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text.lower())
