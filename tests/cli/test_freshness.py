# ruff: noqa: F811
import random
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.reports.browser import browser, visit  # noqa: F401
from tests.sources.repositories import commit, git, save
from tests.sources.samples import write_warc
from tests.watching.freshness.texts import day, html, paragraphs, with_typo

CHANCE = random.Random(0)
FIRST, REWRITE = paragraphs(CHANCE), paragraphs(CHANCE)
TYPO = with_typo(FIRST, CHANCE)
LINKS = Path(__file__).parents[1] / "formats/links-1.toml"


def dated(cli, *arguments):
    outcome = cli("freshness", *arguments, "--format", "json")
    assert outcome.code == 0, outcome.err
    return {page["id"]: page for page in outcome.json["pages"]}


@pytest.fixture
def copies():
    claim = '<meta property="article:modified_time" content="2025-07-01T00:00:00Z">'
    save("site/2025-01-01/old.html", html(FIRST))
    save("site/2025-07-01/old.html", claim + html(TYPO))
    save("site/2025-01-01/news.html", html(FIRST))
    save("site/2025-01-11/news.html", html(REWRITE))
    save("site/2025-01-02/index.html", html([*FIRST, '<a href="news.html#top">News</a>']))
    save("site/2025-01-02/wall.html", "<title>404 Not Found</title><h1>Page not found</h1>")
    return "site"


def test_stalest_first_with_claims_and_single_versions(cli, copies):
    pages = dated(cli, copies)
    assert list(pages) == ["old.html", "index.html", "news.html"]
    assert pages["old.html"]["last_modified"].startswith("2025-07-01")
    assert [page["overstated"] for page in pages.values()] == [True, False, False]
    assert pages["news.html"]["effective"] == day(10).isoformat()
    outcome = cli("freshness", copies)
    assert "only one version" in outcome.out
    assert "its meta tag claims 2025-07-01" in outcome.out
    assert "Skipped wall.html" in outcome.err
    assert outcome.out.splitlines()[-1].startswith("3 pages dated, in UTC; 1 with only one version")
    (skipped,) = cli("freshness", copies, "--format", "json").json["skipped"]
    assert (list(skipped), skipped["kind"]) == (["id", "kind", "reason"], "gone")
    assert len(cli("freshness", copies, "--format", "csv").out.splitlines()) == 4


def test_links_from_a_file_or_from_the_pages(cli, copies):
    assert dated(cli, copies, "--links", LINKS)["old.html"]["up_to_date"].startswith("2025-01-11")
    for options, date in ((), 6), (("--factor", "part=0.1"), 2):
        pages = dated(cli, copies, "--derive-links", *options)
        assert pages["index.html"]["up_to_date"] == day(date).isoformat()


def test_an_honest_sitemap_passes_its_own_check_and_a_boastful_one_does_not(cli, copies, serve):
    base = ("--base-url", "https://example.org/a&b")
    assert cli("freshness", copies, "--sitemap", "map.xml", *base).code == 0
    entries = {entry[0].text: entry[1].text for entry in ElementTree.parse("map.xml").getroot()}
    assert entries["https://example.org/a&b/news.html"] == day(10).isoformat()
    assert "https://example.org/a&b/" in entries
    assert not dated(cli, copies, "--claims", "map.xml", *base)["news.html"]["overstated"]
    site = serve({"/part.xml": Path("map.xml").read_text().replace("2025-", "2026-")})
    index = f"<sitemapindex><sitemap><loc>{site.url('/part.xml')}</loc></sitemap></sitemapindex>"
    site.pages["/sitemap.xml"] = index
    news = dated(cli, copies, "--claims", site.url("/sitemap.xml"), *base)["news.html"]
    assert (news["overstated"], news["claimed_by"]) == (True, "sitemap")


@pytest.mark.parametrize(
    ("copy", "code"), [("2025-01-05", 1), ("2025-02-01", 0), ("2024-01-01", 1)]
)
def test_the_tolerance_check_answers_by_exit_code(cli, copies, copy, code):
    assert cli("freshness", copies, "--copy-from", copy, "--tolerance", "2d").code == code


def test_metrics(cli, copies):
    save("mine.py", "def distance(old, new):\n    return float(old != new)\n")
    assert dated(cli, copies, "--metric", "mine.py:distance")["old.html"]["effective"] > "2025-07"
    assert dated(cli, copies, "--metric", "semantic")["old.html"]["effective"] < "2025-01-05"


def test_a_copy_dated_in_the_future_is_not_fresher_than_now(cli):
    save("site/2099-01-01.html", html(FIRST))
    assert dated(cli, "site")["site"]["effective"] <= datetime.now(UTC).isoformat()


