"""`outliers dict`."""

import click

from outliers.cli.bundling import choice
from outliers.cli.output_options import OUTPUT_OPTIONS, refuse_other_suffixes
from outliers.cli.rank_options import JOBS_OPTION, LANGUAGE_OPTION, shown_reading
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.cli.usage_errors import Commands
from outliers.files import require_apart
from outliers.jobs.dictionary import Dictionary, contents_of, dictionary_of
from outliers.phrases import counted
from outliers.ranking.dictionary.file import bundled_dictionaries
from outliers.ranking.options import EXTRACTS
from outliers.reports.dictionaries import print_catalogue, print_dictionary
from outliers.reports.terminal import remark
from outliers.text.batches import Reading
from outliers.text.content import Extract


@click.group(cls=Commands)
def command() -> None:
    """Build, show and list domain dictionaries.

    A text file of a few dozen words that you type is a dictionary too, and needs no building.

    \b
    Examples:
      outliers dict build good-pages/ -o mine.txt
      outliers rank pages/ --dict mine.txt
    """


@command.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True)
@click.option(
    "--output",
    "-o",
    callback=refuse_other_suffixes(".txt"),
    required=True,
    metavar="FILE",
    help="Where to save it.",
)
@click.option(
    "--min-documents",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="Leave out terms, such as names, that fewer examples use.",
)
@click.option("--about", default="", metavar="TEXT", help="Say in the file how it was made.")
@LANGUAGE_OPTION
@click.option(
    "--extract",
    type=choice(EXTRACTS),
    default="main",
    show_default=True,
    help="Read a page's main text or all of it.",
)
@JOBS_OPTION
@source_options()
def build(
    source: tuple[str, ...],
    output: str,
    min_documents: int,
    about: str,
    language: str | None,
    extract: Extract,
    jobs: int,
    sources: Sources,
) -> None:
    """Build a dictionary from examples that all belong to the domain.

    \b
    Example:
      outliers dict build good-urls.txt -o mine.txt
    """
    from outliers.jobs.dictionary_building import build_dictionary

    require_apart(output, source)
    built = build_dictionary(
        shown_reading(sources.open(source)),
        language=language,
        reading=Reading(extract),
        jobs=jobs,
        min_documents=min_documents,
        about=about,
    )
    dictionary = dictionary_of(built.contents)
    dictionary.save(output)
    for skip in built.examples.skipped:
        remark(f"skipped {skip.id} ({skip.kind}): {skip.reason}")
    if left_out := len(built.examples.ranked) - len(built.rows):
        remark(f"Left out {left_out:,} as copies or as pages in another language.")
    terms, examples = counted(len(dictionary), "term"), counted(len(built.rows), "example")
    remark(f"Saved {terms} from {examples} to {output}.")


@command.command()
@click.argument("name", metavar="FILE|NAME")
@click.option("--all", "every_term", is_flag=True, help="Show every term.")
@OUTPUT_OPTIONS
def show(name: str, every_term: bool, form: str) -> None:
    """Show a dictionary: how it was made, and its terms by length.

    \b
    Example:
      outliers dict show resumes.txt
    """
    print_dictionary(name, contents_of(Dictionary.load(name)), form, every_term)


@command.command("list")
@OUTPUT_OPTIONS
def list_bundled(form: str) -> None:
    """List the bundled dictionaries.

    \b
    Example:
      outliers dict list
    """
    bundled = bundled_dictionaries().items()
    print_catalogue({name: contents_of(Dictionary.load(path)) for name, path in bundled}, form)
