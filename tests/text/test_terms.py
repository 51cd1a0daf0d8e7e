import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from nltk.stem import PorterStemmer

from outliers import Document
from outliers.text.batches import Reading, read_batch
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.language import UNKNOWN, detect_language, language_code
from outliers.text.words.splitting import split_words
from outliers.text.words.stop_words import stop_words
from outliers.text.words.terms import FORM, count_terms
from outliers.text.words.tokens import NO_RUN, joined, tokenize

PIECES = [
    "Word",
    "café",
    "cafe\u0301",
    "İz",
    "don’t",
    "x2y",
    "天气很好",
    "—",
    "\ud800",
    "\0",
    "a" * 41,
    "abcdefgh",
    "a" * 8,
    "Ёж",
    " ",
    " ",
    "\n",
    "\xa0",
    "\x85",
]


def words_of(tokens):
    words = tokens.lexicon.words()
    return [[words[n] for n in tokens.numbers[a:b]] for a, b in pairwise(tokens.offsets)]


def random_texts(seed):
    draw = random.Random(seed)
    return [
        "".join(draw.choices(PIECES, k=draw.randint(0, 25))) for _ in range(draw.randint(1, 12))
    ]


def test_stems_equal_those_of_nltk():
    words = [word for word in word_frequencies("en") if word not in stop_words("en")][:9000]
    oracle = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    assert Analyzer().stems(words) == [oracle.stem(word) for word in words]
    assert Analyzer(engine="nltk").stems(words[:500]) == Analyzer().stems(words[:500])


def test_stop_words_go_and_topic_words_stay():
    assert Analyzer().terms("The computers of 3 universities' research") == [
        "comput",
        "univers",
        "research",
    ]


def test_unspaced_scripts_give_pairs_of_characters():
    assert split_words("天气很好，用Python写") == ["天气", "气很", "很好", "用", "python", "写"]


@pytest.mark.parametrize("seed", range(25))
def test_the_fast_tokenizer_gives_the_same_words(seed):
    texts, more = random_texts(seed), random_texts(-seed - 1)
    tokens = tokenize(texts)
    assert words_of(tokens) == list(map(split_words, texts))
    assert words_of(joined([tokens, tokenize(more)])) == list(map(split_words, texts + more))
    rows = np.arange(len(texts))[::-2]
    assert words_of(tokens.take(rows).compacted()) == [split_words(texts[row]) for row in rows]


def test_counts_hold_both_views():
    terms = count_terms(tokenize(["You managed and manage teams", "the team"]), Analyzer())
    first = {key: n for key, n in zip(terms.keys, terms.counts.toarray()[0], strict=True) if n}
    forms = Counter(FORM + word for word in ["you", "managed", "and", "manage", "teams"])
    assert first == {"manag": 2, "team": 1} | forms


def test_language_detection_survives_any_characters():
    assert (
        detect_language("Das Wetter ist heute\x01 sehr schön \ud800 und wir gehen hinaus.") == "de"
    )
    assert detect_language("12 34") == UNKNOWN
    assert [language_code(name) for name in ("German", "pt-BR", "ZH")] == ["de", "pt", "zh"]


def test_english_is_told_by_its_commonest_words_but_not_from_a_quoted_title():
    english = "The pears that you pick from the tree are not ripe, and this is the reason. " * 2
    german = 'Gestern haben wir im Kino "The Good, the Bad and the Ugly" gesehen, es war schön.'
    batch = read_batch([Document("a", english), Document("b", german)], Reading())
    assert [page.language for page in batch.pages] == ["en", "de"]


def test_a_run_of_words_has_one_hash_and_stays_within_its_text():
    hashes = tokenize(["a b c d e", "", "a b", "x a b c d", "b a c d"]).shingles(4)
    assert np.flatnonzero(hashes != NO_RUN).tolist() == [0, 1, 7, 8, 12]
    assert hashes[0] == hashes[8] != hashes[12]


@pytest.mark.parametrize("seed", range(5))
def test_taking_rows_gives_what_counting_them_does(seed):
    draw = random.Random(seed)
    words = split_words("the you manage managed managing team teams of garden gardens é run ran")
    tokens = tokenize(" ".join(draw.choices(words, k=draw.randint(1, 6))) for _ in range(12))
    rows = np.array(draw.sample(range(12), 3))
    taken = count_terms(tokens, Analyzer()).take(rows)
    counted = count_terms(tokens.take(rows).compacted(), Analyzer())
    assert (taken.keys, taken.stems, taken.words) == (counted.keys, counted.stems, counted.words)
    for name in ("is_stop_word", "word_stems"):
        assert np.array_equal(getattr(taken, name), getattr(counted, name))
    for name in ("counts", "word_counts"):
        assert np.array_equal(getattr(taken, name).toarray(), getattr(counted, name).toarray())
