"""Whole pages: those that do not belong, floods of them, and the odd ones that do."""

import random

import pytest

from outliers import Document, OutliersError, audit
from tests.auditing.sites import CASINO, LOAN, Site, paragraphs_on
from tests.prose import PROSE


def lines(document):
    return document.text.split("\n")


def test_a_clean_site_has_no_problems():
    assert Site().problems() == []


@pytest.mark.parametrize("path", ["/offer", "/notes/2", "/"])
def test_a_spam_page_is_found_even_in_the_menu_or_as_the_home_page(path):
    site = Site()
    site.add(path, "The best casino bonus", paragraphs_on("casino", 0), linked=path == "/offer")
    [finding] = site.findings()
    assert (finding.id, finding.kind) == (path, "off-topic")
    assert "gambling" in finding.reason
    assert paragraphs_on("casino", 0)[0] in finding.excerpt


@pytest.mark.parametrize(
    ("subject", "texts", "level"), [("job_adverts", 3, "problem"), ("astronomy", 2, "notice")]
)
def test_a_page_on_another_subject_is_a_problem_or_if_it_is_near_a_notice(subject, texts, level):
    site = Site()
    text = [line for document in PROSE[subject][:texts] for line in lines(document)]
    site.add("/other", "Something else", text, linked=False)
    assert [one.id for one in site.findings(level) if one.kind == "off-topic"] == ["/other"]


@pytest.mark.parametrize(("subject", "language"), [("casino", "en"), ("japanese", "ja")])
def test_a_flood_larger_than_the_site_is_one_group(subject, language):
    site = Site()
    flood = [f"/x/{number}" for number in range(3 * len(site.pages))]
    for number, path in enumerate(flood):
        text = paragraphs_on(subject, number)
        site.add(path, text[0][:20], text, linked=not number, language=language)
        site.insert(path, "".join(f'<a href="{other}"></a>' for other in flood[number:][:9]))
    findings = site.findings()
    assert sorted(one.id for one in findings) == sorted(flood)
    [group] = {one.group for one in findings}
    assert "/x/0" in group


def test_a_flood_on_no_trade_of_spam_is_found_by_its_links():
    site = Site()
    texts = [*PROSE["car_posts"], *PROSE["astronomy"]]
    for number in range(40):
        text = [line for one in random.Random(number).sample(texts, 2) for line in lines(one)]
        site.add(f"/x/{number}", text[0][:20], text, linked=False)
    named = [id for id, _ in site.problems()]
    assert len(named) >= 38
    assert all(id.startswith("/x/") for id in named)


@pytest.mark.parametrize(
    ("subject", "label", "foreign"), [("casino", "Slots", LOAN), ("loans", "Loans", CASINO)]
)
def test_a_site_may_be_about_a_trade_of_spam_but_not_about_another(subject, label, foreign):
    texts = [
        [*paragraphs_on(subject, n)[:3], f"Guide {n}: " + " ".join(paragraphs_on(subject, -n)[3:])]
        for n in range(20)
    ]
    site = Site(texts, labels=(label, "Help", "News"))
    assert site.problems() == []
    site.insert("/notes/9", f"<p>{foreign}</p>")
    assert site.problems() == [("/notes/9", "passage")]


def test_a_shop_may_have_a_blog_and_the_pages_that_every_site_has():
    texts = [lines(one) for name in ("shop", "shop_blog", "shop_pages") for one in PROSE[name]]
    assert Site(texts).problems() == []


def test_a_declared_translation_is_no_finding_and_an_undeclared_one_a_notice():
    for language, expected in ("de", []), ("en", [f"/other/{n}" for n in range(3)]):
        site = Site()
        for number in range(3):
            text = paragraphs_on("german", number)
            site.add(f"/other/{number}", "Im Garten", text, language=language)
        assert site.problems() == []
        assert [f.id for f in site.findings("notice") if f.kind == "language"] == expected


def test_examples_say_what_else_belongs():
    site = Site()
    site.add("/rates", "Loans for garden machines", paragraphs_on("loans", 0))
    assert site.problems() == [("/rates", "off-topic")]
    examples = ["\n".join(paragraphs_on("loans", seed)) for seed in range(1, 6)]
    assert site.problems(like=examples) == []


