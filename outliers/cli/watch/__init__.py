"""`outliers watch`. A subcommand's module loads only when it runs."""

from importlib import import_module

import click

from outliers.cli.usage_errors import Commands

_MODULES = {
    "managing": ("add", "edit", "list", "remove"),
    "moving": ("export", "import"),
    "reading": ("diff", "log", "stats"),
    "running": ("run",),
    "vacuum": ("vacuum",),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}


class _WatchCommands(Commands):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        found = vars(import_module(f"{__name__}.{_MODULE_OF[cmd_name]}")).values()
        return next(one for one in found if isinstance(one, click.Command) and one.name == cmd_name)


@click.group(cls=_WatchCommands)
def command() -> None:
    """Watch pages and sites, and alert on real change.

    \b
    Example:
      outliers watch add https://example.org/terms
      outliers watch run
    """
