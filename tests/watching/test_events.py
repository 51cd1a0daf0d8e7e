"""Single pages, from `watch add` to the alert, over real HTTP and a real store."""

import json
from email.utils import formatdate
from pathlib import Path

import pytest

from outliers.store.events import MAX_HELD_EVENTS
from outliers.store.opening import open_store
from tests.watching.driving import terms

BUSY = "<html><body><h1>Server busy</h1><p>Please try again later.</p></body></html>"
PARKED = """<title>example.org is for sale</title><h1>This domain is for sale</h1>
<p>Buy this domain. The owner of example.org is offering it for sale. Make an offer.</p>"""
WALL = """<title>Sign in</title><form><h1>Sign in to continue</h1>
<p>Please log in to view this page.</p><input type=password><p>Forgot your password?</p></form>"""


@pytest.fixture
def show(watch, serve):
    """Watch one page, and return a function that serves each reply in turn to one visit."""
    site = serve({})

    def visits(*replies):
        alerts = []
        for reply in replies:
            site.pages["/"] = reply
            alerts.append(" ".join(watch.visit()))
        return alerts

    visits.site = site
    watch("add", site.url())
    return visits


def marks():
    with open_store() as store:
        return [visit.mark for visit in store.visits.of(1)]


def version_count():
    with open_store() as store:
        return len(store.versions.times(1))


def test_bytes_and_content_are_recorded_apart(show, watch):
    pages = terms(), terms(), terms(age=3), terms(age=3, price=18)
    assert show(*pages) == ["", "", "", "changed"]
    assert (marks(), version_count()) == ([1, 0, 1, 1], 2)
    log = watch("log").out
    assert "held back" in log
    assert "3 days ago" in log
    assert "3 days ago" not in watch("log", "--alerts").out


def test_an_outage_is_one_event_and_its_recovery_another(show):
    alerts = show(terms(), BUSY, (502, {}, ""), (502, {}, ""), terms())
    assert alerts == ["", "", "outage", "", "recovery"]
    assert (marks(), version_count()) == ([1, None, None, None, 1], 1)


def test_a_blip_wakes_nobody_but_is_logged(show, watch):
    assert show(terms(), (503, {}, ""), terms()) == ["", "", ""]
    assert "HTTP 503" in watch("log").out


def test_a_change_made_during_an_outage_is_reported(show):
    down = (500, {}, "")
    assert show(terms(), down, down, terms(days="ten"))[-1] == "recovery changed"


@pytest.mark.parametrize(
    ("reply", "alerts"),
    [
        ((404, {}, ""), ["gone", ""]),
        (PARKED, ["topic", ""]),
        (WALL, ["", "wall"]),
        ((403, {}, ""), ["", "wall"]),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG\r\n\x1a\n\0\0"), ["", "unreadable"]),
    ],
)
def test_each_trouble_is_its_own_event(show, reply, alerts):
    assert show(terms(), reply, reply, reply, terms()) == ["", *alerts, "", "recovery"]
    assert version_count() == 1


def test_a_page_that_never_worked_is_reported_at_once(show):
    assert show((500, {}, ""), (500, {}, "")) == ["outage", ""]


def test_a_selector_must_stay_lost_to_be_reported(show, watch):
    watch("remove", 1)
    watch("add", show.site.url(), "--selector", ".price")
    lost = terms().replace('"price"', '"cost"')
    alerts = show(terms(), lost, terms(days="ten"), lost, lost, lost, terms(price=18))
    assert alerts == ["", "", "", "", "lost-selector", "", "recovery changed"]


def test_adding_again_brings_an_ignore_rule_and_keeps_the_history(show, watch):
    show(terms(), terms(price=18))
    assert "kept the history" in watch("add", show.site.url(), "--ignore", "Delivery costs").err
    assert show(terms(price=17), terms(price=17, days="ten")) == ["", "changed"]
    assert version_count() == 3


def test_json_and_text_are_watched_too(show):
    def data(price):
        return 200, {"Content-Type": "application/json"}, json.dumps({"price": price})

    def text(word):
        return 200, {"Content-Type": "text/plain"}, f"The shop is {word} on Sundays.\n"

    assert show(data(19), data(19), data(18)) == ["", "", "changed"]
    assert show(text("open"), text("open"), text("closed"))[1:] == ["", "changed"]


