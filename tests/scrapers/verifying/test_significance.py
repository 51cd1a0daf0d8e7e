import random

import pytest
from scipy import stats

from outliers.scrapers.verifying.checks.significance import fisher_p_value, mann_whitney_auc


def test_both_tests_agree_with_scipy():
    draw = random.Random(0)
    for _ in range(60):
        m, n = draw.randint(1, 400), draw.randint(1, 400)
        a, b = draw.randint(0, m), draw.randint(0, n)
        fisher = stats.fisher_exact([[b, n - b], [a, m - a]], "greater").pvalue
        assert fisher_p_value(a, m, b, n) == pytest.approx(fisher if b / n > a / m else 1)
        before, now = draw.choices(range(9), k=m), draw.choices(range(12), k=n)
        u = stats.mannwhitneyu(now, before, method="asymptotic").statistic
        assert mann_whitney_auc(before, now) == pytest.approx(u / (m * n))
