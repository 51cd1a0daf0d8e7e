"""Which pages belong. Trust starts with the best-linked pages and spreads to those that fit them.

A flood of spam may be larger than the site, so the majority has no say of its own.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from outliers.auditing.baseline import Baseline
from outliers.auditing.floods import is_vouched_for
from outliers.auditing.model import Weights, score, spam_score
from outliers.auditing.page_evidence import PageEvidence
from outliers.auditing.site import Site
from outliers.auditing.site_words import SiteWords

_MAX_ROUNDS = 6
_SETTLED_SHARE = 0.005
_EXCUSED_SCORE = -4.0
_MAX_TRUSTED_SCORE = -1.0
_MAX_SECTION_SCORE = -3.0
_MIN_BACKERS = 2
_FLOOD_ALLOWANCE = 2.0
"""How far below the line a group may score and still be a problem, once the site is well known."""
_KNOWN_SITE_PAGES = (5, 12)
_LARGE_GROUP_PAGES = (6, 30)
_SECOND_LANGUAGE_WEIGHT = 1 / 3


@dataclass(frozen=True)
class PageScores:
    baseline: Baseline
    spam: np.ndarray
    stray: np.ndarray
    """Above 0, either is a problem."""
    trades: np.ndarray
    neighbours: np.ndarray
    """For each page, those that are likest it."""
    similarities: np.ndarray
    is_translation: np.ndarray


def score_pages(words: SiteWords, weights: Weights) -> PageScores:
    evidence, site = PageEvidence(words), words.site
    causes = weights["causes"]
    sure = site.is_example.copy()
    sure[site.structure.homes] = True
    excuse = np.where(evidence.is_excused | sure, _EXCUSED_SCORE, np.inf)
    floods, trusted = evidence.groups(), evidence.core()
    for rows in floods:
        trusted[rows] = site.anchors[rows]
    floods = _released(floods, trusted, site)
    for _ in range(_MAX_ROUNDS):
        baseline = Baseline(words, trusted)
        features, trades = evidence.features(baseline)
        spam = _with_neighbours(spam_score(causes["spam_page"], features), evidence)
        spam = words.excused(spam, trades, np.arange(len(site)))
        stray = np.minimum(score(causes["stray_page"], features), excuse)
        stray = np.minimum(_with_neighbours(stray, evidence), excuse)
        fitting = np.maximum(spam, stray) < _MAX_TRUSTED_SCORE
        # One short page says too little to be judged by, and many together say enough.
        together = score(causes["stray_page"], features | {"is_brief": np.zeros(len(site))})
        floods = [rows for rows in floods if np.median(together[rows]) > _MAX_SECTION_SCORE]
        most = np.interp(trusted.sum(), _KNOWN_SITE_PAGES, (0, _FLOOD_ALLOWANCE))
        for rows in floods:
            usual = np.median(together[rows])
            # A firm's own pages in English look much like a flood, so it takes more of those.
            is_second = (site.languages[rows] == "en") & (site.language != "en")
            size = np.where(is_second, _SECOND_LANGUAGE_WEIGHT, 1).sum()
            allowance = np.interp(size, _LARGE_GROUP_PAGES, (0, most))
            # A page of the site's own may have fallen in with them.
            members = rows[(baseline.backers[rows] < _MIN_BACKERS) & ~evidence.is_translation[rows]]
            fitting[members] = False
            stray[members] = (together[members] + usual) / 2 + allowance
        fitting = site.readable & (fitting | sure)
        floods = _released(floods, fitting, site)
        if (fitting != trusted).sum() <= _SETTLED_SHARE * trusted.sum() or not fitting.any():
            break
        trusted = fitting
    return PageScores(
        baseline,
        spam,
        stray,
        trades,
        evidence.neighbours,
        evidence.similarities,
        evidence.is_translation,
    )


def _released(floods: list[np.ndarray], trusted: np.ndarray, site: Site) -> list[np.ndarray]:
    """Trust the groups that trusted pages vouch for, and return the others."""
    while True:
        backers = trusted.astype(np.float32) @ site.structure.links
        are_sections = [is_vouched_for(rows, site, backers) for rows in floods]
        if not any(are_sections):
            return floods
        for rows in compress(floods, are_sections):
            trusted[rows] = True
        floods = [rows for rows, is_one in zip(floods, are_sections, strict=True) if not is_one]


def _with_neighbours(scores: np.ndarray, evidence: PageEvidence) -> np.ndarray:
    """Pages with the same words stand or fall together."""
    weights = 2 * evidence.similarities**2
    return (scores + (weights * scores[evidence.neighbours]).sum(axis=1)) / (
        1 + weights.sum(axis=1)
    )
