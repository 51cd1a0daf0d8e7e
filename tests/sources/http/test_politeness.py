import itertools
import threading
import time

import pytest

from outliers.sources.http import Fetcher, FetchSettings, Request, fetcher, reply_buffer
from outliers.sources.http.rate_limit import MAX_STALLS, RateLimit
from tests.sources.http.servers import Busy, asked, fetch, fetch_all, in_turn, redirect


def gaps(times):
    return [later - earlier for earlier, later in itertools.pairwise(times)]


@pytest.mark.parametrize(("settings", "peak"), [({}, 2), ({"per_host": 1}, 1)])
def test_a_host_gets_only_so_many_connections_even_through_redirects(serve, settings, peak):
    page = Busy(0.05)
    target = serve({"/p": page})
    others = [serve({"/r": redirect(target.url("/p"))}) for _ in range(3)]
    urls = [target.url(f"/p?{n}") for n in range(6)] + [site.url("/r") for site in others]
    assert [reply.status for reply in fetch_all(urls, **settings)] == [200] * 9
    assert page.peak == peak
    assert len(target.requests) == 10  # One of them for robots.txt.


def test_a_list_sorted_by_host_keeps_all_hosts_busy_and_its_order(serve):
    everyone = threading.Barrier(5, timeout=10)

    def meet(handler):
        everyone.wait()
        return handler.path

    sites = [serve({"/p": meet}) for _ in range(5)]
    urls = [site.url(f"/p?{n}") for site in sites for n in range(20)]
    replies = fetch_all(urls, per_host=1, retries=0)
    assert [(reply.url, reply.status) for reply in replies] == [(url, 200) for url in urls]


@pytest.mark.parametrize(
    ("robots", "settings"), [("User-agent: *\nCrawl-delay: 0.1", {}), ("", {"delay": 0.1})]
)
def test_delays_are_kept(serve, robots, settings):
    page = Busy()
    site = serve({"/robots.txt": robots, "/p": page})
    fetch_all([site.url(f"/p?{n}") for n in range(4)], **settings)
    assert len(page.times) == 4
    assert page.times[-1] - page.times[0] >= 0.25


def test_retry_after_is_honoured(serve):
    times = []

    def note(handler):
        times.append(time.monotonic())
        return (429, {"Retry-After": 1}, "") if len(times) == 1 else "fine"

    assert fetch(serve({"/": note}).url()).body == b"fine"
    assert gaps(times)[0] >= 1


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ({"/p": in_turn((429, {"Retry-After": 3600}, ""), "fine")}, "a pause of 3,600 s"),
        ({"/p": (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, "")}, "a pause of"),
        ({"/p": "fine", "/robots.txt": "User-agent: *\nCrawl-delay: 86400"}, "86,400 s between"),
    ],
)
def test_a_host_that_wants_hours_is_left_alone_and_the_run_ends(serve, pages, words):
    site = serve(pages)
    replies = fetch_all([site.url(f"/p?{n}") for n in range(3)], per_host=1)
    assert len(asked(site)) == 1
    assert words in replies[2].problem.reason


def test_the_pace_slows_after_a_429_recovers_and_gives_up_on_a_host_that_never_relents():
    pace = RateLimit(0)
    pace.record(0, 429, None)
    assert not pace.claim(0.1)
    assert pace.claim(0.3)
    for second in range(1, 40):
        pace.record(second, 200, None)
    assert pace.claim(39)
    for second in range(100, 108):
        assert not pace.is_closed(second)
        pace.record(second, 429, None)
    assert pace.is_closed(108)


ROBOTS = """\ufeffUser-agent: checker
Disallow: /

User-agent: *
Disallow: /private
Allow: /private/open
Disallow: /*.pdf$
"""


