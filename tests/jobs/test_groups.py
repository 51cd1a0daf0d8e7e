"""`rank(by=...)`: each row against its own group."""

import csv
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from outliers import Document, OutliersError, rank
from outliers.ranking.groups import comparison, labels
from outliers.ranking.groups.classifiers import Centroids, Ridge
from outliers.ranking.groups.label_noise import LabelNoise
from outliers.runtime import local_batches
from outliers.text import batches
from tests.topics import WORDS, documents_on, flagged_ids

TOPICS = ("cooking", "football", "finance")
GERMAN = "Der Hund und die Katze sind nicht in dem Haus, weil sie mit den Kindern {} spielen."


def filed(topic, label, count=1, seed=1):
    return [
        Document(one.id, one.text, fields={"label": label})
        for one in documents_on(topic, count, seed)
    ]


def corpus(size=20):
    return [one for topic in TOPICS for one in filed(topic, topic, size, seed=0)]


def by_id(ranking):
    return {finding.id: finding for finding in ranking}


def test_a_misfiled_row_is_told_its_group_and_a_stray_has_none():
    ranking = rank(corpus() + filed("cooking", "finance") + filed("sailing", "finance"), by="Label")
    assert {one.id: one.suggested for one in ranking.flagged} == {
        "cooking-1-0": "cooking",
        "sailing-1-0": None,
    }
    found = by_id(ranking)
    assert found["cooking-1-0"].reason.startswith('fits "cooking" better than "finance"; has ')
    assert found["sailing-1-0"].reason.startswith("fits no group; has ")
    assert all(word in filed("cooking", "")[0].text for word in ranking[0].telling_words)
    assert ranking[-1].suggested is None


def test_right_labels_and_labels_that_mean_nothing_flag_no_row():
    assert not rank(corpus(), by="label").flagged
    draw = random.Random(0)
    assert not rank(corpus(), by=[draw.choice("abc") for _ in corpus()]).flagged


@pytest.mark.parametrize("empty", [None, "", "  ", math.nan, []])
def test_a_row_with_no_label_gets_a_suggestion_and_is_flagged_only_as_a_stray(empty):
    ranking = rank(corpus() + filed("cooking", empty) + filed("sailing", empty), by="label")
    assert flagged_ids(ranking) == {"sailing-1-0"}
    assert by_id(ranking)["cooking-1-0"].suggested == "cooking"
    assert "2 documents have no label" in ranking.remarks[0]


def test_tiny_groups_pass():
    tiny = filed("sailing", "boats", 2) + filed("astronomy", "sky", 3) + filed("cooking", "soups")
    assert not rank(corpus() + tiny, by="label").flagged


def test_hundreds_of_groups():
    draw = random.Random(0)
    words = [draw.sample(" ".join(WORDS.values()).split(), 8) for _ in range(300)]
    truths = [group for group in range(300) for _ in range(6)]
    rows = [draw.choices(words[group], k=25) + ["the"] * 6 for group in truths]
    texts = [" ".join(draw.sample(row, len(row))) for row in rows]
    given = [(truth + 7) % 300 if row % 97 == 0 else truth for row, truth in enumerate(truths)]
    ranking = rank(texts, by=given)
    found = {(int(one.id), one.suggested) for one in ranking.flagged}
    assert found <= {(row, truths[row]) for row in range(0, len(texts), 97)}
    assert len(found) >= 16


def test_a_copy_under_another_label_is_judged_apart_from_its_original():
    rows = corpus()
    twins = [Document(id, rows[0].text, fields={"label": id}) for id in ("finance", "cooking")]
    found = by_id(rank(rows + twins, by="label"))
    assert [id for id in found if found[id].outlier] == ["finance"]
    assert (found["finance"].suggested, found["finance"].duplicate_of) == ("cooking", None)
    assert found[rows[0].id].duplicate_of == "cooking"


def test_neither_order_nor_batches_change_the_result(monkeypatch):
    monkeypatch.setattr(comparison, "_RIDGE_SAMPLE", 30)
    rows = corpus() + filed("cooking", "finance")
    first = rank(rows, by="label")
    assert flagged_ids(first) == {"cooking-1-0"}
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 7)
    monkeypatch.setattr(batches, "_MERGED_TOKENS", 1)
    assert list(rank(rows[::-1], by="label")) == list(first)


def test_a_group_in_another_language_belongs_but_a_lone_row_does_not():
    def german(label, word):
        return Document(word, GERMAN.format(word) + f" {word}" * 3, fields={"label": label})

    words = ["Fußball", "Karten", "Schach", "Klavier", "Theater"]
    assert not rank(corpus() + [german("de", word) for word in words], by="label").flagged
    (lone,) = rank([*corpus(), german("finance", "Karten")], by="label").flagged
    assert lone.reason.startswith("in another language")


def test_a_dictionary_still_says_what_belongs():
    ranking = rank(corpus(), by="label", like=documents_on("cooking", 20, seed=5))
    assert {id.split("-")[0] for id in flagged_ids(ranking)} == {"football", "finance"}


