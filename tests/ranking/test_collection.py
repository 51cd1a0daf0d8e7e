"""What real crawls hold: copies, templates, stand-ins for missing pages, other languages."""

import math
import random
import string

import pytest

from outliers import Dictionary, Document, OutliersError, load, rank
from tests.topics import documents_on, flagged_ids, ids_of, text_on

COOKING = documents_on("cooking", 30)
STRANGER = documents_on("astronomy", 1, length=300)[0]
GERMAN = (
    "Wir haben den Teig am Abend vorbereitet und ihn über Nacht in der Küche stehen lassen. "
    "Am Morgen wird das Brot im heißen Ofen gebacken, bis die Kruste braun ist."
)
PHRASES = {
    "zh": (
        "把鸡蛋打散加入少许盐 锅里放油烧热 加入葱姜蒜炒香 倒入酱油和料酒 小火慢炖二十分钟 "
        "把面粉和水揉成面团 切好的土豆放进锅里 出锅之前撒上香菜 这道菜的味道非常鲜美 牛肉切成薄片",
        "中央银行宣布下调贷款利率，股票市场今天大幅上涨，投资者对经济增长的信心明显增强。",
    ),
    "ja": (
        "玉ねぎをみじん切りにします 鍋に油を入れて熱します 醤油とみりんで味を付けます "
        "弱火で十分ほど煮込みます 卵をよく混ぜてください 鶏肉を一口の大きさに切ります "
        "最後に塩とこしょうを振ります ご飯の上に盛り付けます 野菜を炒めてから水を加えます",
        "日本銀行は政策金利の引き上げを決定し、東京市場では株価が大幅に下落、円高が進んだ。",
    ),
    "de": (
        "Die_Zwiebeln_werden_fein_geschnitten Wir_rühren_Mehl_und_Butter_zu_einem_Teig "
        "Der_Kuchen_backt_im_heißen_Ofen Die_Suppe_wird_mit_Salz_und_Pfeffer_gewürzt "
        "Das_Gemüse_kocht_in_der_Brühe Dann_kommt_die_Sahne_in_den_Topf "
        "Die_Kartoffeln_braten_in_der_Pfanne Zum_Schluss_streuen_wir_Kräuter_darüber",
        "Die Zentralbank hat die Zinsen erhöht, und die Aktien sind an der Börse gefallen.",
    ),
}


def edited(text, seed):
    words = text.split()
    words[random.Random(seed).randrange(len(words))] = "altered"
    return " ".join(words)


@pytest.mark.parametrize("near", [False, True])
def test_ten_copies_of_a_stranger_do_not_vouch_for_each_other(near):
    copies = [
        Document(f"{STRANGER.id}-copy-{n}", edited(STRANGER.text, n) if near else STRANGER.text)
        for n in range(9)
    ]
    ranking = rank([*COOKING, *copies, STRANGER])
    assert flagged_ids(ranking) == ids_of([*copies, STRANGER])
    assert len({finding.score for finding in ranking.flagged}) == 1
    assert [finding.duplicate_of for finding in ranking.flagged] == [None] + [STRANGER.id] * 9
    assert ranking[1].reason.startswith("a near copy of" if near else "a copy of")


def stories(count):
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(3000)]
    return [" ".join(draw.choices(words, k=30)) for _ in range(count)]


def originals_of(documents):
    return {finding.id: finding.duplicate_of or finding.id for finding in rank(documents)}


@pytest.mark.parametrize("names_in_order", [True, False])
def test_every_copy_of_a_drifting_page_overlaps_the_page_that_it_names(names_in_order):
    news, days = stories(420), list(range(400))
    if not names_in_order:
        random.Random(0).shuffle(days)
    shown = {f"day-{name:03}": news[day : day + 20] for name, day in enumerate(days)}
    shown |= {f"{name}-again": shown[name] for name in list(shown)[::7]}
    documents = [Document(name, " ".join(page)) for name, page in shown.items()]
    originals = originals_of(documents)
    for name, original in originals.items():
        assert len(set(shown[name]) & set(shown[original])) >= 14
        assert originals[original] == original <= name
    assert len(set(originals.values())) < len(days) / 3
    assert originals_of(documents[::-1]) == originals


def test_near_copies_that_resemble_only_another_pages_copy_form_their_own_group():
    news = stories(53)
    first, between, last = (" ".join(news[start : start + 40]) for start in (0, 7, 13))
    copies = [Document(f"c{n}", edited(last, n)) for n in range(3)]
    originals = originals_of([Document("a", first), Document("b", between), *copies, *COOKING])
    assert [originals[name] for name in ("b", "c0", "c1", "c2")] == ["a", "c0", "c0", "c0"]


