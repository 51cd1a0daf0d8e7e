"""Audit a site: documents in, findings out."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral

from outliers.auditing.addresses import location_of
from outliers.auditing.findings import Audit
from outliers.auditing.judging import judge
from outliers.auditing.model import bundled_weights
from outliers.auditing.reading.batch import AuditBatch, read_for_audit
from outliers.auditing.site import Name, Site
from outliers.auditing.trades import bundled_trades
from outliers.errors import OutliersError
from outliers.jobs.ranking import Inputs
from outliers.runtime.local_batches import as_documents, planned_groups, read_in_workers
from outliers.runtime.spool import ByteSpool
from outliers.text.document import Document, bare_copy
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.vectors import stem_vectors


def audit(documents: Inputs, *, like: Inputs | None = None, jobs: int = 1) -> Audit:
    """Find what does not belong on a site. The documents' `url`s give its structure.

    The home page and its menus say what the site is; `like` adds examples of what belongs.
    `jobs` is the number of processes that parse pages.
    """
    if not isinstance(jobs, Integral) or jobs < 1:
        raise OutliersError(f"jobs must be 1 or more, not {jobs!r}")
    return judge(read_site(documents, like, jobs))


def read_site(documents: Inputs, like: Inputs | None = None, jobs: int = 1) -> Site:
    names: list[Name] = []

    def located() -> Iterator[Document]:
        for inputs, is_example in ((() if like is None else like, True), (documents, False)):
            for document in as_documents(inputs):
                found_on = document.fields.get("found_on")
                found_on = found_on if isinstance(found_on, str) else ""
                was_fetched = bool(document.status)
                names.append(Name(document.id, document.url, found_on, is_example, was_fetched))
                copy = bare_copy(document, document.id)
                copy.url = location_of(document.id, document.url)
                yield copy

    groups, in_workers = planned_groups(located(), jobs)
    if in_workers:
        read = read_in_workers(groups, read_for_audit, jobs, _load_tables)
        batches: Iterator[AuditBatch] = (batch for _, batch in read)
    else:
        batches = map(read_for_audit, groups)
    spool = ByteSpool()
    return Site(names, [replace(one, encoded=spool.keep(one.encoded[:])) for one in batches])


def _load_tables() -> None:
    """Do this while the workers read, and not after."""
    word_frequencies("en")
    bundled_trades()
    bundled_weights()
    stem_vectors([], Analyzer())
