"""A scraping run: its records, and what happened, for people, Nagios and webhooks."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TextIO

from outliers.jobs.scraping import Scraped
from outliers.phrases import counted, listed, shortened
from outliers.reports.data import write_csv, write_jsonl
from outliers.reports.nagios import Metric, print_nagios
from outliers.reports.notifications import Notification
from outliers.reports.repair import with_values
from outliers.reports.terminal import remark
from outliers.scrapers.layouts import PAGE_KEY
from outliers.scrapers.repairing import Fix
from outliers.scrapers.scraping.extraction import RECORDS
from outliers.scrapers.scraping.recipe import schema_of
from outliers.scrapers.scraping.runs import ScrapeRun
from outliers.scrapers.verifying.verdicts import Status, worst

_MAX_NAMED = 10


def write_records(run: ScrapeRun, form: str, stream: TextIO | None = None) -> None:
    if form == "csv":
        write_csv([*schema_of(run.recipe).names, PAGE_KEY], run.records(), stream)
    else:
        write_jsonl(run.records(), stream)


def status_of(scraped: Scraped) -> Status:
    return worst([scraped.run.status, "warning" if scraped.troubles else "ok"])


def print_outcome(scraped: Scraped) -> None:
    remark(f"{status_of(scraped)}: {headline(scraped.run)}")
    for line in details(scraped):
        remark(f"  {line}")


def print_for_nagios(scraped: Scraped, strict: bool) -> int:
    status = status_of(scraped)
    state = "broken" if strict and status == "warning" else status
    metrics = [Metric(name, count) for name, count in _counts(scraped.run).items()]
    return print_nagios(state, headline(scraped.run), metrics, details(scraped))


def notification_of(scraped: Scraped) -> Notification:
    run, recipe = scraped.run, Path(scraped.path).name
    data = {"recipe": recipe, "stage": run.stage, **_counts(run)}
    lines = list(details(scraped))
    return Notification(f"{recipe}: {headline(run)}", lines, status_of(scraped), data)


def headline(run: ScrapeRun) -> str:
    total = counted(len(run.pages) + len(run.problems), "page")
    records = counted(_counts(run)["records"], "record")
    return f"{_event(run)}{records} from {total}"


def _event(run: ScrapeRun) -> str:
    match run.stage:
        case "healthy":
            return ""
        case "wall" | "outage":
            cause = "a wall" if run.stage == "wall" else "an outage"
            return f"{cause}: {counted(len(run.problems), 'page')} could not be read; "
        case "odd-page":
            return f"{counted(len(run.left.odd), 'odd page')}; "
        case "drift":
            return f"drift: the values of {listed(list(run.drift))} are unlike earlier runs'; "
    name = "a redesign" if run.stage == "redesign" else "a phased rollout"
    if not run.found.changed:
        counts = run.layout_counts()
        if run.stage == "redesign":
            return "a redesign is complete: every page has the new layout; "
        return f"{name} goes on: {counts[0]:,} of {sum(counts):,} pages have the newest layout; "
    ending = "healed" if not run.left.changed else "partly healed" if run.heals else "not healed"
    pages = f"{len(run.found.changed):,} of {counted(len(run.pages), 'page')}"
    return f"{name} broke {pages}, {ending}; "


def details(scraped: Scraped) -> Iterator[str]:
    run = scraped.run
    yield from _change_lines(run, scraped.path)
    if scraped.previous:
        yield f"the recipe is updated; the one before is {scraped.previous}"
    yield from scraped.troubles
    for name, verdict in run.drift.items():
        yield f"{name}: {verdict.reason}"
    if any(verdict.status == "broken" for verdict in run.drift.values()):
        yield "if the new values are right, run once with --relearn"
    odd = [
        f"odd page {page.id}: "
        + "; ".join(
            f.reason
            for f in [*page.extraction.faults.values(), *page.extraction.minor_faults.values()]
        )
        for page in run.left.odd
    ]
    yield from _first(odd, "odd page")
    skipped = [f"skipped ({kind}) {id}: {reason}" for id, (kind, reason) in run.problems.items()]
    yield from _first(skipped, "skipped page")


def _change_lines(run: ScrapeRun, recipe: str) -> Iterator[str]:
    for old, new in run.heals:
        if old.each != new.each:
            yield f"each record: {old.each} is now {new.each}"
        for name, selector in new.fields.items():
            if selector != old.fields[name]:
                yield f"{name}: {old.fields[name]} is now {selector}"
    kinds: Counter[str] = Counter()
    for name in run.left.fields:
        pages = [page for page in run.left.changed if name in page.extraction.faults]
        fault = pages[0].extraction.faults[name]
        kinds[fault.kind] += 1
        yield f"{fault.reason} ({counted(len(pages), 'page')}, such as {pages[0].id})"
    if not run.left.changed:
        return
    if run.refusal:
        yield f"not healed: {run.refusal}"
        yield from _change_record(run.refusal.lost)
        command = shlex.join(["outliers", "repair", recipe, "--new", run.left.changed[0].id])
        yield f"for the whole change record, run: {command}"
    else:
        yield "--heal tries to repair it"
    if kinds["missing"] and run.stage == "rollout" and len(run.left.fields) == 1:
        if run.left.fields == (RECORDS,):
            yield "if some pages rightly have no records, write records = { min = 0 }"
        else:
            yield "if some pages rightly lack a field, give it required = false"
    if kinds["foreign"]:
        yield "if the new values are right, run once with --relearn"


def _change_record(lost: Mapping[str, Fix]) -> Iterator[str]:
    for name, fix in islice(lost.items(), _MAX_NAMED):
        for seen in fix.sightings[:1]:
            yield f"{name}: its old value {shortened(seen.value, 40)!r} is now at {seen.path}"
        for best in fix.candidates[:1]:
            shown = with_values(best.selector, best.values)
            yield f"{name}: likeliest, at {best.score:.0%}: {shown}"


def _first(lines: list[str], noun: str) -> Iterator[str]:
    yield from lines[:_MAX_NAMED]
    if len(lines) > _MAX_NAMED:
        yield f"and {counted(len(lines) - _MAX_NAMED, f'more {noun}')}"


def _counts(run: ScrapeRun) -> dict[str, int]:
    broken = {page.id for page in run.left.changed}
    still_faulty = {page.id for page in run.pages if page.faulty}
    return {
        "pages": len(run.pages) + len(run.problems),
        "records": sum(1 for _ in run.records()),
        "healed": sum(page.id not in still_faulty for page in run.found.changed),
        "broken": len(broken),
        "odd": len(run.left.odd),
        "skipped": len(run.problems),
    }
