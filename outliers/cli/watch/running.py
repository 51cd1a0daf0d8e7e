"""`outliers watch run`."""

import sys
import time
from collections.abc import Sequence

import click

from outliers.cli.fetch_options import fetch_options
from outliers.cli.sections import SectionedCommand
from outliers.cli.watch.options import FORMAT_OPTION, NOTIFY_OPTION, STORE_OPTION
from outliers.errors import OutliersError
from outliers.jobs.watch.names import require_pages
from outliers.jobs.watch.runs import Run, RunSettings, send_alerts, visit_due
from outliers.phrases import counted
from outliers.reports import notifications
from outliers.reports.data import to_json
from outliers.reports.terminal import remark, with_progress
from outliers.reports.watch.events import clock_time, entry_data, notification_of, print_entries
from outliers.sources.http import Fetcher, FetchSettings
from outliers.store.database import run_lock, translating_errors
from outliers.store.events import TERMINAL
from outliers.store.opening import Store, open_store
from outliers.watching.records import LoggedEvent, WatchedPage

LOCK_TIMEOUT = 20  # seconds

_MAX_SLEEP = 15  # So that a watch that is added meanwhile has its first visit soon.
_RETRY_PAUSE = 60


@click.command(cls=SectionedCommand)
@click.argument("names", nargs=-1, metavar="[URL|ID]...")
@click.option("--now", "every_page", is_flag=True, help="Visit every page now, due or not.")
@click.option("--forever", is_flag=True, help="Stay, and visit each page when it falls due.")
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help="Spend at most N visits a day, where they shorten the delay most.",
)
@NOTIFY_OPTION
@click.option("--strict", is_flag=True, help="Exit 1 after an alert or a failed notification.")
@FORMAT_OPTION
@STORE_OPTION
@fetch_options("none")  # The store holds each page's validators, and every visit asks the server.
def run(
    names: tuple[str, ...],
    every_page: bool,
    forever: bool,
    budget: int | None,
    notify: tuple[str, ...],
    strict: bool,
    form: str,
    store_file: str | None,
    fetching: FetchSettings,
) -> None:
    """Visit the pages that are due, and print the alerts.

    Pages that are named are visited too, due or not. An ID is a watch's number in `watch list`.

    \b
    Examples:
      outliers watch run
      outliers watch run --forever --notify https://example.org/hook
    """
    settings = RunSettings(
        budget=budget,
        notify=notify,
        clock=time.time,
        progress=lambda items, total: with_progress(items, "Visiting", total),
    )
    with open_store(store_file, create=forever) as store, Fetcher(fetching) as fetcher:
        chosen = store.pages.all() if every_page and not names else require_pages(store, names)
        if not forever and store.pages.next_due() is None:
            raise OutliersError(
                f"nothing is watched in {store.path}; start with `outliers watch add URL`"
            )
        runner = _Runner(store, fetcher, settings, form, forever)
        if forever:
            runner.stay(chosen)
        elif runner.once(chosen) and strict:
            click.get_current_context().exit(1)


class _Runner:
    def __init__(
        self, store: Store, fetcher: Fetcher, settings: RunSettings, form: str, forever: bool
    ) -> None:
        self._settings = settings
        self._store, self._fetcher, self._form, self._forever = store, fetcher, form, forever
        self._failed_at: dict[str, float] = {}

    def once(self, chosen: Sequence[WatchedPage]) -> bool:
        """Do what is due, and return whether there was an alert or a failed notification."""
        with run_lock(self._store.path, LOCK_TIMEOUT) as ours:
            if not ours:
                remark(f"Another run is at work on {self._store.path}, and will report for both.")
                self._print([], Run())
                return False
            done = visit_due(self._store, self._fetcher, self._settings, chosen)
            alerts = self._store.outbox.waiting(TERMINAL)
            # Before printing, which a closed pipe may cut short.
            failed = self._notify()
            if alerts or not self._forever:
                self._print(alerts, done)
                with self._store.transaction():
                    self._store.outbox.mark_delivered(TERMINAL, alerts)
        self._remark_on(done, alerts)
        return bool(alerts or failed)

    def stay(self, chosen: Sequence[WatchedPage]) -> None:
        remark(f"Watching the pages in {self._store.path}. Ctrl-C stops.")
        while True:
            pause: float = _RETRY_PAUSE
            try:
                with translating_errors(self._store.path):
                    self.once(chosen)
                    chosen = ()
                    wait = (self._store.pages.next_due() or 0) - time.time()
                    # Pages that are still due after a run are waiting for the budget.
                    spent = wait <= 0 and self._settings.budget
                    pause = _MAX_SLEEP if spent else min(max(wait, 1), _MAX_SLEEP)
            except OutliersError as error:
                remark(f"outliers: {error}")
            time.sleep(pause)

    def _notify(self) -> bool:
        if self._settings.notify:
            with self._store.transaction():
                self._store.outbox.readdress(self._settings.notify)
        now = time.monotonic()
        resting = [target for target, at in self._failed_at.items() if now - at < _RETRY_PAUSE]
        failures = send_alerts(self._store, _send, resting)
        for target, error in failures.items():
            self._failed_at[target] = time.monotonic()
            waiting = counted(self._store.outbox.counts().get(target, 0), "alert")
            remark(f"outliers: {error}; {waiting} kept for the next run")
        return bool(failures)

    def _print(self, alerts: list[LoggedEvent], done: Run) -> None:
        if self._form == "json":
            report = {"visited": done.visited, "events": [entry_data(entry) for entry in alerts]}
            print(to_json(report, indent=None if self._forever else 2))
        elif alerts:
            print_entries(alerts, with_held=False)
        sys.stdout.flush()

    def _remark_on(self, done: Run, alerts: list[LoggedEvent]) -> None:
        for url in sorted(done.full_sites):
            remark(f"{url} has filled its window; --max-pages on `watch add` widens it.")
        # Cron mails whatever a run prints, so only a person at a terminal hears of a quiet one.
        if self._forever or not sys.stderr.isatty():
            return
        if done.put_off:
            remark(f"The budget leaves {counted(done.put_off, 'due page')} for later.")
        due = clock_time(self._store.pages.next_due())
        visited = f"Made {counted(done.visited, 'visit')}, with {counted(len(alerts), 'alert')}."
        if not done.visited:
            visited = "Nothing is due; --now visits every page anyway."
        remark(f"{visited} The next visit is due at {due} UTC.")


def _send(target: str, entries: list[LoggedEvent]) -> None:
    notifications.notify(target, notification_of(entries))
