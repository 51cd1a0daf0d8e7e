# ruff: noqa: F811
"""`outliers audit`: crawling, folders, cloaking, checks, notifications and the report."""

import csv
import json
import shlex
from pathlib import Path

import pytest

from tests.auditing.sites import CASINO, LINKS, LOAN, Site, page, paragraphs_on
from tests.reports.browser import browser, visit  # noqa: F401
from tests.reports.test_accepting import save, tab_to

BAKERY = Path(__file__).parents[2] / "corpora" / "bakery"


@pytest.fixture
def site(serve):
    site = Site()
    site.server = serve(site.pages)
    site.pages = site.server.pages
    site.url = site.server.url("/")
    return site


def problems(outcome, site=None):
    found = [one for one in outcome.json["findings"] if one["level"] == "problem"]
    start = site.url[:-1] if site else ""
    return {(one["id"].removeprefix(start), one["kind"]): one for one in found}


def test_the_sample_site(cli):
    found = problems(cli("audit", BAKERY, "--format", "json"))
    assert {(Path(id).name, kind) for id, kind in found} == {
        ("best-online-casinos.html", "off-topic"),
        ("sourdough-starter.html", "passage"),
        ("about.html", "hidden"),
        ("classes.html", "title"),
        ("wedding-prices.html", "dead-link"),
        ("gift-cards.html", "placeholder"),
    }


def test_a_crawl_reads_the_sitemap_and_names_who_links_to_dead_pages(cli, site):
    site.add("/promo", "Casino bonus", paragraphs_on("casino", 0), linked=False)
    site.pages["/robots.txt"] = f"Sitemap: {site.url}map.xml"
    site.pages["/map.xml"] = f"<urlset><url><loc>{site.url}promo</loc></url></urlset>"
    site.pages["/soft"] = page("Page not found", ["Sorry, this page does not exist."])
    for path in "/notes/4", "/notes/9":
        site.insert(path, '<a href="/gone">old</a> <a href="../soft">older</a>')
    outcome = cli("audit", site.url, "--format", "json")
    found = problems(outcome, site)
    assert set(found) == {("/promo", "off-topic"), ("/gone", "dead-link"), ("/soft", "dead-link")}
    assert "/notes/4 and /notes/9 link to it" in found["/gone", "dead-link"]["reason"]
    assert "/notes/4 and /notes/9 link to it" in found["/soft", "dead-link"]["reason"]
    assert (outcome.code, list(outcome.json)) == (0, ["findings", "skipped"])


def test_a_mended_page_passes_at_once(cli, site):
    clean = site.pages["/notes/4"]
    site.insert("/notes/4", f"<p>{LOAN}</p>")
    failed = cli("audit", site.url, "--check")
    assert failed.code == 1
    assert "The check failed: 1 problem" in failed.err
    site.pages["/notes/4"] = clean
    assert cli("audit", site.url, "--check").code == 0


@pytest.mark.parametrize("cause", ["errors", "robots"])
def test_a_site_that_was_mostly_unread_fails_and_notifies(cli, site, serve, cause):
    if cause == "robots":
        site.pages["/robots.txt"] = "User-agent: *\nDisallow: /notes/"
    else:
        site.pages.update({path: (500, {}, "") for path in list(site.pages)[3:]})
    hook = serve({"/": ""})
    outcome = cli("audit", site.url, "--check", "--retries", "0", "--notify", hook.url("/"))
    assert outcome.code == 1
    assert "pages not read" in outcome.err
    assert "pages not read" in hook.requests[0].body.decode()


def test_a_notification_comes_only_for_problems_and_names_no_spam_host(cli, site, serve):
    hook = serve({"/": ""})
    assert cli("audit", site.url, "--notify", hook.url("/")).code == 0
    assert hook.requests == []
    site.insert("/notes/4", LINKS)
    assert cli("audit", site.url, "--notify", hook.url("/")).code == 0
    message = json.loads(hook.requests[0].body)
    assert "links: /notes/4" in message["text"]
    assert "rx-night" not in message["text"]
    assert cli("audit", site.url, "--notify", hook.url("/missing")).code == 2
    site.pages["/"] = (503, {}, "")
    assert cli("audit", site.url, "--retries", "0", "--notify", hook.url("/")).code == 2
    assert "no page could be read" in hook.requests[-1].body.decode()


