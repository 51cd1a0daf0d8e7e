"""What is slipped into a page: passages, links, hidden blocks and titles."""

import random
import re

import pytest

from outliers.auditing.addresses import key_of, link_key
from outliers.auditing.reading.styles import hiding_by, hiding_rules
from outliers.auditing.suspects import context
from tests.auditing.sites import CASINO, LINKS, LOAN, Site, page

PAGE = "/notes/8"


@pytest.mark.parametrize("before", ["</main>", "</footer>"])
def test_a_passage_is_quoted(before):
    site = Site()
    site.insert(PAGE, f"<p>{CASINO}</p>", before)
    [finding] = site.findings()
    assert (finding.id, finding.kind, finding.excerpt) == (PAGE, "passage", CASINO)
    assert finding.group is None


@pytest.mark.parametrize(
    ("html", "kind"),
    [(f"<p>{LOAN}</p>", "passage"), (LINKS, "links"), (f"<div hidden>{LINKS}</div>", "hidden")],
)
def test_what_is_on_every_page_is_one_group(html, kind):
    site = Site()
    for path in site.pages:
        site.insert(path, html, "</footer>")
    findings = site.findings()
    assert sorted((one.id, one.kind) for one in findings) == [(p, kind) for p in sorted(site.pages)]
    assert len({one.group for one in findings} - {None}) == 1


@pytest.mark.parametrize(
    "link",
    [
        '<a href="https://plain.example/">buy viagra online</a>',
        '<a href="https://best-casino-bonus.example/">this site</a>',
        '<a href="//quickpaydayloans.example"><img src="a.png"></a>',
        '<a href="https://plain.example/">Online Casino mit Freispielen</a>',
    ],
)
def test_a_link_is_told_by_its_words_or_its_host(link):
    site = Site()
    site.insert(PAGE, f"<p>See also {link}.</p>")
    [finding] = site.findings()
    assert (finding.id, finding.kind) == (PAGE, "links")
    assert ".example" in finding.excerpt


def test_ordinary_links_out_pass():
    site = Site()
    links = {"Powered by WordPress": "wordpress", "Follow us": "social", "Weather": "forecast"}
    for anchor, host in links.items():
        site.insert(PAGE, f'<a href="https://{host}.example/">{anchor}</a> ', "</footer>")
    site.insert(PAGE, '<p><a href="https://nursery.example/shop">Buy seeds online</a></p>')
    assert site.problems() == []


@pytest.mark.parametrize(
    "html",
    [
        '<div style="DISPLAY : None !important">{}</div>',
        '<div style="position:absolute;top:-60em">{}</div>',
        '<div style="height:1px;overflow:hidden">{}</div>',
        '<p style="font:0/0 a">{}</p>',
        '<p style="color:#eee;background:rgb(238,238,240)">{}</p>',
        '<font color="white">{}</font>',
        "<style>@media screen{#k>div,.j{opacity:0}}</style><div id=k><div>{}</div></div>",
        "<style>:root{--d:none}.k{display:var(--d)}</style><span class=k>{}</span>",
        "<div id=k>{}</div><script>document.getElementById('k').style.display='none'</script>",
        "<noscript>{}</noscript>",
    ],
)
def test_ways_of_hiding(html):
    site = Site()
    site.insert(PAGE, html.replace("{}", LINKS))
    [finding] = site.findings()
    assert (finding.id, finding.kind) == (PAGE, "hidden")
    assert "order cialis cheap → https://rx-night.example/" in finding.excerpt


def test_menus_tabs_and_text_for_screen_readers_are_no_findings():
    site = Site()
    for html in (
        '<ul style="position:absolute;left:-999em"><li><a href="/">Sowing calendar</a></ul>',
        '<div role="tabpanel" hidden>Water the seedlings in the morning, and thin them out.</div>',
        '<span class="sr-only" style="clip:rect(0,0,0,0)">It opens in a new browser window</span>',
        '<a href="https://social.example/" style="text-indent:-9999px">Facebook</a>',
        '<div style="display:none">We use cookies to count visits. You can refuse them.</div>',
        '<p style="font-size:+2">Sow the beans once the last frost is over and it is warm.</p>',
    ):
        site.insert(PAGE, html)
    assert site.problems() == []


def test_the_sites_own_keywords_may_not_be_stuffed_either():
    site = Site()
    words = "garden seeds compost soil roses tomatoes garden plants seeds pruning garden beds"
    site.insert(PAGE, f'<p style="font-size:1px">{words}</p>')
    assert site.problems() == [(PAGE, "hidden")]