def test_a_date_in_a_page_that_lies_in_the_future_is_only_a_claim(cli):
    claim = '<meta property="article:modified_time" content="2099-01-01">'
    save("site/2025-01-01.html", claim + html(["Last updated on 1 January 2099.", *FIRST]))
    page = dated(cli, "site")["site"]
    assert page["effective"] == page["last_modified"] == day(0).isoformat()
    assert (page["claimed"][:4], page["overstated"]) == ("2099", True)


def test_warc(cli):
    url, headers = "https://example.org/a", {"Content-Type": "text/html"}
    claimed = headers | {"Last-Modified": "Mon, 01 Jul 2024 00:00:00 GMT"}
    captures = [
        (url, "200 OK", headers, html(FIRST).encode()),
        (url, "503 Busy", headers, b""),
        (url, "200 OK", claimed, html(REWRITE).encode()),
        (f"{url}.png", "200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
    ]
    (page,) = dated(cli, write_warc("crawl.warc.gz", captures)).values()
    assert (page["versions"], page["claimed_by"]) == (2, "header")
    assert page["effective"] == "2024-01-03T12:00:00+00:00"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "no such file"),
        (["https://example.org/"], "not watched"),
        (["site", "--git"], "git history"),
        (["site/2025-01-02/wall.html"], "no version to date"),
        (["site", "--metric", "lsa"], "use syntactic"),
        (["site", "--metric", "math:sqrt"], "raised"),
        (["site", "--weight", "typed=3"], "--weight takes"),
        (["site", "--tolerance", "2d"], "go together"),
        (["site", "--sitemap", "map.xml"], "--base-url"),
        (["site", "--sitemap", "map.xml", "--base-url", "https://[x/"], "write --base-url"),
        (["site", "--derive-links", "--factor", "part=2"], "from 0 to 1"),
        (["site/2025-01-02", "--links", LINKS], "not among the pages"),
        (["site", "--claims", LINKS], "not a sitemap"),
    ],
)
def test_bad_input(cli, copies, arguments, message):
    outcome = cli("freshness", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_report_plots_each_page_and_fits_a_phone(cli, copies, visit):
    assert cli("freshness", copies, "--derive-links", "--report", "report.html").code == 0
    tab = visit("report.html", width=340)
    assert tab.locator(".chart").count() == 2
    assert tab.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_report_never_replaces_the_store(cli, copies):
    save("mine", "")
    outcome = cli("freshness", copies, "--store", "mine", "--report", "mine")
    assert "also an input" in outcome.err


def test_dated_folders_may_be_given_one_by_one(cli, copies):
    assert dated(cli, *Path(copies).iterdir()) == dated(cli, copies)


def test_two_sites_keep_their_pages_apart(cli):
    save("a/2025-01-01/index.html", html(FIRST))
    save("b/2025-02-01/index.html", html(REWRITE))
    assert list(dated(cli, "a", "b")) == ["a/index.html", "b/index.html"]


def test_a_page_that_is_gone_says_so_and_stays_out_of_the_sitemap(cli, serve):
    site = serve({"/": html([*FIRST, '<a href="/old">Old</a>']), "/old": html(REWRITE)})
    cli("watch", "add", site.url(), "--crawl")
    cli("watch", "run")
    del site.pages["/old"]
    cli("watch", "run", "--now")
    assert "gone" in dated(cli, site.url(), "--sitemap", "map.xml")[site.url("/old")]["note"]
    assert [entry[0].text for entry in ElementTree.parse("map.xml").getroot()] == [site.url()]


def test_the_folder_in_git_is_what_the_base_url_and_links_from_the_root_stand_for(cli):
    git("init", "-b", "main")
    commit("docs/index.md", [*FIRST, "[News](/news/)"])
    commit("docs/news.md", FIRST)
    commit("docs/news.md", REWRITE, number=10)
    site = "--base-url", "https://example.org/{path}/", "--sitemap", "map.xml"
    pages = dated(cli, "docs", "--git", "--derive-links", *site)
    assert pages["docs/index.md"]["up_to_date"] == day(5).isoformat()
    urls = [entry[0].text for entry in ElementTree.parse("map.xml").getroot()]
    assert urls == ["https://example.org/", "https://example.org/news/"]


def test_a_claim_counts_however_the_sitemap_spells_the_address(cli, copies):
    entry = "<s:loc>http://example.org/news/</s:loc><s:lastmod>2026-01</s:lastmod>"
    save("map.xml", f'<s:urlset xmlns:s="x"><s:url>{entry}</s:url></s:urlset>')
    pages = dated(cli, copies, "--claims", "map.xml", "--base-url", "https://example.org")
    assert pages["news.html"]["claimed"] == "2026-01-01T00:00:00+00:00"


@pytest.mark.parametrize(("parts", "code"), [(2, 0), (3, 2)])
def test_the_limit_on_the_parts_of_an_index(cli, copies, serve, monkeypatch, parts, code):
    monkeypatch.setattr("outliers.jobs.sitemap_claims.MAX_PARTS", 2)
    url = serve({"/part.xml": "<urlset/>"}).url("/part.xml")
    save(
        "index.xml",
        f"<sitemapindex>{f'<sitemap><loc>{url}</loc></sitemap>' * parts}</sitemapindex>",
    )
    assert cli("freshness", copies, "--claims", "index.xml").code == code


def test_a_pages_name_and_its_authors_stay_text(cli):
    git("init", "-b", "main")
    name = "=cmd()[bold]<script>\x1b[2J.md"
    commit(name, FIRST, author="A [red]\x1b[2J B")
    commit(name, REWRITE, number=1)
    table = cli("freshness", ".", "--git", "--report", "report.html").out
    assert ("[bold]" in table, "[red]" in table, "\x1b" in table) == (True, True, False)
    assert "<script>" not in Path("report.html").read_text(encoding="utf-8")
    assert "\n'=cmd()" in cli("freshness", ".", "--git", "--format", "csv").out


@pytest.fixture
def manual_of_three(monkeypatch):
    git("init", "-b", "main")
    commit("docs/archive/old.md", FIRST)
    commit("docs/guide.md", REWRITE, number=100)
    commit("docs/news.txt", ["Fresh pears."], number=600)
    monkeypatch.setattr("time.time", day(640).timestamp)


@pytest.mark.parametrize(
    ("limit", "code", "ages"), [("18mo", 1, [640]), ("539d", 1, [640, 540]), ("2y", 0, [])]
)
def test_the_check_fails_on_the_pages_that_it_lists(cli, manual_of_three, limit, code, ages):
    arguments = "freshness", "docs", "--git", "--older-than", limit
    outcome = cli(*arguments, "--check", "--format", "json")
    assert (outcome.code, [page["age_days"] for page in outcome.json["pages"]]) == (code, ages)
    assert "older than" in outcome.err
    assert cli(*arguments).code == 0


def test_ages_and_their_order_are_shown_and_a_limit_narrows_no_file(cli, manual_of_three):
    files = "--report", "r.html", "--sitemap", "map.xml", "--base-url", "https://example.org"
    table = cli("freshness", "docs", "--git", "--older-than", "1y", *files).out
    for text in table, Path("r.html").read_text(encoding="utf-8"):
        assert "21 months" in text
        assert "The stalest come first. 2 pages are older than 1 year." in text
    assert "news" not in table
    assert "news" in Path("r.html").read_text(encoding="utf-8")
    assert "news" in Path("map.xml").read_text()


@pytest.mark.parametrize(
    "pattern", ["archive", "./docs/archive/", "docs\\archive", "docs/**/old.md", "/docs/a*.md$", ""]
)
def test_exclude_takes_a_path_as_people_write_it(cli, manual_of_three, pattern):
    pattern = pattern or Path("docs/archive").resolve()
    assert list(dated(cli, ".", "--git", "--exclude", pattern)) == [
        "docs/guide.md",
        "docs/news.txt",
    ]


def test_exclude_on_other_sources_and_when_it_fits_nothing_or_all(cli, copies):
    assert list(dated(cli, copies, "--exclude", "/old.html", "--exclude", "index")) == ["news.html"]
    assert dated(cli, copies, "--exclude", "2025-07-01/")["old.html"]["versions"] == 1
    assert "--exclude drafts matches no page" in cli("freshness", copies, "--exclude", "drafts").err
    write_warc("a.warc", [("https://example.org/a", "200 OK", {}, html(FIRST).encode())])
    assert "leaves no page" in cli("freshness", "a.warc", "--exclude", "example.org").err


def test_a_check_that_could_only_pass_is_refused(cli, manual_of_three):
    assert "--older-than 18mo" in cli("freshness", "docs", "--git", "--check").err
    git("clone", "--depth", "1", Path.cwd().as_uri(), "copy")
    outcome = cli("freshness", "copy", "--git", "--check", "--older-than", "1y")
    assert (outcome.code, "git fetch --unshallow" in outcome.err) == (2, True)
