"""JSON Lines and JSON arrays, one row in memory at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from outliers.errors import OutliersError
from outliers.sources.inputs import MAX_ROW_CHARACTERS, InputFile
from outliers.sources.tables.rows import BARE_VALUE, Row

_OPEN_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?', re.DOTALL)
_CHUNK = 1_000_000
_SPACE = re.compile(r"[\s\ufeff]*")
# Raw tabs in a string break the standard, but leave no doubt about what is meant.
_decode = json.JSONDecoder(strict=False).raw_decode


def json_encoding(file: InputFile) -> str:
    """UTF-8, or the UTF-16 that PowerShell's `>` writes."""
    return json.detect_encoding(file.head)


def line_rows(file: InputFile) -> Iterator[Row]:
    with file.text(json_encoding(file), errors="replace") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW_CHARACTERS), ""), 1):
            if len(line) == MAX_ROW_CHARACTERS:
                raise file.row_too_long()
            if line := line.strip(" \t\r\n\ufeff\x1a"):
                yield _line_row(number, line)


def _line_row(number: int, line: str) -> Row:
    try:
        value, end = _decode(line)
    except (ValueError, RecursionError) as error:
        return Row(number, {}, _describe(error))
    if end < len(line) and line[end:].strip() != ",":
        return Row(number, {}, "not valid JSON (more follows the first value)")
    return _row(number, value)


def array_rows(file: InputFile) -> Iterator[Row]:
    for number, (value, _) in enumerate(array_items(file), 1):
        yield _row(number, value)


def array_items(file: InputFile) -> Iterator[tuple[Any, str]]:
    """Yield each item with its own text: those of arrays, or values that follow each other."""
    with file.text(json_encoding(file), errors="replace") as stream:
        scanner = _Scanner(stream, file)
        while scanner.peek():
            if not scanner.skip("["):
                yield scanner.value()
                continue
            while not scanner.skip("]"):
                yield scanner.value()
                if not scanner.skip(",") and scanner.peek() != "]":
                    raise scanner.error("not valid JSON (a comma or ] is missing)")


class _Scanner:
    def __init__(self, stream: IO[str], file: InputFile) -> None:
        self._stream, self._file = stream, file
        self._text, self._at, self._lines_before = "", 0, 0

    def peek(self) -> str:
        """Return the next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> tuple[Any, str]:
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._text) - 16
                if (
                    near_end or _OPEN_STRING.fullmatch(self._text, error.pos)
                ) and self._read_more():
                    continue
                raise self.error(_describe(error), error.pos) from error
            except (ValueError, RecursionError) as error:
                raise self.error(_describe(error)) from error
            # A number near the end of the buffer may go on in the next one.
            if end < len(self._text) - 2 or not self._read_more():
                start, self._at = self._at, end
                return value, self._text[start:end]

    def error(self, cause: str, position: int | None = None) -> OutliersError:
        line = self._lines_before + self._text.count("\n", 0, position or self._at) + 1
        return OutliersError(f"{self._file.label}, line {line}: {cause}")

    def _read_more(self) -> bool:
        pending = len(self._text) - self._at
        if pending > MAX_ROW_CHARACTERS:
            raise self._file.row_too_long()
        more = self._stream.read(max(_CHUNK, pending))
        if more:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _row(number: int, value: Any) -> Row:
    return Row(number, value if isinstance(value, dict) else {BARE_VALUE: value})


def _describe(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    # Some of json's messages end in "at" or "starting at", and leave the place to another field.
    cause = str(getattr(error, "msg", error)).removesuffix(" at").removesuffix(" starting")
    return f"not valid JSON ({cause})"
