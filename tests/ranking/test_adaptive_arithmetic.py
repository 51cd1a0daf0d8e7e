import numpy as np
import pytest

from outliers.ranking.kinds import bundled_kinds
from outliers.ranking.methods.adaptive.clusters import LeaveOneOutRidge
from outliers.ranking.methods.adaptive.evidence import Evidence
from outliers.ranking.methods.adaptive.folders import folder_numbers
from outliers.ranking.methods.adaptive.model import bundled_model
from outliers.ranking.methods.adaptive.sample import Sample
from outliers.ranking.methods.adaptive.second_pass import SecondPass
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import count_terms
from outliers.text.words.tokens import tokenize
from tests.prose import PROSE

PAGES = [page for pages in PROSE.values() for page in pages]


def drawn(seed):
    rows = np.random.default_rng(seed).permutation(len(PAGES))[: 10 + 9 * seed]
    terms = count_terms(tokenize(PAGES[row].text for row in rows), Analyzer())
    return terms, Sample(terms, Analyzer(), None, bundled_kinds())


@pytest.mark.parametrize("seed", range(5))
def test_a_page_of_the_sample_has_the_same_features_and_score_when_it_comes_again(seed):
    terms, sample = drawn(seed)
    evidence = Evidence(sample, None, np.arange(len(terms)))
    again = evidence.features(sample.compare(terms))
    assert again.keys() == evidence.of_sample.keys()
    for name, values in again.items():
        assert values == pytest.approx(evidence.of_sample[name], abs=1e-6), name
    second = SecondPass(sample, evidence, bundled_model())
    assert second.log_odds(sample.compare(terms)) == pytest.approx(second.of_sample, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_no_prediction_depends_on_the_pages_own_label(seed):
    terms, sample = drawn(seed)
    ridge, labels = LeaveOneOutRidge(sample.pages), np.random.default_rng(seed).random(len(terms))
    before = ridge.in_sample(labels)
    labels[3] += 1
    moved = np.abs(ridge.in_sample(labels) - before) > 1e-9
    assert np.flatnonzero(~moved).tolist() == [3]


def test_folders_count_only_within_one_site():
    paths = ["/blog/a", "/blog/2020/b/", "/shop/a?b=/c", "/about/", "/team/", "/?p=/blog/x"]
    urls = [f"https://a.example{path}" for path in paths]
    numbers = folder_numbers([*urls, "https://b.example/blog/c"]).tolist()
    assert numbers[0] == numbers[1] and len(set(numbers)) == 6
    assert len(set(folder_numbers([*urls[:2], None, None]))) == 4
