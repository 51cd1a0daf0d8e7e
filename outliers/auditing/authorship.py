"""Tell a page that was made as spam from one that only hosts some."""

from collections.abc import Iterable, Sequence

from outliers.auditing.baseline import Baseline
from outliers.auditing.reading.batch import Place
from outliers.auditing.suspects import Suspect
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import UNKNOWN

_MAX_PASSAGES = 2
_MAX_TITLE_SHARE = 0.25
_MAX_HOST_TRADE_MASS = 2.5


def only_hosts_spam(
    baseline: Baseline, row: int, blocks: Iterable[str], suspects: Sequence[Suspect]
) -> bool:
    """Whether a page of the site's own looks bad for what was slipped into it."""
    site = baseline.words.site
    faults = [one for one in suspects if one.verdict.score > 0]
    passages = [one.text for one in faults if one.place == Place.MAIN]
    if anchors := [one.wording for one in faults if one.place == Place.LINK and one.wording]:
        blocks = list(blocks)
        linking = [block for block in blocks if any(anchor in block for anchor in anchors)]
        passages = list(dict.fromkeys(passages + linking))
    titles = [one.text for one in faults if one.place == Place.TITLE]
    if not (passages or titles) or len(passages) > _MAX_PASSAGES:
        return False
    rest = " ".join(block for block in blocks if block not in passages)
    if baseline.is_familiar(rest, row):
        return len(rest) > sum(map(len, passages)) or not titles
    is_alien = not baseline.pages_in[site.languages[row]] and site.languages[row] != UNKNOWN
    if is_alien or baseline.trade_mass(rest) > _MAX_HOST_TRADE_MASS:
        return False
    if (passages and titles) or not baseline.backers[row]:
        return False
    # A page that was made as spam has a title that agrees with its text.
    title = _stems(" ".join(titles) or site.pages[row].title, site.language)
    text = _stems(" ".join(passages) or rest, site.language)
    return len(title & text) < _MAX_TITLE_SHARE * len(title)


def _stems(text: str, language: str) -> set[str]:
    return set(Analyzer.of(language).terms(text))
