"""Search results in, a verdict on each out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.filtering.hits import Hit, Passage
from outliers.filtering.judging import judge, kept_of
from outliers.filtering.scorer import QueryScorer, call_scorer
from outliers.jobs.dictionary import Dictionary
from outliers.jobs.ranking import Inputs, load_domain, rank_documents
from outliers.phrases import listed
from outliers.ranking.dictionary.contents import typed_contents
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain
from outliers.sources.frames import frame_of
from outliers.sources.search.engines import is_complaint, is_reply, read_reply
from outliers.sources.search.entries import Search, entry_of, field_key, field_names
from outliers.sources.search.unknown_replies import refuse_unknown_reply
from outliers.sources.settings import Columns
from outliers.text.document import Document
from outliers.text.formats.terminal_codes import without_terminal_codes
from outliers.text.words.splitting import split_words

MAX_RESULTS = 100_000
MAX_QUERY_LENGTH = 10_000


def filter_results(
    results: Iterable[str | Mapping[str, Any] | Document] | Mapping[str, Any],
    *,
    query: str | None = None,
    dictionary: Dictionary | PathLike | None = None,
    like: Inputs | None = None,
    method: str = "adaptive",
    top: int | None = None,
    threshold: float | None = None,
    sensitivity: float | None = None,
    language: str | None = None,
    model: str | None = None,
    scorer: QueryScorer | None = None,
    text_column: str | None = None,
) -> list[Hit]:
    """Judge search results by the query and by each other. Return a `Hit` for each, best first.

    `results` holds strings, documents, or dicts with url, title and content; or it is an engine's
    whole reply, whose own query then serves. A `dictionary` or examples in `like` may stand beside
    the query or replace it. `top` keeps the best N, and `threshold` those of at least that
    relevance. Nothing is fetched.

    `scorer(query, texts)` returns a number for each text, higher for a better one, as a
    cross-encoder does. It sets the order, and the filter adds the cut-off and the reasons.
    """
    options = RankOptions(
        method=method,
        top=top,
        threshold=threshold,
        sensitivity=sensitivity,
        language=language,
        model=model,
    )
    if not isinstance(query, str | None):
        raise OutliersError(f"the query is {type(query).__name__}, not a string")
    if scorer is not None and not callable(scorer):
        raise OutliersError(f"the scorer is {type(scorer).__name__}, not a function(query, texts)")
    if scorer is not None and method != RankOptions.method:
        raise OutliersError(f"a scorer takes the place of the method {method}; give one of them")
    search = _as_search(results, text_column)
    if query is not None:
        search = replace(search, query=query)
    return filter_search(search, load_domain(dictionary, like, options), options, scorer)


def _as_search(results: Any, text_column: str | None) -> Search:
    if (frame := frame_of(results)) is not None:
        column = frame.find(text_column) if text_column and not frame.is_series else None
        results, text_column = frame.rows(column), column and str(column)
    elif hasattr(results, "columns"):  # Iterating would give the column names.
        raise OutliersError(f"got a {type(results).__name__}; pass its rows as dicts")
    columns = Columns(text=text_column)
    results = getattr(results, "body", results)  # Elasticsearch's client wraps the reply.
    if is_reply(results) or is_complaint(results):
        return read_reply(results, columns, "the reply")[0]
    refuse_unknown_reply(results, "the dict")
    if isinstance(results, str | bytes | Mapping) or not isinstance(results, Iterable):
        raise OutliersError("results must be a list of results, or a search engine's parsed reply")
    entries = [entry_of(given, place, columns) for place, given in enumerate(results, 1)]
    if entries and is_reply(entries[0].given):
        raise OutliersError("result 1 is a whole reply; pass one reply, or one list of results")
    if not columns.text:
        for place, entry in enumerate(entries, 1):
            refuse_unknown_reply(entry.given, f"result {place}")
    elif entries and not any(field_key(columns.text) in field_names(e.given) for e in entries):
        known = listed(sorted(field_names(entries[0].given)), 12) or "none"
        raise OutliersError(f"no result has a field {columns.text!r}; the first one has {known}")
    return Search("", "", tuple(entries))


def filter_search(
    search: Search, domain: Domain, options: RankOptions, scorer: QueryScorer | None = None
) -> list[Hit]:
    if options.threshold is not None and not 0 <= options.threshold <= 1:
        raise OutliersError(f"threshold is a relevance from 0 to 1, not {options.threshold}")
    if not search.entries:
        return []
    if scorer is not None and not search.query.strip():
        raise OutliersError("a scorer needs a query")
    _require_judgeable(search, domain)
    passages = [
        Passage(without_terminal_codes(entry.title), without_terminal_codes(entry.text))
        for entry in search.entries
    ]
    query = without_terminal_codes(search.query).strip()
    if scorer is not None:
        texts = [passage.whole if passage.title else passage.text for passage in passages]
        hits = judge(passages, query, domain, options, call_scorer(scorer, search.query, texts))
    else:
        decide = judge if options.algorithm.judges_queries else _by_ranking
        hits = decide(passages, query, domain, options)
    return [
        replace(hit, reason=f"{hit.reason}; {note}")
        if (note := search.entries[hit.index].note)
        else hit
        for hit in hits
    ]


def _require_judgeable(search: Search, domain: Domain) -> None:
    subject = f"topic {search.id}" if search.id else "the results"
    if not search.query.strip() and domain.dictionary is None:
        raise OutliersError(
            f"nothing to judge {subject} by; give a query, a dictionary or examples"
        )
    if len(search.query) > MAX_QUERY_LENGTH:
        raise OutliersError(
            f"the query has over {MAX_QUERY_LENGTH:,} characters; give a long text as an example"
        )
    if len(search.entries) > MAX_RESULTS:
        raise OutliersError(
            f"one search may have {MAX_RESULTS:,} results, not {len(search.entries):,}; "
            "use rank for a corpus"
        )


def _by_ranking(
    passages: list[Passage], query: str, domain: Domain, options: RankOptions
) -> list[Hit]:
    """The paper's own pipeline: the query's words join the dictionary, and the outliers go."""
    contents = domain.dictionary or typed_contents([])
    contents = contents._replace(typed=(*contents.typed, *split_words(query)))
    ranking = rank_documents(
        [passage.whole for passage in passages],
        replace(domain, dictionary=contents),
        replace(options, top=None, threshold=None),
    ).ranking
    hits = [
        Hit(int(finding.id), round(finding.rank / len(ranking), 4), not finding.outlier, reason)
        for finding in reversed(ranking)
        for reason in [finding.reason or "is like the other results"]
    ]
    if options.top is not None or options.threshold is not None:
        places = list(range(len(hits)))
        kept = len(kept_of(places, [hit.relevance for hit in hits], options))
        hits = [replace(hit, keep=place < kept) for place, hit in enumerate(hits)]
    return hits + [Hit(int(skip.id), 0.0, False, skip.reason) for skip in ranking.skipped]
