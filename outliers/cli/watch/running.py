"""`outliers watch run`."""

import functools
import math
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import click

from outliers.cli.bundling import Command
from outliers.cli.fetch_options import fetch_options
from outliers.cli.output_options import OUTPUT_OPTIONS
from outliers.cli.sections import SectionedCommand
from outliers.cli.watch.options import (
    NAMES_ARGUMENT,
    NOTIFY_OPTION,
    STORE_OPTION,
    TAG_OPTION,
)
from outliers.errors import OutliersError
from outliers.jobs.watch.delivery import Courier, Trouble
from outliers.jobs.watch.names import by_watch, require_pages
from outliers.jobs.watch.runs import Run, RunSettings, visit_due
from outliers.phrases import counted
from outliers.reports.data import to_json
from outliers.reports.terminal import remark, with_progress
from outliers.reports.watch.channel import AlertChannel
from outliers.reports.watch.events import (
    clock_time,
    entry_data,
    entry_name,
    print_count,
    print_entries,
    print_entry_data,
)
from outliers.sources.http import Fetcher, FetchSettings
from outliers.store.database import run_lock, translating_errors
from outliers.store.events import TERMINAL
from outliers.store.opening import Store, open_store
from outliers.watching.records import LoggedEvent, WatchedPage

LOCK_TIMEOUT = 20  # seconds

_MAX_SLEEP = 15  # So that a watch that is added meanwhile has its first visit soon.
_RETRY_PAUSE = 60
# During a run, alerts gather for a moment, and for longer while more keep coming.
_MIN_GATHERING, _MAX_GATHERING = 1.0, 10.0


def _settled_last(command: Command) -> Command:
    """With -o, an alert counts as printed only once the file is in place."""

    @functools.wraps(command)
    def settled(**given: Any) -> Any:
        in_file: list[LoggedEvent] | None = None if given["output"] in (None, "-") else []
        if given["forever"] and in_file is not None:
            raise click.UsageError(
                "-o is written when a run ends, so it does not go with --forever."
            )
        code = command(in_file=in_file, **given)
        if in_file:
            with open_store(given["store_file"]) as store, store.transaction():
                store.outbox.mark_delivered(TERMINAL, in_file)
        return code

    return settled


@click.command(cls=SectionedCommand)
@NAMES_ARGUMENT
@TAG_OPTION
@click.option("--now", "every_page", is_flag=True, help="Visit every page now, due or not.")
@click.option("--forever", is_flag=True, help="Stay, and visit each page when it falls due.")
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help="Spend at most N visits a day, where they shorten the delay most.",
)
@NOTIFY_OPTION
@click.option(
    "--check", "--strict", is_flag=True, help="Exit 1 after an alert or a failed notification."
)
@_settled_last
@OUTPUT_OPTIONS
@STORE_OPTION
@fetch_options("none")  # The store holds each page's validators, and every visit asks the server.
def run(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    every_page: bool,
    forever: bool,
    budget: int | None,
    notify: tuple[str, ...],
    check: bool,
    form: str,
    store_file: str | None,
    fetching: FetchSettings,
    in_file: list[LoggedEvent] | None,
) -> None:
    """Visit the pages that are due, and print the alerts.

    Watches that are named are visited too, due or not. A NAME is a watch's name, URL or id.

    \b
    Examples:
      outliers watch run
      outliers watch run --forever --notify https://example.org/hook
    """
    if forever and form == "csv":
        raise click.UsageError("A CSV is printed when a run ends; with --forever, use jsonl.")
    settings = RunSettings(
        budget=budget,
        notify=notify,
        clock=time.time,
        progress=lambda items, total: with_progress(items, "Visiting", total),
    )
    with open_store(store_file, create=forever) as store, Fetcher(fetching) as fetcher:
        is_all = every_page and not (names or tags)
        chosen = store.pages.all() if is_all else require_pages(store, names, tags)
        if not forever and not store.watches.count():
            raise OutliersError(
                f"nothing is watched in {store.path}; start with `outliers watch add URL`"
            )
        for watch, _ in by_watch(store, chosen if names else ()):
            if watch.rules.paused:
                remark(
                    f"The watch {watch.id} is paused; `outliers watch edit {watch.id} --resume`."
                )
        runner = _Runner(store, fetcher, settings, _Printer(store, form, forever, in_file))
        if forever:
            runner.stay(chosen)
        elif runner.once(chosen) and check:
            click.get_current_context().exit(1)


