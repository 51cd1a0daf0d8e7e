"""A ranking as a table, JSON, JSON Lines, CSV or bare ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import Any

from outliers.phrases import counted, listed, shortened
from outliers.ranking.findings import Finding, Ranking, is_grouped
from outliers.reports.data import print_json, write_csv, write_jsonl
from outliers.reports.terminal import Column, plain, print_aligned, print_table, remark
from outliers.sources.tables.rows import cell_text
from outliers.text.document import Skipped

FORMATS = ("table", "json", "jsonl", "csv", "urls")
SELECTIONS = ("flagged", "kept", "skipped")
_ROWS_BEYOND = 5
_MAX_FLAGGED_ROWS = 100
_MAX_SKIPPED_ROWS = 20
_TITLE_WIDTH = 48
_KEYS = (
    *("rank", "id", "title", "dissimilarity", "score", "outlier", "reason"),
    *("duplicate_of", "url", "status"),
)
_CSV_COLUMNS = (*_KEYS, "kind")


def print_ranking(ranking: Ranking, form: str, only: str | None, every_row: bool) -> None:
    findings, skipped = _selected(ranking, only or ("flagged" if form == "urls" else None))
    keys = ("suggested",) if is_grouped(ranking) else ()
    record = partial(_record, more=keys)
    if form == "table":
        _print_tables(ranking, findings, skipped, every_row or only is not None)
    elif form == "json":
        documents, skips = map(record, findings), map(asdict, skipped)
        print_json({"documents": list(documents), "skipped": list(skips)})
    elif form == "jsonl":
        write_jsonl(chain(map(record, findings), map(asdict, skipped)))
    elif form == "csv":
        _print_csv(findings, skipped, keys)
    else:
        for name in [finding.id for finding in findings] + [skip.id for skip in skipped]:
            print(plain(name))
    if form != "table" and not skipped and ranking.skipped and only != "skipped":
        remark(f"{skipped_tally(ranking.skipped)}; --only skipped lists them.")
    for line in ranking.remarks:
        remark(line)


def summary(ranking: Ranking) -> str:
    flagged = len(ranking.flagged)
    found = counted(flagged, "outlier") if flagged else "No outliers"
    sentence = f"{found} among {counted(len(ranking), 'document')}"
    if ranking.threshold is not None:
        sentence += f" (cut-off {ranking.threshold:.2f})"
    if copies := sum(finding.duplicate_of is not None for finding in ranking):
        sentence += f", {counted(copies, 'copy', 'copies')}"
    return sentence + (f"; {skipped_tally(ranking.skipped)}." if ranking.skipped else ".")


def _record(finding: Finding, more: Sequence[str], taken: Sequence[str] = _KEYS) -> dict[str, Any]:
    record = {
        "rank": finding.rank,
        "id": finding.id,
        "title": finding.title,
        "dissimilarity": finding.dissimilarity,
        "score": finding.score,
        "outlier": finding.outlier,
        "reason": finding.reason,
        "duplicate_of": finding.duplicate_of,
    }
    record |= {key: getattr(finding, key) for key in more}
    if finding.url:
        record["url"] = finding.url
    if finding.status:
        record["status"] = finding.status
    for name, value in finding.fields.items():
        record[f"input_{name}" if name in taken or name in record else name] = value
    return record


def print_pairs(findings: Sequence[Finding], z: Sequence[Sequence[float]], form: str) -> None:
    """Print the pairwise Z matrix in the layout of the paper's Table 2."""
    ids = [finding.id for finding in findings]
    if form in ("json", "jsonl"):
        finite = [[round(cell, 3) if cell < float("inf") else None for cell in row] for row in z]
        counts = [finding.dissimilarity for finding in findings]
        write_jsonl([{"ids": ids, "z": finite, "dissimilarity": counts}])
        return
    numbers = [str(number) for number in range(1, len(ids) + 1)]
    headings = ["#", *numbers, "DM", "document"]
    rows = [
        [number, *(f"{cell:.2f}" for cell in row), finding.dissimilarity, finding.id]
        for number, row, finding in zip(numbers, z, findings, strict=True)
    ]
    if form == "csv":
        write_csv(headings, (dict(zip(headings, row, strict=True)) for row in rows))
    else:
        columns = [Column(name, "right") for name in headings[:-1]] + [Column(headings[-1])]
        print_aligned(columns, rows)


def _selected(ranking: Ranking, only: str | None) -> tuple[Sequence[Finding], Sequence[Skipped]]:
    if only is None:
        return ranking, ranking.skipped
    if only == "skipped":
        return (), ranking.skipped
    return [finding for finding in ranking if finding.outlier == (only == "flagged")], ()


def _print_tables(
    ranking: Ranking, findings: Sequence[Finding], skipped: Sequence[Skipped], every_row: bool
) -> None:
    rows = findings
    if not every_row:
        beyond = [
            finding
            for finding in findings[: len(ranking.flagged) + _ROWS_BEYOND]
            if not finding.outlier
        ]
        rows = sorted([*ranking.flagged, *beyond], key=lambda finding: finding.rank)
        rows = rows[:_MAX_FLAGGED_ROWS]
    if rows:
        _print_findings(rows)
        print_rest(len(findings) - len(rows))
    print_skipped(skipped, every_row)
    print(plain(summary(ranking)))


def print_skipped(skipped: Sequence[Skipped], every_row: bool) -> None:
    if skips := skipped if every_row else skipped[:_MAX_SKIPPED_ROWS]:
        columns = [Column("skipped", wrap=False), Column("document"), Column("reason")]
        print_table(columns, ([skip.kind, skip.id, skip.reason] for skip in skips))
        print_rest(len(skipped) - len(skips))


def _print_findings(findings: Sequence[Finding]) -> None:
    columns = [
        Column("#", "right", wrap=False),
        Column("", wrap=False),
        Column("score", "right", wrap=False),
        Column("DM", "right", wrap=False),
        Column("document"),
    ]
    rows = [
        [
            finding.rank,
            "outlier" if finding.outlier else "",
            f"{finding.score:.2f}",
            finding.dissimilarity,
            f"{finding.id}  {shortened(finding.title, _TITLE_WIDTH)}",
        ]
        for finding in findings
    ]
    if any(finding.suggested is not None for finding in findings):
        columns.append(Column("suggested"))
        for row, finding in zip(rows, findings, strict=True):
            row.append(shortened(cell_text(finding.suggested), _TITLE_WIDTH))
    styles = ["bold red" if finding.outlier else "" for finding in findings]
    print_table(columns, rows, styles, notes=[finding.reason for finding in findings])


def print_rest(hidden: int) -> None:
    print(f"… and {hidden:,} more; --all shows every row\n" if hidden else "")


def _print_csv(
    findings: Sequence[Finding], skipped: Sequence[Skipped], more: Sequence[str]
) -> None:
    record = partial(_record, more=more, taken=_CSV_COLUMNS)
    own = {name: None for finding in findings if finding.fields for name in record(finding)}
    columns = list(dict.fromkeys([*_CSV_COLUMNS, *more, *own]))
    write_csv(columns, chain(map(record, findings), map(asdict, skipped)))


def skipped_tally(skipped: Sequence[Skipped]) -> str:
    kinds = Counter(skip.kind for skip in skipped).most_common()
    tally = listed([f"{count:,} {kind}" for kind, count in kinds], most=len(kinds))
    return f"{len(skipped):,} skipped ({tally})"
