"""The JSON replies of search engines: where the results are, and what went wrong."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.search.entries import (
    TEXT_NAMES,
    TITLE_NAMES,
    URL_NAMES,
    Search,
    entry_of,
)
from outliers.sources.settings import Columns

Path = tuple[str | int, ...]

_BRAVE: Path = ("web", "results")
_ELASTIC: Path = ("hits", "hits")
_BING: Path = ("webPages", "value")
_SOLR: Path = ("response", "docs")
_LISTS: tuple[Path, ...] = (
    *(_BRAVE, _ELASTIC, _BING, _SOLR),
    *(("organic_results",), ("organic",), ("results",), ("items",)),
    *(("hits",), ("documents",)),
    *((section, "results") for section in ("news", "discussions", "videos")),  # Brave with no web
)
_QUERIES: tuple[Path, ...] = (
    ("query",),  # SearXNG, Tavily
    ("queries", "request", 0, "searchTerms"),  # Google
    ("query", "altered"),  # Brave, after it corrected the spelling
    ("query", "original"),
    ("search_information", "showing_results_for"),  # SerpApi, likewise
    *(("search_parameters", name) for name in ("q", "query", "search_query", "text", "p")),
    ("searchParameters", "q"),  # Serper
    ("queryContext", "alteredQuery"),  # Bing, after it corrected the spelling
    ("queryContext", "originalQuery"),
)
_SOLR_QUERY: Path = ("responseHeader", "params", "q")
_SOLR_SYNTAX = re.compile(r"\{![^{}]*\}|\[[^\[\]]*\]|(?<![\w.*-])[\w.*]+:|[\^~][\d.]*|\*")
"""A parser's name, a range, a field's name, a boost or a wildcard."""
_COMPLAINTS = ("detail", "message", "Message")
"""All that a gateway in front of an engine says, such as Amazon's for OpenSearch."""
_STATUS = "statusCode"
"""Serper sends this beside its message."""
_ERRORS: tuple[Path, ...] = (
    ("error", "root_cause", 0, "reason"),  # Elasticsearch, OpenSearch
    ("error", "reason"),
    ("error", "message"),  # Google
    ("error", "detail"),  # Brave
    ("error", "msg"),  # Solr
    ("errors", 0, "message"),  # Bing
    ("detail", "error"),  # Tavily
    ("detail", 0, "msg"),
    ("error",),  # SearXNG, SerpApi
    *((key,) for key in _COMPLAINTS),
)
_CONTENT_KEYS = {*URL_NAMES, *TITLE_NAMES, *TEXT_NAMES}


class FailedSearchError(OutliersError):
    """A reply that holds an error and no results."""


def is_reply(value: Any) -> bool:
    """Tell an engine's whole reply from a single result."""
    if not isinstance(value, Mapping):
        return False
    if _leaves_out_empty_list(value) or value.get("_type") == "ErrorResponse":
        return True
    path = _list_path(value)
    if _CONTENT_KEYS.isdisjoint(value):
        return path is not None or bool(value.get("error"))
    return path is not None and isinstance(_at(value, (*path, 0)), Mapping)


def is_complaint(value: Any) -> bool:
    """Tell a bare message. In a list of its kind it would be a result."""
    keys = value.keys() - {_STATUS} if isinstance(value, Mapping) else set()
    return len(keys) == 1 and keys.issubset(_COMPLAINTS)


def query_of(reply: Mapping[str, Any]) -> str:
    solr = _SOLR_SYNTAX.sub(" ", _first_text(reply, [_SOLR_QUERY]))
    return _first_text(reply, _QUERIES) or " ".join(solr.split())


def read_reply(reply: Mapping[str, Any], columns: Columns, label: str) -> tuple[Search, list[str]]:
    """Return a reply's results, and remarks on what the engine says is missing from them."""
    if "took" in reply and "responses" in reply:
        raise OutliersError(f"{label} answers a multi-search; give the replies in its `responses`")
    path = _list_path(reply)
    given = _at(reply, path) if path else []
    gaps = _gaps(reply)
    if not given and (failure := _failure(reply, path) or "; ".join(gaps)):
        raise FailedSearchError(f"{label}: the search engine reported an error: {failure}")
    entries = tuple(
        entry_of(result, place, columns, _content(reply, path, result))
        for place, result in enumerate(given, 1)
    )
    if columns.text and entries and not any(entry.text for entry in entries):
        raise OutliersError(f"{label}: no result has text in a field {columns.text!r}")
    remarks = [f"{label}: the results may be incomplete: {gap}" for gap in gaps]
    return Search("", query_of(reply), entries, reply), remarks