def test_notices():
    site = Site()
    site.pages["/print/5"] = site.pages["/notes/5"]
    site.add("/photo", "Photo", ["The shed."])
    site.pages["/"] = site.pages["/"].replace('<a href="/notes/7"></a>', "")
    notices = {(one.id, one.kind) for one in site.findings("notice")}
    assert notices >= {("/print/5", "copy"), ("/photo", "thin"), ("/notes/7", "orphan")}
    site.insert("/print/5", '<link rel="canonical" href="/notes/5">', before="</head>")
    assert "copy" not in {one.kind for one in site.findings("notice")}


@pytest.mark.parametrize(
    "html",
    [
        "<p>Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.</p>",
        "<p>Welcome back, {{ user.first_name }}!</p>",
        '<p>[vc_row][vc_column width="1/2"]</p>',
        "<p>This is an example page. It’s different from a blog post.</p>",
    ],
)
def test_placeholders(html):
    site = Site()
    site.insert("/notes/6", html)
    assert site.problems() == [("/notes/6", "placeholder")]


def test_a_promise_is_a_placeholder_only_where_it_is_all_that_a_page_says():
    site = Site()
    site.add("/shop", "Seeds", ["Coming soon!"])
    site.insert("/notes/6", "<p>More photos are coming soon.</p>")
    site.insert("/notes/7", "<p>Label each row as <code>{{ plant.name }}</code>.</p>")
    assert site.problems() == [("/shop", "placeholder")]


def test_the_order_of_the_documents_and_the_number_of_workers_do_not_matter(monkeypatch):
    site = Site()
    site.add("/offer", "The best casino bonus", paragraphs_on("casino", 0))
    site.insert("/notes/4", f"<p>{LOAN}</p>")
    documents = site.documents()
    expected = audit(documents).findings
    random.Random(0).shuffle(documents)
    monkeypatch.setattr("outliers.runtime.local_batches._BATCH_DOCUMENTS", 4)
    assert audit(iter(documents), jobs=2).findings == expected != ()


def test_plain_texts_and_a_single_page_can_be_audited():
    texts = [one.text for one in PROSE["gardening"]] + ["\n".join(paragraphs_on("casino", 0))]
    assert [f.id for f in audit(texts).findings if f.level == "problem"] == [str(len(texts) - 1)]
    site = Site()
    site.insert("/notes/4", f'<p style="display:none">{CASINO}</p>')
    result = audit(site.documents()[4:5])
    assert [one.kind for one in result.findings] == ["hidden"]
    assert "only 1 page" in result.remarks[0]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "no pages"),
        ([Document.from_html("<p>", id="a")], "no page could be read"),
        ("https://fernside.example/", r"load\(source\)"),
    ],
)
def test_bad_input(documents, message):
    with pytest.raises(OutliersError, match=message):
        audit(documents)


def test_a_pharmacy_is_known_by_its_name_and_its_subject():
    texts = [
        ["We dispense prescriptions, and deliver your medicines across the town."],
        ["Your doctor sends us the prescription, and we text you when the medicine is ready."],
        ["Ask the pharmacist about the dose of your tablets, and about other drugs."],
        ["We open at nine on weekdays, and close for lunch."],
        ["Erectile problems are common.", "We sell sildenafil and tadalafil at low prices."],
    ]
    for site, expected in (Site(texts), []), (Site(), [("/notes/4", "off-topic")]):
        site.add("/notes/4", "Erectile problems", texts[4])
        site.pages = {p: h.replace("| Fernside", "| Elm Pharmacy") for p, h in site.pages.items()}
        assert site.problems() == expected
        site.insert("/notes/3", '<a href="https://rx-night.example/">order cialis cheap</a>')
        assert ("/notes/3", "links") in site.problems()


def test_an_intruders_footer_link_does_not_make_its_trade_the_sites_own():
    site = Site()
    site.add("/notes/2", "The best casino bonus", paragraphs_on("casino", 0), linked=False)
    for path in site.pages:
        site.insert(path, '<p><a href="https://wheel.example/">online casino</a></p>', "</footer>")
    assert {("/notes/2", "off-topic"), ("/notes/5", "links")} <= set(site.problems())


def test_a_servers_error_is_a_placeholder_unless_it_is_quoted_as_code():
    error = "<b>Warning</b>:  Undefined variable $x in <b>/srv/www/menu.php</b> on line <b>12</b>"
    site = Site()
    site.insert("/notes/6", f"<br>{error}<br>")
    site.insert("/notes/7", f"<pre>{error}</pre>")
    assert site.problems() == [("/notes/6", "placeholder")]


def test_the_home_page_is_no_copy_of_itself():
    site = Site()
    site.pages["/index.html"] = site.pages["/"]
    assert "copy" not in {one.kind for one in site.findings("notice")}
