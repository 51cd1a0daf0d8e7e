"""What a crawl tells of the pages that it did not fetch."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterable

from outliers.phrases import counted
from outliers.sources.crawling.patterns import Patterns, patterns_of

MAX_PATTERNS_NAMED = 4


def about_put_off(links: list[Patterns]) -> str:
    what = f"put off {counted(len(links), 'link')} in patterns that kept giving copies"
    return _remark(what, (link.own[0] for link in links))


def about_nofollow(urls: list[str], is_known: Callable[[str], bool]) -> str:
    what = f"passed over {counted(len(urls), 'link')} marked nofollow or for logging out"
    paths = ("/" + url.split("/", 3)[3] for url in urls)
    named = (
        patterns_of(url, is_known).own[0] if "?" in url else path
        for url, path in zip(urls, paths, strict=True)
    )
    return _remark(what, named)


def _remark(what: str, patterns: Iterable[str]) -> str:
    commonest = Counter(patterns).most_common()
    named = [pattern for pattern, _ in commonest[:MAX_PATTERNS_NAMED]]
    which = "them" if len(named) == 1 else "those of the first"
    advice = f"to fetch {which}, add --follow {shlex.quote(named[0])}"
    more = f" and {len(commonest) - len(named):,} more" if len(commonest) > len(named) else ""
    return f"the crawl {what}: {', '.join(named)}{more}; {advice}"
