"""A site's window, as its links come and go."""

import pytest

from outliers.store.opening import open_store
from tests.watching.driving import terms


def page(name, *links):
    anchors = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    return f"<nav>{anchors}</nav><main><p>This is the page about {name}, and no other.</p></main>"


@pytest.fixture
def site(serve):
    return serve(
        {
            "/": page("home", "/a", "/b"),
            "/a": page("apples", "/c"),
            "/b": page("beans"),
            "/c": page("corn"),
        }
    )


def states(watch, site):
    pages = watch.data("list")["watches"][0]["pages"]
    return {one["url"].removeprefix(site.url("")): one["status"] for one in pages}


def alerts(watch, site, *arguments, hours=1):
    events = watch.run(*arguments, hours=hours)["events"]
    return [(event["kind"], event["url"].removeprefix(site.url(""))) for event in events]


@pytest.mark.parametrize(
    ("options", "paths"),
    [
        (["--crawl"], "/ /a /b /c"),
        (["--crawl", "--depth", 1], "/ /a /b"),
        (["--crawl", "--max-pages", 2], "/ /a"),
        (["--crawl", "--exclude", "/a"], "/ /b"),
    ],
)
def test_the_first_crawl_is_quiet_and_keeps_to_the_window(watch, site, options, paths):
    watch("add", site.url(), *options)
    assert alerts(watch, site) == []
    assert list(states(watch, site)) == paths.split()


def test_a_deleted_page_alerts_and_one_that_only_lost_its_link_does_not(watch, site):
    watch("add", site.url(), "--crawl")
    watch.run()
    site.pages |= {"/": page("home", "/d"), "/d": page("dates")}
    del site.pages["/b"]
    assert alerts(watch, site, "1") == [("gone", "/b"), ("new", "/d")]
    assert states(watch, site) == {"/": "ok", "/a": "left", "/b": "gone", "/c": "left", "/d": "ok"}

    site.pages |= {"/": page("home", "/d", "/a"), "/c": page("maize")}
    assert alerts(watch, site, "--now") == [("changed", "/c")]


def test_a_link_that_moves_to_the_next_list_page_never_leaves(watch, serve):
    pages = {f"/{name}": page(name) for name in ("old", "older", "fresh")}
    site = serve(pages | {"/": page("home", "/old", "/2"), "/2": page("archive", "/older")})
    watch("add", site.url(), "--crawl", "--every", "1d")
    watch.run()
    site.pages |= {"/": page("home", "/fresh", "/2"), "/2": page("archive", "/old", "/older")}
    watch.now += 4 * 3600
    with open_store() as store:
        store.pages.bring_forward(1, watch.now)
    assert alerts(watch, site, hours=0) == [("new", "/fresh")]
    assert set(states(watch, site).values()) == {"ok"}


def test_a_site_that_is_down_is_one_outage(watch, site):
    watch("add", site.url(), "--crawl")
    watch.run()
    pages, site.pages = site.pages, dict.fromkeys(site.pages, (500, {}, ""))
    told = [alert for _ in range(8) for alert in alerts(watch, site, hours=2)]
    site.pages = pages
    told += alerts(watch, site, hours=48)
    assert told == [("outage", "/"), ("recovery", "/")]


def test_dead_links_and_second_addresses_are_no_news(watch, site):
    site.pages |= {"/b": page("beans", "/dead", "/alias"), "/alias": (301, {"Location": "/a"}, "")}
    watch("add", site.url(), "--crawl")
    assert alerts(watch, site) == []
    site.pages |= {"/a": page("pears", "/c"), "/dead": page("revival")}
    assert sorted(alerts(watch, site, "--now")) == [("changed", "/a"), ("new", "/dead")]


def test_a_password_reaches_the_whole_site_and_no_output(watch, site):
    watch("add", site.url().replace("//", "//ada:hunter2@"), "--crawl")
    watch.run()
    assert {request.headers["Authorization"] for request in site.requests} == {
        "Basic YWRhOmh1bnRlcjI="
    }
    assert "hunter2" not in watch("list", "--format", "json").out + watch("log").out


def test_a_selector_on_a_site_needs_no_match_on_the_pages_that_only_link(watch, site):
    site.pages["/c"] += '<p class="price">$19</p>'
    watch("add", site.url(), "--crawl", "--selector", ".price")
    assert alerts(watch, site) == []
    site.pages["/c"] = site.pages["/c"].replace("19", "18")
    site.pages["/b"] += '<p class="price">$5</p>'
    assert sorted(alerts(watch, site, "--now")) == [("changed", "/b"), ("changed", "/c")]


