"""Pages that are gone, or answer with a "not found" page, and the pages that link to them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from outliers.auditing.checks.placeholders import WHOLE_PAGES
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.site import Site
from outliers.phrases import listed


def dead_links(evidence: Evidence) -> Iterator[AuditFinding]:
    site = evidence.site
    linking = site.structure.links.tocsc()
    for row, problem in site.problems.items():
        if problem.kind != "gone" or problem.name in WHOLE_PAGES or site.is_example[row]:
            continue
        name = site.names[row]
        rows = linking.indices[linking.indptr[row] : linking.indptr[row + 1]]
        sources = _paths(site, rows) or [name.found_on] * bool(name.found_on)
        # A saved site holds its own "not found" page, to which nothing leads.
        if sources or name.was_fetched or problem.name == "gone":
            yield _finding(name.id, site.path_of(row), problem.reason, sources)


def missing_files(site: Site, missing_name: Callable[[str], str]) -> Iterator[AuditFinding]:
    """`missing_name` gives the id for a link's target if there is no such file, else nothing."""
    linking: dict[str, list[int]] = defaultdict(list)
    for key, rows in site.structure.missing.items():
        linking[site.structure.absolute(key)] += rows
    for key, rows in linking.items():
        if (sources := _paths(site, np.array(rows))) and (id := missing_name(key)):
            yield _finding(id, key.removeprefix(site.structure.root), "no such file", sources)


def _paths(site: Site, rows: np.ndarray) -> list[str]:
    paths = {site.path_of(row) for row in rows[site.judged[rows]].tolist()}
    return sorted(paths, key=lambda path: (len(path), path))


def _finding(id: str, path: str, cause: str, sources: Sequence[str]) -> AuditFinding:
    links = "links" if len(sources) == 1 else "link"
    where = f"; {listed(sources, 3)} {links} to it" if sources else ""
    return AuditFinding(
        id=id,
        kind="dead-link",
        level="problem",
        reason=f"The page is gone ({cause}){where}.",
        excerpt=id,
        _detail=Detail(strength=len(sources), linked_from=tuple(sources), path=path),
    )
