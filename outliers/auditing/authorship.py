"""Tell a page that was made as spam from one that only hosts some."""

from collections.abc import Iterable, Sequence

from outliers.auditing.baseline import Baseline
from outliers.auditing.reading.batch import Place
from outliers.auditing.suspects import Suspect
from outliers.text.words.analyzer import Analyzer

_MAX_PASSAGES = 2
_MAX_TITLE_SHARE = 0.25


def only_hosts_spam(
    baseline: Baseline, row: int, blocks: Iterable[str], suspects: Sequence[Suspect]
) -> bool:
    """Whether a page of the site's own looks bad for what was slipped into it."""
    site = baseline.words.site
    faults = [one for one in suspects if one.verdict.score > 0]
    passages = [one.text for one in faults if one.place == Place.MAIN]
    titles = [one.text for one in faults if one.place == Place.TITLE]
    if not (passages or titles) or len(passages) > _MAX_PASSAGES:
        return False
    rest = " ".join(block for block in blocks if block not in passages)
    if baseline.is_familiar(rest, row):
        return len(rest) > sum(map(len, passages)) or not titles
    if (passages and titles) or not site.structure.inbound[row]:
        return False
    # A page that was made as spam has a title that agrees with its text.
    title = _stems(" ".join(titles) or site.pages[row].title, site.language)
    text = _stems(" ".join(passages) or rest, site.language)
    return len(title & text) < _MAX_TITLE_SHARE * len(title)


def _stems(text: str, language: str) -> set[str]:
    return set(Analyzer.of(language).terms(text))
