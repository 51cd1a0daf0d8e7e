"""Find and remove the wording that many pages repeat: menus, footers, notices."""

from dataclasses import dataclass, field

import numpy as np

from outliers.text.words.arrays import is_among, sorted_distinct
from outliers.text.words.tokens import NO_RUN, Tokens

# Long enough that headings such as "Work experience" and stock phrases stay.
RUN = 8
_MIN_PAGES = 4
_REPEATED_SHARE = 0.02
_SITE_WIDE_SHARE = 0.4
_EVERYWHERE_SHARE = 0.8
_WANDER_SHARE = 0.06
_MIN_OWN_SHARE = 0.2


@dataclass(frozen=True)
class Template:
    runs: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The sorted hashes of repeated runs of words."""
    site_wide: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Which of them stand on a large part of all pages."""

    def marks(self, tokens: Tokens) -> np.ndarray:
        """Mark repeated wording, unless it is nearly all of a page: that is a near copy."""
        if not len(self.runs):
            return np.zeros(len(tokens.numbers), dtype=bool)
        starts, which = _find(self.runs, tokens)
        repeated = _covered(starts, len(tokens.numbers))
        site_wide = _covered(starts[self.site_wide[which]], len(tokens.numbers))
        own_words = tokens.lengths - tokens.count(repeated)
        local_words = tokens.lengths - tokens.count(site_wide)
        keeps_own = own_words >= np.maximum(RUN, _MIN_OWN_SHARE * local_words)
        repeated &= site_wide | np.repeat(keeps_own, tokens.lengths)
        return repeated & np.repeat(local_words >= RUN, tokens.lengths)


def learn_template(sample: Tokens) -> Template:
    """Learn from pages of which no two are the same."""
    by_page = np.split(sample.shingles(RUN), sample.offsets[1:-1])
    runs, pages = np.unique(np.concatenate(list(map(sorted_distinct, by_page))), return_counts=True)
    repeated = (pages >= max(_MIN_PAGES, _REPEATED_SHARE * len(sample))) & (runs != NO_RUN)
    runs, shares = runs[repeated], pages[repeated] / len(sample)
    if not len(runs):
        return Template()
    fixed = _stand_in_one_place(runs, sample) | (shares >= _EVERYWHERE_SHARE)
    return Template(runs[fixed], shares[fixed] >= _SITE_WIDE_SHARE)


def _stand_in_one_place(runs: np.ndarray, sample: Tokens) -> np.ndarray:
    """A template keeps its distance from a page's start or end; a stock sentence roams."""
    starts, which = _find(runs, sample)
    owners = np.searchsorted(sample.offsets, starts, "right") - 1
    uses = np.bincount(which)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(which, values) / uses

    places = (starts - sample.offsets[owners], sample.offsets[owners + 1] - starts)
    wander = np.minimum(*(mean(np.abs(place - mean(place)[which])) for place in places))
    return wander <= _WANDER_SHARE * mean(sample.lengths[owners])


def _find(runs: np.ndarray, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return where any of the runs starts, and which one it is."""
    hashes = tokens.shingles(RUN)
    starts = np.flatnonzero(is_among(hashes, runs))
    return starts, np.searchsorted(runs, hashes[starts])


def _covered(starts: np.ndarray, size: int) -> np.ndarray:
    covered = np.zeros(size, dtype=bool)
    for step in range(RUN):
        covered[starts + step] = True
    return covered
