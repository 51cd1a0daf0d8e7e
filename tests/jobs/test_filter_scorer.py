import math
import random
from collections import UserList
from pathlib import Path

import numpy as np
import pytest

from outliers import OutliersError, filter_results
from tests.passages import PASSWORDS, QUESTION, SOUPS, kept

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXTS = SOUPS + PASSWORDS[:2]


def giving(scores):
    return lambda query, texts: scores


def test_it_is_called_once_with_every_text_in_order():
    calls = []

    def scorer(query, texts):
        calls.append((query, list(texts)))
        texts.clear()
        return [0.9, 0.9, 0.1, 0.9]

    results = [" A text\n", {"title": "Title", "content": "Body"}, " A text\n", None]
    assert kept(results, query="text?", scorer=scorer) == {0, 1}
    assert calls == [("text?", [" A text\n", "Title\nBody", " A text\n", ""])]
    assert filter_results([], query="text", scorer=scorer) == [] and len(calls) == 1


@pytest.mark.parametrize(
    ("good", "bad"), [(6, -8), (0.9, 0.1), (0.8, 0.2), (1, 0), (True, False), (95, 10), (-20, -90)]
)
def test_a_sure_scorer_overrules_the_words(good, bad):
    scores = [good, bad, good, bad, bad, bad, bad]
    hits = filter_results(TEXTS, query=QUESTION, scorer=giving(scores))
    assert [hit.index for hit in hits if hit.keep] == [0, 2]
    assert hits[0].reason.startswith(f'scored {float(good):g}; lacks "')
    assert kept(TEXTS, query="big cats", scorer=giving(scores)) == {0, 2}


def test_it_may_keep_all_or_none():
    for high, low in ((0.97, 0.01), (0.9, 0.1)):
        assert len(kept(SOUPS, query=QUESTION, scorer=giving([high] * 5))) == 5
        assert kept(PASSWORDS, query=QUESTION, scorer=giving([low] * 5)) == set()
    assert kept(PASSWORDS, query=QUESTION, scorer=giving([-9, -10, -11, -10, -11])) == set()
    # On a scale with no known middle, the words say whether the list holds an answer.
    sums = giving([7.1, 6.4, 6.0, 5.2, 4.9])
    assert kept(SOUPS, query=QUESTION, scorer=sums) == set()
    assert kept(PASSWORDS, query=QUESTION, scorer=sums) >= {0, 1, 2}


def test_the_order_is_the_scorers_on_any_scale():
    chance = random.Random(0)

    def relevances(scores):
        hits = filter_results(PASSWORDS + SOUPS, query=QUESTION, scorer=giving(scores))
        assert [hit.index for hit in hits] == np.argsort(-scores, kind="stable").tolist()
        assert all(0 < hit.relevance <= 1 and hit.keep == (hit.relevance >= 0.5) for hit in hits)
        return [hit.relevance for hit in hits]

    for _ in range(10):
        logits = np.array([-9.0, *(chance.uniform(-9, 9) for _ in range(9))])
        assert relevances(1 / (1 + np.exp(-logits))) == pytest.approx(relevances(logits), abs=1e-3)
        for other in (logits * 1e307, logits / 100, logits - 500):
            assert relevances(other) == pytest.approx(relevances(logits + 50), abs=1e-3)


def test_large_scores_are_no_logits():
    assert 1 in kept(SOUPS[:3], query=QUESTION, scorer=giving([20, 1.1, -1]))
    assert 1 not in kept(SOUPS[:3], query=QUESTION, scorer=giving([20.1, 1.1, -1]))


def test_cut_offs_and_a_dictionary_still_apply():
    scorer = giving([5, 6, -6, -7, -8, 7, -9])
    assert kept(TEXTS, query="food", scorer=scorer) == {0, 1, 5}
    assert kept(TEXTS, query="food", scorer=scorer, top=1) == {5}
    assert len(kept(TEXTS, query="food", scorer=scorer, threshold=0)) == 7
    assert kept(TEXTS, query="food", scorer=scorer, dictionary="recipes") == {0, 1}


@pytest.mark.parametrize("wrap", [tuple, iter, UserList, np.float32, lambda s: np.array([s]).T])
def test_scores_may_come_in_any_sequence(wrap):
    assert kept(SOUPS[:2], query="soup", scorer=giving(wrap([-9, 9]))) == {1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scorer": "bge-reranker"}, "is str, not a function"),
        ({"scorer": giving([1, 2]), "method": "semantic"}, "give one of them"),
        ({"scorer": giving([1, 2]), "query": "", "dictionary": "recipes"}, "needs a query"),
        ({"scorer": giving([1])}, "returned 1 score for 2 texts"),
        ({"scorer": giving(None)}, "returned None for 2 texts"),
        ({"scorer": giving([[0.1, 0.9], [0.8, 0.2]])}, r"the shape \(2, 2\)"),
        ({"scorer": giving([{"score": 1}, {"score": 2}])}, "a number for each text, not"),
        ({"scorer": giving({0: 1, 1: 2})}, "a number for each text, not"),
        ({"scorer": giving([1, math.nan])}, "nan for the text at index 1"),
    ],
)
def test_a_wrong_scorer_gets_a_clear_error(options, message):
    with pytest.raises(OutliersError, match=message):
        filter_results(SOUPS[:2], **{"query": "soup"} | options)


def test_a_real_cross_encoder():
    """Run it in an environment of its own: that library and `semantic` disagree on tokenizers."""
    library = pytest.importorskip("sentence_transformers")
    config = pytest.importorskip("huggingface_hub").try_to_load_from_cache(
        CROSS_ENCODER, "config.json"
    )
    if not config:
        pytest.skip("the model is not downloaded")
    model = library.CrossEncoder(str(Path(config).parent))

    def logits(query, texts):
        return model.predict([(query, text) for text in texts], convert_to_tensor=True)

    answer = "Lions, tigers and leopards are the largest felines."
    texts = [*TEXTS, answer]
    for scorer in (logits, lambda query, texts: logits(query, texts).sigmoid()):
        assert kept(texts, query="Which are the biggest cats?", scorer=scorer) == {7}
        assert kept(texts, query=QUESTION, scorer=scorer) == {5, 6}
        assert kept(texts, query="How do I train a neural network model?", scorer=scorer) == set()
