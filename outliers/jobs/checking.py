"""Act on a ranking: fail a check, or choose the rows to drop."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from outliers.phrases import counted, listed
from outliers.ranking.findings import Ranking
from outliers.sources.http.addresses import has_scheme
from outliers.sources.opening import is_shard
from outliers.text.document import Skipped, problem_of, referrer_of

# A healthy site has a log-in page or two, and now and then a request fails.
_MAX_UNREAD_SHARE = 0.1
_SITEMAP = re.compile(r"(\.xml|site-?map[^/]*\.(txt|php))(\.gz)?($|\?)", re.IGNORECASE)
_NOTHING_MISSED = ("forwards", "revisit", "disallowed", "unsupported")


def faults(ranking: Ranking, skipped: Sequence[Skipped]) -> list[str]:
    """Say what fails a check, as in ["2 outliers", "1 gone page"]. `skipped` is not accepted."""
    counts = {
        "outlier": len(ranking.flagged),
        "gone page": sum(skip.kind == "gone" for skip in skipped),
    }
    found = [counted(count, noun) for noun, count in counts.items() if count]
    return found + unread_faults(len(ranking), skipped)


def unread_faults(pages_read: int, skipped: Iterable[Skipped]) -> list[str]:
    """Say whether too much went unread for a check to pass."""
    unread = list(filter(_is_unread, skipped))
    pages = [skip for skip in unread if not _holds_pages(skip)]
    total, found = pages_read + len(pages), []
    if not total:
        found.append("no page was read")
    # One failed request is forgiven, unless it is half of all.
    if pages and (len(pages) > max(1, _MAX_UNREAD_SHARE * total) or len(pages) >= pages_read):
        kinds = Counter(skip.kind for skip in pages).most_common()
        causes = ", ".join(f"{count:,} {kind}" for kind, count in kinds)
        found.append(f"{len(pages):,} of {total:,} pages not read ({causes})")
    if files := [skip.id for skip in unread if _holds_pages(skip)]:
        found.append(f"{counted(len(files), 'file')} of pages not read ({listed(files, 3)})")
    return found


def may_fail_a_check(skip: Skipped) -> bool:
    return skip.kind == "gone" or _is_unread(skip)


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