def test_requests_are_conditional_but_a_server_that_lies_is_found_out(show):
    def liar(body):
        return lambda request: (
            (304, {}, "") if request.headers["If-None-Match"] else (200, {"ETag": '"1"'}, body)
        )

    assert show(liar(terms()), *[liar(terms(price=18))] * 10) == [""] * 10 + ["changed"]
    assert marks() == [1, *[0] * 9, 1]


def test_a_date_of_the_same_second_or_a_later_one_is_not_trusted(show, watch):
    def dated(age):
        return lambda request: (
            200,
            {"Last-Modified": formatdate(watch.now - age, usegmt=True)},
            terms(),
        )

    show(dated(0), dated(-60), dated(60), dated(60))
    asked = [request for request in show.site.requests if request.path == "/"]
    assert ["If-Modified-Since" in request.headers for request in asked] == [False] * 3 + [True]


def test_the_log_of_a_noisy_page_stays_short(show, watch):
    show(*(terms(age=age) for age in range(2, MAX_HELD_EVENTS + 6)))
    assert [event["kind"] for event in watch.data("log")["events"]] == ["added"] + [
        "held"
    ] * MAX_HELD_EVENTS


def test_diff_marks_words_and_keeps_markup_as_text(show, watch):
    show(terms(), terms(days="&lt;script&gt; \x1b[31m ten"), terms(days="ten", price=18))
    url = show.site.url()
    assert "[-19-]{+18+}" in watch("diff", url).out
    first = watch("diff", url, "--to", 2, "--report", "diff.html").out
    assert "[-thirty-]" in first
    assert "\x1b" not in first
    page = Path("diff.html").read_text(encoding="utf-8")
    assert "<del>thirty" in page
    assert "<script>" not in page
    assert watch.data("diff", url, "--from", "90m")["diffs"][0]["from"]["version"] == 1
    assert "has 3 versions" in watch("diff", url, "--from", 7).err


def test_a_failed_notification_is_sent_on_the_next_run_once(show, watch, serve):
    hook = serve({"/secret": (500, {}, "")})
    show(terms())
    show.site.pages["/"] = terms(price=18)
    failed = watch("run", "--now", "--notify", hook.url("/secret"), "--strict")
    assert (failed.code, "kept for the next run" in failed.err) == (1, True)
    assert "secret" not in failed.err

    hook.pages["/secret"] = ""
    assert watch.visit() == watch.visit() == []
    assert len(hook.requests) == 2
    assert "$18" in json.loads(hook.requests[-1].body)["text"]


def test_alerts_that_waited_for_a_mistyped_address_go_to_the_corrected_one(show, watch, serve):
    hook = serve({"/right": ""})
    show(terms())
    show.site.pages["/"] = terms(price=18)
    watch.visit("--notify", hook.url("/wrong"))
    watch.visit("--notify", hook.url("/right"))
    watch.visit("--notify", hook.url("/right"))
    assert [request.path for request in hook.requests] == ["/wrong", "/right"]


def test_a_defaced_page_is_a_change_of_topic_and_is_kept(show):
    defaced = """<title>Lucky Star casino</title><main><h1>Lucky Star casino</h1>
    <p>Spin our slot machines tonight and win a huge jackpot at the best online casino.</p>
    <p>Poker, roulette and blackjack tables pay the biggest bonus to lucky new players.</p>
    <p>Bet on football and horse racing, and claim fifty free spins with a first deposit.</p>"""
    assert show(terms(), defaced) == ["", "topic"]
    assert version_count() == 2


def test_a_pdf_is_watched_by_its_text(show):
    first, second, _ = sorted((Path(__file__).parents[2] / "corpora" / "resumes").glob("*.pdf"))
    bodies = first.read_bytes(), first.read_bytes() + b"\n% saved again\n", second.read_bytes()
    alerts = show(*((200, {"Content-Type": "application/pdf"}, body) for body in bodies))
    assert [bool(alert) for alert in alerts] == [False, False, True]
    assert marks() == [1, 1, 1]