class _Printer:
    """Prints the alerts that wait for a run's own output."""

    def __init__(
        self, store: Store, form: str, forever: bool, in_file: list[LoggedEvent] | None
    ) -> None:
        self._store, self._form, self._in_file = store, form, in_file
        self.forever = forever
        self._printed: list[LoggedEvent] = []

    def print_early(self, so_far: Run) -> None:
        """One run's JSON or CSV is one document, so it has to wait."""
        if self._in_file is None and (self.forever or self._form in ("table", "jsonl")):
            self._print(self._store.outbox.waiting(TERMINAL), so_far)

    def finish(self, done: Run) -> int:
        """Return how many alerts the run printed in all."""
        self._print(self._store.outbox.waiting(TERMINAL), done)
        printed, self._printed = self._printed, []
        if printed and self._form == "table":
            print_count(printed)
            sys.stdout.flush()
        return len(printed)

    def print_nothing(self) -> None:
        self._print([], Run())

    def _print(self, alerts: list[LoggedEvent], done: Run) -> None:
        alerts.sort(key=lambda entry: entry.watch)  # They were found in the order of the replies.
        if self._form == "json" and (alerts or not self.forever):
            report = {"visited": done.visited, "events": [entry_data(entry) for entry in alerts]}
            print(to_json(report, indent=None if self.forever else 2))
        elif self._form in ("jsonl", "csv"):
            print_entry_data(alerts, self._form)
        elif alerts:
            if sys.stderr.isatty():
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)  # The progress bar's line.
            print_entries(alerts, with_held=False)
        sys.stdout.flush()
        self._printed += alerts
        if self._in_file is not None:
            self._in_file += alerts
        elif alerts:
            with self._store.transaction():
                self._store.outbox.mark_delivered(TERMINAL, alerts)


class _Runner:
    def __init__(
        self, store: Store, fetcher: Fetcher, settings: RunSettings, printer: _Printer
    ) -> None:
        self._store, self._fetcher, self._printer = store, fetcher, printer
        self._settings = replace(settings, meanwhile=self._meanwhile)
        self._courier = Courier(store, AlertChannel)
        self._troubles: list[Trouble] = []
        self._gathering, self._send_at = _MIN_GATHERING, 0.0

    def once(self, chosen: Sequence[WatchedPage]) -> bool:
        """Do what is due, and return whether there was an alert or a failed notification."""
        store = self._store
        with run_lock(store.path, LOCK_TIMEOUT) as ours:
            if not ours:
                remark(f"Another run is at work on {store.path}, and will report for both.")
                self._printer.print_nothing()
                return False
            if self._settings.notify:
                with store.transaction():
                    store.outbox.readdress(self._settings.notify)
            self._gathering, self._send_at = _MIN_GATHERING, time.monotonic() + _MIN_GATHERING
            done = visit_due(store, self._fetcher, self._settings, chosen)
            # Before printing, which a closed pipe may cut short.
            troubles, self._troubles = self._troubles + self._courier.deliver(), []
            self._remark_on_troubles(troubles)
            alerts = self._printer.finish(done)
        self._remark_on(done, alerts)
        return bool(alerts or troubles)

    def stay(self, chosen: Sequence[WatchedPage]) -> None:
        remark(f"Watching the pages in {self._store.path}. Ctrl-C stops.")
        while True:
            pause: float = _RETRY_PAUSE
            try:
                with translating_errors(self._store.path):
                    self.once(chosen)
                    chosen = ()
                    wait = (self._store.pages.next_due() or math.inf) - time.time()
                    # Pages that are still due after a run are waiting for the budget.
                    spent = wait <= 0 and self._settings.budget
                    pause = _MAX_SLEEP if spent else min(max(wait, 1), _MAX_SLEEP)
            except OutliersError as error:
                remark(f"outliers: {error}")
            time.sleep(pause)

    def _meanwhile(self, so_far: Run) -> None:
        if time.monotonic() < self._send_at:
            return
        waiting = self._store.outbox.counts()
        self._troubles += self._courier.deliver()
        with suppress(BrokenPipeError):  # The visits and notifications go on without a reader.
            self._printer.print_early(so_far)
        has_sent = self._store.outbox.counts() != waiting
        self._gathering = min(1.5 * self._gathering, _MAX_GATHERING) if has_sent else _MIN_GATHERING
        self._send_at = time.monotonic() + self._gathering

    def _remark_on_troubles(self, troubles: Sequence[Trouble]) -> None:
        waiting = self._store.outbox.counts()
        for message, target, refused in dict.fromkeys(troubles):
            if refused:
                remark(
                    f"outliers: {message}; the alert for {entry_name(refused)} is set aside"
                    " and will be tried again later"
                )
            elif target in waiting:
                kept = counted(waiting[target], "alert")
                remark(f"outliers: {message}; {kept} kept for the next run")

    def _remark_on(self, done: Run, alerts: int) -> None:
        for url in sorted(done.full_sites):
            remark(f"{url} has filled its window; --max-pages on `watch edit` widens it.")
        # Cron mails whatever a run prints, so only a person at a terminal hears of a quiet one.
        if self._printer.forever or not sys.stderr.isatty():
            return
        if done.put_off:
            remark(f"The budget leaves {counted(done.put_off, 'due page')} for later.")
        due = clock_time(self._store.pages.next_due())
        visited = f"Made {counted(done.visited, 'visit')}, with {counted(alerts, 'alert')}."
        if not done.visited:
            visited = "Nothing is due; --now visits every page anyway."
        remark(
            f"{visited} The next visit is due at {due} UTC." if due else "Every watch is paused."
        )
