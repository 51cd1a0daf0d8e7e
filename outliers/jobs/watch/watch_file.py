"""The TOML file that `watch export` writes and `watch import` reads."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import tomlkit

from outliers.errors import OutliersError
from outliers.jobs.watch.options import READERS, option_named, options_of
from outliers.phrases import shortened
from outliers.stored_formats import check_version
from outliers.watching.importing.jobs import Job
from outliers.watching.records import Watch, WatchRules
from outliers.watching.variables import variables_in

FORMAT_VERSION = 1

_OPEN_HEADER = re.compile(
    r"accept(?:-\w+)?|content-type|user-agent|cache-control|pragma|origin|x-requested-with", re.I
)
SECRET_WORD = re.compile(r"pass(?:w|\b)|pwd|token|secret|key\b|auth|session|credential", re.I)
_PLACEHOLDER = re.compile(r"\$\{(OUTLIERS_\w+_\d+)\}")
_HEADING = "Watches for `outliers watch import`. Each key is an option of `outliers watch add`."


def placeholders_for(watches: Sequence[Watch]) -> dict[str, str]:
    """Give each secret the `${VARIABLE}` that stands for it in a file."""
    secrets = [pair for watch in watches for pair in _secrets(watch.rules)]
    used = {name for _, value in secrets for name in variables_in(value)}
    found: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for kind, value in secrets:
        while value not in found and not variables_in(value):
            counts[kind] += 1
            if (name := f"OUTLIERS_{kind}_{counts[kind]}") not in used:
                found[value] = f"${{{name}}}"
    return found


def _secrets(rules: WatchRules) -> Iterator[tuple[str, str]]:
    yield from (("NOTIFY", url) for url in rules.notify)
    for name, value in rules.headers.items():
        if value and not _OPEN_HEADER.fullmatch(name):  # Any other may be a key, whatever its name.
            yield re.sub(r"\W", "_", name.upper()), value
    if SECRET_WORD.search(rules.data):
        yield "DATA", rules.data


def without_secrets(rules: WatchRules, placeholders: dict[str, str]) -> WatchRules:
    own = {value: placeholders.get(value, value) for _, value in _secrets(rules)}
    return replace(
        rules,
        notify=tuple(own[url] for url in rules.notify),
        headers={name: own.get(value, value) for name, value in rules.headers.items()},
        data=own.get(rules.data, rules.data),
    )


def with_secrets(rules: WatchRules, old: WatchRules, placeholders: dict[str, str]) -> WatchRules:
    """Put back the secrets that an export left out, unless their variables now say otherwise."""

    def restored(value: str, stored: str | None) -> str:
        found = _PLACEHOLDER.fullmatch(value)
        if found and stored in placeholders and os.environ.get(found[1], stored) == stored:
            return stored or value
        return value

    by_placeholder = {placeholders.get(url): url for url in old.notify}
    # The numbers shift when an earlier watch is removed, so the others go by their order.
    spare = (url for url in old.notify if {url, placeholders.get(url)}.isdisjoint(rules.notify))
    notify = [
        restored(url, by_placeholder.get(url) or next(spare, None))
        if _PLACEHOLDER.fullmatch(url) and url not in old.notify
        else url
        for url in rules.notify
    ]
    headers = {name.lower(): value for name, value in old.headers.items()}
    return replace(
        rules,
        notify=old.notify if set(notify) == set(old.notify) else tuple(notify),
        headers={k: restored(value, headers.get(k.lower())) for k, value in rules.headers.items()},
        data=restored(rules.data, old.data),
    )


def watch_file_text(watches: Sequence[Watch]) -> str:
    parts = [f"# {_HEADING}\nversion = {FORMAT_VERSION}\n"]
    for watch in watches:
        options = options_of(watch.rules)
        keys = {"name": options.pop("name", None), "url": watch.url, **options}
        lines = [f"{key} = {_toml(value)}\n" for key, value in keys.items() if value is not None]
        parts.append(f"[[watch]]\n{''.join(lines)}")
    return "\n".join(parts)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{_toml(name)} = {_toml(one)}" for name, one in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if not isinstance(value, str):
        return tomlkit.item(value).as_string()
    # Patterns and selectors read best without escapes.
    if re.search(r'["\\]', value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return '"' + re.sub(r'["\\\x00-\x1f\x7f-\x9f]', _escape, value) + '"'


def _escape(found: re.Match[str]) -> str:
    return {'"': '\\"', "\\": "\\\\", "\n": "\\n"}.get(found[0], f"\\u{ord(found[0]):04x}")


def watch_file_jobs(text: str, name: str) -> list[Job]:
    """The file is the user's own, so a slip in it is an error, not something to leave out."""
    try:
        document = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise OutliersError(f"{name} is not valid TOML: {error}") from error
    if (version := document.pop("version", FORMAT_VERSION)) != "1":
        check_version(version, FORMAT_VERSION, name)
    tables = document.pop("watch", [])
    tables = [tables] if isinstance(tables, dict) else tables
    if document or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        stray = shortened(next(iter(document), "watch"), 40)
        raise OutliersError(f"{name}: cannot use {stray!r}; start each watch with [[watch]]")
    return [_job(table, number, name) for number, table in enumerate(tables, 1)]


def _job(table: dict[str, Any], number: int, name: str) -> Job:
    job = Job(str(number))
    for key, value in table.items():
        if key.lower() == "url" and isinstance(value, str):
            job.url = value
        elif option := option_named(key):
            job.options[option] = value
        elif key.lower() != "url":
            close = get_close_matches(key.lower(), [*READERS, "url"], 1)
            advice = f"did you mean {close[0]}?" if close else "see `outliers watch add --help`"
            raise OutliersError(
                f"{name}, watch {number}: no option {shortened(key, 40)!r}; {advice}"
            )
    if not job.url:
        raise OutliersError(f'{name}, watch {number}: it needs a url = "https://…"')
    known_as = job.options.get("name") or re.sub("//[^/]*@", "//", job.url)
    job.label = f"{number} {shortened(str(known_as), 70)}"
    return job