def test_robots_wildcards_longest_match_and_redirects(serve):
    pages = dict.fromkeys(["/private/a", "/private/open", "/a.pdf", "/a.pdf.html"], "text")
    site = serve({**pages, "/hop": redirect("/private/a"), "/robots.txt": ROBOTS})
    replies = fetch_all([site.url(path) for path in [*pages, "/hop"]])
    kinds = [reply.problem and reply.problem.kind for reply in replies]
    assert kinds == ["forbidden", None, "forbidden", None, "forbidden"]
    assert {request.path for request in asked(site)} == {"/private/open", "/a.pdf.html", "/hop"}
    assert fetch(site.url("/private/open/../a")).problem.kind == "forbidden"
    assert fetch(site.url("/private/a"), ignore_robots=True).body == b"text"
    assert fetch(site.url("/private/a")).problem.kind == "forbidden"
    assert fetch(site.url("/private/open"), user_agent="checker/2").problem.kind == "forbidden"


@pytest.mark.parametrize(
    ("robots", "kind"),
    [
        ((403, {}, ""), None),
        (redirect("/robots.txt"), None),
        (in_turn((500, {}, ""), ""), None),
        (in_turn((503, {"Retry-After": 1}, ""), ""), None),
        ((503, {"Retry-After": 60}, ""), "unreachable"),
        ((500, {}, ""), "unreachable"),
        (redirect("/rules"), "forbidden"),
        ("#" * 500_000 + "\nUser-agent: *\nDisallow: /\n" + "#\n" * 500_000, "forbidden"),
    ],
    ids=["4xx", "loop", "hiccup", "short pause", "long pause", "5xx", "moved", "huge"],
)
def test_robots_txt_that_is_not_simply_there(serve, robots, kind):
    site = serve({"/robots.txt": robots, "/rules": "User-agent: *\nDisallow: /", "/p": "text"})
    problem = fetch(site.url("/p")).problem
    assert (problem and problem.kind) == kind
    assert any(request.path == "/p" for request in site.requests) == (kind is None)


def test_an_endless_stream_is_read_only_so_far_ahead(serve, monkeypatch):
    monkeypatch.setattr(fetcher, "LOOKAHEAD", 10)
    site, numbers = serve({"/p": Busy(0.02)}), itertools.count()
    with Fetcher(FetchSettings()) as client:
        replies = client.fetch_all(Request(site.url(f"/p?{n}")) for n in numbers)
        assert [next(replies).body for _ in range(2)] == [b"/p?0", b"/p?1"]
        replies.close()
    assert next(numbers) <= 12


def test_bodies_that_wait_behind_a_slow_page_go_to_disk_and_come_back(serve, monkeypatch):
    monkeypatch.setattr(reply_buffer, "MAX_HELD_BYTES", 10)
    site = serve({"/slow": Busy(0.2), "/p": Busy()})
    paths = ["/slow", *(f"/p?{n}" for n in range(20))]
    assert [reply.body.decode() for reply in fetch_all(map(site.url, paths))] == paths


@pytest.mark.parametrize("agent", ["outliers/0.1", "Outliers/2 (content checker)"])
def test_a_group_that_names_our_version_is_ours(serve, agent):
    site = serve({"/robots.txt": f"User-agent: *\nAllow: /\n\nUser-agent: {agent}\nDisallow: /"})
    assert fetch(site.url()).problem.name == "disallowed"


def test_a_host_is_given_up_after_so_many_timeouts_in_a_row():
    limit = RateLimit(0)
    for allowed in (MAX_STALLS, 2 * MAX_STALLS):
        for _ in range(allowed - 1):
            limit.record_stall(0)
        assert not limit.is_closed(0)
        limit.record_page()
    for _ in range(2 * MAX_STALLS):
        limit.record_stall(0)
    assert limit.is_closed(0)


def test_a_host_that_stalls_on_every_page_holds_up_nothing(serve):
    over = threading.Event()
    stalling, sound = serve({"/": lambda _: over.wait() and None}), serve({"/": "text"})
    *lost, last = fetch_all(
        [*(stalling.url(f"/?{n}") for n in range(200)), sound.url()], timeout=0.5
    )
    over.set()
    assert len(asked(stalling)) <= MAX_STALLS + 1 and last.body == b"text"
    assert f"the host timed out on {MAX_STALLS} pages in a row" in lost[-1].problem.reason