def with_results(reply: Mapping[str, Any], results: Sequence[Any]) -> Mapping[str, Any]:
    """Return the reply with these results in place of its own."""
    path = _list_path(reply)
    if path is None:
        return reply
    changed = _replaced(reply, path, list(results))
    layout = _at(reply, ("mixed", "main"))
    if path == _BRAVE and isinstance(layout, list):  # It points at results by their place.
        slots = [slot for slot in layout if not _points_past(slot, len(results))]
        changed = _replaced(changed, ("mixed", "main"), slots)
    for area in ("pole", "mainline", "sidebar") if path == _BING else ():
        place = ("rankingResponse", area, "items")
        if isinstance(slots := _at(reply, place), list):
            changed = _replaced(changed, place, _bing_slots(slots, results))
    return changed


def _bing_slots(slots: list[Any], results: Sequence[Any]) -> list[Any]:
    """Bing's layout points at a result both by its place and by its id."""
    kept = []
    for slot in slots:
        index = _at(slot, ("resultIndex",))
        if _at(slot, ("answerType",)) != "WebPages" or not isinstance(index, int):
            kept.append(slot)
        elif 0 <= index < len(results):
            kept.append({**slot, "value": {"id": _at(results[index], ("id",))}})
    return kept


def _points_past(slot: Any, count: int) -> bool:
    index = _at(slot, ("index",))
    return _at(slot, ("type",)) == "web" and isinstance(index, int) and index >= count


def _content(reply: Mapping[str, Any], path: Path | None, hit: Any) -> Any:
    """Return a result's fields. Highlights stand in for those that were not asked for."""
    if path == _ELASTIC:
        parts = [_at(hit, (key,)) for key in ("highlight", "fields", "_source")]
    elif path == _SOLR:
        parts = [_at(reply, ("highlighting", str(_at(hit, ("id",))))), hit]
    else:
        return hit
    return {k: v for part in parts if isinstance(part, Mapping) for k, v in part.items()}


def _leaves_out_empty_list(reply: Mapping[str, Any]) -> bool:
    """With nothing found, some engines and a `filter_path` leave no list at all."""
    is_brave = reply.get("type") == "search" and "query" in reply
    is_elastic = "took" in reply and _CONTENT_KEYS.isdisjoint(reply)
    is_google = reply.get("kind") == "customsearch#search"
    is_bing = reply.get("_type") == "SearchResponse"
    is_serper = "searchParameters" in reply and _CONTENT_KEYS.isdisjoint(reply)
    return is_brave or is_elastic or is_google or is_bing or is_serper or "search_metadata" in reply


def _failure(reply: Mapping[str, Any], path: Path | None) -> str:
    message = shortened(_first_text(reply, _ERRORS), 300)
    status = _at(reply, ("search_metadata", "status"))
    if status == "Success":  # SerpApi also words an empty search as an error.
        return ""
    if status:
        return message or f"the search's status is {status}"
    if not message and (reply.get("error") or not (path or _leaves_out_empty_list(reply))):
        return shortened(str(reply), 300)
    return message


def _gaps(reply: Mapping[str, Any]) -> list[str]:
    gaps = []
    silent = reply.get("unresponsive_engines")
    if silent and isinstance(silent, list):
        causes = [": ".join(map(str, e)) if isinstance(e, list) else str(e) for e in silent]
        gaps.append(f"engines did not answer ({listed(causes)})")
    if reply.get("timed_out"):
        gaps.append("the search timed out")
    if _at(reply, ("responseHeader", "partialResults")):
        gaps.append("Solr stopped early or lost a shard")
    if failed := _at(reply, ("_shards", "failed")):
        gaps.append(f"{failed} of {_at(reply, ('_shards', 'total'))} shards failed")
    return gaps


def _list_path(reply: Mapping[str, Any]) -> Path | None:
    paths = list(_LISTS)
    if "search_metadata" in reply:  # Each of SerpApi's engines has its own, such as `news_results`.
        paths += [(key,) for key in reply if str(key).endswith("_results")]
    if "searchParameters" in reply:  # So has each of Serper's kinds of search.
        paths += [(kind,) for kind in ("news", "places", "videos", "images", "shopping")]
    if "queryContext" in reply:  # Bing with no web pages, or its news or video search
        paths += [("news", "value"), ("videos", "value"), ("value",)]
    return next((path for path in paths if isinstance(_at(reply, path), list)), None)


def _first_text(reply: Mapping[str, Any], paths: Sequence[Path]) -> str:
    values = (_at(reply, path) for path in paths)
    return next((value for value in values if isinstance(value, str) and value), "")


def _at(value: Any, path: Path) -> Any:
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and value else None
        else:
            value = value.get(step) if isinstance(value, Mapping) else None
    return value


def _replaced(value: Any, path: Path, new: Any) -> Any:
    return {**value, path[0]: _replaced(value[path[0]], path[1:], new)} if path else new
