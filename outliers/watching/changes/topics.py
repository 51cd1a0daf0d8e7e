"""Has a page changed its subject, as a parked or defaced one has?"""

import math
from collections import Counter
from typing import NamedTuple

from outliers.phrases import listed
from outliers.watching.changes.snapshots import Snapshot

_KEY_TERMS = 10
_TESTED_TERMS = 40
"""The Z-test takes more, or a short page would never give it enough to go on."""
_MIN_FREQUENCY = 1e-6
_MIN_TERMS = 12
_MIN_KEPT_SHARE = 0.15
"""A page has left its topic when it keeps less than this much of what it usually keeps."""
_MAX_CHARACTERS = 200_000


class TopicCheck(NamedTuple):
    kept: float
    """The key terms' share of the new text, over their share of the old."""
    reason: str | None


def check_topic(old: Snapshot, new: Snapshot, usually_kept: float) -> TopicCheck:
    """Z-test the share of the old page's key terms in the new text against the usual share."""
    import numpy as np

    from outliers.ranking.ztest import CRITICAL_VALUES, z_statistic

    before, after = _Terms(old), _Terms(new)
    # Under its old title, a page must have had more text, and have lost more of it.
    same_title = bool(old.title) and old.title == new.title
    if before.total < _MIN_TERMS * (2 if same_title else 1) or not after.total:
        return TopicCheck(usually_kept, None)
    key = before.distinctive[: _TESTED_TERMS if same_title else _KEY_TERMS]
    old_share, new_share = before.share(key), after.share(key)
    kept = min(new_share / old_share, 1.0)
    then, now = (one.share(before.distinctive[:_TESTED_TERMS]) for one in (before, after))
    z = z_statistic(*map(np.array, (then * usually_kept, before.total, now, after.total)))
    if (
        kept >= _MIN_KEPT_SHARE * usually_kept
        or z < CRITICAL_VALUES[99]
        or _is_same_listing(old, new)
    ):
        return TopicCheck(kept, None)
    return TopicCheck(
        kept,
        f"it was about {before.subject()} and is now about {after.subject()}: its key terms "
        f"fell from {old_share:.0%} of the text to {new_share:.0%}",
    )


def _is_same_listing(old: Snapshot, new: Snapshot) -> bool:
    """A front page may replace every item, but it keeps its title and the items' markup."""
    places = {block.place for block in old.blocks if block.zone == "main" and block.records}
    kept = sum(len(block.text) for block in new.blocks if block.place in places)
    return old.title == new.title and 2 * kept > len(new.text)


class _Terms:
    def __init__(self, snapshot: Snapshot) -> None:
        from outliers.text.words.analyzer import Analyzer
        from outliers.text.words.language import commonest_language, detect_language
        from outliers.text.words.splitting import split_words

        text = snapshot.text[:_MAX_CHARACTERS]
        words = split_words(text)
        analyzer = Analyzer.of(commonest_language([detect_language(text)]))
        stems, general = analyzer.stems(words), analyzer.general_frequencies()
        self._spellings = dict(zip(stems, words, strict=True))
        self.counts = Counter(stem for stem in stems if len(stem) > 1)
        self.total = self.counts.total()
        # Frequent here and rare in the language: "kettle" says more of a topic than "use" does.
        weights = {
            term: count * math.log(count / self.total / general.get(term, _MIN_FREQUENCY))
            for term, count in self.counts.items()
        }
        self.distinctive = sorted(weights, key=weights.__getitem__, reverse=True)

    def share(self, terms: list[str]) -> float:
        return sum(self.counts[term] for term in terms) / self.total

    def subject(self) -> str:
        return listed([self._spellings[term] for term in self.distinctive[:3]])
