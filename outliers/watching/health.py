"""Outages, walls and other reasons why a page cannot be read, each told once."""

from typing import NamedTuple

from outliers.phrases import counted
from outliers.text.pages.problems import Problem, ProblemStatus
from outliers.watching.records import Event


class Health(NamedTuple):
    failures: int = 0
    """Visits in a row at which the page could not be read."""
    told: tuple[ProblemStatus, ...] = ()
    """The problems that were reported since it was last read."""


def after_problem(
    health: Health, problem: Problem, *, ever_read: bool
) -> tuple[Health, Event | None]:
    """One failed visit is often a blip, so most problems wait for a second.

    A page that is gone or parked is no blip, and one that was never read is likely a slip in its
    address or selector: those are told at once.
    """
    failures = health.failures + 1
    # Release 0.1 called an empty page that forwards unreadable.
    if problem.status in health.told or (
        problem.name == "forwards" and "unreadable" in health.told
    ):
        return Health(failures, health.told), None
    if failures == 1 and ever_read and problem.status not in ("gone", "topic"):
        waiting = f"{problem.reason}; no alert unless the next visit fails too"
        return Health(failures, health.told), Event("held", waiting, alert=False)
    return Health(failures, (*health.told, problem.status)), Event(problem.status, problem.reason)


def after_reading(health: Health) -> Event | None:
    if not health.told:
        return None
    return Event("recovery", f"back after {counted(health.failures, 'failed visit')}")
