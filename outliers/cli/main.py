"""The `outliers` command. A subcommand's module loads only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from outliers.cli.tuning import tune_process
from outliers.cli.usage_errors import Commands, like_our_errors
from outliers.errors import OutliersError
from outliers.reports.terminal import plain, remark

# Each is `command` in the module of the same name.
COMMANDS = {
    "Which pages do not belong?": {
        "rank": "Rank pages, strangest first, and name the outliers.",
        "filter": "Keep the search results that fit the query.",
        "dict": "Build, show and list domain dictionaries.",
        "evaluate": "Measure precision and recall against labels.",
        "text": "Show the text that is read from each page.",
    },
    "Is anything on my site that should not be?": {
        "audit": "Find spam, hidden links, dead links and placeholders.",
    },
    "Is my scraper still right?": {
        "verify": "Check new records against a good run.",
        "repair": "Find a scraper's fields again after a redesign.",
        "scrape": "Run a recipe, verify each page, and heal it.",
    },
    "Did this page really change?": {
        "watch": "Watch pages and sites, and alert on real change.",
        "freshness": "Date a page by when its content arrived.",
    },
}
BAD_INPUT = 2
NAGIOS_UNKNOWN = 3
INTERRUPTED = 130
CLOSED_PIPE = 141


class LazyGroup(Commands):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"outliers.cli.{cmd_name}").command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        ctx.meta["outliers.arguments"] = tuple(args)  # A report shows how to run it again.
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Click would exit with 1, which means that a check failed.
            return _closed_pipe()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for question, section in COMMANDS.items():
            with formatter.section(question):
                formatter.buffer[-1] = question + "\n"  # Click would end the question in a colon.
                formatter.write_dl([(name.ljust(9), text) for name, text in section.items()])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="web-outliers", prog_name="outliers")
def outliers() -> None:
    """Find what does not belong in web content, and say why.

    \b
    Example:
      outliers rank urls.txt --dict resumes.txt
    """


def run(arguments: list[str]) -> int:
    """Run a command and return its exit code."""
    try:
        code = outliers.main(arguments, "outliers", standalone_mode=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        return _closed_pipe()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        return _fail(like_our_errors(error), arguments)
    except (OutliersError, OSError) as error:
        return _fail(str(error), arguments)
    except Exception as error:
        if "--nagios" not in arguments:
            raise
        return _fail(f"internal error: {error!r}", arguments)
    # A plugin that only showed its help has checked nothing.
    if "--nagios" in arguments and {"-h", "--help"}.intersection(arguments):
        return NAGIOS_UNKNOWN
    return code or 0


def _closed_pipe() -> int:
    # Python flushes stdout again at exit, and would complain there.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return CLOSED_PIPE


def _fail(message: str, arguments: list[str]) -> int:
    if "--nagios" in arguments:
        print("OUTLIERS UNKNOWN:", plain(message).replace("|", "¦"))
        return NAGIOS_UNKNOWN
    remark(f"outliers: {message}")
    return BAD_INPUT


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    code = run(sys.argv[1:])
    gc.freeze()  # Or Python would search them all once more on its way out.
    sys.exit(code)
