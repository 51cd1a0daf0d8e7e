import random
import string

import pytest

from outliers.text.words.sketches import Sketch, SketchIndex, sketch_of

LINK = "our partner https://partner.example/"
NOTE = "Orders placed before noon are baked the same day and delivered by bicycle across town."


def passes(then, now):
    return Sketch.parse(sketch_of(then)).still_describes(Sketch.parse(sketch_of(now)))


def words(draw, count):
    return ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(count)]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("", ""),
        (LINK, "Our  PARTNER https://partner.example"),
        (f"{LINK} the mill mill.example", LINK),
        (NOTE, NOTE.replace("noon", "eleven").replace("bicycle", "van")),
        ("Updated Monday, March 3rd, 2025", "Updated Friday, April 22nd, 2026"),
        ("Stand: Montag, 3. März 2025", "Stand: Freitag, 22. Oktober 2026"),
        ("3 de marzo de 2025: cerrado", "22 de octubre de 2026: cerrado"),
        ("© 2025-01-02 Mill", "© 2026-11-12 Mill"),
    ],
)
def test_a_small_edit_or_a_new_date_passes(then, now):
    assert passes(then, now)


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("", "casino"),
        (NOTE, ""),
        (LINK, "our partner https://casino.example/"),
        (LINK, "cheap pills https://partner.example/"),
        ("bet365.example", "bet777.example"),
        ("http://192.0.2.1/", "http://192.0.2.2/"),
        (NOTE, f"{NOTE} pills.example"),
        ("Fresh bread daily | Harbour Street Bakery", "Buy viagra | Harbour Street Bakery"),
        ("毎朝焼きたてのパンをお届けします", "オンラインカジノの入金不要ボーナス"),
    ],
)
def test_other_words_or_a_new_host_do_not(then, now):
    assert not passes(then, now)


@pytest.mark.parametrize("links", [31, 32, 33, 500])
def test_one_more_link_shows_among_any_number(links):
    block = " ".join(f"shop shop{n}.example" for n in range(links))
    assert passes(block, block + " shop")
    assert not passes(block, block + " shop another.example")
    assert len(sketch_of(block)) < 200


@pytest.mark.parametrize("size", [40, 127, 128, 129, 400, 5000])
def test_a_text_of_any_size_may_gain_a_sentence_but_not_a_third(size):
    draw = random.Random(size)
    for _ in range(5):
        text = words(draw, size)
        then = " ".join(text)
        assert passes(then, " ".join(text[3:] + words(draw, 6)))
        assert not passes(then, " ".join(text + words(draw, size // 2)))
        assert not passes(then, " ".join(words(draw, 10)))
        assert len(sketch_of(then)) <= 342


def test_the_index_finds_what_comparing_with_each_finds():
    draw = random.Random(0)
    vocabulary = words(draw, 300)
    texts = [draw.sample(vocabulary, draw.choice([0, 2, 5, 10, 30, 200])) for _ in range(80)]
    earlier = {sketch_of(" ".join(text)) for text in texts}
    index, matches = SketchIndex(earlier), 0
    for text in texts:
        now = sketch_of(" ".join(text[1:] + words(draw, draw.choice([0, 1, 2, 7]))))
        expected = {s for s in earlier if Sketch.parse(s).still_describes(Sketch.parse(now))}
        assert set(index.find(now)) == expected
        matches += bool(expected)
    assert 20 < matches < 80


@pytest.mark.parametrize("damaged", ["A", "AAAA", "AAA.AAA", "AAA.", "a b", "é"])
def test_a_damaged_sketch_is_refused(damaged):
    with pytest.raises(ValueError):
        Sketch.parse(damaged)