@pytest.mark.parametrize("start", ["https://a.example/", "https://a.example/en/docs/", "site/"])
def test_a_section_is_the_first_folder_that_tells_pages_apart(start):
    rows = corpus() + filed("cooking", "finance")
    pages = [Document(f"{start}{one.fields['label']}/x/{one.id}?a=b/c", one.text) for one in rows]
    assert [one.suggested for one in rank(pages, by="section").flagged] == ["cooking"]


def test_a_page_with_a_slash_at_its_end_is_no_section():
    def url(one):
        return f"https://a.example/{'news/' * ('finance' in one.id)}{one.id}/"

    pages = [Document(one.id, one.text, url=url(one)) for one in corpus()]
    assert rank(pages, by="section").remarks == ("Compared 2 groups.",)


def test_a_column_called_section_wins_and_a_nested_one_is_found():
    rows = corpus() + filed("cooking", "finance")
    for by, fields in (("section", lambda x: {"section": x}), ("m.a", lambda x: {"m": {"a": x}})):
        pages = [Document(f"{x.id}/p", x.text, fields=fields(x.fields["label"])) for x in rows]
        assert rank(pages, by=by)[0].suggested == "cooking"


def test_one_group_is_ranked_as_usual():
    ranking = rank(filed("cooking", "all", 20) + filed("finance", "all"), by="label")
    assert flagged_ids(ranking) == {"finance-1-0"}
    assert "ranked as one" in ranking.remarks[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "kind"}, "no column 'kind' to group by; choose among label"),
        ({"by": "section"}, "no URLs or paths"),
        ({"by": ["a"] * 5}, "got 5 labels for 12 documents"),
        ({"by": ["a"] * 15}, "got 15 labels for 12 documents"),
        ({"by": 3.5}, "not float"),
        ({"by": "label", "method": "paper"}, "cannot judge by group"),
    ],
)
def test_wrong_groups_are_refused(options, message):
    with pytest.raises(OutliersError, match=message):
        rank(corpus(4), **options)


def test_the_limit_on_groups(monkeypatch):
    monkeypatch.setattr(labels, "MAX_GROUPS", 3)
    assert len(rank(corpus(4), by="label")) == 12
    with pytest.raises(OutliersError, match="4 groups, and the limit is 3"):
        rank(corpus(4) + filed("sailing", "boats", 2), by="label")


def test_the_command_prints_suggested_only_by_group(cli):
    rows = corpus() + filed("cooking", "finance")
    lines = (json.dumps({"text": x.text, "suggested": "mine", **x.fields}) for x in rows)
    Path("rows.jsonl").write_text("\n".join(lines))
    assert cli("rank", "rows.jsonl", "--by", "label", "-o", "out.csv").code == 0
    first = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert (first["id"], first["suggested"], first["input_suggested"]) == ("61", "cooking", "mine")
    plain = json.loads(cli("rank", "rows.jsonl", "--format", "json").out)
    assert plain["documents"][0]["suggested"] == "mine"
    cli("rank", "rows.jsonl", "--by", "label", "--clean", "kept.jsonl", "--report", "report.html")
    assert len(Path("kept.jsonl").read_text().splitlines()) == 60
    assert "Suggested group: <b><bdi>cooking<" in Path("report.html").read_text()


@pytest.mark.parametrize("seed", range(3))
def test_a_page_is_scored_as_if_it_were_left_out(seed):
    draw = np.random.default_rng(seed)
    view = draw.random((12, 30)).astype(np.float32)
    members = np.eye(3, dtype=np.float32)[np.arange(12) % 3] * draw.uniform(0.2, 1, (12, 1))
    members, rows = members.astype(np.float32), np.arange(12)
    sums = members[1:].T @ view[1:]
    cosines = Centroids(view, sparse.csr_array(members)).scores(rows)[0]
    assert cosines == pytest.approx(sums @ view[0] / np.linalg.norm(sums, axis=1), rel=1e-4)

    terms = sparse.csr_array(view / np.linalg.norm(view, axis=1, keepdims=True))
    inside, outside = (
        Ridge(terms, sample).fit(sparse.csr_array(members)).scores(rows[:1])
        for sample in (rows, rows[1:])
    )
    assert inside == pytest.approx(outside, abs=1e-4)


@pytest.mark.parametrize("rate", [0.02, 0.2])
def test_the_rate_of_wrong_labels_is_recovered(rate):
    draw = np.random.default_rng(0)
    truths = draw.integers(4, size=4000)
    given = np.where(draw.random(4000) < rate, (truths + draw.integers(1, 4, 4000)) % 4, truths)
    scores = np.stack([3 * np.eye(4)[truths] + draw.normal(size=(4000, 4)), np.zeros((4000, 4))])
    noise = LabelNoise.fit(scores, np.ones(2), given, np.full(4, 0.25))
    assert noise.rate == pytest.approx(rate, rel=0.25)


def test_labels_that_differ_in_case_are_one_group():
    typed = filed("cooking", "Cooking ", 3, seed=2) + filed("finance", "FINANCE", 2, seed=2)
    ranking = rank(corpus() + typed + filed("cooking", "Finance"), by="label")
    assert {one.id: one.suggested for one in ranking.flagged} == {"cooking-1-0": "cooking"}
    assert ranking.remarks == ("Compared 3 groups.",)
    assert ranking[0].fields["label"] == "Finance"