@pytest.mark.parametrize(
    "head",
    [
        "<title>Cheap Viagra with No Prescription | Fernside</title>",
        "<title>Situs judi slot online terpercaya</title>",
        f'<title>Fernside</title><meta name="description" content="{LOAN}">',
    ],
)
def test_a_title_or_description_that_does_not_fit(head):
    site = Site()
    site.pages[PAGE] = re.sub("<title>.*</title>", head, site.pages[PAGE])
    [finding] = site.findings()
    assert (finding.id, finding.kind) == (PAGE, "title")
    assert finding.excerpt in head


def test_one_page_has_one_key():
    base = "https://www.fernside.example/a/b/"
    for href in ("../c", "/a/c/", "//fernside.example/a/c/index.html", " ../%63#top"):
        assert link_key(base, href) == "fernside.example/a/c"
    assert link_key(base, "mailto:a@fernside.example") is None
    assert link_key(base, "c") == key_of("http://fernside.example/a/b/c/")


def test_any_style_sheet_can_be_read():
    pieces = [
        "{",
        "}",
        ";",
        ":",
        "(",
        ")",
        ",",
        "/*",
        "*/",
        "@media print",
        ".a",
        "#",
        "[",
        "-",
        "%",
    ]
    pieces += [
        "display:none",
        "font:",
        "color:",
        "rgb(",
        "clip:rect(",
        "left:",
        "9e9",
        ".",
        "0",
        " ",
    ]
    draw, found = random.Random(0), 0
    for _ in range(3000):
        text = "".join(draw.choices(pieces, k=12))
        hiding_by(text)
        rules = hiding_rules(text + "}}}*/ .spam{display:none}")
        found += any(rule.selector == ".spam" for rule in rules)
    assert found > 100
    assert hiding_rules("@media print{.a{display:none}} .b:hover{display:none} .c{color:red}") == ()


def test_links_that_are_added_to_a_footers_small_print_are_one_finding():
    site = Site()
    for path in site.pages:
        site.insert(path, f" We accept no liability for frost or slugs. {LINKS}", "</p></footer>")
    assert {kind for _, kind in site.problems()} == {"links"}


def test_a_title_in_another_script_than_its_page():
    title = "春夏 新作 レディース ワンピース 在庫 あり"
    site = Site()
    site.pages[PAGE] = re.sub("<title>.*</title>", f"<title>{title}</title>", site.pages[PAGE])
    assert site.problems() == [(PAGE, "title")]
    site.insert(PAGE, f"<h2>{title}</h2>")
    assert (PAGE, "title") not in site.problems()


@pytest.mark.parametrize(
    "html",
    [
        '<html><head><meta http-equiv="refresh" content="0;url={}"></head><body></body></html>',
        '<html><body><script>location.replace("{}")</script></body></html>',
        page("Beans", ["Sow beans in May."]).replace(
            "</main>", '<iframe src="{}"></iframe></main>'
        ),
    ],
)
def test_a_page_that_opens_another_site_is_judged_by_the_address(html):
    site = Site()
    for host, expected in ("luckycasino", [(PAGE, "links")]), ("seed-videos", []):
        site.pages[PAGE] = html.replace("{}", f"https://{host}.example/")
        assert site.problems() == expected


def test_context_is_cut_between_words():
    before, after = context("repayment " * 30 + "is due", "so " + "repayment " * 30)
    assert set(before.split()) == {"repayment", "is", "due"}
    assert set(after.split()) == {"so", "repayment"}


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (
            "<p>Is your sofa looking tired? Our upholsterers fetch it, cover it in any fabric you "
            "choose and bring it back within a week. Call today for a free estimate.</p>",
            "passage",
        ),
        (
            "<p>Procura um contabilista para a sua empresa? Tratamos de todos os impostos por um "
            "valor fixo mensal, e a primeira consulta com os nossos especialistas é gratuita.</p>",
            "passage",
        ),
        (
            '<p><a href="https://liftco.example/">stairlift rental prices</a> '
            '<a href="https://rollon.example/">cheap mobility scooters</a></p>',
            "links",
        ),
    ],
)
def test_an_advert_needs_no_listed_word(html, kind):
    site = Site()
    site.insert("/notes/5", html)
    assert site.problems() == [("/notes/5", kind)]


def test_an_owner_may_tell_of_a_casino_and_credit_a_designer():
    site = Site()
    story = [
        "We went to see the rose garden behind the old casino, which was planted in 1910. I had "
        "never seen climbers so tall, and the gardener showed us how she prunes them.",
        "The soil there is thin, so they mulch the beds with compost every autumn.",
    ]
    site.add("/trip", "The roses at the casino", story)
    for path in site.pages:
        site.insert(path, '<a href="https://pixel.example/">affordable web design</a>', "</footer>")
    assert site.problems() == []
