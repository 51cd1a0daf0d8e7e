import numpy as np
import pytest
from sklearn import metrics

from outliers.evaluation.measures import Confusion, Curve


@pytest.mark.parametrize(
    ("counts", "precision", "error_rate", "accuracy"),
    [((17, 8, 167, 8), 0.68, 0.08, 0.92), ((14, 11, 164, 11), 0.56, 0.11, 0.89)],
)
def test_the_papers_table_6(counts, precision, error_rate, accuracy):
    truth = np.repeat([True, False, False, True], counts)
    flags = np.repeat([True, True, False, False], counts)
    confusion = Confusion.of(truth, flags)
    assert confusion == Confusion(*counts)
    assert (confusion.precision, confusion.recall) == (precision, precision)
    assert (confusion.error_rate, confusion.accuracy) == (error_rate, accuracy)


@pytest.mark.parametrize("levels", [1, 2, 5, 1000])
def test_measures_equal_scikit_learns_with_any_number_of_ties(levels):
    random = np.random.default_rng(levels)
    for size in random.integers(2, 80, 15):
        truth = random.permutation(np.arange(size) < random.integers(1, size))
        scores = random.integers(0, levels, size) + truth * random.integers(0, levels, size)
        curve = Curve.of(truth, scores)
        assert curve.auroc == pytest.approx(metrics.roc_auc_score(truth, scores))
        assert curve.average_precision == pytest.approx(
            metrics.average_precision_score(truth, scores)
        )
        precisions, recalls, _ = metrics.precision_recall_curve(truth, scores)
        assert curve.precisions == pytest.approx(precisions[-2::-1])
        assert curve.recalls == pytest.approx(recalls[-2::-1])

        flags = scores >= np.median(scores)
        confusion = Confusion.of(truth, flags)
        assert confusion.precision == pytest.approx(metrics.precision_score(truth, flags))
        assert confusion.f1 == pytest.approx(metrics.f1_score(truth, flags))
        assert confusion.specificity == pytest.approx(metrics.recall_score(~truth, ~flags))


def test_precision_at_n_takes_tied_items_in_their_order():
    curve = Curve.of(np.array([True, False, True, False]), np.array([3, 1, 1, 0]))
    assert curve.found.tolist() == [1, 1, 2, 2]
    assert curve.precision_at_n == 0.5


def test_what_would_divide_by_zero_is_none():
    nothing = np.zeros(3, dtype=bool)
    confusion, curve = Confusion.of(nothing, nothing), Curve.of(nothing, np.arange(3))
    assert (confusion.precision, confusion.recall, confusion.f1) == (None, None, None)
    assert (curve.auroc, curve.average_precision, curve.precision_at_n) == (None, None, None)
    assert Curve.of(~nothing, np.arange(3)).auroc is None
