"""VEWRA's tokens and its pattern learning (Tsourakakis and Paliouras, 2009, section 3.1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import regex

ALL_UPPERCASE, ALL_LOWERCASE, CAPITALIZED = "ALL_UPPERCASE", "ALL_LOWERCASE", "CAPITALIZED"
ALPHABETIC, INTEGER, DECIMAL = "ALPHABETIC", "INTEGER", "DECIMAL"
ALPHANUMERIC, PUNCTUATION = "ALPHANUMERIC", "PUNCTUATION"
HTML, WILDCARD = "HTML", "WILDCARD"

_EVERY_GROUP = {PUNCTUATION, WILDCARD}
_GROUPS = (
    {ALPHABETIC, ALL_UPPERCASE, ALL_LOWERCASE, CAPITALIZED} | _EVERY_GROUP,
    {INTEGER, DECIMAL} | _EVERY_GROUP,
    {ALPHANUMERIC} | _EVERY_GROUP,
)
_PRIOR = 1 / 8
_Z_AT_5_PERCENT = 1.6449
_TOKEN = regex.compile(
    r"</?[a-zA-Z][^<>]{0,500}>|&#?\w{2,8};|\d+\.\d+(?![\p{L}\d])|[\p{L}\p{M}\p{N}]+|\S"
)

Pattern = tuple[str, ...]


def tokens_of(value: str) -> list[str]:
    return _TOKEN.findall(value)


def token_type(token: str) -> str:
    """Return the most specific type that a token can take."""
    if not token[0].isalnum():
        return HTML if len(token) > 1 and token[0] in "<&" else PUNCTUATION
    if token.replace(".", "").isnumeric() and not token.isalpha():
        return DECIMAL if "." in token else INTEGER
    if any(map(str.isdigit, token)):
        return ALPHANUMERIC
    if token.isupper():
        return ALL_UPPERCASE
    if token.islower():
        return ALL_LOWERCASE
    return CAPITALIZED if token[0].isupper() and token[1:].islower() else ALPHABETIC


def is_significant(count: int, parent_count: int) -> bool:
    """A one-sided normal test against eight types that are equally likely."""
    expected = parent_count * _PRIOR
    return count > expected + _Z_AT_5_PERCENT * math.sqrt(expected * (1 - _PRIOR))


def pattern_length(records: Sequence[Pattern]) -> int:
    return int(math.log2(max(sum(map(len, records)) / len(records), 1))) + 1


def learn_patterns(records: Sequence[Pattern], length: int) -> dict[Pattern, int]:
    """Algorithm 1. Return each leaf of the prefix tree, with the records that it covers."""
    leaves: dict[Pattern, Sequence[Pattern]] = {(): records}
    for depth in range(length):
        leaves = {
            (*pattern, kind): covered
            for pattern, examples in leaves.items()
            for kind, covered in _children(examples, depth).items()
        }
    return {pattern: len(examples) for pattern, examples in leaves.items()}


def _children(examples: Sequence[Pattern], depth: int) -> dict[str, Sequence[Pattern]]:
    followers = defaultdict(list)
    for types in examples:
        if depth < len(types) and types[depth] != HTML:
            followers[types[depth]].append(types)
    kept: dict[str, Sequence[Pattern]] = {
        kind: covered
        for kind, covered in followers.items()
        if is_significant(len(covered), len(examples))
    }
    return kept or {WILDCARD: examples}


def patterns_of(values: Sequence[str]) -> dict[Pattern, int]:
    records = [tuple(map(token_type, tokens_of(value))) for value in values]
    return learn_patterns(records, pattern_length(records))


def pruned(patterns: dict[Pattern, int], length: int) -> Counter[Pattern]:
    shorter: Counter[Pattern] = Counter()
    for pattern, count in patterns.items():
        shorter[pattern[:length]] += count
    return shorter


def patterns_correlate(one: Pattern, other: Pattern) -> bool:
    """Table 8. One token in every three may be from another group."""
    pairs = list(zip(one, other, strict=False))
    misses = sum(not any({a, b} <= group for group in _GROUPS) for a, b in pairs)
    return misses <= len(pairs) // 3


def sets_correlate(one: Collection[Pattern], other: Collection[Pattern]) -> bool:
    return all(
        any(patterns_correlate(pattern, partner) for partner in partners)
        for patterns, partners in ((one, other), (other, one))
        for pattern in patterns
    )