@pytest.mark.parametrize("method", ["adaptive", "ngram", "paper"])
def test_one_stranger_among_twenty_identical_pages_is_first(method):
    same = [Document(f"a{n}", COOKING[0].text) for n in range(20)]
    ranking = rank([*same, Document("z", STRANGER.text)], method=method)
    assert ranking[0].id == "z"
    assert flagged_ids(ranking) == ({"z"} if method != "paper" else set())
    assert method == "paper" or (ranking[0].dissimilarity, round(ranking[1].score)) == (1, 0)
    assert all(math.isfinite(finding.score) for finding in ranking)
    assert rank(same, method=method).flagged == ()


def test_a_sites_repeated_blocks_make_no_pages_alike():
    menu, footer = (text_on("cooking", random.Random(seed), 500) for seed in (1, 2))
    short = documents_on("cooking", 25, length=40) + documents_on("finance", 1, length=40)
    ranking = rank(
        Document.from_html(f"<div>{menu}</div><p>{page.text}</p><div>{footer}</div>", id=page.id)
        for page in short
    )
    assert flagged_ids(ranking) == {"finance-0-0"}
    assert not any(finding.duplicate_of for finding in ranking)


def test_paths_that_answer_with_the_home_page_are_gone_but_the_home_page_is_not(serve):
    pages = {f"/{page.id}": f"<p>{page.text}</p>" for page in COOKING[1:12]}
    pages |= dict.fromkeys(["/", "/index.html", "/old/a", "/old/b"], f"<p>{COOKING[0].text}</p>")
    pages["/moved"] = (302, {"Location": "/"}, "")
    site = serve(pages)
    ranking = rank(load(*map(site.url, pages)))
    gone = {(skip.id, skip.kind) for skip in ranking.skipped}
    assert gone == {(site.url(path), "gone") for path in ("/old/a", "/old/b", "/moved")}
    assert {f.id: f.duplicate_of for f in ranking}[site.url("/index.html")] == site.url("/")


@pytest.mark.parametrize(
    ("html", "kind", "cause"),
    [
        ("<p>We use cookies to personalise ads. <button>Accept all</button>", "wall", "cookie"),
        ("<title>Log in</title><p>Email<p>Password<p>Forgot your password?", "wall", "log-in"),
        ("<title>Just a moment...</title><p>Verifying you are human.", "wall", "bot"),
        ("<div id=root></div><script src=app.js></script>", "needs-javascript", "JavaScript"),
        ("<h1>Sorry, this page could not be found.</h1>", "gone", "not found"),
        ("<h1>This domain is for sale.</h1>", "gone", "parked"),
    ],
)
def test_stand_ins_are_named_even_where_they_outnumber_the_real_pages(html, kind, cause):
    stand_ins = [Document.from_html(html, id=f"stand-in-{n}") for n in range(40)]
    ranking = rank([*stand_ins, *COOKING, STRANGER])
    assert flagged_ids(ranking) == {STRANGER.id}
    assert ids_of(ranking.skipped) == ids_of(stand_ins)
    assert all(skip.kind == kind and cause in skip.reason for skip in ranking.skipped)


@pytest.mark.parametrize("method", ["adaptive", "ngram", "paper"])
def test_a_page_in_another_language_is_flagged_as_that(method):
    finding = next(
        f for f in rank([*COOKING, Document("de", GERMAN)], method=method) if f.id == "de"
    )
    assert finding.outlier
    assert finding.reason.startswith("in another language: German, not English")


def test_a_list_of_file_names_is_in_no_language():
    listing = Document("listing", " ".join(f"p{number}.html" for number in range(60)))
    assert not any("another language" in finding.reason for finding in rank([*COOKING, listing]))


@pytest.mark.parametrize("language", PHRASES)
def test_other_languages_are_detected_and_ranked(language):
    phrases, stranger = PHRASES[language]
    draw = random.Random(0)
    texts = [". ".join(draw.sample(phrases.split(), 4)).replace("_", " ") for _ in range(15)]
    ranking = rank([*texts, stranger])
    assert (ranking.language, ranking[0].id, ranking[0].outlier) == (language, "15", True)
    assert all(word in stranger.lower() for word in ranking[0].telling_words)
    assert Dictionary.build(texts).language == language
    with pytest.raises(OutliersError, match="the dictionary is in English"):
        rank(texts, dictionary="resumes")
