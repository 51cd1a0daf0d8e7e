import random

from outliers.watching.changes import alignment
from outliers.watching.changes.word_diffs import DiffLine, DiffPart, word_diff


def side(lines, hidden):
    texts = ("".join(one.text for one in line.pieces if one.kind != hidden) for line in lines)
    return [text for text in texts if text]


def test_only_the_changed_word_is_marked():
    old = ["a", "b", "c", "It costs $19.99 today.", "d", "e"]
    lines = word_diff(old, [line.replace("19.99", "18.99") for line in old])
    assert (lines[0], lines[-1]) == (DiffLine(skipped=2), DiffLine(skipped=1))
    assert lines[2].pieces[1:3] == (DiffPart("removed", "19.99 "), DiffPart("added", "18.99 "))
    assert word_diff(old, old) == []


def test_chinese_differs_by_character():
    assert DiffPart("added", "二") in word_diff(["价格一百元"], ["价格二百元"])[0].pieces


def test_both_texts_can_be_read_back_from_the_diff():
    chance = random.Random(4)
    for _ in range(300):
        old, new = (
            [
                " ".join(chance.choices(["a", "b,", "c_d", "1.5", "字"], k=chance.randint(1, 4)))
                for _ in range(chance.randint(1, 8))
            ]
            for _ in range(2)
        )
        if lines := word_diff(old, new, context=99):
            assert (side(lines, "added"), side(lines, "removed")) == (old, new)


def test_long_sequences_are_aligned_piecewise_without_inventing_matches(monkeypatch):
    monkeypatch.setattr(alignment, "_MAX_CELLS", 25)
    chance = random.Random(6)
    for _ in range(200):
        old, new = (chance.choices(range(30), k=chance.randint(0, 40)) for _ in range(2))
        rebuilt = list(old)
        for removed, added in reversed(alignment.hunks(old, new)):
            rebuilt[removed.start : removed.stop] = new[added.start : added.stop]
        assert rebuilt == new
