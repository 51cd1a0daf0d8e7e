"""The `lastmod` dates of a site's present sitemap."""

import re
from pathlib import Path

from outliers.errors import OutliersError
from outliers.jobs.page_names import stem_of
from outliers.sources.http import Fetcher, FetchSettings, Request
from outliers.sources.sitemaps import MAX_SITEMAP_BYTES, Sitemap, is_sitemap, parse_sitemap
from outliers.text.content import ReadError
from outliers.text.formats.loading import load_bytes
from outliers.watching.freshness.claims import Claim, claim

MAX_PARTS = 1_000


def sitemap_claims(name: str) -> dict[str, list[Claim]]:
    """Read a sitemap or an index of them, from a file or a URL. The keys are addresses' stems."""
    with Fetcher(FetchSettings(cache=None, max_bytes=MAX_SITEMAP_BYTES)) as fetcher:
        if re.match("https?://", name, re.IGNORECASE):
            first, is_public = _fetched(fetcher, Request(name))
        else:
            first, is_public = _parsed(Path(name), name), False
        if len(first.sitemaps) > MAX_PARTS:
            raise OutliersError(f"{name} lists more than {MAX_PARTS:,} sitemaps; name one")
        dates = first.modified
        for url in first.sitemaps:
            dates |= _fetched(fetcher, Request(url, from_public=is_public))[0].modified
    return {stem_of(url): claim(date, "sitemap") for url, date in dates.items()}


def _fetched(fetcher: Fetcher, request: Request) -> tuple[Sitemap, bool]:
    reply = fetcher.fetch(request)
    if reply.problem:
        raise OutliersError(
            f"cannot fetch the sitemap {request.url}: {reply.problem.reason}; "
            "save it, and give the file to --claims"
        )
    return _parsed(reply.body, request.url), reply.public


def _parsed(source: bytes | Path, name: str) -> Sitemap:
    try:
        data = load_bytes(source)
    except ReadError as error:
        raise OutliersError(f"{name}: {error.problem.reason}") from error
    if not is_sitemap(data):
        raise OutliersError(f"{name} is not a sitemap in XML")
    sitemap = parse_sitemap(data)
    if sitemap.problem:
        raise OutliersError(f"{name}: {sitemap.problem.reason}")
    return sitemap
