"""What `watch vacuum` would drop, or dropped."""

from outliers.jobs.vacuum import PagePlan
from outliers.phrases import counted, listed
from outliers.reports.data import print_data
from outliers.reports.freshness import format_duration, format_time, iso_time
from outliers.reports.terminal import Column, print_table


def print_plans(plans: list[PagePlan]) -> None:
    if plans:
        columns = [Column(name, "right", False) for name in ("versions", "drop", "real error")]
        print_table(
            [*columns, Column("page")],
            [
                (plan.versions, len(plan.dropped), format_duration(plan.error), plan.name)
                for plan in plans
            ],
            notes=[
                listed([format_time(time) for time in plan.dropped.values()], 4) for plan in plans
            ],
        )


def print_outcome(plans: list[PagePlan], freed: int | None, form: str) -> None:
    """`freed` is None if nothing was deleted."""
    versions = counted(sum(len(plan.dropped) for plan in plans), "version")
    if form != "table":
        pages = [
            {
                "id": plan.name,
                "versions": plan.versions,
                "drop": [iso_time(time) for time in plan.dropped.values()],
                "error_seconds": plan.error.total_seconds(),
            }
            for plan in plans
        ]
        whole = {"pages": pages, "deleted": freed is not None, "bytes_freed": freed or 0}
        print_data(form, whole, pages, ("id", "versions", "drop", "error_seconds"))
    elif not plans:
        print("No version can be dropped at this accuracy.")
    elif freed is None:
        print(f"Nothing was deleted; add --delete to drop {versions}.")
    else:
        print(f"Deleted {versions} ({counted(freed, 'byte')}).")
