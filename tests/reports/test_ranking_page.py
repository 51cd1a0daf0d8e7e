# ruff: noqa: F811
import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from outliers import load
from outliers.cli.rank import write_report
from outliers.jobs.ranking import load_domain, rank_documents
from outliers.ranking.options import RankOptions
from outliers.reports import ranking_page
from outliers.sources.loading import Documents
from tests.reports.browser import browser, visit  # noqa: F401
from tests.topics import documents_on

PAGES = Path(__file__).parents[2] / "corpora" / "resumes"
HOSTILE = [
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    "<!--<script>",
    "</title></svg><svg onload=alert(3)> {{ 7 * 7 }}",
]


def report(*sources, before_writing=lambda: None, **given):
    documents, options = Documents(sources), RankOptions(**given)
    outcome = rank_documents(documents, load_domain("resumes", None, options), options)
    before_writing()
    write_report(outcome, documents, "report.html")
    return outcome.ranking


def write_rows(rows):
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "rows.jsonl"


def column(tab, place):
    return tab.locator(f"tbody td:nth-child({place})").all_inner_texts()


def test_the_page_shows_each_finding_with_its_words_and_a_link(visit):
    ranking = report(PAGES, top=4)
    tab = visit("report.html")
    assert tab.inner_text("h1") == "4 outliers among 34 documents"
    assert tab.locator(".plot circle").count() == 34
    bars = tab.locator(".plot rect title").all_text_contents()
    assert sum(int(tip.split()[0]) for tip in bars) == 34
    assert sum(int(tip.split()[0]) for tip in bars if "outlier" in tip) == 4
    for finding, card in zip(ranking.flagged, tab.locator(".flagged").all(), strict=True):
        assert card.locator(".reason").text_content() == finding.reason
        marked = {word.lower() for word in card.locator("mark").all_inner_texts()}
        assert marked & set(finding.telling_words)
        link = card.locator("h3 a").evaluate("link => link.href")
        assert Path(url2pathname(urlsplit(link).path)).samefile(finding.id)
    tab.locator('.plot a[href="#rank-2"] circle').click()
    assert tab.locator(":target .place").inner_text() == "2"


def test_the_table_sorts_searches_and_turns_by_keyboard_alone(visit):
    ranking = report(PAGES, top=4)
    tab = visit("report.html")
    keys = tab.keyboard
    keys.press("/")
    keys.type("HALYARD bäckend")
    assert [cell.split()[0] for cell in column(tab, 2)] == ["Senior"]
    keys.type("zzz")
    assert tab.inner_text("#count") == "No document matches."
    for key in ("Escape", "Tab", "ArrowDown"):
        keys.press(key)
    assert column(tab, 1) == ["1", "2", "3", "4"]
    for key in ("ArrowUp", "Tab", "Tab", "Tab", "Enter", "Space"):
        keys.press(key)
    assert tab.inner_text("[aria-sort=ascending]") == "Score"
    scores = sorted(round(finding.score, 2) for finding in ranking)
    assert list(map(float, column(tab, 3))) == scores[:25]
    for key in ("n", "p", "n", "Enter"):
        keys.press(key)
    assert tab.inner_text("#count") == "26 to 34 of 34"
    assert list(map(float, column(tab, 3))) == scores[25:]


def test_hostile_titles_ids_texts_and_urls_stay_text(visit):
    links = ["javascript:alert(4)", " JaVaScRiPt:alert(5)", "data:text/html,x", 'https://x.org/"a']
    rows = [
        {"id": link, "url": link, "title": title, "text": f"Lemon cake {title} " + "rye " * place}
        for place, (title, link) in enumerate(zip(HOSTILE, links, strict=True))
    ]
    rows += [rows[0] | {"id": "javascript:alert(6)//" + HOSTILE[1]}, {"id": HOSTILE[0], "text": ""}]
    report(PAGES, write_rows(rows), top=39)
    tab = visit("report.html")
    assert (tab.locator("script").count(), tab.locator("img, [onload]").count()) == (4, 0)
    assert set(HOSTILE) <= set(tab.locator("h3").all_text_contents())
    for title in HOSTILE:
        tab.fill("#search", title)
        assert title in tab.locator("tbody .name").all_inner_texts()
        links = tab.eval_on_selector_all("a[href]", "all => all.map(a => a.getAttribute('href'))")
        assert all(link.startswith(("#", "./", "https://x.org/")) for link in links)


