"""`outliers filter`."""

import sys
from typing import Any

import click
from click.core import ParameterSource

from outliers.cli.bundling import choice
from outliers.cli.filter_options import SearchChoices, search_options
from outliers.cli.output_options import output_options
from outliers.cli.rank_options import (
    LANGUAGE_OPTION,
    METHOD_OPTION,
    MODEL_OPTION,
    RankChoices,
    rank_options,
)
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.reports.hits import FORMATS, SELECTIONS, print_hits
from outliers.reports.terminal import remark
from outliers.sources.search.entries import Results
from outliers.sources.search.searxng import search_searxng

_SEARXNG_PAGES = 3
_CUT_OPTIONS = [
    click.option("--top", type=click.IntRange(0), metavar="N", help="Keep the best N."),
    click.option(
        "--threshold",
        type=float,
        metavar="X",
        help="Keep a relevance of X or more (0 to 1).  [default: 0.5]",
    ),
    click.option(
        "--sensitivity",
        type=float,
        metavar="S",
        help="Move the automatic cut-off: 2 drops more, 0.5 fewer.  [default: 1]",
    ),
]


@click.command(cls=SectionedCommand)
@click.argument("results", required=False)
@search_options
@click.option("--searxng", metavar="URL", help="Run the query on your own SearXNG instance.")
@click.option(
    "--searxng-pages",
    type=click.IntRange(1, 100),
    metavar="N",
    help=f"Ask it for N pages of results.  [default: {_SEARXNG_PAGES}]",
)
@rank_options(METHOD_OPTION, *_CUT_OPTIONS, LANGUAGE_OPTION, MODEL_OPTION)
@output_options(*FORMATS, help="same is the input's shape. A terminal gets a table instead.")
@click.option("--only", type=choice(SELECTIONS), help="Print only these results.")
@click.option("--all", "everything", is_flag=True, help="Show every row, the dropped results too.")
@source_options(crawls=False)
def command(
    searching: SearchChoices,
    choices: RankChoices,
    sources: Sources,
    form: str,
    only: str | None,
    everything: bool,
    **origin: Any,
) -> None:
    """Keep the search results that fit the query, best first, and say why.

    RESULTS is a saved reply of SearXNG, Brave, Bing, Google Programmable Search, SerpApi, Serper,
    Tavily, Elasticsearch, OpenSearch or Solr; JSON, JSON Lines or CSV; a TREC run; a passage or
    URL a line; or - for stdin.

    Unlike `rank`, which puts the strangest first and flags them, it puts the best first: --top and
    --threshold say what to keep. In a pipe or a file, only the kept results are printed.

    \b
    Examples:
      outliers filter reply.json --query "jaguar, the big cat" -o kept.json
      outliers filter --searxng http://localhost:8888 --query "java resume" --dict resumes
      outliers filter run.txt --queries topics.tsv --documents corpus.jsonl --all
    """
    from outliers.jobs.filtering import filter_search

    if only and everything:
        raise click.UsageError("Give --only or --all, not both.")
    domain = choices.domain(sources)
    results = _read(searching, sources, **origin)
    verdicts = [filter_search(search, domain, choices.options) for search in results.searches]
    is_default = click.get_current_context().get_parameter_source("form") is ParameterSource.DEFAULT
    form = "table" if is_default and sys.stdout.isatty() else form
    print_hits(results, verdicts, form, only or (None if everything or form == "table" else "kept"))
    for line in (*domain.remarks, *results.remarks):
        remark(line)


def _read(
    searching: SearchChoices,
    sources: Sources,
    results: str | None,
    searxng: str | None,
    searxng_pages: int | None,
) -> Results:
    if results is not None and searxng is None:
        if searxng_pages:
            raise click.UsageError("--searxng-pages goes with --searxng.")
        return searching.open(results, sources)
    if results is not None or searxng is None:
        raise click.UsageError("Give either RESULTS (- for stdin) or --searxng.")
    if not (searching.query or "").strip():
        raise click.UsageError("--searxng needs --query.")
    pages = searxng_pages or _SEARXNG_PAGES
    found = search_searxng(searxng, searching.query or "", pages, sources.fetching)
    return searching.complete(found, sources, searxng)
