import math
import random
from pathlib import Path

import pytest

from outliers import Dictionary, Document, OutliersError, load, rank
from outliers.ranking.methods import sampled
from outliers.runtime import local_batches
from tests.topics import RECRUITERS, SAMPLE, WORDS, documents_on, flagged_ids, ids_of, text_on

COOKING = documents_on("cooking", 40)
STRANGERS = documents_on("astronomy", 2) + documents_on("finance", 1)
EXAMPLES = documents_on("cooking", 30, seed=1)


def typed_list(topic):
    Path("typed.txt").write_text("\n".join(WORDS[topic].split()[:15]))
    return "typed.txt"


@pytest.mark.parametrize("method", ["adaptive", "ngram"])
@pytest.mark.parametrize("guide", ["none", "built", "typed", "like"])
def test_strangers_come_first(method, guide):
    options = {
        "none": {},
        "built": {"dictionary": Dictionary.build(EXAMPLES)},
        "typed": {"dictionary": typed_list("cooking")},
        "like": {"like": EXAMPLES},
    }[guide]
    ranking = rank(COOKING + STRANGERS, method=method, **options)
    assert ids_of(ranking[:3]) == ids_of(STRANGERS) <= flagged_ids(ranking)
    assert len(ranking.flagged) <= 4
    assert ranking[0].dissimilarity >= 40


@pytest.mark.parametrize("dictionary", [None, "resumes.txt"])
def test_the_sample_gives_its_recruiters(dictionary):
    ranking = rank(load(SAMPLE), dictionary=dictionary)
    assert {Path(name).name for name in flagged_ids(ranking)} == RECRUITERS


@pytest.mark.parametrize("size", [5, 12, 40, 150])
@pytest.mark.parametrize("like", [None, EXAMPLES])
def test_a_clean_collection_has_no_outliers(size, like):
    assert rank(documents_on("cooking", size, seed=2), like=like).flagged == ()


@pytest.mark.parametrize("guide", ["built", "typed"])
def test_a_dictionary_leads_when_most_pages_are_outliers(guide):
    strangers = documents_on("football", 60) + documents_on("finance", 20)
    dictionary = Dictionary.build(EXAMPLES) if guide == "built" else typed_list("cooking")
    assert flagged_ids(rank(COOKING[:20] + strangers, dictionary=dictionary)) == ids_of(strangers)


def test_house_style_is_not_strangeness():
    def in_style(document):
        text = (
            document.text.replace("our", "or").replace("garlic", "garlick").replace("oven", "stove")
        )
        return Document.from_html(
            f"<div>Welcome to the Gourmet Gazette, your daily digest for members</div><p>{text}</p>"
            "<div>Subscribe today and follow our editors for more stories like this one</div>",
            id=document.id,
        )

    assert rank(map(in_style, COOKING), like=EXAMPLES).flagged == ()
    assert flagged_ids(rank(map(in_style, COOKING + STRANGERS), like=EXAMPLES)) == ids_of(STRANGERS)


def test_a_large_second_topic_belongs_but_a_clump_does_not():
    football, stranger = documents_on("football", 30), documents_on("sailing", 1)
    ranking = rank(COOKING + football + stranger)
    assert flagged_ids(ranking) == ids_of(stranger)
    assert "2 topics" in ranking.remarks[0]
    assert flagged_ids(rank(COOKING + football[:5])) == ids_of(football[:5])
    assert rank(COOKING + football + stranger, mixed=False).remarks == ()


def test_mixed_accepts_topics_too_small_to_be_found_unaided():
    documents = COOKING[:6] + documents_on("football", 6) + documents_on("sailing", 1)
    assert rank(documents).remarks == ()
    assert flagged_ids(rank(documents, mixed=True)) == {"sailing-0-0"}


def test_a_short_page_is_not_strange_for_being_short():
    assert rank(COOKING + documents_on("cooking", 3, seed=5, length=12)).flagged == ()


def test_a_reason_names_the_pages_own_words_and_what_it_lacks():
    finding = next(f for f in rank(COOKING + STRANGERS) if f.id == "finance-0-0")
    has, lacks, differs = finding.reason.split("; ")
    assert set(finding.telling_words) <= set(STRANGERS[2].text.split()) & set(
        WORDS["finance"].split()
    )
    assert ", ".join(finding.telling_words) in has
    assert set(lacks.removeprefix("lacks ").split(", ")) <= set(WORDS["cooking"].split())
    assert differs == f"differs from {finding.dissimilarity} of 42 other pages"


