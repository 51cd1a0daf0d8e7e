# ruff: noqa: F811
"""Accepting in a report, from its buttons to the next run."""

import json
import shlex
from html import unescape
from pathlib import Path

import pytest

from outliers.reports import ranking_page
from tests.reports.browser import browser, visit  # noqa: F401
from tests.topics import documents_on

FINANCE = documents_on("finance", 3)


@pytest.fixture
def site(serve):
    """Twenty pages that fit, three that do not, and two dead links."""
    pages = {f"/{page.id}": f"<p>{page.text}</p>" for page in documents_on("cooking", 20)}
    home = pages.pop(next(iter(pages)))
    for path, page in zip(["/faq", "/rates", "/legal/terms"], FINANCE, strict=True):
        pages[path] = f"<title>Page {path}</title><p>{page.text}</p>"
    links = "".join(f'<a href="{path}"></a>' for path in [*pages, "/dead", "/lost"])
    return serve(pages | {"/": home + links})


def tab_to(tab, name):
    for _ in range(40):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.ariaLabel") == name:
            return
    raise AssertionError(f"the keyboard does not reach {name}")


def save(tab):
    tab.keyboard.press("s")
    with tab.expect_download() as download:
        tab.keyboard.press("Enter")
    download.value.save_as(download.value.suggested_filename)
    return json.loads(Path(download.value.suggested_filename).read_bytes())


def test_on_a_phone_and_by_keyboard_findings_are_accepted_as_they_were(cli, site, visit):
    Path("seen.txt").write_text("/legal/*\n")
    options = ["--crawl", "--no-cache", "--check", "--report", "my report.html"]
    assert cli("rank", site.url(), *options, "--accept=seen.txt").code == 1
    tab = visit("my report.html", width=340)
    assert tab.locator("#accept-bar").is_hidden()
    for name in ("Accept all 2: outliers", "Accept all 2: gone pages"):
        tab_to(tab, name)
        tab.keyboard.press("Space")
        button, bar = (tab.locator(each).bounding_box() for each in (":focus", "#accept-bar"))
        assert button["y"] + button["height"] <= bar["y"]
    assert tab.inner_text("#accept-count") == "4 findings accepted"
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    saved = save(tab)
    assert saved["pages"] == ["/legal/*"]
    assert [(entry["page"], entry["kind"]) for entry in saved["findings"]] == [
        *(("/dead", "dead-link"), ("/faq", "off-topic")),
        *(("/lost", "dead-link"), ("/rates", "off-topic")),
    ]
    program, *again = shlex.split(tab.inner_text("#accept-command"))
    assert [program, *again] == ["outliers", "rank", site.url(), *options, *again[-2:]]

    site.pages["/rates"] += "<p>Last checked on 3 March 2026.</p>"
    assert cli(*again).code == 0
    tab = visit("my report.html")
    assert tab.locator(".tiles li").all_inner_texts() == [
        *("0 outliers", "5 accepted", "20 fit", "0 copies", "0 skipped")
    ]
    assert (tab.locator(".accepted").count(), tab.locator(".accept").count()) == (3, 0)
    bars = tab.locator(".plot rect title").all_text_contents()
    assert sum(int(tip.split()[0]) for tip in bars if "accepted" in tip) == 3
    fill = "dot => getComputedStyle(dot).fill"
    first, fitting = (tab.locator(f'a[href="#rank-{n}"] circle').evaluate(fill) for n in (1, 4))
    assert first != fitting
    for shown, count in [("accepted", 5), ("fits", 20)]:
        tab.select_option("#show", shown)
        assert tab.locator("tbody tr").count() == count

    site.pages["/faq"] = f"<title>Page /faq</title><p>{documents_on('astronomy', 1)[0].text}</p>"
    outcome = cli(*again)
    assert outcome.code == 1
    assert "1 accepted finding has changed since the review: /faq (off-topic)" in outcome.err
    tab = visit("my report.html")
    assert "was accepted, and has changed" in tab.inner_text(".flagged")
    tab.locator("tbody .accept").click()
    now = save(tab)["findings"]
    assert len(now) == 5
    assert all(entry in now for entry in saved["findings"])
    assert cli(*again).code == 0


def test_buttons_for_one_finding_agree_and_outlast_a_reload(cli, site, visit):
    cli("rank", site.url(), "--crawl", "--report", "report.html")
    tab = visit("report.html")
    group = tab.get_by_label("Accept all 3: outliers")
    card, row = tab.get_by_label("Accept: Page /faq").all()

    def states():
        return [button.get_attribute("aria-pressed") for button in (group, card, row)]

    row.click()
    tab.reload()
    assert states() == ["mixed", "true", "true"]
    group.click()
    assert (states(), tab.inner_text("#accept-count")) == (["true"] * 3, "3 findings accepted")
    tab.click("#accept-clear")
    assert (states(), tab.locator("#accept-bar").is_hidden()) == (["false"] * 3, True)


def test_the_command_is_quoted_and_holds_no_secret(cli, site, visit):
    name = "it's $(odd); <b>.json"
    Path(name).write_text("[]")
    secrets = ["--header", "Authorization: hunter2", "--header=X-Key: hunter2"]
    cli("rank", "--crawl", *secrets, "--accept", name, "--report", "r.html", "--", site.url())
    assert "hunter2" not in Path("r.html").read_text(encoding="utf-8")
    assert shlex.split(visit("r.html").text_content("#accept-command")) == [
        *("outliers", "rank", "--crawl", "--header", "…", "--header", "…"),
        *("--report", "r.html", "--accept", name, "--", site.url()),
    ]


def test_the_command_holds_no_login_or_token_of_an_address(cli, site):
    start = site.url("/?api_key=hunter2&page=1").replace("//", "//ann:hunter2@")
    cli("rank", start, "--crawl", "--report", "r.html")
    command = Path("r.html").read_text(encoding="utf-8").partition('"accept-command"')[2]
    assert start.replace("ann:", "").replace("hunter2", "…") in unescape(command)


@pytest.mark.parametrize("limit", [2, 3])
def test_buttons_and_accepted_cards_stop_at_their_limits(cli, site, monkeypatch, limit):
    monkeypatch.setattr(ranking_page, "MAX_OFFERED", limit)
    monkeypatch.setattr(ranking_page, "MAX_ACCEPTED_CARDS", limit)
    cli("rank", site.url(), "--crawl", "--report", "r.html")
    assert f"Accept all {limit}: outliers" in Path("r.html").read_text(encoding="utf-8")
    cli("rank", site.url(), "--crawl", "--report", "r.html", "--accept", "-", stdin="/*")
    page = Path("r.html").read_text(encoding="utf-8")
    assert (page.count('finding accepted"'), "has the other 1." in page) == (limit, limit == 2)
