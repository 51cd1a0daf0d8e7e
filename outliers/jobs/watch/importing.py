"""`watch import`: from a file's jobs to watches, all together or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Literal, NamedTuple

from outliers.errors import OutliersError
from outliers.jobs.watch.adding import Outcome, Wanted, save_watch, similar_watches, wanted_watch
from outliers.jobs.watch.import_files import ImportFile
from outliers.jobs.watch.options import (
    MAX_NAME_LENGTH,
    OptionError,
    blaming,
    is_empty,
    options_of,
    read_option,
)
from outliers.jobs.watch.sessions import forget_unused_jars
from outliers.jobs.watch.watch_file import placeholders_for, with_secrets
from outliers.phrases import listed, shortened
from outliers.store.opening import Store
from outliers.watching.changes.links import host_of
from outliers.watching.importing.jobs import Job
from outliers.watching.records import Watch

CheckTarget = Callable[[str], None]


class Planned(NamedTuple):
    job: Job
    wanted: Wanted | None


class Imported(NamedTuple):
    label: str
    outcome: Outcome | Literal["skipped"]
    watch: Watch | None
    left_out: Sequence[str]


def plan_import(file: ImportFile, name: str, check_target: CheckTarget) -> list[Planned]:
    """Check every job before the store is touched."""
    if file.tool != "outliers":
        return [Planned(job, _what_carries_over(job, check_target)) for job in file.jobs]
    plan, names = [], set()
    for job in file.jobs:
        try:
            wanted = wanted_watch(job.url or "", job.options)
            for url in wanted.rules.notify:
                check_target(url)
            if wanted.rules.name and wanted.rules.name.lower() in names:
                raise OutliersError("an earlier watch has the same name")
        except OutliersError as error:
            cause = f"{error.option}: {error.cause}" if isinstance(error, OptionError) else error
            raise OutliersError(
                f"{name}, watch {job.label}: {cause}; nothing was imported"
            ) from error
        names.add(wanted.rules.name.lower())
        plan.append(Planned(job, wanted))
    return plan


def _what_carries_over(job: Job, check_target: CheckTarget) -> Wanted | None:
    """Leave out each value that we would refuse, and say why."""
    if job.url is None:
        return None

    def is_usable(option: str, value: object) -> bool:
        try:
            read = read_option(option, value)
            with blaming(option):
                for url in read if option == "notify" else ():
                    check_target(url)
        except OptionError as error:
            job.left_out.append(str(error))
            return False
        return True

    name = " ".join(job.options.get("name", "").split())
    options = job.options | {
        "name": shortened(f"job {name}" if name.isdecimal() else name, MAX_NAME_LENGTH - 10)
    }
    for option, value in options.items():
        if isinstance(value, list):
            options[option] = [one for one in value if is_usable(option, [one])]
        elif isinstance(value, dict):
            options[option] = {k: one for k, one in value.items() if is_usable(option, {k: one})}
    while True:
        try:
            return wanted_watch(job.url, options)
        except OptionError as error:
            job.left_out.append(str(error))
            if is_empty(options.pop(error.option, None)):
                return None
        except OutliersError as error:
            job.left_out.append(str(error))
            return None


def carry_out(
    store: Store, plan: Sequence[Planned], now: float, *, is_ours: bool
) -> list[Imported]:
    """A job takes over the watch that has its name, or else one of the same part of its page."""
    with store.transaction():
        placeholders = placeholders_for(store.watches.all())
        wanted = [one.wanted for one in plan]
        if not is_ours:
            wanted = _with_free_names(store, wanted)
        done = []
        for (job, _), one, old in zip(plan, wanted, _matches(store, wanted), strict=True):
            if one is None:
                done.append(Imported(job.label, "skipped", None, job.left_out))
                continue
            if old and host_of(old.url) == host_of(one.url):  # No secret moves to another host.
                one = one._replace(rules=with_secrets(one.rules, old.rules, placeholders))
            elif old:
                notify = with_secrets(one.rules, old.rules, placeholders).notify
                one = one._replace(rules=replace(one.rules, notify=notify))
            if old and not is_ours:
                one = _with_later_options(one, old)
            saved = save_watch(store, old, one, now)
            dropped = [f"it no longer has {listed(saved.dropped)}"] * bool(saved.dropped)
            done.append(Imported(job.label, saved.outcome, saved.watch, job.left_out + dropped))
        forget_unused_jars(store)
    return done


def _with_later_options(wanted: Wanted, old: Watch) -> Wanted:
    """The other tool's file knows nothing of a --notify that was given here."""
    return wanted._replace(
        rules=replace(wanted.rules, notify=wanted.rules.notify or old.rules.notify)
    )


def _with_free_names(store: Store, wanted: Sequence[Wanted | None]) -> list[Wanted | None]:
    """Other tools let several jobs have one name."""
    used: set[str] = set()

    def renamed(one: Wanted) -> Wanted:
        name = one.rules.name
        for number in count(2):
            holder = store.watches.named(name)
            is_own = holder is None or (holder.url == one.url and not holder.rules.window)
            if is_own and name.lower() not in used:
                break
            name = f"{one.rules.name} ({number})"
        used.add(name.lower())
        return one._replace(rules=replace(one.rules, name=name))

    return [renamed(one) if one and one.rules.name else one for one in wanted]


def _matches(store: Store, wanted: Sequence[Wanted | None]) -> list[Watch | None]:
    found = [one and store.watches.named(one.rules.name) for one in wanted]
    taken = {watch.id for watch in found if watch}
    # Equal ones first, so that a job that was put in before them does not take their history.
    for must_equal in (True, False):
        for at, one in enumerate(wanted):
            for watch in similar_watches(store, one) if one and not found[at] else ():
                assert one is not None
                is_equal = options_of(watch.rules) == options_of(one.rules)
                if watch.id not in taken and not watch.rules.name and (is_equal or not must_equal):
                    found[at] = watch
                    taken.add(watch.id)
                    break
    return found
