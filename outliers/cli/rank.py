"""`outliers rank`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from outliers.cli.accept_options import ACCEPT_OPTION, accept_form
from outliers.cli.bundling import choice
from outliers.cli.output_options import REPORT_OPTION, output_options
from outliers.cli.rank_options import (
    CORPUS_OPTIONS,
    CUT_OPTIONS,
    DETAIL_OPTIONS,
    METHOD_OPTION,
    RankChoices,
    rank_options,
    shown_reading,
)
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.errors import OutliersError
from outliers.files import PathLike, require_apart
from outliers.jobs.accepting.reading import read_accepted
from outliers.jobs.checking import faults, ids_to_drop
from outliers.phrases import counted, listed
from outliers.reports.ranking import FORMATS, SELECTIONS, print_pairs, print_ranking
from outliers.reports.terminal import remark
from outliers.sources.cleaning import check_cleanable, write_cleaned
from outliers.sources.sitemaps import may_be_sitemap

if TYPE_CHECKING:
    from outliers.jobs.accepting.rankings import Reviewed
    from outliers.jobs.ranking import Outcome
    from outliers.ranking.findings import Ranking
    from outliers.sources.loading import Documents

MAX_PAIRED = 100
_TO_GET_MORE = {
    "url": "add --crawl for its site, or name its sitemap",
    "document": "a folder, a list of URLs or paths, or a CSV or JSONL file with a text in each row",
}


@dataclass(frozen=True)
class RankOutput:
    form: str
    only: str | None
    every_row: bool
    pairs: bool
    check: bool
    accept: str | None
    report: str | None
    clean: str | None
    drop_skipped: bool
    drop_copies: bool
    cluster: str | None


@click.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True)
@rank_options(*CORPUS_OPTIONS, METHOD_OPTION, *CUT_OPTIONS, *DETAIL_OPTIONS)
@output_options(*FORMATS, help="How to print the result; urls gives the flagged ids.")
@click.option("--only", type=choice(SELECTIONS), help="Print only these documents.")
@click.option("--all", "every_row", is_flag=True, help="Show every row of the table.")
@click.option("--pairs", is_flag=True, help="Print the pairwise Z matrix of a small collection.")
@click.option("--check", is_flag=True, help="Exit 1 on outliers, gone pages, or over 10% unread.")
@ACCEPT_OPTION
@REPORT_OPTION
@click.option("--clean", metavar="FILE", help="Write the source's rows that are not flagged.")
@click.option("--drop-skipped", is_flag=True, help="With --clean, also drop skipped rows.")
@click.option("--drop-copies", is_flag=True, help="With --clean, keep one of each set of copies.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@source_options()
def command(source: tuple[str, ...], choices: RankChoices, sources: Sources, **given: Any) -> None:
    """Rank pages, strangest first, and name the outliers.

    A SOURCE is a list of URLs or paths, a URL, a file, a folder, a table, a sitemap, a WARC
    file, or - for stdin. No option is needed where most pages belong.

    Each finding has a score (higher is stranger), the number of pages that it differs from
    (DM), and a reason.

    \b
    Examples:
      outliers rank urls.txt --dict resumes.txt
      outliers rank https://example.org/ --crawl --report report.html
      outliers rank corpus.jsonl --clean kept.jsonl
      outliers rank products.csv --by category -o review.csv
    """
    from outliers.jobs.accepting.rankings import apply_accepted

    output = RankOutput(**given)
    documents = sources.open(source)
    _check_outputs(output, documents, [*source, *choices.like, choices.dictionary, output.accept])
    _check_several(documents)
    accepted = read_accepted(output.accept, documents.sources)
    with _ranked(documents, choices, sources, output.cluster) as outcome:
        reviewed = apply_accepted(outcome, accepted)
        ranking = reviewed.ranking
        if output.report:
            write_report(outcome, documents, output.report, reviewed, output.accept)
        if output.clean:
            _clean(ranking, documents, output.clean, output)
        if output.pairs:
            _print_pairs(outcome, output.form)
        else:
            print_ranking(ranking, output.form, output.only, output.every_row)
    if output.check and (found := faults(ranking, reviewed.open_skips)):
        remark(f"The check failed: {listed(found)}. Fix them, or list them in an --accept file.")
        click.get_current_context().exit(1)


def _check_outputs(output: RankOutput, documents: "Documents", inputs: list[str | None]) -> None:
    """Fail now rather than after the last page is fetched."""
    if (output.drop_skipped or output.drop_copies) and not output.clean:
        raise click.UsageError("--drop-skipped and --drop-copies go with --clean.")
    if output.clean:
        check_cleanable(documents, output.clean)
    if (
        output.report
        and output.clean
        and Path(output.report).resolve() == Path(output.clean).resolve()
    ):
        raise click.UsageError("--report and --clean name the same file.")
    for path in filter(None, (output.report, output.clean)):
        require_apart(path, filter(None, inputs))


def _check_several(documents: "Documents") -> None:
    """A lone page or text was surely meant as a site or as a list."""
    from outliers.ranking.requirements import MIN_INPUTS

    source, *others = documents.sources
    if others or documents.settings.crawl or may_be_sitemap(source.name):
        return
    if source.kind in _TO_GET_MORE:
        raise OutliersError(
            f"{source.file.label if source.file else source.name} is one document, but an outlier "
            f"shows only beside others; give at least {MIN_INPUTS}: {_TO_GET_MORE[source.kind]}"
        )


@contextmanager
def _ranked(
    documents: "Documents", choices: RankChoices, sources: Sources, cluster: str | None
) -> Iterator["Outcome"]:
    """A cluster holds the batches only while it is connected, and reports still read them."""
    domain, options = choices.domain(sources), choices.options
    if cluster:
        from outliers.jobs.ranking import rank_batches
        from outliers.runtime.cluster import read_on_cluster

        with read_on_cluster(cluster, documents, options.reading) as batches:
            yield rank_batches(batches, domain, options)
    else:
        from outliers.jobs.ranking import rank_documents

        yield rank_documents(shown_reading(documents), domain, options)


def write_report(
    outcome: "Outcome",
    documents: "Documents",
    path: PathLike,
    reviewed: "Reviewed | None" = None,
    accept_file: str | None = None,
) -> None:
    from outliers.jobs.accepting.rankings import Reviewed
    from outliers.reports.ranking_page import write_ranking_page

    reviewed = reviewed or Reviewed(outcome.ranking, read_accepted(None, documents.sources))
    form = accept_form(reviewed.accepted, accept_file)
    write_ranking_page(outcome, reviewed, documents, form, path)


def _clean(ranking: "Ranking", documents: "Documents", target: str, output: RankOutput) -> None:
    drop = ids_to_drop(ranking, skipped=output.drop_skipped, copies=output.drop_copies)
    kept, dropped = write_cleaned(documents, drop, target)
    remark(f"Wrote {counted(kept, 'row')} to {target} and dropped {dropped:,}.")


def _print_pairs(outcome: "Outcome", form: str) -> None:
    import numpy as np

    findings = [finding for finding in outcome.ranking if finding.duplicate_of is None]
    if len(findings) > MAX_PAIRED:
        raise OutliersError(f"--pairs prints at most {MAX_PAIRED} documents, not {len(findings):,}")
    pages = [*outcome.collection.pages, *outcome.scores.junk.number_dumps]
    rows = {page.id: row for row, page in enumerate(pages)}
    z = outcome.scores.pairwise_z(np.array([rows[finding.id] for finding in findings]))
    print_pairs(findings, z.tolist(), form)
