"""Cut text into lower-case words, in any language."""

import unicodedata
from operator import add

import regex

MAX_WORD_LENGTH = 40

# Scripts written without spaces. Overlapping pairs of characters stand in for their words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = r"[\p{L}\p{M}]"
_RUN = regex.compile(
    rf"([{_LETTER}&&[{_UNSPACED}]]+)|(\p{{L}}[{_LETTER}--[{_UNSPACED}]]*|\n)", regex.V1
)
_UNSPACED_START = regex.compile(f"[{_UNSPACED}]")
# Soft hyphens and joiners sit inside words; the dot is what lower-casing leaves of a Turkish İ.
_INVISIBLE = regex.compile("[\u00ad\u200c\u200d\u2060\u0307]")
ASCII_GAPS = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))


def split_words(text: str) -> list[str]:
    """Return the words in order. Digits, punctuation and over-long strings are left out."""
    if text.isascii():
        words = text.lower().encode().translate(ASCII_GAPS).decode().split()
        return [word for word in words if len(word) <= MAX_WORD_LENGTH]
    return [word for word in split_lines(text) if word != "\n"]


def split_lines(text: str) -> list[str]:
    """Return the words, with each line break as a word of its own."""
    words: list[str] = []
    for unspaced, spaced in _RUN.findall(_folded(text)):
        if len(unspaced) > 2:
            words += map(add, unspaced, unspaced[1:])
        elif len(spaced) <= MAX_WORD_LENGTH:
            words.append(unspaced or spaced)
    return words


def is_unspaced(word: str) -> bool:
    """Tell a pair of Chinese, Japanese or Thai characters from a word that spaces set off."""
    return not word.isascii() and _UNSPACED_START.match(word) is not None


def _folded(text: str) -> str:
    # ™ would otherwise become the letters "tm" and join the word before it.
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text.replace("™", " ")).lower())
