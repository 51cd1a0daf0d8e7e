"""A scraping run: its records, and what happened, for people, Nagios and webhooks."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TextIO

from outliers.jobs.scraping import Scraped
from outliers.phrases import counted, listed, shortened
from outliers.reports.data import to_json, write_csv, write_jsonl
from outliers.reports.nagios import Metric, print_nagios
from outliers.reports.notifications import Notification
from outliers.reports.repair import with_values
from outliers.reports.terminal import remark
from outliers.scrapers.layouts import NOWHERE, PAGE_KEY
from outliers.scrapers.repairing import Fix
from outliers.scrapers.scraping.extraction import RECORDS
from outliers.scrapers.scraping.recipe import names_of
from outliers.scrapers.scraping.runs import ScrapeRun
from outliers.scrapers.scraping.walks import Walk
from outliers.scrapers.verifying.verdicts import STATUSES, Status, worst

_MAX_NAMED = 10
_MIN_SHOWN_SCORE = 0.01
_TRY_HEALING = "--heal tries to repair it"


def write_records(scraped: Scraped, form: str, stream: TextIO | None = None) -> None:
    if form == "csv":
        write_csv([*names_of(scraped.runs[0].recipe), PAGE_KEY], scraped.records(), stream)
    elif form == "json":
        print(to_json(list(scraped.records()), indent=2), file=stream)
    else:
        write_jsonl(scraped.records(), stream)


def status_of(scraped: Scraped) -> Status:
    return worst([*(run.status for run in scraped.runs), "warning" if scraped.troubles else "ok"])


def print_outcome(scraped: Scraped) -> None:
    remark(f"{status_of(scraped)}: {headline(scraped)}")
    for line in details(scraped):
        remark(f"  {line}")


def print_for_nagios(scraped: Scraped, strict: bool) -> int:
    status = status_of(scraped)
    state = "broken" if strict and status == "warning" else status
    metrics = [Metric(name, count) for name, count in _counts(scraped).items()]
    return print_nagios(state, headline(scraped), metrics, details(scraped))


def notification_of(scraped: Scraped) -> Notification:
    recipe = Path(scraped.path).name
    gravest = max(
        scraped.runs, key=lambda run: (STATUSES.index(run.status), run.stage != "healthy")
    )
    data = {"recipe": recipe, "stage": gravest.stage, **_counts(scraped)}
    lines = details(scraped)
    return Notification(f"{recipe}: {headline(scraped)}", lines, status_of(scraped), data)


def headline(scraped: Scraped) -> str:
    events: list[str] = []
    totals = []
    for depth, run in enumerate(scraped.runs):
        noun = "listing page" if run.schema.follows else "item page" if depth else "page"
        events += filter(None, [_event(run, noun), _pager_event(run)])
        totals.append(counted(len(run.pages) + len(run.problems), noun))
    records = counted(_counts(scraped)["records"], "record")
    return "; ".join([*events, f"{records} from {listed(totals)}"])


def _event(run: ScrapeRun, noun: str) -> str:
    if run.problems and run.stage in ("wall", "outage"):
        cause = "a wall" if run.stage == "wall" else "an outage"
        return f"{cause}: {counted(len(run.problems), noun)} could not be read"
    if run.layout_stage is None:
        if run.drift:
            return f"drift: the values of {listed(list(run.drift))} are unlike earlier runs'"
        return counted(len(run.left.odd), f"odd {noun}") if run.left.odd else ""
    name = "a redesign" if run.layout_stage == "redesign" else "a phased rollout"
    if not run.found.changed:
        counts = run.layout_counts()
        if run.layout_stage == "redesign":
            return f"a redesign is complete: every {noun} has the new layout"
        return f"{name} goes on: {counts[0]:,} of {sum(counts):,} {noun}s have the newest layout"
    ending = "healed" if not run.left.changed else "partly healed" if run.heals else "not healed"
    pages = f"{len(run.found.changed):,} of {counted(len(run.pages), noun)}"
    if run.is_untried and not run.heals:
        return f"the recipe does not fit {pages}"
    cause = "the last repair missed" if run.is_refinement else f"{name} broke"
    return f"{cause} {pages}, {ending}"


def _pager_event(run: ScrapeRun) -> str:
    if any(fault.problem is None for fault in run.walk.faults):
        return "the pager broke, not healed"
    events = ["the pager broke, healed"] * bool(run.walk.heals)
    return "; ".join(events + ["the listing is cut short"] * bool(run.walk.faults))


def details(scraped: Scraped) -> list[str]:
    return list(dict.fromkeys(_lines(scraped)))


def _lines(scraped: Scraped) -> Iterator[str]:
    for run in scraped.runs:
        yield from _pager_lines(run.walk, scraped.was_healing)
        yield from _change_lines(run, scraped.path)
    if scraped.previous:
        yield f"the recipe is updated; the one before is {scraped.previous}"
    yield from scraped.troubles
    for run in scraped.runs:
        yield from _page_lines(run)


def _page_lines(run: ScrapeRun) -> Iterator[str]:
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


def _pager_lines(walk: Walk, was_healing: bool) -> Iterator[str]:
    for old, new in walk.heals:
        yield f"next: {old} is now {new}"
    yield from _first([*(fault.reason for fault in walk.faults), *walk.warnings], "listing")
    if any(fault.missed for fault in walk.faults):
        yield "no selector leads through the whole listing" if was_healing else _TRY_HEALING
    may_be_right = (fault for fault in walk.faults if was_healing or not fault.missed)
    if any(not fault.problem or fault.problem.kind == "gone" for fault in may_be_right):
        yield "if the listing rightly ends there, run once with --relearn"


def _change_lines(run: ScrapeRun, recipe: str) -> Iterator[str]:
    for old, new in ((heal.old, heal.new) for heal in run.heals):
        if old.each != new.each:
            yield f"each record: {old.each} is now {new.each}"
        for name, selector in new.fields.items():
            if selector not in (old.fields[name], NOWHERE):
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
        if run.heals and run.refusal.lost.keys() & run.schema.kept_names:
            yield "if a field is gone for good, delete it from the recipe"
        yield f"for the whole change record, run: {command}"
    elif run.checker.profile is None and all(page.faulty for page in run.pages):
        yield "the recipe has worked on no page yet, so --heal cannot help; check its selectors"
    elif run.is_untried:
        yield f"check the selector of {listed(run.left.fields)}; if it is right, {_TRY_HEALING}"
    else:
        yield _TRY_HEALING
    may_be_right = run.stage == "rollout" or (
        run.is_untried and len(run.left.changed) < len(run.pages)
    )
    if kinds["missing"] and may_be_right and len(run.left.fields) == 1:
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
        for best in (one for one in fix.candidates[:1] if one.score >= _MIN_SHOWN_SCORE):
            shown = with_values(best.selector, best.values)
            yield f"{name}: likeliest, at {best.score:.0%}: {shown}"


def _first(lines: list[str], noun: str) -> Iterator[str]:
    yield from lines[:_MAX_NAMED]
    if len(lines) > _MAX_NAMED:
        yield f"and {counted(len(lines) - _MAX_NAMED, f'more {noun}')}"


def _counts(scraped: Scraped) -> dict[str, int]:
    counts = Counter({"pages": 0, "records": sum(1 for _ in scraped.records())})
    for run in scraped.runs:
        cut = {fault.page for fault in run.walk.faults if not fault.problem}
        still_faulty = {page.id for page in run.pages if page.faulty}
        healed = sum(page.id not in still_faulty for page in run.found.changed)
        counts.update(
            pages=len(run.pages) + len(run.problems),
            healed=healed or len(run.walk.heals),
            broken=len(cut.union(page.id for page in run.left.changed)),
            odd=len(run.left.odd),
            skipped=len(run.problems) + len(run.walk.faults) - len(cut),
        )
    return dict(counts)
