"""Junk that has the right words."""

import json
import random
from pathlib import Path

import pytest

from outliers import Detector, rank
from outliers.text.characters import character_shares
from outliers.text.words.copies import min_hashes_of
from outliers.text.words.tokens import tokenize
from tests.topics import EVERYDAY, WORDS, flagged_ids

NOUNS = (WORDS["cooking"] + " " + EVERYDAY).split()
PHRASES = ("put the {} in a {}", "it is {} with some {}", "you can {} all of that", "then we {} on")


def prose(draw):
    phrases = (draw.choice(PHRASES).format(*draw.sample(NOUNS, 2)) for _ in range(20))
    return " ".join(phrases) + "."


def code(draw):
    lines = ("if ({} > {}[0]) {{ return; }}", "const {} = {}.get();", "{}({{ size: {} }});")
    return "\n".join(draw.choice(lines).format(*draw.sample(NOUNS, 2)) for _ in range(20))


def numbers(draw):
    return " ".join(f"{draw.random():.4f}" for _ in range(50))


def texts_of(make, count=100, seed=0):
    draw = random.Random(seed)
    return [make(draw) for _ in range(count)]


(TEXT,) = texts_of(prose, 1, seed=1)
SPLIT = TEXT.split()
JUNK = {
    "a loop: ": " ".join(SPLIT[:12] * 8),
    "a loop: 6": " ".join(SPLIT[:30] + SPLIT[25:30] * 12),
    "raw markup;": "".join(f'<li class="item">{word}</li>' for word in SPLIT[:50]),
    "raw markup; ": f"<!DOCTYPE html><html><body><p>{TEXT}</p></body></html>",
    "raw markup; d": json.dumps({"text": texts_of(prose, 1, seed=2)[0]}),
    "raw markup or code": texts_of(code, 1)[0],
    "word salad": " ".join(random.Random(0).sample(SPLIT, len(SPLIT))),
    "a number dump (100% digits)": texts_of(numbers, 1)[0],
    "a number dump (9": "oven flour " + texts_of(numbers, 1, seed=1)[0],
}


def test_each_kind_is_flagged_under_its_name():
    ranking = rank([*JUNK.values(), *texts_of(prose), "12", "?!"])
    reasons = {int(finding.id): finding.reason for finding in ranking.flagged}
    assert [reasons[row][: len(name)] for row, name in enumerate(JUNK)] == list(JUNK)
    assert sorted(reasons) == list(range(len(JUNK)))
    assert [skip.id for skip in ranking.skipped] == ["109", "110"]


def test_code_passes_in_a_corpus_of_code():
    ranking = rank([*texts_of(code, 60), JUNK["raw markup;"].replace("<li", "x = 1; <li")])
    assert not any("markup" in finding.reason for finding in ranking)


def test_numbers_stay_skipped_where_they_are_usual():
    ranking = rank(texts_of(prose, 20) + texts_of(numbers, 20))
    assert (len(ranking.flagged), len(ranking.skipped)) == (0, 20)
    assert "50% of the documents are number dumps" in ranking.remarks[0]


def test_by_group_a_group_of_code_passes():
    texts = texts_of(prose, 40) + texts_of(code, 6) + texts_of(numbers, 1)
    labels = ["prose"] * 39 + ["code"] * 6 + ["prose"] * 2
    texts[39], texts[0] = texts_of(code, 2, seed=3)[0], texts[39]
    assert flagged_ids(rank(texts, by=labels)) == {"45", "46"}


def test_junk_is_no_copy_of_the_text_that_it_was_made_from():
    padded = f"{TEXT} {' '.join(texts_of(numbers, 5))}"
    found = {finding.id: finding for finding in rank([padded, TEXT, *texts_of(prose, 30)])}
    assert (found["0"].outlier, found["1"].outlier, found["1"].duplicate_of) == (True, False, None)


def test_the_papers_methods_look_for_no_junk():
    ranking = rank([*texts_of(prose, 20), *texts_of(numbers, 1)], method="ngram")
    assert [skip.id for skip in ranking.skipped] == ["20"]


def test_a_detector_finds_junk_in_what_it_fits_and_in_new_texts():
    detector = Detector().fit([*texts_of(prose), *texts_of(numbers, 1)])
    assert detector.labels_.nonzero()[0].tolist() == [100]
    assert detector.predict([TEXT, "", *JUNK.values()]).tolist() == [0, 0] + [1] * len(JUNK)
    assert detector.predict(texts_of(numbers, 2)).tolist() == [1, 1]


def test_cleaning_drops_a_number_dump_and_every_output_shows_it(cli):
    texts = [*texts_of(prose, 20), *texts_of(numbers, 1)]
    Path("rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    outcome = cli("rank", "rows.jsonl", "--clean", "kept.jsonl", "--report", "report.html")
    assert "a number dump" in outcome.out
    assert len(Path("kept.jsonl").read_text().splitlines()) == 20
    assert "a number dump" in Path("report.html").read_text()
    assert "21" in json.loads(cli("rank", "rows.jsonl", "--pairs", "--format", "json").out)["ids"]


@pytest.mark.parametrize(
    "text", ["Write to <ann@example.org> or <bob@example.org>, <a@b.c>", "git add <file> <dir> <x>"]
)
def test_addresses_and_placeholders_are_no_tags(text):
    assert character_shares([text])["markup"] == 0


def test_shares_lie_between_0_and_1_for_any_characters():
    draw = random.Random(0)
    signs = '<>/{};="&a1 \n\0é中\ud800'
    texts = ["".join(draw.choices(signs, k=draw.randrange(2000))) for _ in range(100)]
    shares = character_shares([*texts, ""])
    assert all(0 <= shares[name].min() <= shares[name].max() <= 1 for name in ("markup", "code"))


@pytest.mark.parametrize("length", [40, 400, 4000])
def test_variety_estimates_the_share_of_distinct_runs(length):
    words = random.Random(length).choices(NOUNS, k=length)
    variety = min_hashes_of(tokenize([" ".join(words), " ".join(words * 4)])).variety
    assert variety == pytest.approx([1, 0.25], rel=0.35)
