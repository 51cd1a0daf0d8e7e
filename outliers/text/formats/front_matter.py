"""The settings, in YAML or TOML, at the top of a Markdown file."""

import re
import tomllib

import yaml

_FENCED = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(.*?)^(?:\1|\.\.\.)[ \t]*+$", re.MULTILINE | re.DOTALL
)
# Otherwise the fences are two rules, or a rule and the line under a heading.
_STARTS_WITH_SETTING = re.compile(
    r"""\s*+(?:\Z|(?:#.*+\s*+)*+"""
    r"""(?:(?:[\w.$@-]++(?: \w++){0,2}|"[^"\n]*+")[ \t]*+[:=]|\[\w+\]\s|\{))"""
)
_MAX_PARSED_LENGTH = 100_000


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the settings that have one value, by name in lower case, and the text after them."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    found = _FENCED.match(text)
    if found is None or not _STARTS_WITH_SETTING.match(found[2]):
        return {}, text
    return _settings(found[2][:_MAX_PARSED_LENGTH], is_toml=found[1] == "+++"), text[found.end() :]


def _settings(source: str, *, is_toml: bool) -> dict[str, str]:
    try:
        # The base loader makes only strings, so "title: No" stays a word.
        data = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return {}  # They are still not the text.
    return {
        name.lower(): " ".join(str(value).split())
        for name, value in (data.items() if isinstance(data, dict) else ())
        if not isinstance(value, dict | list)
    }