def test_cloaking(cli, site, serve):
    usual, turns = dict(site.pages), iter(range(1000))
    elsewhere = serve({"/": page("Win", [CASINO])}).url("/")

    def for_robots(request):
        extra = LINKS if "Googlebot" in request.headers["User-Agent"] else ""
        return usual["/notes/4"].replace("</main>", extra + "</main>")

    def for_searchers(request):
        is_robot = "bot" in request.headers["User-Agent"]
        if "google" in request.headers.get("Referer", "") and not is_robot:
            return 302, {"Location": elsewhere}, ""
        return usual["/notes/5"]

    def rotating(request):
        turn = next(turns)
        words = " ".join(letter * 3 + chr(97 + turn) for letter in "abcdefgh")
        return usual["/notes/6"] + f'<p>{words} <a href="https://ad{turn}.example/">ad</a>'

    site.pages.update({"/notes/4": for_robots, "/notes/5": for_searchers, "/notes/6": rotating})
    assert problems(cli("audit", site.url, "--format", "json"), site) == {}
    assert not any("Googlebot" in one.headers["User-Agent"] for one in site.server.requests)
    found = problems(cli("audit", site.url, "--cloaking", "--format", "json"), site)
    assert set(found) == {("/notes/4", "cloaked"), ("/notes/5", "cloaked")}
    assert "order cialis cheap" in found["/notes/4", "cloaked"]["excerpt"]
    assert "sends visitors from a search engine to" in found["/notes/5", "cloaked"]["reason"]
    assert "none of these was fetched" in cli("audit", BAKERY, "--cloaking").err


def test_a_folder_has_dead_links_but_its_assets_are_no_pages(cli):
    site = Site()
    site.insert(
        "/notes/4", '<a href="/plan.png"></a><a href="/notes/99/"></a><a href="/a.pdf"></a>'
    )
    site.pages["/404"] = page("Page not found", ["Sorry, this page does not exist."])
    for path, html in site.pages.items():
        Path(f"public{path}").mkdir(parents=True, exist_ok=True)
        Path(f"public{path}/index.html").write_text(html)
    Path("public/plan.png").write_bytes(b"\x89PNG")
    Path("public/robots.txt").write_text("User-agent: *")
    outcome = cli("audit", "./public/", "--format", "json")
    assert {Path(id) for id, _ in problems(outcome)} == {
        Path("public/notes/99"),
        Path("public/a.pdf"),
    }
    assert "Left out 2 files" in outcome.err


def test_spam_stays_text(cli, site, visit):
    hostile = "=1+1 \x1b[31m &lt;img src=//rx-night.example/a onerror=alert(1)&gt; &lt;/script&gt;"
    site.insert("/notes/4", f"<p>{hostile} {CASINO}</p>")
    site.insert("/notes/5", LINKS)
    assert "\x1b" not in cli("audit", site.url, "--report", "audit.html").out
    rows = list(csv.DictReader(cli("audit", site.url, "--format", "csv").out.splitlines()))
    assert [row["excerpt"][:5] for row in rows if row["kind"] == "passage"] == ["'=1+1"]
    tab = visit("audit.html")
    assert "<img src=//rx-night.example/a" in tab.inner_text("#problem-passage mark")
    assert tab.locator("img, section a[href]").count() == 0


def test_on_a_phone_and_by_keyboard_findings_are_accepted_as_they_were(cli, site, visit):
    for path in list(site.pages):
        site.insert(path, LINKS, "</footer>")
    site.insert("/notes/4", f"<p>{LOAN}</p>")
    assert cli("audit", site.url, "--check", "--report", "audit.html").code == 1
    tab = visit("audit.html", width=340)
    assert tab.locator("section article").count() == 2
    tab_to(tab, "Accept all: Links to rx-night.example and fortune-wheel.example")
    tab.keyboard.press("Space")
    tab_to(tab, "Accept: passage on /notes/4")
    tab.keyboard.press("Enter")
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    entries = [(entry["page"], entry["kind"]) for entry in save(tab)["findings"]]
    assert entries == [("*", "links"), ("/notes/4", "passage")]
    again = shlex.split(tab.inner_text("#accept-command"))[1:]

    assert cli(*again).code == 0
    tab = visit("audit.html", width=340)
    assert tab.inner_text("h1").startswith("No problems")
    assert tab.locator("#accepted + details article").count() == 2

    site.pages["/notes/4"] = site.pages["/notes/4"].replace(LOAN, CASINO)
    assert cli(*again).code == 1
    assert "changed since it was accepted" in visit("audit.html").inner_text("#problem-passage")


def test_a_plain_list_accepts_by_pattern(cli, site):
    site.insert("/notes/4", f"<p>{LOAN}</p>")
    Path("seen.txt").write_text("/notes/*\n")
    outcome = cli("audit", site.url, "--check", "--accept", "seen.txt", "--format", "json")
    assert (outcome.code, problems(outcome)) == (0, {})
    assert "passage" in [one["kind"] for one in outcome.json["accepted"]]
