"""Lists that people type or paste: one URL, path or id a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.sources.http.addresses import looks_like_url
from outliers.sources.inputs import Readable, as_input

_HEADINGS = re.compile(
    r"(urls?|uris?|links?|address(es)?|(top )?pages?|paths?|files?|ids?|(web)?sites?|outliers?):?",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,7}[.)])\s+")
_COMMENT = re.compile(r"\s#(?:\s.*)?$")
_NOTE = re.compile(r" #|\t")
_QUOTED = re.compile(r'"(.*)"|\'(.*)\'|“(.*)”|‘(.*)’|<(.*)>|\[[^\]]*\]\((\S+)\)')
_FILE_NAME = re.compile(r"\S\.[a-z]\w{1,7}$|^[.~]*/|^\S+[/\\]", re.IGNORECASE)
_MAX_TITLE_LINES = 5


class ListLine(NamedTuple):
    line: int
    text: str


def read_list(source: Readable) -> list[str]:
    """Return a list's entries in order, each once."""
    return list(dict.fromkeys(entry.text for entry in read_entries(source)))


def read_entries(source: Readable) -> Iterator[ListLine]:
    """Yield entries, repeats included, without blank lines, comments, quotes or a heading."""
    file = as_input(source)
    for entry in entries_of(file.lines()):
        if "\0" in entry.text:
            raise OutliersError(f"{file.label} is not a text file")
        yield entry


def entries_of(lines: Iterable[str]) -> Iterator[ListLine]:
    cleaned = (ListLine(number, _cleaned(line)) for number, line in enumerate(lines, 1))
    entries = (entry for entry in cleaned if entry.text)
    first = list(islice(entries, _MAX_TITLE_LINES + 1))
    start = _heading_length([entry.text for entry in first])
    # Lists that were joined repeat their heading. Among ids, the same word may be an id.
    has_ids = not any(looks_like_url(one.text) or _FILE_NAME.search(one.text) for one in first)
    heading = set() if has_ids else {entry.text for entry in first[:start]}
    return (entry for entry in chain(first[start:], entries) if entry.text not in heading)


def _cleaned(line: str) -> str:
    text = line.strip().strip("\ufeff\u200b\x1a")
    if text.startswith(("#", "```")):
        return ""
    if "#" in text:
        text = _COMMENT.sub("", text)
    if bullet := _BULLET.match(text):
        rest = text[bullet.end() :]
        text = rest if "/" in rest or bullet[0][0] in "-*•" else text
    text = text.rstrip(",;\t ")
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[quoted.lastindex or 0].strip()
    if (note := _NOTE.search(text)) and looks_like_url(text):
        text = text[: note.start()].rstrip()
    return text


def _heading_length(first: list[str]) -> int:
    """Count the opening lines that are a title, in words, and then a column's name."""
    titles = len(list(takewhile(_reads_as_title, first)))
    below = first[titles:]
    if below and _HEADINGS.fullmatch(below[0]):
        return titles + 1
    # In any other language, a name is known only by the URLs under it.
    for named in (0, 1):
        if below[named:] and looks_like_url(below[named]) and (not named or below[0].isalpha()):
            return titles + named
    return titles if below and _FILE_NAME.search(below[0]) else 0


def _reads_as_title(text: str) -> bool:
    plain = not looks_like_url(text) and not _FILE_NAME.search(text)
    return plain and " " in text and not _HEADINGS.fullmatch(text)
