"""What it costs to compile a user's regular expression."""

import math
import re
from functools import lru_cache

MAX_REPEATS = 100_000

_COUNT = re.compile(r"([)}]?)\{0*(\d{1,12})")
_VERBOSE = re.compile(r"\(\?\w*x")


@lru_cache(maxsize=256)
def counted_repeats(pattern: str) -> int:
    """Return a bound: the `regex` library unrolls counted repeats, and nested ones multiply."""
    counts = [(bool(after), int(n)) for after, n in _COUNT.findall("".join(pattern.split()))]
    # In verbose mode a comment can hide that a count follows a group.
    is_verbose = _VERBOSE.search(pattern)
    nested = math.prod(max(n, 1) for on_group, n in counts if on_group or is_verbose)
    return nested * max(1, sum(n for on_group, n in counts if not on_group))
