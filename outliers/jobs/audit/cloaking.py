"""Fetch a site's pages as a search engine and its users would, to see whether they differ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from outliers.auditing.checks.cloaking import Version, cloaked, difference, version_of
from outliers.auditing.findings import AuditFinding
from outliers.auditing.site import Site
from outliers.errors import OutliersError
from outliers.phrases import counted
from outliers.sources.http import Fetcher, Request
from outliers.sources.http.addresses import has_scheme
from outliers.sources.items import Item, document_of
from outliers.sources.settings import SourceSettings

_PAGES_AT_ONCE = 50
_REFERRER = "https://www.google.com/"


class Disguise(NamedTuple):
    name: str
    headers: dict[str, str]


# Code that cloaks looks at the user agent, or at the referrer of a visitor who is no robot.
_DISGUISES = (
    Disguise(
        "search engines",
        {
            "User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
            "Referer": _REFERRER,
        },
    ),
    Disguise(
        "visitors from a search engine",
        {
            "User-Agent": "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 "
            "(KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
            "Referer": _REFERRER,
        },
    ),
)
# A site may have other pages for phones, so such a visitor is compared with one who came directly.
_DIRECT = {_DISGUISES[1].name: {"User-Agent": _DISGUISES[1].headers["User-Agent"]}}


def cloaked_pages(site: Site, settings: SourceSettings) -> list[AuditFinding]:
    """Pages that were gone are tried too: a doorway page often shows to search engines alone."""
    gone = {row for row, problem in site.problems.items() if problem.kind == "gone"}
    rows = [
        row
        for row, name in enumerate(site.names)
        if (site.judged[row] or row in gone) and name.was_fetched and has_scheme(name.id)
    ]
    if not rows:
        raise OutliersError("--cloaking fetches pages again, and none of these was fetched")
    findings: dict[int, AuditFinding] = {}
    refused = dict.fromkeys((visitor.name for visitor in _DISGUISES), 0)
    with Fetcher(replace(settings.fetching, cache=None)) as fetcher:
        for start in range(0, len(rows), _PAGES_AT_ONCE):
            chunk = rows[start : start + _PAGES_AT_ONCE]
            urls = [site.names[row].id for row in chunk]
            usual = _versions(fetcher, urls, {})
            for visitor in _DISGUISES:
                special = _versions(fetcher, urls, visitor.headers)
                for row, url, before, after in zip(chunk, urls, usual, special, strict=True):
                    refused[visitor.name] += before.is_read and not after.is_read
                    if row in findings or not difference([before], [after]):
                        continue
                    # A second look at each tells cloaking from what changes with every request.
                    [direct] = _versions(fetcher, [url], _DIRECT.get(visitor.name, {}))
                    [again] = _versions(fetcher, [url], visitor.headers)
                    if extra := difference([before, direct], [after, again]):
                        findings[row] = cloaked(url, site.path_of(row), visitor.name, extra)
    for name, count in refused.items():
        if count:
            settings.remark(f"{counted(count, 'page')} could not be read as {name} would.")
    return list(findings.values())


def _versions(fetcher: Fetcher, urls: Sequence[str], headers: dict[str, str]) -> list[Version]:
    replies = fetcher.fetch_all(Request(url, headers=headers) for url in urls)
    return [version_of(document_of(Item(reply.url, reply), None)) for reply in replies]
