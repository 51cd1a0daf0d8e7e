"""JSON replies, and the paths of RFC 9535 that select from them."""

import json
import re
import threading
import time
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import jsonpath
from jsonpath.function_extensions import Search

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.text.content import ReadError
from outliers.text.repeats import MAX_REPEATS, counted_repeats

MAX_PATH_LENGTH = 2_000
MAX_MATCHES = 500_000
MAX_REGEX_SECONDS = 1.0
"""For all that one path's patterns try in one reply, beyond what each value earns."""
_SECONDS_A_VALUE, _SECONDS_A_CHARACTER = 2e-4, 1e-6
_budget = threading.local()

# What some servers put before their JSON, so that no other site can run it as a script.
_GUARD = r"\)\]\}',?|while ?\(1\);|for ?\(;;\);|\{\} ?&&"
_START = re.compile(rf"[\s\ufeff]*(?:(?:{_GUARD})\s*(?=[\[{{])|(?=[\[{{]))")
_PLAIN_STEP = re.compile(r"""\.?\[(?:(-?\d{1,9})|\*|"([^"]*)"|'([^']*)')\]|\.([^.\[\]]+)""")


class JsonMatch(NamedTuple):
    value: Any
    location: tuple[str | int, ...]
    """The keys and indexes that lead to it."""


def is_json_path(selector: str) -> bool:
    return selector.lstrip().startswith("$")


def parse_json(data: str | bytes, content_type: str = "") -> dict | list | None:
    """Return the object or array that a body is, or None if it is no JSON.

    Raise `ReadError` if the content type promises JSON and it is broken.
    """
    encoding = json.detect_encoding(data) if isinstance(data, bytes) else ""
    head = data[:400] if isinstance(data, str) else data[:400].decode(encoding, "replace")
    if not (start := _START.match(head)):
        return None
    try:
        text = data if isinstance(data, str) else data.decode(encoding, "surrogatepass")
        return json.loads(text[start.end() :])
    except RecursionError as error:
        raise ReadError("unreadable", "JSON that is nested too deeply") from error
    except ValueError as error:
        if re.match(r"[^;]*[/+]json\b(?!-)", content_type):
            raise ReadError("unreadable", f"broken JSON: {error}") from error
        return None


class JsonPath:
    """A path of RFC 9535. A plain one may also leave its keys unquoted: `$.unit-price.@value`."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self._name = f"the JSON path {shortened(self.text, 80)!r}"
        if len(self.text) > MAX_PATH_LENGTH:
            raise OutliersError(f"{self._name} is longer than {MAX_PATH_LENGTH:,} characters")
        self._readings, cause = [], ""
        for spelling in filter(None, (_quoted(self.text), self.text)):
            try:
                self._readings.append(_ENVIRONMENT.compile(spelling))
            except (jsonpath.JSONPathError, ValueError, OverflowError) as error:
                cause = getattr(error, "message", "") or "it is not RFC 9535"
        if not self._readings:
            raise OutliersError(f"cannot read {self._name}: {cause}; write it like $.items[*].name")

    def find(self, value: Any) -> list[JsonMatch]:
        """Return the matches in a parsed value, in order."""
        data = json.dumps(value) if isinstance(value, str) else value  # The library parses a str.
        _budget.seconds = MAX_REGEX_SECONDS
        for reading in self._readings:
            try:
                found = list(islice(reading.finditer(data), MAX_MATCHES + 1))
            except RecursionError as error:
                raise OutliersError(f"{self._name} meets JSON that is nested too deeply") from error
            except (TimeoutError, MemoryError) as error:
                raise OutliersError(f"a pattern in {self._name} takes too long") from error
            if len(found) > MAX_MATCHES:
                raise OutliersError(f"{self._name} has more than {MAX_MATCHES:,} matches")
            if found:
                return [JsonMatch(match.obj, match.parts) for match in found]
        return []


@lru_cache(maxsize=256)
def compile_path(text: str) -> JsonPath:
    """Raise `OutliersError` if the text is no path."""
    return JsonPath(text)


def _quoted(path: str) -> str | None:
    """Spell a path of keys, indexes and stars as the RFC does, or return None for any other."""
    steps, position = ["$"], 1
    while found := _PLAIN_STEP.match(path, position):
        index, *keys, bare = found.groups()
        key = next((key for key in keys if key is not None), None if bare == "*" else bare)
        steps.append(f"[{int(index) if index else '*' if key is None else json.dumps(key)}]")
        position = found.end()
    return "".join(steps) if path.startswith("$") and position == len(path) else None


class _TimedPattern(Search):
    """The RFC's `match` and `search`, with a limit on their time.

    The RFC's patterns lack `\\d` and flags, and match nothing if they have them. Ours have both.
    """

    def __init__(self, method: str) -> None:
        super().__init__(thread_safe=True, check_iregexp=False)
        self._method = method

    def __call__(self, value: object, pattern: object) -> bool:
        if not (isinstance(value, str) and isinstance(pattern, str)):
            return False
        if len(pattern) > MAX_PATH_LENGTH or counted_repeats(pattern) > MAX_REPEATS:
            raise OutliersError(f"the pattern {shortened(pattern, 60)} in a JSON path is too large")
        try:
            compiled = self.check_cache(pattern)
        except (ValueError, KeyError, OverflowError):  # As for any other that does not compile.
            return False
        earned = _SECONDS_A_VALUE + _SECONDS_A_CHARACTER * len(value)
        allowed, start = max(_budget.seconds, 0) + earned, time.thread_time()
        found = compiled and getattr(compiled, self._method)(value, timeout=allowed)
        _budget.seconds = allowed - (time.thread_time() - start)
        return bool(found)


_ENVIRONMENT = jsonpath.JSONPathEnvironment(strict=True)
_ENVIRONMENT.function_extensions.update(
    match=_TimedPattern("fullmatch"), search=_TimedPattern("search")
)
