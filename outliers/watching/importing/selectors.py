"""Other tools' selectors and patterns, as ours. Each gives None for what it cannot say."""

import json
import re
from collections.abc import Iterable, Sequence

import cssselect

from outliers.scrapers.selectors import is_xpath

_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*\'"""
_JQ_STEP = re.compile(
    r"""\.(?P<key>[A-Za-z_]\w*)|\.?\[?(?P<quoted>"(?:[^"\\]|\\.)*")\]?"""
    r"""|\.?\[(?P<index>-?\d*(?::-?\d*)?)\]|\?"""
)
_JQ_PIPE = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|\([^()]*\)|[^|])+""")
_JQ_TEST = re.compile(rf"\s*(\.\S*?)\s*(==|!=|<=|>=|<|>)\s*({_STRING}|[-\w.]+)\s*")
_LEADING_FLAGS = re.compile(r"\(\?([aimsux]+)\)")


def xpath_of(selector: str) -> str | None:
    if is_xpath(selector):
        return selector
    try:
        return cssselect.HTMLTranslator().css_to_xpath(selector)
    except (cssselect.SelectorError, RecursionError):
        return None


def as_xpath(expression: str) -> str:
    """Parentheses keep a bare name from being taken for CSS."""
    return expression if is_xpath(expression) else f"({expression})"


def without_prefixes(selector: str, prefixes: Iterable[str]) -> str | None:
    """Match an element of a namespace by its local name."""
    xpath = xpath_of(selector)
    for prefix in prefixes if xpath else ():
        name = rf"(?<![\w'\"-]){re.escape(prefix)}:(?!:)([\w.-]+)"
        xpath = re.sub(name, r"*[local-name()='\1']", xpath or "")
    return xpath


def union_of(selectors: Sequence[str]) -> str | None:
    if not any(map(is_xpath, selectors)):
        return ", ".join(selectors)
    parts = [xpath for one in selectors if (xpath := xpath_of(one))]
    return " | ".join(parts) if len(parts) == len(selectors) else None


def within(outer: str, inner: str) -> str | None:
    """Select from what another selector has selected."""
    around, inside = xpath_of(outer), xpath_of(inner)
    if not (around and inside) or re.search(r"\[[^\]]*\|", inside):
        return None
    steps = [re.sub("^//", "descendant-or-self::", one.strip()) for one in inside.split("|")]
    if not all(step.startswith("descendant-or-self::") for step in steps):
        return None
    return " | ".join(f"({around})/{step}" for step in steps)


def sliced(selector: str, skip: int, most: int) -> str | None:
    tests = [f"position() > {skip}"] * bool(skip) + [f"position() <= {skip + most}"] * bool(most)
    xpath = xpath_of(selector)
    return xpath and f"({xpath})[{' and '.join(tests)}]"


def path_from_jq(query: str) -> str | None:
    """Translate paths, pipes, `map`, `select` with comparisons, and `{a, b}`."""
    path = "$"
    for stage in map(str.strip, _JQ_PIPE.findall(query.strip()[:2000])):
        if mapped := re.fullmatch(r"map\((.*)\)", stage):
            path, stage = f"{path}[*]", mapped[1].strip()
        if selected := re.fullmatch(r"select\((.*)\)([.\[].*)?", stage):
            test = _jq_test(selected[1])
            if test is None or not path.endswith("[*]"):
                return None
            path, stage = f"{path.removesuffix('[*]')}[?{test}]", selected[2] or "."
        if keys := re.fullmatch(r"\{\s*(\w+(?:\s*,\s*\w+)*)\s*\}", stage):
            path += json.dumps(re.findall(r"\w+", keys[1]))
        elif (steps := _jq_steps(stage)) is not None:
            path += steps
        else:
            return None
    return path


def _jq_steps(text: str) -> str | None:
    steps, position = "", 0
    while found := _JQ_STEP.match(text, position):
        if found["key"]:
            steps += f".{found['key']}"
        elif found[0] != "?":
            steps += f"[{found['quoted'] or found['index'] or '*'}]"
        position = found.end()
    return steps if text.startswith(".") and (position == len(text) or text == ".") else None


def _jq_test(text: str) -> str | None:
    parts = re.split(r"\s+(and|or)\s+", text)
    for at, part in enumerate(parts):
        found = _JQ_TEST.fullmatch(part)
        if at % 2:
            parts[at] = "&&" if part == "and" else "||"
        elif found and (steps := _jq_steps(found[1])) is not None:
            parts[at] = f"@{steps} {found[2]} {found[3]}"
        else:
            return None
    return " ".join(parts)


def grouped(pattern: str) -> str:
    """Return a regular expression that may stand within another, with its flags its own."""
    flags = _LEADING_FLAGS.match(pattern)
    return f"(?{flags[1]}:{pattern[flags.end() :]})" if flags else f"(?:{pattern})"


def whole_lines(pattern: str) -> str:
    """Return the ignore rule that leaves out each line in which a pattern is found."""
    return f"/^(?=.*?{grouped(pattern)}).*/"
