"""The worked examples of the method pages agree with the code."""

import math
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from outliers import history, repair
from outliers.auditing import baseline
from outliers.ranking.groups.label_noise import LabelNoise
from outliers.ranking.methods.adaptive import groups
from outliers.ranking.methods.paper import z_blocks
from outliers.scrapers.verifying.checks.vewra import PENALTY, measure
from outliers.watching.rates import even_rate
from outliers.watching.records import Intervals
from outliers.watching.schedule import RateEstimate, wanted_gap

METHODS = Path(__file__).parents[2] / "docs" / "methods"


def page(name):
    return (METHODS / f"{name}.md").read_text(encoding="utf-8").replace("−", "-")


@pytest.mark.parametrize(("here", "general"), [("0.01", "0.00001"), ("0.002", "0.002")])
def test_the_weight_of_a_word(here, general):
    weight = float(here) / (float(here) + groups._GENERAL_WEIGHT * float(general))
    assert f"| {here} | {general} | {weight:.2f} |" in page("ranking")


def test_the_papers_z():
    (z,) = z_blocks(sparse.csr_array([[80, 20, 0], [35, 0, 15]]))
    assert f"$Z$ is {z[0, 1]:.2f}," in page("ranking")


def test_the_odds_of_a_wrong_label():
    noise = LabelNoise(np.ones(1), 0.05, np.array([0.3, 0.7]))
    (wrong,) = noise.wrong(np.array([[0.01, 0.99]]), np.array([0]))
    assert f"about {wrong / (1 - wrong):.0f} to 1" in page("ranking")


@pytest.mark.parametrize(("word", "pages", "expected"), [("flour", 30, 1), ("loan", 0, 2)])
def test_the_surprise_of_a_word(word, pages, expected):
    surprise = math.log((expected + baseline._SMOOTHING) / (pages + baseline._SMOOTHING))
    assert f'"{word}" gets {surprise:.1f}' in page("audit")


def test_vewras_statistic():
    found, text = measure(["$19.99"] * 20, ["Add to cart"] * 20), page("verification")
    assert f"the sum alone is {found.pearson:.0f}." in text
    assert rf"\ {PENALTY.gain} \cdot" in text
    assert f"{1 - PENALTY.per_token}^{{L-1}}" in text
    assert f"$c$ is {PENALTY.correlated} " in text


def test_the_repaired_selector(manual):
    manual.run("docs/methods/repair.md")
    old, new = Path("old.html").read_text(), Path("new.html").read_text()
    fix = repair({"price": "span.price"}, old=old, new=new)["price"]
    assert f"chooses `{fix.selector}`" in page("repair")


def test_the_rate_and_the_gap():
    assert f"is {even_rate(10, 6, 1):.2f}." in page("watching")
    hours = wanted_gap(RateEstimate(rate=1 / 24), Intervals(6, 1, 48))
    assert f"every {hours:.1f} hours" in page("watching")


def test_the_effective_date():
    words = ["".join(letters) for letters in product("bcdfg", "aeiou", "lmnr")]
    texts = {0: words[:90], 100: words, 200: ["fixed", *words[1:]]}
    start = datetime(2025, 1, 1, tzinfo=UTC)
    past = history([(start + timedelta(day), " ".join(text)) for day, text in texts.items()])
    assert f"is day {(past.freshness - start) / timedelta(1):.0f}," in page("freshness")
    for contribution in past.contributions:
        assert f"| {contribution.share:.0%} |" in page("freshness")
