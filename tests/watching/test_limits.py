"""Each limit from both sides, and mutations of what users type."""

import json
import random
from contextlib import suppress

import click
import pytest

from outliers import history
from outliers.cli.watch.options import time_from
from outliers.errors import OutliersError
from outliers.watching.changes import snapshots
from outliers.watching.records import moment
from tests.watching.changes.pages import START, outcomes, page
from tests.watching.driving import MONDAY, terms

URL = "https://example.org/"


def rules(count):
    return [word for number in range(count) for word in ("--ignore", f"line {number}")]


@pytest.mark.parametrize(
    ("within", "past"),
    [
        (["--every", "1s"], ["--every", "0.9s"]),
        (["--every", "10y"], ["--every", "10y 1s"]),
        (["--crawl", "--depth", 50], ["--crawl", "--depth", 51]),
        (["--crawl", "--max-pages", 1_000_000], ["--crawl", "--max-pages", 1_000_001]),
        (rules(200), rules(201)),
        (["--ignore", "x" * 1000], ["--ignore", "x" * 1001]),
        (["--ignore", "/(a{100}){1000}/"], ["--ignore", "/(a{100}){1001}/"]),
    ],
)
def test_the_limits_of_add(watch, within, past):
    assert [watch("add", URL, *options).code for options in (within, past)] == [0, 2]


def test_the_most_lines_of_a_page():
    most = snapshots.MAX_BLOCKS
    pages = (json.dumps([0] * count) for count in (most, most + 1))
    assert [history([(START, one)]).visits[0].outcome for one in pages] == ["first", "unreadable"]


@pytest.fixture
def change_pages(watch, serve):
    """Return a function that watches so many pages and changes each, and gives the webhook."""

    def change(count):
        site, hook = (
            serve({f"/{number}": "Price: $19" for number in range(count)}),
            serve({"/": ""}),
        )
        watch("add", *map(site.url, site.pages), "--notify", hook.url())
        watch.run()
        site.pages = dict.fromkeys(site.pages, "Price: $18")
        watch.visit()
        return hook

    return change


@pytest.mark.parametrize(("pages", "sizes"), [(15, [15]), (16, [15, 1])])
def test_the_most_alerts_in_a_message(change_pages, pages, sizes):
    messages = [json.loads(request.body) for request in change_pages(pages).requests]
    assert [len(message["data"]["events"]) for message in messages] == sizes


@pytest.mark.parametrize("pages", [20, 21])
def test_the_most_pages_in_a_diff(watch, change_pages, pages):
    change_pages(pages)
    outcome = watch("diff")
    assert (outcome.out.count("{+18+}"), "1 more page" in outcome.err) == (20, pages > 20)


@pytest.mark.parametrize("pages", [25, 26])
def test_the_most_rows_in_the_log(watch, change_pages, pages):
    change_pages(pages)
    outcome = watch("log")
    assert (outcome.out.count("http://"), "--all" in outcome.err) == (50, pages > 25)
    assert watch("log", "--all").out.count("http://") == 2 * pages


@pytest.mark.parametrize("lines", [200, 201])
def test_the_most_edits_in_an_event(watch, serve, lines):
    site = serve({"/": terms()})
    watch("add", site.url())
    watch.run()
    added = "".join(f"<p>Clause {number} is new.</p>" for number in range(lines))
    site.pages["/"] = terms().replace("</main>", f"{added}</main>")
    (event,) = watch.run("--now", hours=1)["events"]
    assert len(event["edits"]) == 200
    assert watch("diff").out.count("{+Clause") == lines


def mutations(text, count):
    chance = random.Random(0)
    for _ in range(count):
        letters = list(text)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(letters) + 1)
            pieces = [*text, *"\\(){}[]*?'\"\0 -:²٣", "9" * 12, "9" * 5000, "\udcff", ""]
            letters[at : at + chance.randint(0, 2)] = [chance.choice(pieces)]
        yield "".join(letters)


@pytest.mark.parametrize("text", ["1d 12.5h ago", "2026-03-31T14:00+02:00", "9999-12-31T23:59-09"])
def test_a_mutated_time_is_a_time_or_is_refused(text):
    for typed in (text, *mutations(text, 300)):
        with suppress(click.UsageError):
            assert moment(time_from(typed, MONDAY)).year >= 1970


def test_a_mutated_path_selects_or_is_refused():
    data = json.dumps({"items": [{"price": 5, "a b": [1, 2]}]})
    for path in mutations("$.items[*]['a b'][-1]", 300):
        with suppress(OutliersError):
            (visit,) = history([(START, data)], selector=path).visits
            assert visit.outcome in ("first", "lost-selector")


def test_a_mutated_rule_applies_or_is_refused():
    for rule in mutations(r"/(?:build|v) \d{1,4}[a-f]/i", 200):
        with suppress(OutliersError):
            assert outcomes("build 1a", "build 2b", ignore=[rule])[0] in ("changed", "noise")


def test_a_mutated_page_always_gets_a_verdict():
    html = page("<table><tr><th>Price<tr><td>$19<td>1,200 views, 2 days ago, 2026-03-02 09:17:00")
    verdicts = outcomes(html, *mutations(html, 60))
    assert len(verdicts) == 60
    assert "changed" in verdicts


@pytest.mark.parametrize(
    "arguments",
    [["add", URL, "--selector", "$.\udcff"], ["log", f"{URL}\udcff"], ["remove", "²"]],
)
def test_an_argument_in_another_encoding_is_refused(watch, arguments):
    assert watch(*arguments).code == 2
