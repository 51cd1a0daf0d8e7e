"""Where a ranking's report may lead: to the user's own pages and files, and never to spam."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote

from outliers.files import PathLike
from outliers.ranking.findings import Finding
from outliers.reports.pages import web_link
from outliers.sources.crawling import site_of
from outliers.sources.http.addresses import normal_url
from outliers.text.document import Skipped, problem_of

_LEADS_ELSEWHERE = ("forwards", "frames", "parked")


class PageLinks:
    def __init__(
        self, report: PathLike, files: Mapping[str, Path], unsafe: Collection[str] = ()
    ) -> None:
        """`files` and `unsafe` go by id."""
        self._report_folder = Path(report).resolve().parent
        self._files, self.unsafe = files, unsafe
        self._folder_link = cache(self._link_to_folder)

    def of(self, page: Finding | Skipped) -> str | None:
        if page.id in self.unsafe:
            return None
        if isinstance(page, Skipped) and problem_of(page).name in _LEADS_ELSEWHERE:
            return None
        link = web_link(page.url or page.id if isinstance(page, Finding) else page.id)
        if link is None and (file := self._files.get(page.id)):
            return f"{self._folder_link(file.parent)}/{quote(os.fsencode(file.name))}"
        return link

    def _link_to_folder(self, folder: Path) -> str:
        """A relative link still works when the folder is moved or shared."""
        try:
            relative = Path(os.path.relpath(folder.resolve(), self._report_folder))
        except ValueError:  # Another drive.
            return folder.resolve().as_uri()
        return "./" + quote(os.fsencode(relative.as_posix()))


def left_its_site(finding: Finding) -> bool:
    """Whether a page was fetched, and redirected to another site, as a hacked page may."""
    if finding.status and finding.url:
        with suppress(ValueError):
            return site_of(normal_url(finding.id)) != site_of(normal_url(finding.url))
    return False
