"""`outliers watch vacuum`."""

from datetime import timedelta
from typing import TYPE_CHECKING

import click

from outliers.cli.freshness_options import METRIC_OPTION
from outliers.cli.output_options import OUTPUT_OPTIONS
from outliers.cli.watch.options import STORE_OPTION, duration
from outliers.reports.terminal import with_progress

if TYPE_CHECKING:
    from outliers.watching.freshness.metrics import Metric


@click.command("vacuum")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--accuracy",
    metavar="DURATION",
    required=True,
    callback=duration,
    help="How far a page's effective freshness may move, such as 1d.",
)
@METRIC_OPTION
@click.option("--delete", is_flag=True, help="Carry the plan out. This cannot be undone.")
@OUTPUT_OPTIONS
@STORE_OPTION
def command(
    names: tuple[str, ...],
    accuracy: float,
    metric: "Metric",
    delete: bool,
    form: str,
    store_file: str | None,
) -> None:
    """Drop stored versions that hardly bear on freshness.

    Without --delete it only shows the plan. The first and the latest version always stay.

    \b
    Example:
      outliers watch vacuum --accuracy 1d
    """
    from outliers.jobs.vacuum import carry_out, plan_pages
    from outliers.jobs.watch.names import require_pages
    from outliers.reports.vacuum import print_outcome, print_plans
    from outliers.store.opening import open_store

    with open_store(store_file) as store:
        pages = require_pages(store, names) if names else list(store.pages.all())
        checked = with_progress(pages, "Planning", len(pages))
        plans = list(plan_pages(store, checked, timedelta(seconds=accuracy), metric))
        if form == "table":
            print_plans(plans)
        freed = carry_out(store, plans) if delete and plans else None
    print_outcome(plans, freed, form)
