"""Read a user's file of typed links."""

import tomllib
from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from outliers.errors import OutliersError
from outliers.stored_formats import check_keys, check_version
from outliers.watching.freshness.propagation import Link

FORMAT_VERSION = 1
_NAMED = 20
_EXAMPLE = 'write [[links]] and under it type = "part", sources = ["a.md"], targets = ["b.md"]'


def parse_links(
    text: str, name: str, page_named: Callable[[str], str]
) -> tuple[list[Link], dict[str, float]]:
    """Return the links and the file's own factors. `page_named` turns a name into a page's id."""
    try:
        table = _folded(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise OutliersError(f"{name} is not valid TOML: {error}; {_EXAMPLE}") from error
    if (version := table.get("version", FORMAT_VERSION)) not in (FORMAT_VERSION, "1"):
        check_version(version, FORMAT_VERSION, name)
    check_keys(table, ("version", "factors", "links"), name)
    entries, factors = table.get("links"), table.get("factors", {})
    if not (entries and isinstance(entries, list) and isinstance(factors, dict)):
        raise OutliersError(f"{name} holds no links; {_EXAMPLE}")
    links = [
        _link(entry, f"link {number} of {name}", page_named)
        for number, entry in enumerate(entries, 1)
    ]
    _refuse_cycles(links, name)
    return links, _folded(factors)


def check_factors(links: list[Link], factors: Mapping[str, Any]) -> None:
    for kind, factor in factors.items():
        if isinstance(factor, bool) or not isinstance(factor, int | float) or not 0 <= factor <= 1:
            raise OutliersError(f"the factor of {kind} is {factor!r}, not a number from 0 to 1")
    for link in links:
        if link.type not in factors:
            raise OutliersError(
                f"the link type {link.type!r} has no factor; use {' or '.join(factors)}, "
                f"or set one with --factor {link.type}=0.5"
            )


def _folded(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


def _link(entry: Any, where: str, page_named: Callable[[str], str]) -> Link:
    fields = _folded(entry) if isinstance(entry, dict) else {}
    check_keys(fields, ("type", "sources", "targets"), where)
    ends = []
    for key in ("sources", "targets"):
        names = fields.get(key)
        names = [names] if isinstance(names, str) else names
        if not (names and isinstance(names, list) and all(isinstance(one, str) for one in names)):
            raise OutliersError(f"{where} names no {key}; {_EXAMPLE}")
        ends.append(tuple(map(page_named, names)))
    if not isinstance(fields.get("type"), str):
        raise OutliersError(f"{where} has no type; {_EXAMPLE}")
    return Link(fields["type"].strip().lower(), *ends)


def _refuse_cycles(links: list[Link], name: str) -> None:
    graph: TopologicalSorter[str | int] = TopologicalSorter()
    for number, link in enumerate(links):
        graph.add(number, *link.sources)
        for target in link.targets:
            graph.add(target, number)
    try:
        graph.prepare()
    except CycleError as error:
        pages = [node for node in error.args[1][:-1] if isinstance(node, str)]
        cycle = " -> ".join([*pages[:_NAMED], *["…"] * (len(pages) > _NAMED), pages[0]])
        raise OutliersError(f"{name} has a cycle: {cycle}; remove one of its links") from None
