"""Where a result goes, worded the same in every command."""

import functools
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from outliers.cli.bundling import Command, Option, choice
from outliers.errors import OutliersError
from outliers.files import replacing, require_apart
from outliers.phrases import alternatives
from outliers.reports.data import FORMATS
from outliers.reports.notifications import check_notify_url
from outliers.reports.terminal import remark
from outliers.sources.tables.reading import TABLE_SUFFIXES

_OTHER_SUFFIXES = {".txt", ".toml", ".xml", ".warc", ".gz", ".sqlite", ".py"}
_FORMAT_OF = {".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}
_REPORT_ENDINGS = (".html", ".htm")
_OFFICE_ENDINGS = (".xlsx", ".xls", ".ods", ".pdf", ".docx")
_NEVER_PRINTED = {
    *_REPORT_ENDINGS,
    *_OFFICE_ENDINGS,
    *(".parquet", ".gz", ".zip", ".tsv", ".xml", ".yaml", ".yml"),
}


def refuse_other_suffixes(*endings: str, warns: bool = True) -> Callable[..., str | None]:
    """Make an option refuse to replace a file that, by its name, is not of the kind it writes.

    A new file of such a name is written, and with `warns` remarked on.
    """

    def check(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
        path = Path(name or "")
        suffix = path.suffix.lower()
        if suffix in endings:
            return name
        if not path.is_file():
            if suffix in {*_FORMAT_OF, *_OFFICE_ENDINGS} and warns:
                remark(f"{name} will not be a {suffix} file; a name in {endings[0]} fits it.")
            return name
        from outliers.sources.local import PAGE_SUFFIXES

        if suffix in PAGE_SUFFIXES | TABLE_SUFFIXES | _OTHER_SUFFIXES:
            raise click.BadParameter(f"it would replace {name}; end the name in {endings[0]}.")
        return name

    return check


REPORT_OPTION = click.option(
    "--report",
    callback=refuse_other_suffixes(*_REPORT_ENDINGS),
    metavar="FILE.html",
    help="Also write a report to open in a browser.",
)
NAGIOS_OPTION = click.option("--nagios", is_flag=True, help="Print and exit as a Nagios plugin.")


def format_option(*forms: str, help: str = "How to print the result.") -> Option:
    """Hand the command `form`, which is the first of `forms` by default."""
    return click.option(
        "--format", "form", type=choice(forms), default=forms[0], show_default=True, help=help
    )


def output_options(*forms: str, help: str = "How to print the result.") -> Option:
    """Add `--format` and `-o`. What the command prints goes to that file, unless it fails."""
    output_option = click.option(
        "--output",
        "-o",
        callback=refuse_other_suffixes(".txt", *_FORMAT_OF, warns=False),
        metavar="FILE",
        help="Write the result here, not to stdout. Its ending sets the default format.",
    )

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def redirected(*arguments: Any, output: str | None, **given: Any) -> Any:
            if output in (None, "-"):
                return command(*arguments, **given)
            ctx = click.get_current_context()
            _require_unused(output, ctx)
            if ctx.get_parameter_source("form") is ParameterSource.DEFAULT:
                given["form"] = _format_for(output, forms, has_report="report" in given)
            return _printing_to(output, lambda: command(*arguments, **given))

        return format_option(*forms, help=help)(output_option(redirected))

    return decorate


OUTPUT_OPTIONS = output_options(*FORMATS)


def _require_unused(output: str, ctx: click.Context) -> None:
    """Any other argument may name a file that the command reads or writes."""
    values = (value for name, value in ctx.params.items() if name != "output")
    groups = (value if isinstance(value, tuple) else (value,) for value in values)
    require_apart(output, [name for group in groups for name in group if isinstance(name, str)])
    for option in ctx.command.params:
        name = ctx.params.get(option.name or "")
        is_file = option.name != "output" and (option.metavar or "").startswith("FILE")
        if is_file and isinstance(name, str) and Path(name) == Path(output):
            raise OutliersError(f"-o and {option.opts[0]} both name {output}; use two files")


def _format_for(output: str, forms: Sequence[str], *, has_report: bool) -> str:
    ending = Path(output).suffix.lower()
    form = _FORMAT_OF.get(ending, forms[0])
    if has_report and ending in _REPORT_ENDINGS:
        raise OutliersError(f"-o writes no HTML; for a report, use --report {output}")
    if form not in forms or ending in _NEVER_PRINTED:
        endings = [f".{one}" for one in forms if f".{one}" in _FORMAT_OF]
        raise OutliersError(
            f"cannot write {ending} files; end the name in {alternatives([*endings, '.txt'])}"
        )
    return form


def _printing_to(output: str, run: Callable[[], Any]) -> Any:
    """A check that fails exits with 1, and still has a result."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="") as printed:
        try:
            with redirect_stdout(printed):
                code = run()
        except click.exceptions.Exit as ending:
            code = ending.exit_code
        printed.seek(0)
        with replacing(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            shutil.copyfileobj(printed, file)
    return code


def notify_option(lead: str = "Unless all is ok, tell") -> Option:
    return click.option(
        "--notify",
        multiple=True,
        callback=_checked_targets,
        metavar="URL",
        help=f"{lead} this webhook or Apprise URL. May be repeated.",
    )


def _checked_targets(
    ctx: click.Context, option: click.Parameter, urls: tuple[str, ...]
) -> tuple[str, ...]:
    for url in urls:
        check_notify_url(url)
    return tuple(dict.fromkeys(urls))
