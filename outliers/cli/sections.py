"""Help in sections, for commands with too many options to read as one list."""

import click

from outliers.reports.terminal import remark

# An option that is not named here is the command's own, and comes first.
_SECTIONS = {
    "What belongs": "--dict --like --by --mixed",
    "Cut-off": "--top --threshold --sensitivity",
    "Output": "--format --output --only --all --report --pairs",
    "Checks and alerts": "--check --strict --accept --notify --nagios",
    "Cleaning": "--clean --drop-skipped --drop-copies",
    "Method": "--method --model --embedding-column --confidence --language --extract --stemmer",
    "Speed": "--jobs --cluster",
    "Tables": "--text-column --html-column --url-column --id-column",
    "Crawls and sitemaps": "--crawl --depth --max-pages --include --exclude --follow",
    "Rendering": "--render --wait-for",
    "Fetching": "--timeout --max-size --retries --per-host --delay --user-agent --header --cookies "
    "--proxy --offline --refresh --no-cache --ignore-robots --allow-private",
}
_OWN = "Options"
_FLAG_WIDTH = 22


class SectionedCommand(click.Command):
    sections = _SECTIONS

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Some options may be repeated, so a user may well try it with the others."""
        typed = [word.partition("=")[0] for word in args]
        rest = super().parse_args(ctx, args)
        for option in () if ctx.params.get("nagios") else self.params:
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and sum(map(typed.count, option.opts)) > 1:
                remark(f"Only the last {option.opts[0]} counts.")
        return rest

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        section_of = {flag: name for name, flags in self.sections.items() for flag in flags.split()}
        sections: dict[str, list[tuple[str, str]]] = {name: [] for name in (_OWN, *self.sections)}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                flags, text = record
                section = section_of.get(option.opts[0], _OWN)
                sections[section].append((flags.ljust(_FLAG_WIDTH) if text else flags, text))
        for name, records in sections.items():
            if records:
                with formatter.section(name):
                    formatter.write_dl(records, col_max=_FLAG_WIDTH)
