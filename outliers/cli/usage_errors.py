"""Click's complaints, in the form of our own errors: the cause, then what to do."""

from difflib import get_close_matches
from typing import Any

import click

_MIN_LIKENESS = 0.7
# What people type, by habit or from another command, and the option that does it here.
_MEANT = {
    "--strict": "--check",
    "--dictionary": "--dict",
    "--json": "--format",
    "--csv": "--format",
}


def like_our_errors(error: click.UsageError) -> str:
    message = error.format_message().rstrip(".")
    if isinstance(error, click.NoSuchOption) and error.ctx:
        message = f"no such option {error.option_name!r}{_advice(error.option_name, error.ctx)}"
    elif message[1:2].islower():
        message = message[0].lower() + message[1:]
    return f"{message} (see {error.ctx.command_path} --help)" if error.ctx else message


class Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        typed, names = args[0], self.list_commands(ctx)
        if typed not in names and not typed.startswith("-"):
            close = get_close_matches(typed, names, 1)
            advice = f"; did you mean {close[0]!r}?" if close else ""
            ctx.fail(f"no such command {typed!r}{advice}")
        return super().resolve_command(ctx, args)


def _advice(typed: str, ctx: click.Context) -> str:
    options = (one for one in ctx.command.get_params(ctx) if isinstance(one, click.Option))
    flags = [flag for one in options for flag in (*one.opts, *one.secondary_opts)]
    if typed == "--check" and "--strict" in flags:
        return f"; {ctx.info_name} always exits 1 on a fault, and with --strict on a warning too"
    # Click counts the dashes as likeness, and so takes --by for --jobs.
    names = [flag[2:] for flag in flags if flag.startswith("--")]
    name = _MEANT.get(typed, typed).lstrip("-")
    close = [one for one in names if len(name) > 2 and one.startswith(name)]
    close = close or get_close_matches(name, names, 1, _MIN_LIKENESS)
    return f"; did you mean --{close[0]}?" if close else ""
