"""Act on a ranking: pass reviewed pages, fail a check, choose the rows to drop."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from outliers.errors import OutliersError
from outliers.phrases import counted, listed
from outliers.ranking.findings import Ranking
from outliers.sources.http.addresses import has_scheme, looks_like_url, normal_url
from outliers.sources.inputs import InputFile, as_input
from outliers.sources.lists import read_list
from outliers.sources.local import PAGE_SUFFIXES
from outliers.sources.opening import is_shard
from outliers.sources.tables import Row, find_column, read_rows, table_format
from outliers.sources.tables.grids import holds_url
from outliers.sources.tables.reading import TABLE_SUFFIXES
from outliers.sources.tables.rows import BARE_VALUE, cell_text, is_blank
from outliers.text.document import Skipped, problem_of, referrer_of

# A healthy site has a log-in page or two, and now and then a request fails.
_MAX_UNREAD_SHARE = 0.1
_SITEMAP = re.compile(r"(\.xml|site-?map[^/]*\.(txt|php))(\.gz)?($|\?)", re.IGNORECASE)
_NOTHING_MISSED = ("forwards", "revisit", "disallowed", "unsupported")
_ID_COLUMNS = ("id", "url", "address")
_HEADER = re.compile(r"(^|[,;\t])\W*(id|url|address)\W*([,;\t]|$)", re.IGNORECASE)


def read_accepted(path: str) -> frozenset[str]:
    """Read a list, or a table's column of ids, such as `rank --only flagged` prints."""
    return frozenset(map(_comparable, _reviewed_in(as_input(path))))


def _reviewed_in(file: InputFile) -> list[str]:
    if file.suffix in PAGE_SUFFIXES - {".md", ".markdown"}:
        raise OutliersError(
            f"{file.label} is a document, not a list of reviewed pages; --format urls prints one"
        )
    if file.suffix not in TABLE_SUFFIXES:
        return read_list(file)
    rows = list(read_rows(file, expect=_ID_COLUMNS, tolerant=True))
    cells = [_name_in(row) for row in rows]
    if names := [cell_text(cell) for cell in cells if not is_blank(cell)]:
        return names
    if table_format(file) == "csv" and all(len(row.cells) == 1 for row in rows):
        # A list that went through a spreadsheet, or a header with no rows under it.
        return [name for name in read_list(file) if not _HEADER.search(name)]
    if rows:
        raise OutliersError(f"{file.label} has no column of reviewed pages; call it id or url")
    return []


def _name_in(row: Row) -> object:
    if column := find_column(row.cells, *_ID_COLUMNS, BARE_VALUE):
        return row.cells[column]
    return next((cell for cell in row.cells.values() if holds_url([cell])), None)


def apply_accepted(ranking: Ranking, accepted: frozenset[str]) -> Ranking:
    """Take the flag from reviewed pages and their copies. Their rank and score stay."""
    if not accepted:
        return ranking
    names = {name for finding in ranking for name in _names(finding.id, finding.url)}
    names.update(name for skip in ranking.skipped for name in _names(skip.id))
    reviewed = {
        finding.duplicate_of or finding.id
        for finding in ranking.flagged
        if _names(finding.id, finding.url) & accepted
    }
    findings = tuple(
        replace(finding, outlier=False, reason=f"accepted; {finding.reason}")
        if (finding.duplicate_of or finding.id) in reviewed
        else finding
        for finding in ranking
    )
    skipped = tuple(
        replace(skip, reason=f"accepted; {skip.reason}") if _names(skip.id) & accepted else skip
        for skip in ranking.skipped
    )
    remarks = ranking.remarks
    if unknown := sorted(accepted - names):
        count = counted(len(unknown), "accepted page is", "accepted pages are")
        remarks += (f"{count} not in this run: {listed(unknown, 3)}.",)
    return replace(ranking, _findings=findings, skipped=skipped, remarks=remarks)


def faults(ranking: Ranking, accepted: frozenset[str]) -> list[str]:
    """Say what fails a check, as in ["2 outliers", "1 gone page"]."""
    skipped = [s for s in ranking.skipped if not accepted or accepted.isdisjoint(_names(s.id))]
    unread = list(filter(_is_unread, skipped))
    pages = [skip for skip in unread if not _holds_pages(skip)]
    counts = {
        "outlier": len(ranking.flagged),
        "gone page": sum(skip.kind == "gone" for skip in skipped),
    }
    found = [counted(count, noun) for noun, count in counts.items() if count]
    total = len(ranking) + len(pages)
    if len(pages) > max(1, _MAX_UNREAD_SHARE * total):
        kinds = Counter(skip.kind for skip in pages).most_common()
        causes = ", ".join(f"{count:,} {kind}" for kind, count in kinds)
        found.append(f"{len(pages):,} of {total:,} pages not read ({causes})")
    if files := [skip.id for skip in unread if _holds_pages(skip)]:
        found.append(f"{counted(len(files), 'file')} of pages not read ({listed(files, 3)})")
    return found


def _is_unread(skip: Skipped) -> bool:
    """Whether there was a page to judge, and the run did not see it."""
    if skip.kind == "gone" or problem_of(skip).name in _NOTHING_MISSED:
        return False
    # A table may have blank rows, but a server that sends blank pages is broken.
    return skip.kind != "empty" or has_scheme(skip.id)


def _holds_pages(skip: Skipped) -> bool:
    """A sitemap or a shard is one skip, however many pages it hides. A crawl opens neither."""
    if has_scheme(skip.id):
        return bool(_SITEMAP.search(skip.id)) and not referrer_of(skip)
    return is_shard(skip.id)


def ids_to_drop(ranking: Ranking, *, skipped: bool, copies: bool) -> set[str]:
    drop = {
        finding.id
        for finding in ranking
        if finding.outlier or (copies and finding.duplicate_of is not None)
    }
    return drop | {skip.id for skip in ranking.skipped if skipped}


def _names(*given: str | None) -> set[str]:
    """A URL also goes by its path, so that one list serves a staging site and the live one."""
    names = set()
    for name in filter(None, given):
        names.add(comparable := _comparable(name))
        if has_scheme(name):
            names.add("/" + comparable.partition("/")[2])
    return names


def _comparable(name: str) -> str:
    """Let `example.org/a` accept `https://example.org/a/`, and `./a.html` accept `a.html`."""
    with suppress(ValueError):
        if name.startswith("/"):
            return "/" + normal_url(f"http://localhost{name}").split("/", 3)[3].rstrip("/")
        if looks_like_url(name):
            return normal_url(name).partition("://")[2].rstrip("/")
    return name.replace("\\", "/").removeprefix("./")
