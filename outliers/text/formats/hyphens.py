"""Join the words that print broke at the end of a line."""

import re

from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.language import commonest_language, detect_language

# PDFium's marks for a hyphen that ends a line.
_MARK = re.compile("[\x02\ufffe](?:\r\n)?")
_SOFT_HYPHEN = re.compile("\xad(?:\r\n)?")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*+)\ufffe([\w-]*+)")
# These write their compounds as one word.
_CLOSED_COMPOUNDS = {"da", "de", "fi", "hu", "is", "nb", "nl", "no", "sv"}
_MIN_PART_FREQUENCY = 3e-6
_MIN_PART_LENGTH = 3


def without_line_end_hyphens(text: str) -> str:
    """Drop the hyphen of "inter-national", and keep that of "well-known"."""
    text, breaks = _MARK.subn("\ufffe", _SOFT_HYPHEN.sub("", text))
    if not breaks:
        return text
    written = set(_WORD.findall(text.lower()))
    language = commonest_language([detect_language(text.replace("\ufffe", ""))])
    known = {} if language in _CLOSED_COMPOUNDS else word_frequencies(language)

    def joined(word: re.Match[str]) -> str:
        start, end = word.groups()
        return start + "-" * _is_compound(start, end, written, known) + end

    return _BROKEN_WORD.sub(joined, text).replace("\ufffe", "")


def _is_compound(start: str, end: str, written: set[str], known: dict[str, float]) -> bool:
    """Ask the document's own spelling first, and then the language's."""
    if (start + end).lower() in written:
        return False
    if f"{start}-{end}".lower() in written or start[-1:].isdigit() or end[:1].isdigit():
        return True
    if start[-1:].isupper() != end[:1].isupper():
        return True
    parts = start.lower().rpartition("-")[2], end.lower().partition("-")[0]
    if "".join(parts) in known:
        return False
    return "-" in start + end or all(
        len(part) >= _MIN_PART_LENGTH and known.get(part, 0) >= _MIN_PART_FREQUENCY
        for part in parts
    )
