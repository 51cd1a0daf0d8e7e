"""Find the addresses at which a site serves its home page in place of a missing one."""

import re
from collections.abc import Sequence

import numpy as np

from outliers.text.batches import Page
from outliers.text.document import Skipped
from outliers.text.pages.home_page import is_home_page
from outliers.text.pages.problems import Problem

_HOST = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]+)", re.I)


def home_page_stand_ins(pages: Sequence[Page], originals: np.ndarray) -> dict[int, Skipped]:
    """Name the deep links that redirect to their site's home page, or give its very words."""
    homes: set[tuple[str, int]] = set()
    deep: list[tuple[int, str]] = []
    problems: dict[int, Problem] = {}
    for row, page in enumerate(pages):
        if not page.url or not (host := _host_of(page.url)):
            continue
        asked = page.id if _host_of(page.id) == host else page.url
        if is_home_page(page.url) or (is_home_page(asked) and _may_be_home(page.url)):
            homes.add((host, originals[row]))
        if _may_be_home(asked):
            continue
        if is_home_page(page.url):
            problems[row] = Problem.named("redirects-home")
        else:
            deep.append((row, host))
    for row, host in deep:
        if (host, originals[row]) in homes:
            problems[row] = Problem.named("shows-home")
    return {row: Skipped(pages[row].id, one.kind, one.reason, one) for row, one in problems.items()}


def _host_of(url: str) -> str:
    found = _HOST.match(url)
    return found[1].lower() if found else ""


def _may_be_home(url: str) -> bool:
    """One look cannot tell `/?lang=en`, which is the home page, from `/?p=12`, which is not."""
    return is_home_page(url.partition("?")[0])
