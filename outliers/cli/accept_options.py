"""`--accept`, and the command that a report shows for the file that it saves."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

import click

from outliers.reports.terminal import plain

if TYPE_CHECKING:
    from outliers.jobs.accepting.accepted import Accepted
    from outliers.reports.accepting import AcceptForm

ARGUMENTS = "outliers.arguments"
"""The key in Click's `meta` of the command's name and arguments, as they were typed."""
ACCEPT_OPTION = click.option(
    "--accept",
    metavar="FILE",
    help="Let reviewed findings pass: a file that the report saves, or a list of pages.",
)
_HIDDEN = "…"
_SECRET_OPTION = re.compile("header|proxy|notify|cookie|token|password")
_URL_SECRET = re.compile(
    r"(?<=://)[^/@]+(?=@)|((?:[?&])[\w-]*(?:key|token|secret|password|signature)=)[^&#]+",
    re.IGNORECASE,
)


def accept_form(accepted: "Accepted", given: str | None) -> "AcceptForm":
    """Prepare a report's buttons. `given` is the value of `--accept`."""
    from outliers.reports.accepting import AcceptForm, NextRun

    file = given if given and given.lower().endswith(".json") else NextRun().file
    ctx = click.get_current_context(silent=True)
    if ctx is None or ARGUMENTS not in ctx.meta:
        return AcceptForm(accepted, NextRun())
    words = list(_repeated(ctx.meta[ARGUMENTS], ctx.command.params))
    place = words.index("--") if "--" in words else len(words)
    words[place:place] = ["--accept", file]
    command = " ".join(_quoted(plain(word)) for word in ["outliers", *words])
    return AcceptForm(accepted, NextRun(plain(PurePath(file).name), command, _HIDDEN in command))


def _repeated(arguments: Sequence[str], params: Sequence[click.Parameter]) -> Iterator[str]:
    """Yield the arguments without `--accept`, and without secrets, since reports are passed on."""
    options = [param for param in params if isinstance(param, click.Option)]
    with_value = {name for option in options if not option.is_flag for name in option.opts}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            yield from [word, *map(_without_secrets, words)]
        elif name not in with_value:
            yield _without_secrets(word)
        else:
            value = value if equals else next(words, "")
            if name != "--accept":
                yield name
                yield _HIDDEN if _SECRET_OPTION.search(name) else _without_secrets(value)


def _without_secrets(word: str) -> str:
    return _URL_SECRET.sub(lambda match: (match[1] or "") + _HIDDEN, word)


def _quoted(word: str) -> str:
    quoted = shlex.quote(word)
    if os.name == "nt" and quoted != word:  # cmd.exe knows no single quotes.
        return '"' + word.replace('"', '""') + '"'
    return quoted
