"""Two small tests. Importing `scipy.stats` would take longer than most runs."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence


def fisher_p_value(before: int, before_total: int, now: int, now_total: int) -> float:
    """Fisher's one-sided test: the chance of `now` cases or more if the rate is unchanged."""
    if now * before_total <= before * now_total:
        return 1.0
    cases = before + now
    log_all = _log_choose(before_total + now_total, cases)
    p_value = 0.0
    for k in range(now, min(cases, now_total) + 1):
        term = math.exp(_log_choose(now_total, k) + _log_choose(before_total, cases - k) - log_all)
        p_value += term
        if term <= p_value * 1e-9:
            break
    return min(p_value, 1.0)


def mann_whitney_auc(before: Sequence[float], now: Sequence[float]) -> float:
    """Return the chance that a value of `now` exceeds one of `before`, a tie counting half."""
    ordered = sorted(before)
    ranks = sum(bisect_left(ordered, value) + bisect_right(ordered, value) for value in now)
    return ranks / (2 * len(before) * len(now))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
