"""`outliers text`: show what is read from each page."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

import click

from outliers.cli.bundling import choice
from outliers.cli.output_options import output_options
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.errors import OutliersError
from outliers.reports.data import print_json, write_csv, write_jsonl
from outliers.reports.terminal import plain, remark, with_progress
from outliers.text.content import Content, Extract
from outliers.text.document import Document, content_of, skip_of

Row = dict[str, Any]


@click.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True)
@click.option(
    "--extract",
    type=choice(["main", "all"]),
    default="main",
    show_default=True,
    help="Read a page's main text, or all of it with menus and footers.",
)
@click.option("--terms", is_flag=True, help="Show the stems that remain after stop words.")
@click.option("--language", metavar="CODE", help="The language of --terms.  [default: detected]")
@output_options("text", "json", "jsonl", "csv")
@source_options()
def command(
    source: tuple[str, ...],
    extract: Extract,
    terms: bool,
    language: str | None,
    form: str,
    sources: Sources,
) -> None:
    """Show the text that is read from each page, or why it is skipped.

    A SOURCE is a list of URLs or paths, a URL, a file, a folder, a table, a sitemap, a WARC
    file, or - for stdin.

    \b
    Examples:
      outliers text https://example.org/about
      outliers text saved-pages/ -o corpus.jsonl
      outliers text resume.pdf --terms
    """
    if language and not terms:
        raise click.UsageError("--language goes with --terms.")
    if language:
        from outliers.text.words.language import language_code

        language = language_code(language)
    opened = sources.open(source)
    # On a terminal, the texts themselves show that the work goes on.
    documents = (
        opened if sys.stdout.isatty() else with_progress(opened, "Reading", opened.size_hint)
    )
    rows = _rows(documents, extract, terms, language)
    if form == "text":
        _print_texts(_without_skipped(rows), "terms" if terms else "text")
    elif form == "json":
        read = list(rows)
        skipped = [row for row in read if "kind" in row]
        print_json({"documents": [row for row in read if "kind" not in row], "skipped": skipped})
    elif form == "jsonl":
        write_jsonl(rows)
    else:
        extra = ["language", "terms"] if terms else []
        write_csv(["id", "title", "text", *extra, "kind", "reason"], rows)


def _rows(
    documents: Iterable[Document], extract: Extract, terms: bool, language: str | None
) -> Iterator[Row]:
    for document in documents:
        content = content_of(document, extract)
        row = {"id": document.id, "title": content.title, "text": content.text}
        if content.problem:
            yield row | asdict(skip_of(document, content.problem))
        else:
            yield row | _terms_of(content, language) if terms else row


def _terms_of(content: Content, language: str | None) -> Row:
    from outliers.text.words.analyzer import Analyzer
    from outliers.text.words.language import commonest_language, detect_language

    language = language or commonest_language([detect_language(content.text)])
    return {"language": language, "terms": Analyzer.of(language).terms(content.text)}


def _without_skipped(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if "kind" in row:
            remark(f"skipped {row['id']} ({row['kind']}): {row['reason']}")
        else:
            yield row


def _print_texts(rows: Iterator[Row], key: str) -> None:
    """Print a lone text bare, and several each under its id, as `head` does."""
    first = list(islice(rows, 2))
    if not first:
        raise OutliersError("no text was read; --format json shows what a skipped page says")
    for number, row in enumerate(chain(first, rows)):
        if len(first) > 1:
            print("\n" * bool(number) + f"==> {plain(row['id'])} <==")
        lines = [" ".join(row[key])] if key == "terms" else row[key].split("\n")
        print(*map(plain, lines), sep="\n")
