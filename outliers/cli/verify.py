"""`outliers verify`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from outliers.cli.bundling import choice
from outliers.cli.output_options import (
    NAGIOS_OPTION,
    OUTPUT_OPTIONS,
    REPORT_OPTION,
    notify_option,
    refuse_other_suffixes,
)
from outliers.cli.sections import SectionedCommand
from outliers.errors import OutliersError
from outliers.files import require_apart
from outliers.phrases import listed
from outliers.reports import verification as reports
from outliers.reports.notifications import DeliveryError, notify
from outliers.reports.terminal import remark, with_progress
from outliers.scrapers.verifying import Profile, Rules, Verdict
from outliers.scrapers.verifying.profile import altered, rules_of, tally_for, with_run
from outliers.scrapers.verifying.profile_file import is_profile, load_rules
from outliers.scrapers.verifying.tally import Tally
from outliers.scrapers.verifying.verification import METHODS, as_profile, judge
from outliers.sources.inputs import STDIN, as_input
from outliers.sources.records import read_records


@dataclass(frozen=True)
class VerifyOptions:
    new: str | None
    against: str | None
    rules: str | None
    method: str
    save_profile: str | None
    update: bool
    force_update: bool
    form: str
    every_row: bool
    report: str | None
    notify: tuple[str, ...]
    strict: bool
    nagios: bool


@click.command(cls=SectionedCommand)
@click.argument("new", required=False)
@click.option("--against", metavar="GOOD", help="Records of a good run, or a saved profile.")
@click.option("--rules", metavar="FILE", help="Your own rules, in TOML or JSON.")
@click.option(
    "--method",
    type=choice(METHODS),
    default=METHODS[0],
    show_default=True,
    help="How to judge the values.",
)
@click.option(
    "--save-profile",
    callback=refuse_other_suffixes(".json"),
    metavar="FILE",
    help="Save the profile of GOOD, with the rules.",
)
@click.option("--update", is_flag=True, help="Let the profile learn from NEW, if that is ok.")
@click.option("--force-update", is_flag=True, help="Let it learn from NEW, ok or not.")
@OUTPUT_OPTIONS
@click.option("--all", "every_row", is_flag=True, help="Show every odd row, up to 100 a field.")
@REPORT_OPTION
@notify_option()
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too.")
@NAGIOS_OPTION
@click.pass_context
def command(ctx: click.Context, **given: Any) -> None:
    """Check a scraper's new records against a good run. Exit 1 if they are broken.

    NEW and GOOD are CSV, Excel, JSON or JSON Lines files, or - for stdin.

    \b
    Examples:
      outliers verify today.jsonl --against last-week.csv
      outliers verify --against last-week.csv --save-profile shop.json
      outliers verify today.jsonl --against shop.json --update --nagios
    """
    options = VerifyOptions(**given)
    _check_usage(options, to_file=ctx.params["output"] not in (None, "-"))
    profile, home = _open_profile(options)
    if options.new is None:
        for line in _save(profile, options.save_profile):
            remark(line)
        return
    run = _read_run(options.new, profile)
    verdict = judge(run, profile, options.method)
    if run.records and (options.force_update or (options.update and verdict.status == "ok")):
        remarks = _save(with_run(profile, run), home)
    else:
        remarks = _save(profile, options.save_profile)
        if options.update and run.records:
            remarks.append("The profile did not learn; if the change is meant, --force-update.")
    remarks += _pass_on(verdict, options, options.new)
    ctx.exit(_print(verdict, options, remarks))


def _check_usage(options: VerifyOptions, *, to_file: bool) -> None:
    if options.against is None and options.rules is None:
        raise click.UsageError("Give a good run or a profile with --against, or --rules.")
    needs_new = options.update or options.force_update or options.nagios or options.report
    if options.new is None and (needs_new or to_file or options.notify or not options.save_profile):
        raise click.UsageError("Give the NEW records, or --save-profile alone to only learn.")
    if options.nagios and (options.form != "table" or to_file):
        raise click.UsageError("--nagios prints its own format; leave out --format and -o.")
    inputs = [name for name in (options.new, options.against, options.rules) if name is not None]
    if inputs.count(STDIN) > 1:
        raise click.UsageError("Only one input can be stdin.")
    if options.report:
        require_apart(options.report, [*inputs, *filter(None, [options.save_profile])])


def _open_profile(options: VerifyOptions) -> tuple[Profile, str | None]:
    """Return the profile, and the file that would take what it learns."""
    good = None if options.against is None else as_input(options.against)
    is_saved = good is not None and not good.is_pipe and not good.is_gzipped and is_profile(good)
    home = options.save_profile or (options.against if is_saved else None)
    if (options.update or options.force_update) and home is None:
        raise click.UsageError("To learn from NEW, give a saved profile or --save-profile.")
    if options.save_profile:
        inputs = [options.new, options.rules, None if is_saved else options.against]
        require_apart(options.save_profile, filter(None, inputs))
    rules: Rules | None = load_rules(options.rules) if options.rules else None
    profile = Profile() if good is None else as_profile(good)
    return altered(profile, rules=rules), home


def _read_run(name: str, profile: Profile) -> Tally:
    file = as_input(name)
    if is_profile(file):
        raise OutliersError(f"{file.label} is a profile, not records; give it to --against")
    records = read_records(file, expect=[*profile.fields, *rules_of(profile).fields])
    return tally_for(profile).add_all(with_progress(records, "Reading"))


def _save(profile: Profile, path: str | None) -> list[str]:
    """Return what there is to remark."""
    if not path:
        return []
    profile.save(path)
    remarks = [f"Saved the profile to {path}."]
    if empty := [name for name, field in profile.fields.items() if not field.sample]:
        remarks.append(f"It has no value of {listed(empty)} to learn from.")
    return remarks


def _pass_on(verdict: Verdict, options: VerifyOptions, new: str) -> list[str]:
    """Write the report and send the messages. Return those that failed."""
    name = "standard input" if new == STDIN else Path(new).name
    if options.report:
        good = Path(options.against or options.rules or "").name
        reports.write_verdict_page(options.report, verdict, name, good)
    failures = []
    for url in options.notify if verdict.status != "ok" else ():
        try:
            notify(url, reports.verdict_notification(verdict, name))
        except DeliveryError as error:
            failures.append(str(error))  # The verdict and its exit code matter more.
    return failures


def _print(verdict: Verdict, options: VerifyOptions, remarks: list[str]) -> int:
    """Return the exit code."""
    if options.nagios:
        # A monitor that joins stderr to stdout would take a remark for the status line.
        return reports.print_verdict_for_nagios(verdict, options.strict, remarks)
    reports.print_verdict(verdict, options.form, options.every_row)
    for line in remarks:
        remark(line)
    return int(verdict.status == "broken" or (options.strict and verdict.status == "warning"))
