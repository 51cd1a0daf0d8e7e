import numpy as np
import pytest
from sklearn import metrics

from outliers.evaluation.measures import Confusion
from outliers.evaluation.search_measures import ListMeasures, best_threshold


def test_a_relevant_document_that_was_not_retrieved_counts_against_the_list():
    measures = ListMeasures.of([1, 0, 1], [1, 1, 1, 1, 0])
    assert measures.r_precision == 2 / 4
    assert measures.average_precision == pytest.approx((1 + 2 / 3) / 4)
    assert measures.precisions == pytest.approx([1] * 3 + [2 / 3] * 3 + [0] * 5)


def test_whole_lists_equal_scikit_learns():
    random = np.random.default_rng(0)
    for size in random.integers(2, 40, 20):
        grades = random.permutation([1, *random.integers(0, 4, size)])
        scores = -np.arange(len(grades))
        measures = ListMeasures.of(grades.tolist(), grades.tolist())
        assert measures.ndcg_at_10 == pytest.approx(metrics.ndcg_score([grades], [scores], k=10))
        assert measures.average_precision == pytest.approx(
            metrics.average_precision_score(grades > 0, scores)
        )


@pytest.mark.parametrize(("grades", "judged"), [([], [1]), ([0, 0], [0])])
def test_no_results_or_nothing_relevant_scores_zero(grades, judged):
    measures = ListMeasures.of(grades, judged)
    assert (measures.r_precision, measures.average_precision, measures.ndcg_at_10) == (0, 0, 0)


def test_no_threshold_beats_the_best_one():
    chance = np.random.default_rng(0)
    for _ in range(200):
        relevance = chance.choice([0, 0.0001, 0.2, 0.2001, 0.47, 0.53, 1], 8)
        relevant = chance.random(8) < 0.4

        def f1(threshold, relevance=relevance, relevant=relevant):
            return Confusion.of(relevant, relevance >= threshold).f1 or 0

        best = best_threshold(relevant, relevance)
        highest = max(map(f1, [*relevance[relevance > 0], 1]))
        assert (best.f1, f1(best.threshold)) == (highest, highest) if best else highest == 0


def test_the_best_threshold_is_a_round_number_inside_the_gap():
    relevant = np.array([True, True, False])
    assert best_threshold(relevant, np.array([0.9, 0.4711, 0.1234])) == (0.3, 1)
