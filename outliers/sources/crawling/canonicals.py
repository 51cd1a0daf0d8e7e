"""Leave out a page that names another as its canonical one, if the two say the same.

The tag alone is not believed: many sites put one address, often their home page's, on every page.
"""

from typing import Generic, TypeVar

from outliers.sources.crawling.novelty import News
from outliers.sources.crawling.patterns import sorted_query

T = TypeVar("T")

MAX_VARIANT_NEWS = News(characters=80, share=0.3)
"""What a page may add to its canonical one, such as "Print view", and still be the same page."""


def adds_little(news: News) -> bool:
    return news.characters <= MAX_VARIANT_NEWS.characters and news.share <= MAX_VARIANT_NEWS.share


def is_copy(url: str, canonical: str, news: News) -> bool:
    """Whether a page that names a canonical one has nothing of its own."""
    names_home = not canonical.split("/", 3)[3] and url.partition("?")[0] != canonical
    return not news.characters if names_home else adds_little(news)


class Variants(Generic[T]):
    """Pages that wait for their canonical one to be read."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[tuple[T, bool]]] = {}

    def hold(self, page: T, canonical: str, *, is_copy: bool) -> None:
        self._waiting.setdefault(sorted_query(canonical), []).append((page, is_copy))

    def release(self, canonical: str, news: News | None) -> tuple[list[T], int]:
        """Return the pages that stand on their own, and how many others there were.

        `news` is what the canonical page added, or None if it could not be read.
        """
        waiting = self._waiting.pop(sorted_query(canonical), [])
        own = [page for page, is_copy in waiting if news is None or not is_copy]
        if news and len(own) == 1 and adds_little(news):  # Its text came first by the other name.
            own = []
        return own, len(waiting) - len(own)

    def release_all(self) -> list[T]:
        return [page for url in list(self._waiting) for page in self.release(url, None)[0]]
