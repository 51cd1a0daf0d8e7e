"""Leave out a page that names another as its canonical one, if the two say the same.

The tag alone is not believed: many sites put one address, often their home page's, on every page.
"""

import re
from typing import Generic, TypeVar

from outliers.sources.crawling.novelty import News
from outliers.sources.crawling.patterns import names_a_page, sorted_query

T = TypeVar("T")

MAX_VARIANT_NEWS = News(characters=80, share=0.3)
"""What a page may add to its canonical one, such as "Print view", and still be the same page."""


def is_copy(url: str, canonical: str, news: News) -> bool:
    """Whether a page and its canonical one say the same, given what the later of them added."""
    if not _is_view_of(url, canonical):
        return not news.characters
    return news.characters <= MAX_VARIANT_NEWS.characters and news.share <= MAX_VARIANT_NEWS.share


def _is_view_of(url: str, canonical: str) -> bool:
    """`/print/a` and `/a?sort=up` are views of `/a`. Neither `/b` nor `/a?id=7` is."""
    (path, pairs), (own_path, own_pairs) = _parts(url), _parts(canonical)
    has_path = path >= own_path if own_path else not path
    return has_path and pairs >= own_pairs and not any(map(names_a_page, pairs - own_pairs))


def _parts(url: str) -> tuple[set[str], set[str]]:
    path, _, query = url.split("/", 3)[3].partition("?")
    return set(re.findall(r"[^/.]+", path)), set(query.split("&")) - {""}


class Variants(Generic[T]):
    """Pages that wait for their canonical one to be read."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[tuple[T, str, bool]]] = {}

    def hold(self, page: T, url: str, canonical: str, *, is_copy: bool) -> None:
        self._waiting.setdefault(sorted_query(canonical), []).append((page, url, is_copy))

    def release(self, canonical: str, news: News | None) -> tuple[list[T], int]:
        """Return the pages that stand on their own, and how many others there were.

        `news` is what the canonical page added, or None if it could not be read.
        """
        waiting = self._waiting.pop(sorted_query(canonical), [])
        own = [(page, url) for page, url, was_copy in waiting if news is None or not was_copy]
        if news and len(own) == 1 and is_copy(own[0][1], canonical, news):
            own = []  # Its text came first by the other name.
        return [page for page, _ in own], len(waiting) - len(own)

    def release_all(self) -> list[T]:
        return [page for url in list(self._waiting) for page in self.release(url, None)[0]]