@pytest.mark.parametrize("threshold", [None, 2, 3])
def test_a_threshold_that_was_chosen_for_release_0_1_flags_the_same_pages(threshold):
    ranking = rank(load(SAMPLE), dictionary="resumes", threshold=threshold)
    assert {Path(finding.id).name for finding in ranking.flagged} == RECRUITERS
    assert ranking.threshold == (threshold or 2.3)


def test_the_cut_off_can_be_set_and_moved():
    documents = COOKING + STRANGERS
    assert [f.outlier for f in rank(documents, top=5)] == [True] * 5 + [False] * 38
    ranking = rank(documents, threshold=0.1)
    assert all(finding.outlier == (finding.score > 0.1) for finding in ranking)
    counts = [len(rank(documents, sensitivity=s).flagged) for s in (1e-9, 1, 1e4)]
    assert counts[0] < counts[1] < counts[2]
    low, high = (sum(f.dissimilarity for f in rank(documents, confidence=c)) for c in (99, 90))
    assert low <= high


@pytest.mark.parametrize("method", ["adaptive", "paper", "ngram"])
def test_the_order_depends_on_neither_input_order_nor_batches(method, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_SIZE", 30)
    documents = [*COOKING, *STRANGERS, Document("copy", COOKING[0].text), Document("blank", " ")]
    expected = rank(documents, like=EXAMPLES, method=method)
    assert list(expected) == sorted(expected, key=lambda f: (-f.dissimilarity, -f.score, f.id))
    assert [f.score for f in expected] == sorted((f.score for f in expected), reverse=True)
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 7)
    monkeypatch.setattr("outliers.text.batches._MERGED_TOKENS", 1000)
    shuffled = random.Random(0).sample(documents, len(documents))
    assert rank(shuffled, like=EXAMPLES, method=method) == expected


def test_pages_outside_the_sample_score_like_those_in_it(monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_SIZE", 60)
    strangers = documents_on("astronomy", 6) + documents_on("finance", 6)
    assert flagged_ids(rank(documents_on("cooking", 300) + strangers)) == ids_of(strangers)


def test_plain_strings_get_their_position_and_every_input_appears_once():
    ranking = rank([document.text for document in COOKING + STRANGERS] + ["", "12 34"])
    assert flagged_ids(ranking) == {"40", "41", "42"}
    assert [(skip.id, skip.kind) for skip in ranking.skipped] == [("43", "empty"), ("44", "empty")]


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_a_tiny_collection_says_what_to_do(count):
    with pytest.raises(OutliersError, match="give at least 4"):
        rank(COOKING[:count])


@pytest.mark.parametrize("method", ["paper", "ngram"])
def test_a_dictionary_that_matches_nothing_says_what_to_do(method):
    with pytest.raises(OutliersError, match=r"matches no word.*rank without it"):
        rank(COOKING, dictionary=typed_list("sailing"), method=method)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "magic"},
        {"top": -1},
        {"top": "3"},
        {"top": 2, "threshold": 1.0},
        {"sensitivity": 0},
        {"threshold": math.nan},
        {"confidence": 80},
        {"language": "elvish"},
        {"model": "some/model"},
        {"dictionary": ["oven", "flour"]},
        {"dictionary": "resumes", "like": EXAMPLES},
        {"dictionary": "resumes", "language": "de"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(OutliersError):
        rank(COOKING, **options)


@pytest.mark.parametrize(
    "documents",
    ["urls.txt", [1, 2, 3, 4], [{"text": "a"}] * 4, None, dict.fromkeys("abcd", "a text")],
)
def test_what_is_no_collection_is_refused(documents):
    with pytest.raises(OutliersError):
        rank(documents)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_scores_are_finite_on_any_odd_collection(seed):
    draw = random.Random(seed)
    makers = [
        lambda: draw.choice(["the", "the of and", "oven", "x", "oven oven oven", "天气"]),
        lambda: "".join(draw.choices("abcdefghij", k=9)),
        lambda: text_on(draw.choice(list(WORDS)), draw, draw.choice([2, 10, 200])),
    ]
    makers = draw.sample(makers, draw.randint(1, 3))
    texts = ["oven flour"] + [draw.choice(makers)() for _ in range(draw.choice([3, 5, 9, 30]))]
    guide = draw.choice(
        [{}, {"like": EXAMPLES}, {"like": ["oven"]}, {"dictionary": typed_list("cooking")}]
    )
    method = draw.choice(["adaptive", "adaptive", "adaptive", "ngram", "paper"])
    ranking = rank(texts, method=method, mixed=draw.choice([None, True]), language="en", **guide)
    assert len(ranking) == len(texts)
    assert all(math.isfinite(finding.score) and finding.reason for finding in ranking)
