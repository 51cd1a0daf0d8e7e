"""`outliers audit`."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from outliers.cli.accept_options import ACCEPT_OPTION, accept_form
from outliers.cli.output_options import REPORT_OPTION, notify_option, output_options
from outliers.cli.rank_options import JOBS_OPTION, shown_reading
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.files import require_apart
from outliers.jobs.audit.folders import missing_file, without_assets
from outliers.phrases import listed, shortened
from outliers.reports.notifications import DeliveryError, Notification, notify
from outliers.reports.ranking import FORMATS
from outliers.reports.terminal import remark
from outliers.sources.http.addresses import without_login
from outliers.sources.loading import Documents

if TYPE_CHECKING:
    from outliers.jobs.accepting.accepted import Accepted
    from outliers.jobs.audit.review import ReviewedAudit


@dataclass(frozen=True)
class AuditOptions:
    like: tuple[str, ...]
    cloaking: bool
    form: str
    every_row: bool
    check: bool
    accept: str | None
    report: str | None
    notify: tuple[str, ...]
    jobs: int


@click.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True)
@REPORT_OPTION
@ACCEPT_OPTION
@click.option("--check", is_flag=True, help="Exit 1 on problems, or if over 10% was unread.")
@notify_option("On problems, tell")
@click.option(
    "--like", multiple=True, metavar="SOURCE", help="More pages that belong. May be repeated."
)
@click.option(
    "--cloaking",
    is_flag=True,
    help="On your own site: fetch each page again as a search engine would, and compare.",
)
@output_options(*FORMATS, help="How to print the result; urls gives the pages with problems.")
@click.option("--all", "every_row", is_flag=True, help="Show every finding, not one row a cause.")
@JOBS_OPTION
@source_options(crawls_at_once=True)
def command(source: tuple[str, ...], sources: Sources, **given: Any) -> None:
    """Find what was slipped into a site: spam, hidden links, dead links and placeholders.

    A SOURCE is a URL, which is crawled with the sitemaps that its site declares; a folder of
    saved pages; or a list, a sitemap, a table or a WARC file, as in `outliers rank`.

    A problem calls for action, and a notice for a look.

    \b
    Examples:
      outliers audit https://example.org/ --report audit.html
      outliers audit public/ --accept accepted.json --check
    """
    from outliers.auditing.site import UnreadSiteError
    from outliers.jobs.accepting.reading import read_accepted
    from outliers.reports.audit.printing import audit_notification, print_audit

    options = AuditOptions(**given)
    if options.cloaking and sources.fetching.offline:
        raise click.UsageError("--cloaking fetches pages again; leave out --offline.")
    documents = _open(source, sources)
    if options.report:
        require_apart(options.report, filter(None, [*source, *options.like, options.accept]))
    accepted = read_accepted(options.accept, documents.sources)
    site = listed([shortened(_name_of(name), 80) for name in source], 3)
    try:
        reviewed = _audit(documents, sources, accepted, options)
    except UnreadSiteError as error:
        _tell(options.notify, Notification(f"{site}: not read", [str(error)], "broken"))
        raise
    if options.report:
        from outliers.reports.audit.page import write_audit_page

        form, now = accept_form(accepted, options.accept), datetime.now().astimezone()
        write_audit_page(reviewed, form, site, now, options.report)
    print_audit(reviewed, options.form, options.every_row)
    is_told = not reviewed.faults or _tell(options.notify, audit_notification(reviewed, site))
    if options.check and reviewed.faults:
        remark(
            f"The check failed: {listed(reviewed.faults)}. Fix them, or accept them in the report."
        )
        click.get_current_context().exit(1)
    if not is_told:
        click.get_current_context().exit(2)


def _open(names: tuple[str, ...], sources: Sources) -> Documents:
    """Whoever has just mended a page wants to see it so, so the cache is checked every time."""
    settings = replace(sources.settings, fetching=replace(sources.fetching, revalidate=True))
    documents = Documents(names, replace(settings, crawl=None))
    if settings.crawl and any(source.kind == "url" for source in documents.sources):
        documents.settings = replace(
            documents.settings, crawl=replace(settings.crawl, sitemaps=True)
        )
    return documents


def _audit(
    documents: Documents, sources: Sources, accepted: "Accepted", options: AuditOptions
) -> "ReviewedAudit":
    from outliers.auditing.checks.dead_links import missing_files
    from outliers.auditing.judging import judge
    from outliers.jobs.audit.cloaking import cloaked_pages
    from outliers.jobs.audit.documents import read_site
    from outliers.jobs.audit.review import review

    folders = [source.name for source in documents.sources if source.kind == "folder"]
    like = sources.without_crawl().open(options.like) if options.like else None
    pages = without_assets(shown_reading(documents), folders, remark)
    site = read_site(pages, like and shown_reading(like, "Examples"), options.jobs)
    others = list(missing_files(site, partial(missing_file, folders)))
    if options.cloaking:
        others += cloaked_pages(site, documents.settings)
    return review(judge(site, others), site, accepted, cloaking=options.cloaking)


def _name_of(source: str) -> str:
    return without_login(source).partition("://")[2].rstrip("/") if "://" in source else source


def _tell(urls: tuple[str, ...], notification: Notification) -> bool:
    """Return whether it arrived everywhere."""
    failures = []
    for url in urls:
        try:
            notify(url, notification)
        except DeliveryError as error:
            failures.append(error)
            remark(f"outliers: {error}")
    return not failures
