"""The options that say which search results to read, shared by `filter` and `evaluate`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from outliers.cli.bundling import Given, bundle
from outliers.cli.source_options import Sources
from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.reports.terminal import with_progress
from outliers.sources.http.addresses import has_scheme
from outliers.sources.search.pages import with_pages
from outliers.sources.search.reading import join_replies, read_results
from outliers.sources.search.topics import read_queries, topic_of

if TYPE_CHECKING:
    from outliers.sources.search.entries import Results


@dataclass(frozen=True)
class SearchChoices:
    query: str | None
    queries: str | None
    documents: tuple[str, ...]
    fetch: bool

    def open(self, name: str, sources: Sources) -> "Results":
        if has_scheme(name):
            raise OutliersError(f"{name} is a URL; give a saved reply, or use --searxng")
        documents = sources.open(self.documents) if self.documents else None
        return self.complete(read_results(name, sources.settings.columns, documents), sources)

    def complete(
        self, results: "Results", sources: Sources, engine: str | None = None
    ) -> "Results":
        """Give each search its query and, if asked, its pages. `engine` is where it just ran."""

        results = self._with_queries(results)
        entries = [entry for search in results.searches for entry in search.entries]
        if self.fetch:
            return with_pages(
                results,
                sources.fetching,
                lambda read: with_progress(read, "Fetching", len(entries)),
                engine,
            )
        if entries and not any(entry.title or entry.text for entry in entries):
            step = "add --fetch" if entries[0].url else "name its field with --text-column"
            raise OutliersError(f"the results hold no text to judge by; {step}")
        return results

    def _with_queries(self, results: "Results") -> "Results":
        searches = join_replies(results, one_query=bool(self.query)).searches
        if self.query is not None:
            if results.shape == "trec" and len(searches) > 1:
                raise OutliersError(f"the run has {len(searches):,} topics; give --queries FILE")
            searches = tuple(replace(search, query=self.query) for search in searches)
        elif self.queries:
            known = read_queries(self.queries)
            topics = [topic_of(search, place) for place, search in enumerate(searches, 1)]
            if lacking := [topic for topic in topics if topic not in known]:
                raise OutliersError(f"{self.queries} has no query for topic {listed(lacking)}")
            pairs = zip(searches, topics, strict=True)
            searches = tuple(replace(search, query=known[topic]) for search, topic in pairs)
        return replace(results, searches=searches)


_OPTIONS = [
    click.option(
        "--query", metavar="TEXT", help="What is wanted.  [default: the reply's own query]"
    ),
    click.option("--queries", metavar="FILE", help="The query of each topic in a TREC run."),
    click.option(
        "--documents",
        multiple=True,
        metavar="SOURCE",
        help="The texts that a TREC run names. May be repeated.",
    ),
    click.option("--fetch", is_flag=True, help="Judge whole pages, not only their snippets."),
]


def _take_searching(given: Given) -> SearchChoices:
    searching = SearchChoices(*map(given.pop, ("query", "queries", "documents", "fetch")))
    if searching.query is not None and searching.queries:
        raise click.UsageError("Give --query or --queries, not both.")
    return searching


search_options = bundle("searching", _OPTIONS, _take_searching)
