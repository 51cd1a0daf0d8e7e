"""`outliers watch`."""

import click

from outliers.cli.usage_errors import Commands
from outliers.cli.watch.managing import add, edit, list_watches, remove
from outliers.cli.watch.moving import export, import_watches
from outliers.cli.watch.reading import diff, log, stats
from outliers.cli.watch.running import run
from outliers.cli.watch.vacuum import command as vacuum


@click.group(
    cls=Commands,
    commands=(
        add,
        edit,
        remove,
        list_watches,
        import_watches,
        export,
        run,
        log,
        diff,
        stats,
        vacuum,
    ),
)
def command() -> None:
    """Watch pages and sites, and alert on real change.

    \b
    Example:
      outliers watch add https://example.org/terms
      outliers watch run
    """