def test_a_page_that_waits_for_its_hosts_pause_is_no_outage(watch, serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/a": terms(), "/b": terms()})
    watch("add", site.url("/a"), site.url("/b"))
    assert watch.run()["events"] == []
    pages = [one["pages"][0] for one in watch.data("list")["watches"]]
    assert sorted(page["status"] for page in pages) == ["ok", "waiting"]


def test_diff_shows_a_removed_line_once_though_its_noise_had_moved_on(show, watch):
    show(terms(age=2), terms(age=3), terms().replace("Last checked 2 days ago.", ""))
    assert watch("diff").out.count("[-Last checked") == 1


def test_a_page_in_several_watches_is_shown_once_for_each_selector(show, watch, cli):
    url = show.site.url()
    watch("add", url, "--crawl")
    watch("add", url, "--selector", ".price")
    show(terms(), terms(price=18))
    assert [diff["selector"] for diff in watch.data("diff", url)["diffs"]] == [None, ".price"]
    assert len(cli("freshness", url, "--format", "json").json["pages"]) == 2


def dated_file(body):
    """Answer as a file server does, which only compares dates."""
    headers = {"Last-Modified": "Sun, 01 Mar 2020 09:00:00 GMT"}
    return lambda request: (
        (304, {}, "") if request.headers["If-Modified-Since"] else (200, headers, body)
    )


def test_not_modified_from_another_address_says_nothing(show):
    show.site.pages |= {"/v1": dated_file(terms()), "/v2": dated_file(terms(price=18))}
    replies = ((302, {"Location": path}, "") for path in ("/v1", "/v1", "/v2", "/v2"))
    assert show(*replies) == ["", "", "changed", ""]
    assert marks() == [1, 0, 1, 0]


def test_new_headers_ask_for_the_whole_page(show, watch):
    show(dated_file(terms()))
    watch("add", show.site.url(), "--header", "Cookie: member=1")
    assert show(dated_file(terms(price=18))) == ["changed"]


def test_not_modified_may_bring_a_new_tag(show):
    show((200, {"ETag": '"1"'}, terms()), (304, {"ETag": '"2"'}, ""), (304, {}, ""), (304, {}, ""))
    asked = [one.headers["If-None-Match"] for one in show.site.requests if one.path == "/"]
    assert asked == [None, '"1"', '"2"', '"2"']


@pytest.mark.parametrize("tag", ['W/"\xe9"', '"a\r\n b"', "", '"a\x01"'])
def test_an_odd_tag_does_not_stop_the_watch(show, tag):
    replies = ((200, {"ETag": tag, "Last-Modified": tag}, terms(price=n)) for n in (19, 18, 17))
    assert show(*replies) == ["", "changed", "changed"]


def test_noise_since_the_last_version_is_not_reported_again(show, watch):
    show(terms(age=2), terms(age=3), terms(age=3, price=18))
    assert watch.data("log")["events"][-1]["held"] == []


def test_a_pages_words_stay_text_in_the_log_and_in_a_notification(show, watch, serve):
    hook = serve({"/": ""})
    watch("add", show.site.url(), "--notify", hook.url())
    show(terms(), terms(days="&lt;script&gt;[bold]\x1b[31m"))
    log = watch("log").out
    assert ("<script>[bold]" in log, "\x1b" in log) == (True, False)
    text = json.loads(hook.requests[0].body)["text"]
    assert ("&lt;script&gt;" in text, "\x1b" in text) == (True, False)


def test_an_outage_is_no_change_of_bytes(show, watch):
    show(terms(), (502, {}, ""), terms(), terms(age=3), (502, {}, ""), terms(price=18))
    statistics = watch.data("stats")
    assert (statistics["byte_changes"], statistics["content_changes"]) == (2, 1)


def test_a_diff_names_the_noise_that_earlier_visits_held_back(show, watch):
    show(terms(age=2), terms(age=3), terms(age=3, price=18))
    (diff,) = watch.data("diff")["diffs"]
    assert [held["reason"] for held in diff["held"]] == ["a relative date"]
