"""Add each result's own page to its snippet."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

from outliers.sources.http import Fetcher, FetchSettings, Reply, Request
from outliers.sources.search.entries import Results, SearchResult
from outliers.text.document import document_from


def with_pages(
    results: Results,
    settings: FetchSettings,
    shown: Callable[[Iterable[SearchResult]], Iterable[SearchResult]] = iter,
    engine: str | None = None,
) -> Results:
    """A result whose page cannot be had is left with its snippet, and a note that says so.

    If an `engine` was just asked, the user's headers were meant for it, and stay on its site.
    """
    # An engine's reply names pages that strangers chose; a table is the user's own list.
    from_public = results.shape == "replies"

    def request(entry: SearchResult) -> Request | None:
        return Request(entry.url, from_public=from_public, found_on=engine) if entry.url else None

    entries = (entry for search in results.searches for entry in search.entries)
    with Fetcher(settings) as fetcher:
        filled = list(shown(_filled(*got) for got in fetcher.fetch_each(entries, request)))
    rest = iter(filled)
    searches = tuple(
        replace(search, entries=tuple(islice(rest, len(search.entries))))
        for search in results.searches
    )
    notes = [entry.note for entry in filled if entry.note]
    remarks = (
        (f"{len(notes):,} of the pages could not be read; the reasons say why.",) if notes else ()
    )
    return replace(results, searches=searches, remarks=results.remarks + remarks)


def _filled(entry: SearchResult, reply: Reply | None) -> SearchResult:
    if reply is None:
        return replace(entry, note=entry.note or "it has no URL to fetch")
    page = document_from(reply.origin, id=entry.id)
    if skip := page.skipped:
        return replace(entry, note=f"its page was not read ({skip.kind}: {skip.reason})")
    return replace(entry, title=entry.title or page.title, text=f"{entry.text}\n{page.text}")
