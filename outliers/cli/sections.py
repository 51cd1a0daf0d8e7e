"""Help in sections, for commands with too many options to read as one list."""

import click

# An option that is not named here is the command's own, and comes first.
_SECTIONS = {
    "What belongs": "--dict --like --by --mixed",
    "Cut-off": "--top --threshold --sensitivity",
    "Output": "--format --output --only --all --report --pairs",
    "Auditing": "--check --accept",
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