def test_a_page_that_was_gone_brings_its_links_back(watch, site):
    def tagged(request):
        fresh = (200, {"ETag": '"1"'}, page("apples", "/c"))
        return (304, {}, "") if request.headers["If-None-Match"] else fresh

    watch("add", site.url(), "--crawl")
    for reply, state in ((tagged, "ok"), ((404, {}, ""), "left"), (tagged, "ok")):
        site.pages["/a"] = reply
        watch.visit()
        assert states(watch, site)["/c"] == state


def test_a_price_that_returns_alerts_again(watch, site):
    watch("add", site.url(), "--crawl")
    told = []
    for price in (19, 18, 19):
        site.pages["/b"] = terms(price=price)
        told += watch.visit()
    assert told == ["changed", "changed"]


@pytest.mark.parametrize("redirects", [True, False])
def test_the_home_page_in_place_of_a_page_means_that_it_is_gone(watch, serve, redirects):
    def home(topic):
        return "<title>Farm</title>" + page(topic, "/a", "/page/1")

    apples = "<title>Apples</title>" + page("apples")
    site = serve({"/": home("spring"), "/page/1": home("spring"), "/a": apples})
    watch("add", site.url(), "--crawl")
    watch.run()
    site.pages["/a"] = (302, {"Location": "/"}, "") if redirects else lambda _: site.pages["/"]
    assert alerts(watch, site, "--now") == [("gone", "/a")]
    site.pages |= dict.fromkeys(["/", "/page/1"], home("summer"))
    assert alerts(watch, site, site.url("/a")) == []
    assert {kind for kind, _ in alerts(watch, site, "--now")} == {"changed"}
    site.pages["/a"] = apples
    assert alerts(watch, site, "--now") == [("recovery", "/a")]


@pytest.mark.parametrize(("start", "twin"), [("/", "/index.html"), ("/index.php", "/")])
def test_an_index_page_is_watched_under_one_address(watch, serve, start, twin):
    def pages(topic):
        home, part = page(topic, twin, "/a", "/a/"), page(f"{topic} apples")
        return {start: home, twin: home, "/a": part, "/a/": part}

    site = serve(pages("spring"))
    watch("add", site.url(start), "--crawl")
    watch.run("--per-host", 1)
    assert states(watch, site) == {start: "ok", twin: "alias", "/a": "ok", "/a/": "alias"}
    site.pages = pages("summer")
    assert alerts(watch, site, site.url(twin)) == []
    assert sorted(alerts(watch, site, "--now")) == sorted([("changed", start), ("changed", "/a")])
    assert "a site, 2 pages" in watch("list").out


def test_an_index_page_that_says_something_else_is_a_page(watch, serve):
    site = serve({"/": page("the door", "/index.php"), "/index.php": page("the forum")})
    watch("add", site.url(), "--crawl")
    watch.run()
    assert set(states(watch, site).values()) == {"ok"}


def test_diff_of_a_site_shows_only_the_pages_that_changed_in_the_period(watch, site):
    watch("add", site.url(), "--crawl")
    watch.run()
    for path, topic in (("/b", "peas"), ("/b", "lentils"), ("/c", "maize")):
        site.pages[path] = page(topic)
        watch.visit()
    for options, path in ((["--from", "30m"], "/c"), (["--to", 3], "/b")):
        assert [diff["url"] for diff in watch.data("diff", *options)["diffs"]] == [site.url(path)]


def test_statistics_by_depth_and_after_old_visits_are_forgotten(watch, site):
    watch("add", site.url(), "--crawl")
    watch.run()
    site.pages |= {"/a": page("pears", "/c", "/d"), "/d": page("dates")}
    watch.visit()
    watch.run("--now", hours=399 * 24)
    stats = watch.data("stats")
    assert [tuple(level.values()) for level in stats["levels"]] == [
        (0, 1, 0, 0),
        (1, 2, 1, 1),
        (2, 2, 0, 0),
    ]
    assert stats["visits"] == 14
    watch.run("--now", hours=25)
    stats = watch.data("stats")
    assert (stats["visits"], stats["birthplaces"], stats["transitions"]["N/A-1"]) == (10, [], 5)
    assert len(watch.data("diff")["diffs"]) == 1