def test_copies_are_grouped_and_skipped_pages_listed_by_cause(visit):
    shutil.copytree(PAGES, "p")
    for name in ("northgate-talent-2.html", "northgate-talent-3.html"):
        shutil.copy("p/northgate-talent.html", f"p/{name}")
    Path("p/blank.html").write_text("")
    Path("p/photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(40))
    report("p")
    tab = visit("report.html")
    assert tab.locator(".flagged", has_text="Northgate Talent |").count() == 1
    assert tab.locator(".group b").all_inner_texts() == ["2 copies", "1 empty", "1 unsupported"]
    for kind in ("copy", "skipped"):
        tab.select_option("#show", kind)
        assert tab.inner_text("#count") == "1 to 2 of 2"


def test_a_phone_in_dark_mode_needs_no_sideways_scrolling(visit):
    report(PAGES, write_rows([{"id": "x" * 400, "title": "y" * 400, "text": "z" * 30}]), top=12)
    tab = visit("report.html", width=340, color_scheme="dark")
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 26)"


def test_past_the_limits_the_page_says_what_it_leaves_out(visit, monkeypatch):
    monkeypatch.setattr(ranking_page, "MAX_CARDS", 3)
    monkeypatch.setattr(ranking_page, "MAX_TABLE_ROWS", 20)
    report(PAGES, top=8)
    tab = visit("report.html")
    assert (tab.locator(".flagged").count(), tab.inner_text("#count")) == (3, "1 to 20 of 20")
    assert "has the other 5" in tab.inner_text("main")
    assert "The table stops at 20" in tab.inner_text("main")


def test_a_source_that_vanished_costs_only_the_excerpts():
    source = write_rows({"text": document.text} for document in load(PAGES))
    ranking = report(source, before_writing=Path(source).unlink)
    page = Path("report.html").read_text(encoding="utf-8")
    assert ranking[0].reason in page
    assert "could not be read a second time" in page


@pytest.mark.parametrize("given", [{}, {"top": 0}, {"threshold": 1e12}, {"method": "paper"}])
@pytest.mark.parametrize("texts", [["skills and education"] * 6, [*"abcde", "skills"]])
def test_collections_with_nothing_to_tell_apart_still_get_a_page(texts, given):
    report(write_rows({"text": text} for text in texts), **given)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "among 6 documents" in page
    assert "nan%" not in page


@pytest.mark.parametrize("over", [0, 1])
def test_long_lists_of_copies_and_skipped_pages_point_to_the_table(over):
    texts = [document.text for document in documents_on("cooking", 50 + over)]
    rows = [*texts, *texts, *[texts[0]] * (19 + over), *[""] * (100 + over)]
    report(write_rows({"id": str(id), "text": text} for id, text in enumerate(rows)), top=0)
    assert Path("report.html").read_text(encoding="utf-8").count("has the other 1.") == 3 * over


@pytest.mark.parametrize("outliers", [12, 200])
def test_no_dot_covers_one_that_leads_to_a_card(visit, outliers):
    pages = documents_on("cooking", outliers + 5, length=30)
    report(write_rows({"text": page.text} for page in pages), top=outliers)
    tab = visit("report.html", width=320)
    tab.locator(".plot.bare").scroll_into_view_if_needed()
    covered = """dots => dots.filter(dot => {
        const {x, y, width} = dot.getBoundingClientRect();
        const places = [[.5, .5], [.2, .5], [.8, .5], [.5, .2], [.5, .8]];
        return places.some(([a, b]) =>
            document.elementFromPoint(x + a * width, y + b * width) !== dot);
    }).length"""
    dots = tab.locator(".plot a circle")
    assert (dots.count(), dots.evaluate_all(covered)) == (outliers + 2, 0)
    tab.locator('.plot a[href="#rank-12"] circle').click()
    assert tab.locator(":target .place").inner_text() == "12"


