import math
import random
import time
from collections import Counter
from itertools import pairwise

import pytest

from outliers.watching.calendar import Calendar
from outliers.watching.rates import estimated_rate, even_rate, likeliest_rate
from outliers.watching.records import DAY, HOUR, WEEK, Intervals, moment
from outliers.watching.schedule import RateEstimate, next_try, next_visit, observe, scale_for
from tests.watching.driving import MONDAY, terms

INTERVALS = Intervals(4 * HOUR, HOUR / 2, 32 * HOUR)


def visit_times(changes_in, days, new_pages=0):
    """Follow the scheduler over a page, given whether it changed between two times."""
    calendar, estimate, times = Calendar(), RateEstimate(), [MONDAY]
    while (now := times[-1]) < MONDAY + days * DAY:
        changed = len(times) > 1 and changes_in(times[-2], now)
        estimate = observe(
            estimate, calendar, INTERVALS, now=now, changed=changed, new_pages=new_pages * changed
        )
        times.append(next_visit(estimate, calendar, INTERVALS, now=now))
    return times


def at_random(changes_in_hour):
    chance = random.Random(1)
    hours = range(int(MONDAY), int(MONDAY + 9 * WEEK), HOUR)
    times = [
        hour + chance.random() * HOUR
        for hour in hours
        if chance.random() < changes_in_hour(moment(hour))
    ]
    return lambda start, end: any(start < time <= end for time in times)


def test_the_estimator_for_even_visits():
    assert even_rate(10, 6, 1) == pytest.approx(0.8473, abs=1e-4)
    assert estimated_rate([2] * 6, [2] * 4) == even_rate(10, 6, 2)


@pytest.mark.parametrize("seed", range(30))
def test_the_likeliest_rate_solves_its_equation(seed):
    chance = random.Random(seed)
    gaps = [(10 ** chance.uniform(0, 5), chance.random()) for _ in range(chance.randint(1, 9))]
    quiet = 10 ** chance.uniform(-1, 7)
    rate = likeliest_rate(gaps, quiet)
    total = sum(weight * gap / math.expm1(min(rate * gap, 700)) for gap, weight in gaps)
    assert total == pytest.approx(quiet, rel=1e-4)


def test_uneven_visits_recover_a_known_rate():
    chance, gaps = random.Random(1), {True: [], False: []}
    for _ in range(4000):
        gap = chance.uniform(0.1, 6)
        gaps[chance.expovariate(0.7) < gap].append(gap)
    assert estimated_rate(gaps[True], gaps[False]) == pytest.approx(0.7, rel=0.06)


def test_gaps_run_to_their_bounds_and_no_further():
    for changing, bound in ((False, INTERVALS.maximum), (True, INTERVALS.minimum)):
        gaps = [
            b - a
            for a, b in pairwise(
                visit_times(lambda *_, it=changing: it, days=20 if changing else 400)
            )
        ]
        assert gaps[0] == INTERVALS.usual
        assert gaps[-1] == pytest.approx(bound, rel=0.2)
        assert all(INTERVALS.minimum <= round(gap) <= INTERVALS.maximum for gap in gaps)


def test_a_change_on_a_quiet_page_brings_the_next_visit_nearer():
    change = MONDAY + 30 * DAY
    times = visit_times(lambda start, end: start < change <= end, days=35)
    found, following = [time for time in times if time >= change][:2]
    assert following - found < 0.6 * INTERVALS.maximum


def test_visits_follow_office_hours():
    office = at_random(lambda time: 0.5 if time.weekday() < 5 and 8 <= time.hour < 18 else 0)
    calendar, estimate, now = Calendar(), RateEstimate(), MONDAY
    while now < MONDAY + 8 * WEEK:
        estimate = observe(
            estimate, calendar, INTERVALS, now=now, changed=office(estimate.seen or now, now)
        )
        now = next_visit(estimate, calendar, INTERVALS, now=now)

    def gap(start):
        return calendar.after(MONDAY + start, HOUR) - MONDAY - start

    assert gap(2 * DAY + HOUR) > 1.5 * gap(2 * DAY + 12 * HOUR)
    assert gap(6 * DAY + 12 * HOUR) > 1.1 * gap(2 * DAY + 12 * HOUR)


def test_a_page_where_new_pages_appear_is_visited_more():
    changes = at_random(lambda time: 0.15)
    assert len(visit_times(changes, 30, new_pages=3)) > 1.15 * len(visit_times(changes, 30))


def test_a_failing_page_is_tried_soon_and_then_less_often():
    hours = [next_try(failures, INTERVALS, now=0) / HOUR for failures in (1, 2, 3, 9999)]
    assert hours == [0.5, 1, 2, 32]


def test_a_budget_is_shared_in_proportion():
    scale = scale_for(100, [(HOUR, 60, WEEK), (4 * HOUR, 60, WEEK)])
    assert 24 / scale + 6 / scale == pytest.approx(90, rel=0.01)


def test_a_run_keeps_to_its_budget_and_favours_the_page_that_changes(watch, serve):
    site = serve({f"/{name}": terms() for name in "abc"})
    times = []
    site.pages["/busy"] = lambda request: terms(price=int(watch.now))
    watch("add", *map(site.url, site.pages), "--every", "1h", "--max-interval", "2d")
    for _ in range(60):
        times += [watch.now] * watch.run("--budget", 12)["visited"]
        watch.now += 2 * HOUR
    assert max(sum(end - DAY < time <= end for time in times) for end in times) <= 12
    visits = Counter(request.path for request in site.requests)
    assert visits["/busy"] > 2 * visits["/a"] > 4


def test_only_what_is_due_is_visited_and_cron_may_be_a_little_early(watch, serve):
    watch("add", serve({"/": terms()}).url(), "--every", "1h")
    assert [watch.run(hours=hours)["visited"] for hours in (0, 0.5, 0.499)] == [1, 0, 1]


def test_retry_after_outlasts_the_run(watch, serve):
    watch("add", serve({"/": (429, {"Retry-After": 7200}, "")}).url(), "--every", "1h")
    assert [watch.run(hours=hours)["visited"] for hours in (0, 1.5, 1)] == [1, 0, 1]


def test_forever_sleeps_until_a_page_is_due(watch, serve, monkeypatch):
    site = serve({"/": lambda request: terms(price=19 if watch.now < MONDAY + 100 else 18)})
    watch("add", site.url(), "--every", "2m")

    def sleep(seconds):
        watch.now += seconds
        if watch.now > MONDAY + 130:
            raise KeyboardInterrupt

    monkeypatch.setattr(time, "sleep", sleep)
    outcome = watch("run", "--forever", "--format", "json")
    assert outcome.code == 130
    assert [(event["kind"], event["time"]) for event in outcome.json["events"]] == [
        ("changed", "2026-03-02T00:02:00+00:00")
    ]
