"""A user's own rules for what to ignore, and for what to look for."""

import re
import time
from collections.abc import Iterable, Sequence

import regex

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.text.repeats import MAX_REPEATS, counted_repeats
from outliers.watching.changes.typography import in_plain_typography

MAX_RULES = 200
MAX_RULE_LENGTH = 1000
MAX_SECONDS = 1.0
"""Seconds for all the rules of a page, on one comparison."""

_SLASHED = re.compile(r"/(.+)/(i?)", re.DOTALL)


class IgnoreRules:
    """Plain text ignores each line that holds it, in any case; `/regex/` ignores its matches."""

    def __init__(self, patterns: Sequence[str] = ()) -> None:
        if isinstance(patterns, str):
            patterns = [patterns]
        if len(patterns) > MAX_RULES:
            raise OutliersError(f"more than {MAX_RULES} ignore rules; use a selector instead")
        self.patterns = tuple(patterns)
        self._rules = [(pattern, _compiled(pattern, "ignore rule")) for pattern in patterns]

    def apply(self, lines: set[str]) -> tuple[dict[str, str], list[str]]:
        """Return what is left of each line that a rule touched, and remarks on slow rules.

        A rule that runs out of time is left out for all the lines, so that they stay comparable.
        """
        left = {line: line for line in lines}
        remarks = []
        deadline = time.monotonic() + MAX_SECONDS
        for number, (pattern, rule) in enumerate(self._rules):
            now = time.monotonic()
            share = max(deadline - now, MAX_SECONDS / 10) / min(len(self._rules) - number, 4)
            try:
                left = {line: _applied(rule, rest, now + share) for line, rest in left.items()}
            except (TimeoutError, MemoryError):
                remarks.append(
                    f"the ignore rule {shortened(pattern, 60)} took too long and was left out; "
                    "simplify it"
                )
        return {line: rest for line, rest in left.items() if rest != line}, remarks


class LinePatterns:
    """Texts to find in a line, in any letter case, or `/regular expressions/`."""

    def __init__(self, patterns: Sequence[str]) -> None:
        if len(patterns) > MAX_RULES:
            raise OutliersError(f"more than {MAX_RULES} patterns for one option")
        self._rules = [(pattern, _compiled(pattern, "pattern")) for pattern in patterns]

    def matching(self, lines: Iterable[str]) -> set[str]:
        """Raise `OutliersError` if a pattern takes too long."""
        found, texts = set(), set(lines)
        deadline = time.monotonic() + MAX_SECONDS * (1 + len(texts) / 10_000)
        for pattern, rule in self._rules:
            try:
                found |= {line for line in texts if _is_in(rule, line, deadline)}
            except (TimeoutError, MemoryError) as error:
                name = shortened(pattern, 60)
                raise OutliersError(f"the pattern {name} took too long; simplify it") from error
        return found


def _is_in(rule: str | regex.Pattern[str], line: str, deadline: float) -> bool:
    if isinstance(rule, str):
        return rule in _folded(line)
    timeout = max(deadline - time.monotonic(), 0.001)
    return any(rule.search(one, timeout=timeout) for one in {line, in_plain_typography(line)})


def _folded(text: str) -> str:
    return in_plain_typography(text).casefold()


def _applied(rule: str | regex.Pattern[str], line: str, deadline: float) -> str:
    if isinstance(rule, str):
        return "" if rule in _folded(line) else line
    timeout = deadline - time.monotonic()
    if timeout <= 0:
        raise TimeoutError
    rest = rule.sub("", line, timeout=timeout)
    return " ".join(rest.split())


def _compiled(pattern: str, what: str) -> str | regex.Pattern[str]:
    if not isinstance(pattern, str) or not pattern.strip():
        raise OutliersError(f"an empty {what}; give some text, or a /regular expression/")
    name = f"the {what} {shortened(pattern, 60)}"
    if len(pattern) > MAX_RULE_LENGTH:
        raise OutliersError(f"{name} is longer than {MAX_RULE_LENGTH:,} characters")
    slashed = _SLASHED.fullmatch(pattern.strip())
    if slashed is None:
        return _folded(" ".join(pattern.split())) or pattern
    if counted_repeats(slashed[1]) > MAX_REPEATS:
        raise OutliersError(f"{name} repeats too much; write + instead of a large count")
    try:
        return regex.compile(slashed[1], regex.IGNORECASE if slashed[2] else 0)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        raise OutliersError(f"{name} is not a valid regular expression: {error}") from error