def test_search_takes_typed_punctuation_and_passes_over_the_shared_folder(visit):
    titles = ["Django\u2019s “admin”", "Große Straße \u2013 Søren", "Docs", "Four", "Five"]
    pages = zip(titles, documents_on("cooking", 5), strict=True)
    rows = [
        {"id": f"my docs/en/p{n}", "title": t, "text": p.text} for n, (t, p) in enumerate(pages)
    ]
    report(write_rows([*rows, rows[4] | {"id": "my docs/en/p5"}]), top=0)
    tab = visit("report.html")
    for query, found in [
        ('django\'s "admin"', titles[:1]),
        ("strasse - soren", titles[1:2]),
        ("docs", ["Docs"]),
        ("docs/en", []),
        ("my docs/en/p3", ["Four"]),
        ("en/p3", ["Four"]),
    ]:
        tab.fill("#search", query)
        assert tab.locator("tbody .name").all_inner_texts() == found, query


@pytest.mark.parametrize("listed", [False, True])
def test_each_row_leads_to_its_card_or_its_file(visit, listed):
    shutil.copytree(PAGES, "a #1")
    Path("list.txt").write_text("\n".join(map(str, Path("a #1").iterdir())))
    ranking = report("list.txt" if listed else "a #1", top=4)
    tab = visit("report.html")
    links = tab.locator("tbody a.name").evaluate_all("links => links.map(link => link.href)")
    assert [urlsplit(link).fragment for link in links[:6]] == [f"rank-{n}" for n in range(1, 7)]
    for finding, link in zip(ranking[6:25], links[6:], strict=True):
        assert Path(url2pathname(urlsplit(link).path)).samefile(finding.id)
    tab.locator("tbody a.name").nth(2).press("Enter")
    assert tab.locator(":target:focus .place").inner_text() == "3"


def test_spam_is_neither_linked_nor_loaded(visit, serve):
    spam = (PAGES.with_name("bakery") / "blog" / "best-online-casinos.html").read_text("utf-8")
    elsewhere = serve({"/": f"<p>{documents_on('astronomy', 1)[0].text}</p>"})
    pages = {f"/{page.id}": f"<p>{page.text}</p>" for page in documents_on("cooking", 20)}
    pages["/moved"] = (302, {"Location": elsewhere.url()}, "")
    pages["/door"] = f'<meta http-equiv="refresh" content="0; url={elsewhere.url()}">'
    pages["/locks"] = (
        "<p>Cheap emergency locksmith near you. Call now for 24 hour lockout service. Our licensed"
        " locksmiths arrive in 15 minutes. Get a free quote on locks, car keys and safes."
    )
    pages["/kredit"] = (
        "<p>Kredit ohne Schufa: Sie bekommen das Geld noch heute auf Ihr Konto. Stellen Sie jetzt"
        " den Antrag, und sichern Sie sich die besten Zinsen, auch wenn die Bank nein gesagt hat."
    )
    pages["/odd"] = (
        "<p>Neptune is the eighth planet from the Sun. It was discovered in 1846 by the astronomer"
        " Johann Galle, and is named after the Roman god of the sea. Its largest moon is Triton."
    )
    site = serve(pages | {"/casino": spam})
    documents, options = Documents(map(site.url, site.pages)), RankOptions(top=5)
    outcome = rank_documents(documents, load_domain(None, None, options), options)
    write_report(outcome, documents, "report.html")
    tab = visit("report.html")
    links = set(tab.locator("a[href^=http]").evaluate_all("all => all.map(link => link.href)"))
    unsafe = "/casino", "/locks", "/kredit", "/moved", "/door"
    assert links == {site.url(path) for path in site.pages if path not in unsafe}
    assert tab.inner_text("main").count("Not linked") == 3
    assert f"Redirects to another site: {elsewhere.url()}" in tab.inner_text("main")
