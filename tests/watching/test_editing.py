import json
import tomllib
from pathlib import Path

import pytest

from outliers.store.opening import open_store
from tests.watching.driving import terms

URL, HOOK = "https://example.org/a", "https://example.org/hook"


def options(watch, *names):
    return tomllib.loads(watch("export", "--secrets", *names).out)["watch"]


def test_a_name_stands_in_alerts_and_commands(watch, serve):
    site = serve({"/": terms(), "/b": terms(), "/hook": ""})
    watch("add", site.url(), "--name", "Shop  terms", "--tag", "legal, shop")
    watch("add", site.url("/b"))
    watch.run()
    site.pages |= {"/": terms(price=18), "/b": terms(price=18)}
    report = watch.run("--tag", "Legal", "--notify", site.url("/hook"))
    assert [event["name"] for event in report["events"]] == ["Shop terms"]
    assert json.loads(site.requests[-1].body)["title"] == "changed: Shop terms"
    for command in ("log", "diff", "list", "export"):
        assert "Shop terms" in watch(command, "shop terms").out
        assert site.url("/b") not in watch(command, "--tag", "shop").out
    assert "no watch has the tag" in watch("list", "--tag", "toys").err
    assert watch("remove", "Shop terms").code == 0


def test_an_edit_changes_one_option_and_leaves_the_rest(watch):
    given = ["--name", "a", "--notify", HOOK, "--every", "1h", "--exact", "--keep", "x"]
    watch("add", URL, *given, "--header", "Cookie: s=1", "--header", "X-Key: k")
    (before,) = options(watch)
    assert watch("edit", "a", "--header", "cookie: s=2").code == 0
    assert options(watch) == [before | {"headers": {"X-Key": "k", "cookie": "s=2"}}]
    watch("edit", "a", "--every", "8h", "--unset", "exact", "--unset", "header", "--name", "b")
    assert options(watch) == [
        {"name": "b", "url": URL, "keep": ["x"], "every": "8h", "notify": [HOOK]}
    ]
    assert watch.data("list")["watches"][0]["min_interval_seconds"] == 3600
    assert "already" in watch("edit", "b", "--every", "480m").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a"], "an option to change"),
        (["c", "--pause"], "not watched"),
        (["a", "--name", "B"], "has the name"),
        (["a", "b", "--name", "c"], "has the name"),
        (["a", "--name", "12"], "taken for an id"),
        (["a", "--unset", "colour"], "colour"),
        (["a", "--crawl"], "between a page and a site"),
        (["a", "--price-drop", "0.1"], "like 10%"),
        (["a", "--price-below", "1.149"], "could be 1149"),
        (["a", "--price-below", "2k"], "an amount"),
        (["a", "--keep", "/(/"], "--keep"),
        (["a", "--checksum", "--keep", "x"], "reads no text"),
        (["a", "--cookies", "none.txt"], "cookie file"),
        (["a", "--url", "nonsense"], "not a URL"),
    ],
)
def test_a_wrong_edit_is_named_and_changes_nothing(watch, arguments, cause):
    for name in "ab":
        watch("add", f"{URL}/{name}", "--name", name)
    before = options(watch)
    outcome = watch("edit", *arguments)
    assert (outcome.code, cause in outcome.err, options(watch)) == (2, True, before), outcome.err


@pytest.mark.parametrize("typed", ["1200", "$1,200", "1\u202f200,00 €", "1.2E+03", "１２００ kr"])
def test_amounts_as_people_type_them(watch, typed):
    watch("add", URL, "--price-below", typed)
    assert options(watch)[0]["price_below"] == 1200


def test_another_selector_or_address_keeps_the_history(watch, serve):
    site = serve({"/": terms(), "/new": terms(price=18)})
    watch("add", site.url())
    watch.run()
    watch("edit", 1, "--selector", ".price")
    assert watch.run()["events"] == []
    watch("edit", 1, "--url", site.url("/new"))
    assert [event["summary"] for event in watch.run()["events"]] == ['"$19" became "$18"']


def test_a_paused_watch_is_not_visited(watch, serve):
    site = serve({"/": terms()})
    watch("add", site.url())
    watch.run()
    watch("edit", site.url(), "--pause")
    site.pages["/"] = terms(price=18)
    assert watch.run("--now", hours=99)["visited"] == 0
    assert "paused" in watch("list").out and "--resume" in watch("run", 1).err
    watch("edit", 1, "--resume")
    assert len(watch.run()["events"]) == 1


def test_adding_again_says_what_was_dropped_and_keeps_what_waits(watch, serve):
    site = serve({"/": terms(), "/hook": (503, {}, "")})
    watch(
        "add", site.url(), "--name", "a", "--header", "Cookie: s=1", "--notify", site.url("/hook")
    )
    watch.run()
    site.pages["/"] = terms(price=18)
    watch.visit()
    said = watch("add", site.url(), "--header", "Cookie: s=2").err
    assert ("dropped --notify." in said, "watch edit" in said) == (True, True)
    assert options(watch)[0]["name"] == "a"
    site.pages["/hook"] = ""
    watch.run()
    assert b"$18" in site.requests[-1].body


