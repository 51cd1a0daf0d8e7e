"""Spellings of one text that a reader does not tell apart."""

import unicodedata

_PLAIN = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--", "\u00ad\u200b\u2060\ufeff")


def in_plain_typography(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)
