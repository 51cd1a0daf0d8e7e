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
from outliers.ranking.dictionary.contents import typed_contents
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain
from outliers.sources.search.entries import Search
from outliers.sources.search.in_memory import as_search
from outliers.text.document import Document
from outliers.text.formats.terminal_codes import without_terminal_codes
from outliers.text.words.splitting import split_words

MAX_RESULTS = 100_000
MAX_QUERY_LENGTH = 10_000


def filter_results(
    results: Iterable[str | Mapping[str, Any] | Document] | Any,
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

    `results` holds strings, or dicts or objects with url, title and content. It may also be a frame
    or a dataset with a `text_column`, or an engine's whole reply. Without `query`, the reply's own
    serves. A `dictionary` or examples in `like` may stand beside the query or replace it; with none
    of these, a column `query` is read. `top` keeps the best N, and `threshold` those of at least
    that relevance. Nothing is fetched.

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
    has_domain = dictionary is not None or like is not None
    search = as_search(results, query, text_column, has_domain=has_domain)
    return filter_search(search, load_domain(dictionary, like, options), options, scorer)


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
