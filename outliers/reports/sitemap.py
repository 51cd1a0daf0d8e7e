"""A sitemap whose `lastmod` is the effective freshness, as sitemaps.org describes one."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote, urlsplit

from outliers.errors import OutliersError
from outliers.jobs.freshness import DatedPage
from outliers.phrases import listed, shortened
from outliers.reports.terminal import remark
from outliers.sources.sitemaps import MAX_SITEMAP_BYTES

MAX_URLS = 50_000
MAX_URL_LENGTH = 2_047
_RESERVED = "%:/?#[]@!$&'()*+,;="


def sitemap_xml(pages: Iterable[DatedPage]) -> str:
    dates = {}
    for page in (page for page in pages if not page.gone):
        if page.url is None:
            raise OutliersError(f"a sitemap needs the URL of {page.id}; give --base-url")
        url = quote(page.url, _RESERVED, errors="surrogateescape")
        if len(url) > MAX_URL_LENGTH:
            remark(f"{shortened(url, 80)} is too long for a sitemap, and was left out.")
        else:
            dates[url] = min(page.effective, page.last_modified)
    if not dates:
        raise OutliersError("no page is left for the sitemap, which cannot be empty")
    if len(hosts := sorted({urlsplit(url).netloc.lower() for url in dates})) > 1:
        raise OutliersError(f"a sitemap is for one host, not {listed(hosts)}; date one at a time")
    entries = "".join(
        f"  <url><loc>{escape(url)}</loc>"
        f"<lastmod>{date.isoformat(timespec='seconds')}</lastmod></url>\n"
        for url, date in sorted(dates.items())
    )
    xml = (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
    )
    if len(dates) > MAX_URLS or len(xml) > MAX_SITEMAP_BYTES:
        raise OutliersError(
            f"a sitemap holds at most {MAX_URLS:,} pages and 50 MB; date a section at a time"
        )
    return xml
