import random

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.passages import WIDTH, telling_passage


def shown(blocks, words, language="en"):
    pieces = telling_passage(blocks, words, Analyzer.of(language))
    return "".join(f"[{text}]" if marked else text for text, marked in pieces)


def test_whole_words_are_marked_in_any_form():
    passage = shown(["Nursing", "You'll see young nurses."], ["nurse", "you"])
    assert passage == "[Nursing] · [You'll] see young [nurses]."


def test_different_words_count_for_more_than_one_word_repeated():
    filler = "plain words " * 60
    passage = shown(["cake " * 9 + filler + "lemon cake " + filler], ["lemon", "cake"])
    assert passage.startswith("… ") and passage.endswith(" …")
    assert "words [lemon] [cake] plain" in passage


def test_text_without_spaces_is_marked_within_its_runs():
    passage = shown(["今日は天気予報を見た"], ["天気", "気予"], "ja")
    assert passage == "今日は[天気][予]報を見た"


def test_a_passage_is_a_short_stretch_of_the_text_and_shows_a_word_if_there_is_one():
    chance = random.Random(0)
    vocabulary = ["oak", "été", "x" * 70, "日本語", "(elm)", "1.5", "fir,"]
    for _ in range(200):
        text = " ".join(chance.choices(vocabulary, [1, 9, 3, 5, 1, 9, 9], k=chance.randint(1, 150)))
        pieces = telling_passage([text], ["oak", "elm"], Analyzer())
        passage = "".join(piece.text for piece in pieces).strip("… ")
        assert passage in text and 0 < len(passage) <= WIDTH
        assert any(piece.marked for piece in pieces) == ("oak" in text or "elm" in text)
