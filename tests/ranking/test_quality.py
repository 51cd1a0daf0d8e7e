"""A floor of quality on natural prose, which no main feature can be taken from."""

from dataclasses import replace

import numpy as np
import pytest

from outliers import load, rank
from outliers.ranking.counting import SCORE_OF_EVEN_ODDS
from outliers.ranking.methods.adaptive import fitting
from outliers.ranking.methods.adaptive.model import BIAS, bundled_model
from tests.prose import PROSE
from tests.topics import RECRUITERS, SAMPLE

GARDEN, STARS, SHOP, BLOG = (
    PROSE[name] for name in ("gardening", "astronomy", "shop", "shop_blog")
)
COOKS, CARS, ADVERTS, SPAM = (
    PROSE[name] for name in ("cooking_posts", "car_posts", "job_adverts", "spam")
)
RESUMES = [page for page in load(SAMPLE) if not page.id.endswith(tuple(RECRUITERS))]
# For each case: the pages that belong, the outliers, and the options.
CASES = {
    "a stray": (GARDEN, CARS[:1], {}),
    "strays": (GARDEN, [STARS[0], CARS[1], ADVERTS[0]], {}),
    "a clump": (GARDEN, CARS[:4], {}),
    "a clump in a shop": (SHOP, STARS[:4], {}),
    "a stray beside two topics": (GARDEN + STARS, CARS[:1], {}),
    "spam in a shop": (SHOP + BLOG, SPAM, {}),
    "examples": (GARDEN[:14], STARS[:3], {"like": GARDEN[14:]}),
    "examples and mostly outliers": (GARDEN[:8], STARS + CARS, {"like": GARDEN[8:]}),
    "a typed list": (COOKS, CARS, {"dictionary": "recipes"}),
    "a genre": (RESUMES[:8], ADVERTS, {"dictionary": "resumes"}),
    "a genre and nothing of it": ([], ADVERTS, {"dictionary": "resumes"}),
    "a topic and nothing of it": ([], STARS, {"dictionary": "recipes"}),
    "clean": (GARDEN, [], {}),
    "a clean shop": (SHOP + BLOG, [], {}),
    "clean for a topic in another genre": (COOKS, [], {"dictionary": "recipes"}),
}
MAX_LOSS = 0.19


def mean_log_loss():
    losses = []
    for inliers, outliers, options in CASES.values():
        ranking, ids = rank(inliers + outliers, **options), {page.id for page in outliers}
        errors = [[], []]
        for finding in ranking:
            is_outlier = finding.id in ids
            log_odds = finding.score - SCORE_OF_EVEN_ODDS
            errors[is_outlier].append(-log_odds if is_outlier else log_odds)
        losses += [np.logaddexp(0, side).mean() for side in errors if side]
    return np.mean(losses)


@pytest.mark.parametrize("case", CASES)
def test_the_flags_are_right_but_for_one(case):
    inliers, outliers, options = CASES[case]
    flagged = {finding.id for finding in rank(inliers + outliers, **options).flagged}
    ids = {page.id for page in outliers}
    assert len(flagged ^ ids) <= 1 and bool(flagged & ids) == bool(ids)


def test_the_scores_hold_the_floor():
    assert mean_log_loss() < MAX_LOSS


@pytest.mark.parametrize(
    "feature",
    ["share_gap", "vectors_gap", "section_", "cluster_", "split_", "genre_mismatch", "_mismatch"],
)
def test_the_floor_is_lost_without(feature, monkeypatch):
    def without(cause):
        zeroed = {name: {BIAS: -99.0} for name in cause.features if feature in name}
        return replace(cause, features=cause.features | zeroed)

    model = bundled_model()
    causes = {name: without(cause) for name, cause in model.causes.items()}
    monkeypatch.setattr(fitting, "bundled_model", lambda: replace(model, causes=causes))
    assert mean_log_loss() > MAX_LOSS
