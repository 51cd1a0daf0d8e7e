"""The colour codes in text that was saved from a command's output."""

import re

_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)")


def without_terminal_codes(text: str) -> str:
    """Left in, the `m` that ends a code would become part of the next word."""
    return _CODES.sub("", text)
