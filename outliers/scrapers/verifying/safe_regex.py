"""A user's regular expression, which may be wrong but cannot hang a run."""

import time

import regex

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.text.repeats import MAX_REPEATS, counted_repeats

MAX_LENGTH = 2_000
_RESERVE_SECONDS = 1.0
_SECONDS_A_VALUE = 2e-4
_SECONDS_A_CHARACTER = 1e-6


class SafeRegex:
    """Each value earns some time, so a pattern that is slow on every value runs out too."""

    def __init__(self, text: str, subject: str) -> None:
        self.text, self._subject = text, f"{subject}: the pattern {shortened(text, 60)}"
        self._seconds = _RESERVE_SECONDS
        if len(text) > MAX_LENGTH or counted_repeats(text) > MAX_REPEATS:
            raise OutliersError(
                f"{self._subject} is too large; keep it under {MAX_LENGTH:,} characters "
                f"and {MAX_REPEATS:,} counted repeats"
            )
        try:
            self._compiled = regex.compile(text)
        except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
            raise OutliersError(f"{self._subject} is not a regular expression ({error})") from error

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SafeRegex) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def matches(self, value: str) -> bool:
        earned = _SECONDS_A_VALUE + _SECONDS_A_CHARACTER * len(value)
        allowed = min(max(self._seconds, 0), _RESERVE_SECONDS) + earned
        start = time.thread_time()
        try:
            return self._compiled.fullmatch(value, timeout=allowed) is not None
        except (TimeoutError, MemoryError) as error:
            raise OutliersError(
                f"{self._subject} takes too long on {shortened(value, 40)!r}; "
                "avoid a repeat inside a repeat, such as (a+)+"
            ) from error
        finally:
            self._seconds = allowed - (time.thread_time() - start)
