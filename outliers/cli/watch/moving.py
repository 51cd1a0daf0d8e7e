"""`outliers watch import` and `export`."""

import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import click

from outliers.cli.output_options import OUTPUT_OPTIONS, refuse_other_suffixes
from outliers.cli.watch.managing import remark_on_variables
from outliers.cli.watch.options import (
    NAMES_ARGUMENT,
    STORE_OPTION,
    TAG_OPTION,
    check_target,
)
from outliers.errors import OutliersError
from outliers.files import require_apart, write_text
from outliers.jobs.watch.names import by_watch, require_pages
from outliers.phrases import counted, listed
from outliers.reports.terminal import remark
from outliers.store.opening import open_store

_OWNER_ONLY = 0o600


@click.command("import")
@click.argument("file", metavar="FILE")
@OUTPUT_OPTIONS
@STORE_OPTION
def import_watches(file: str, form: str, store_file: str | None) -> None:
    """Take over watches from a file, urlwatch or changedetection.io.

    FILE is what `watch export` wrote, urlwatch's urls.yaml, or a backup of changedetection.io.
    Whatever cannot carry over is listed by job, and no shell job is ever run. Importing a file
    again updates its watches, and leaves all others alone.

    \b
    Examples:
      outliers watch import ~/.config/urlwatch/urls.yaml
      outliers watch import changedetection-backup.zip
    """
    from outliers.jobs.watch.import_files import read_import_file
    from outliers.jobs.watch.importing import carry_out, plan_import
    from outliers.reports.watch.importing import print_import

    found = read_import_file(file)
    plan = plan_import(found, file, check_target)
    with open_store(store_file, create=True) as store:
        done = carry_out(store, plan, time.time(), is_ours=found.tool == "outliers")
        watches = [one.watch for one in done if one.watch]
        others = store.watches.count() - len(watches)
    print_import(done, found.left_out, form)
    remark_on_variables(watches)
    if found.tool == "outliers" and others:
        remark(f"Left alone {counted(others, 'watch', 'watches')} that the file does not have.")
    if found.tool == "urlwatch" and watches:
        remark("urlwatch visits every job at each run; `outliers watch run --now` does the same.")


@click.command()
@NAMES_ARGUMENT
@TAG_OPTION
@click.option("--secrets", is_flag=True, help="Write out headers and notification URLs too.")
@click.option(
    "--output",
    "-o",
    callback=refuse_other_suffixes(".toml"),
    metavar="FILE",
    help="Write the result here, not to stdout.",
)
@STORE_OPTION
def export(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    secrets: bool,
    output: str | None,
    store_file: str | None,
) -> None:
    """Write the watches as TOML, to edit, keep in git and import.

    Each secret is left out, and a ${VARIABLE} stands in its place.

    \b
    Example:
      outliers watch export -o watches.toml
    """
    from outliers.jobs.watch import watch_file

    with open_store(store_file) as store:
        every = store.watches.all()
        named = [watch for watch, _ in by_watch(store, require_pages(store, names, tags))]
        if output not in (None, "-"):
            require_apart(output or "", [store.path])
    if not every:
        raise OutliersError(
            f"nothing is watched in {store.path}; start with `outliers watch add URL`"
        )
    watches = named or every
    placeholders = {} if secrets else watch_file.placeholders_for(every)
    shown = [
        replace(one, rules=watch_file.without_secrets(one.rules, placeholders)) for one in watches
    ]
    text = watch_file.watch_file_text(shown)
    if output in (None, "-"):
        print(text, end="")
    else:
        if secrets:
            Path(output or "").touch(_OWNER_ONLY)
        write_text(output or "", text)
    if hidden := [name for name in placeholders.values() if name in text]:
        remark(
            f"Left out {counted(len(hidden), 'secret')}, as {listed(hidden, 3)};"
            " --secrets writes them."
        )
    for watch in watches if not secrets else ():
        if any(
            watch_file.SECRET_WORD.search(key) for key, _ in parse_qsl(urlsplit(watch.url).query)
        ):
            remark(f"The URL of the watch {watch.id} is written as it is, and may hold a key.")