def test_a_tables_columns_are_options(watch):
    Path("watches.csv").write_text(
        "Name;URL;Selector;Every;Tags;Price below;Exact;Owner\n"
        f"Kettle;{URL};.price;1h;shop, home;19,99;no;Ann\n;{URL}/b;;;;;yes;\n"
    )
    assert "left out Owner" in watch("add", "watches.csv", "--every", "2d").err
    kettle = {"name": "Kettle", "url": URL, "selector": ".price", "every": "1h"}
    assert options(watch) == [
        kettle | {"tags": ["shop", "home"], "price_below": 19.99},
        {"url": f"{URL}/b", "exact": True, "every": "2d"},
    ]
    assert "Already had 2" in watch("add", "watches.csv", "--every", "2d").err
    Path("watches.csv").write_text(f"url,every\n{URL}/c,1h\n{URL}/d,soon\n")
    assert "line 3: --every" in watch("add", "watches.csv").err
    assert len(options(watch)) == 2


@pytest.mark.parametrize(
    ("data", "kind"),
    [("q=a+b", "application/x-www-form-urlencoded"), ('{"q": "é"}', "application/json")],
)
def test_a_watch_can_post(watch, serve, data, kind):
    site = serve({"/": (200, {"ETag": '"1"'}, terms())})
    watch("add", site.url(), "--data", data)
    watch("add", site.url(), "--data", "q=other")
    watch("edit", 2, "--pause")
    watch.visit()
    watch.visit()
    sent = site.requests[-1]
    assert (sent.command, sent.body.decode(), sent.headers["Content-Type"]) == ("POST", data, kind)
    assert "If-None-Match" not in sent.headers


def test_a_secret_can_come_from_the_environment(watch, serve, monkeypatch):
    site = serve({"/": terms(), "/hook": ""})
    said = watch("add", site.url(), "--header", "X-Key: a${KEY} $${KEY}", "--notify", "${HOOK}").err
    assert "Set HOOK and KEY" in said
    outcome = watch("run")
    assert ("KEY is not set" in outcome.out, "HOOK is not set" in outcome.err) == (True, True)
    monkeypatch.setenv("KEY", "SECRET")
    monkeypatch.setenv("HOOK", site.url("/hook"))
    watch.visit()
    *_, page, hook = site.requests
    assert (page.headers["X-Key"], b"KEY is not set" in hook.body) == ("aSECRET ${KEY}", True)
    assert "SECRET" not in watch("export", "--secrets").out


class Members(dict):
    """A site whose session is good for one request, on any path."""

    def __init__(self, session):
        self.session = session

    def get(self, path, default=None):
        return self.answer

    def answer(self, request):
        if f"session={self.session}" not in request.headers.get("Cookie", "").split("; "):
            return 403, {}, ""
        self.session += 1
        status = 404 if request.path == "/robots.txt" else 200
        return status, {"Set-Cookie": f"session={self.session}; Path=/"}, terms()


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_rotating_session_lasts_and_can_be_renewed(watch, serve, in_a_file):
    def log_in(session):
        Path("cookies.txt").write_text(
            f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{session}\nbank.test\tFALSE\t/\tFALSE\t0\ta\tb\n"
        )
        return (
            ["--cookies", "cookies.txt"]
            if in_a_file
            else ["--header", f"Cookie: session={session}"]
        )

    site = serve(Members(1))
    watch("add", *map(site.url, ("/a", "/b", "/c")), *log_in(1))
    Path("cookies.txt").unlink()
    assert [watch.visit() for _ in range(3)] == [[]] * 3
    site.pages.session = 100
    assert watch.visit() + watch.visit() == ["wall"] * 3
    watch("edit", 1, 2, 3, *log_in(100))
    assert watch.visit() == ["recovery"] * 3
    watch("remove", 1, 2, 3)
    with open_store() as store:
        assert store._connection.execute("SELECT * FROM cookie_jars").fetchall() == []


def test_cookies_that_count_visits_do_not_become_a_wall(watch, serve):
    def metered(request):
        read = int(request.headers.get("Cookie", "read=0").removeprefix("read="))
        return (402, {}, "") if read == 2 else (200, {"Set-Cookie": f"read={read + 1}"}, terms())

    site = serve({"/": metered})
    watch("add", site.url())
    assert [watch.visit() for _ in range(6)] == [[]] * 6
    assert "read=2" in [request.headers["Cookie"] for request in site.requests]


def test_a_watch_remembers_how_it_is_rendered(watch, serve, monkeypatch):
    from outliers.sources.http import Fetcher

    site, asked, start = serve({"/": terms()}), [], Fetcher.start

    def plainly(fetcher, request):
        asked.append((request.url, request.render, request.wait_for))
        return start(fetcher, type(request)(request.url))

    monkeypatch.setattr(Fetcher, "start", plainly)
    watch("add", site.url("/#/guide"), "--render", "auto", "--wait-for", "#price")
    watch.run()
    assert asked == [(site.url("/#/guide"), "auto", "#price")]
