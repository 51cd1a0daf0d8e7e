import random
from types import SimpleNamespace

import numpy as np
import pytest

from outliers.errors import OutliersError
from outliers.jobs import filtering
from outliers.jobs.filtering import filter_results, filter_search
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain
from outliers.sources.search.entries import Search, entry_of
from outliers.sources.settings import Columns
from outliers.text.document import Document
from tests.jaguars import CATS, QUERY, REPLIES, RESULTS
from tests.passages import PASSWORDS, QUESTION, SOUPS, kept
from tests.topics import documents_on


def test_keeps_one_sense_and_a_hit_that_only_resembles_the_others():
    hits = filter_results(RESULTS, query=QUERY)
    assert {hit.index for hit in hits[:4]} == CATS
    assert CATS - {7} <= {hit.index for hit in hits if hit.keep} <= CATS
    assert [hit.relevance for hit in hits] == sorted((h.relevance for h in hits), reverse=True)


def test_reasons_use_the_words_as_they_were_written():
    reasons = {
        hit.index: hit.reason for hit in filter_results(RESULTS, query="Jaguars rainforests")
    }
    assert reasons[0].startswith('has "Jaguars" but lacks "rainforests"; speaks of "')
    assert '"rainforests"' in reasons[3]


def test_all_none_or_one_of_a_few_passages_may_be_relevant():
    assert kept(PASSWORDS, query=QUESTION) == {0, 1, 2, 3, 4}
    assert kept(SOUPS, query=QUESTION) == set()
    assert kept([*SOUPS, PASSWORDS[0]], query=QUESTION) == {5}
    assert kept([*PASSWORDS, SOUPS[0]], query=QUESTION) == {0, 1, 2, 3, 4}
    assert kept(PASSWORDS[:1], query=QUESTION) == {0}
    assert kept(SOUPS[:1], query=QUESTION) == set()
    assert filter_results([], query=QUESTION) == []


def test_neither_order_nor_copies_change_a_relevance():
    def by_url(results):
        return {results[h.index]["url"]: h.relevance for h in filter_results(results, query=QUERY)}

    chance = random.Random(1)
    for _ in range(10):
        mixed = RESULTS + chance.choices(RESULTS, k=12)
        chance.shuffle(mixed)
        assert by_url(mixed) == by_url(RESULTS)


@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        (
            "Zinsen Bank",
            "Die Banken erhöhen die Sparzinsen für ihre Kunden.",
            "Im Park steht ein Baum.",
        ),
        (
            "cafe de Paris",
            "Les meilleurs cafés de Paris sont ici.",
            "La météo annonce de la pluie.",
        ),
        (
            "кошки джунглей",
            "Эта кошка живёт в джунглях Амазонки.",
            "Новый автомобиль стоит дорого.",
        ),
        ("猫", "这只猫喜欢在阳光下睡觉。", "新款汽车的价格已经公布。"),
        ("東京の天気", "明日の東京の天気は晴れでしょう。", "新しい自動車が発売されました。"),
        ("The Who", "The Who played in Leeds in 1970.", "Bands played loudly in Leeds."),
        ("vitamin C site:example.org", "Oranges hold vitamin C.", "An example of a site."),
        ("intitle:oranges", "Oranges hold vitamin C.", "Intitle is an operator."),
        ("\x1b[1mcats\x1b[0m", "\x1b[32mCats\x1b[0m purr.", "\x1b[32mDogs\x1b[0m bark."),
        ("Apollo 13", "Apollo 13 turned back.", "Zeus ruled Olympus."),
    ],
)
def test_other_languages_and_awkward_queries(query, wanted, unwanted):
    assert kept([unwanted, wanted], query=query) == {1}


def test_a_dictionary_or_examples_replace_the_query_or_narrow_it(tmp_path):
    assert kept(PASSWORDS + SOUPS, dictionary="recipes") == {5, 6, 7, 8, 9}
    assert kept([SOUPS[0], RESULTS[7]], like=[RESULTS[i]["content"] for i in (1, 3, 5)]) == {1}
    (tmp_path / "wild.txt").write_text("predator\nprey\nhabitat\nrainforest\ncat\nspotted\n")
    assert kept(RESULTS, query="jaguar") >= {0, 1, 2, 3}
    assert CATS - {7} <= kept(RESULTS, query="jaguar", dictionary="wild.txt") <= CATS


def test_cut_offs():
    assert len(kept(RESULTS, query=QUERY, top=6)) == 6
    assert len(kept(RESULTS, query=QUERY, threshold=0)) == 8
    strict, lax = (kept(RESULTS, query=QUERY, sensitivity=s) for s in (1000, 0.001))
    assert strict < kept(RESULTS, query=QUERY) < lax


@pytest.mark.parametrize("method", ["adaptive", "paper", "ngram"])
def test_every_result_gets_one_verdict(method):
    results = [*RESULTS, "", None, {"url": None}, Document("d", "A jaguar is a big cat.")]
    hits = filter_results(results, query=QUERY, method=method)
    assert sorted(hit.index for hit in hits) == list(range(12))
    assert all(hit.reason and 0 <= hit.relevance <= 1 for hit in hits)
    assert not any(hit.keep for hit in hits if hit.index in (8, 9, 10))


def test_the_semantic_method_rescues_a_result_that_shares_no_word():
    def encode(texts):
        return np.array(
            [[1.0, 0.0] if "cat" in text or "lion" in text else [0, 1] for text in texts]
        )

    texts = ["Lions and lionesses hunt at dusk.", *SOUPS]
    search = Search("", "big cats", tuple(entry_of(text, 1, Columns()) for text in texts))
    hits = filter_search(search, Domain(encode=encode), RankOptions(method="semantic"))
    assert [hit.index for hit in hits if hit.keep] == [0]
    assert hits[0].reason.startswith("close in meaning")
    assert kept(texts, query="big cats") == set()


def test_results_without_any_words():
    assert kept(["", "?!"], query=QUERY) == set()


def test_a_whole_reply_brings_its_query():
    assert kept(REPLIES["brave"][0]) == kept(RESULTS, query=QUERY)


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (RESULTS, {}, "give a query"),
        (RESULTS, {"query": "?!"}, "holds no word"),
        (RESULTS, {"query": "cat", "threshold": 3}, "from 0 to 1"),
        ("a string", {"query": "cat"}, "must be a list"),
        ([3.5], {"query": "cat"}, "result 1 is float"),
        ([REPLIES["brave"][0]], {"query": "cat"}, "result 1 is a whole reply"),
        (SimpleNamespace(columns=["title"]), {"query": "cat"}, "pass its rows as dicts"),
        ({"data": {"found": RESULTS}}, {"query": "cat"}, "seems to be `data.found`"),
        ([{"data": RESULTS}], {"query": "cat"}, "result 1 is a reply of an unknown shape"),
        ({"detail": {"error": "Unauthorized"}}, {}, "reported an error: Unauthorized"),
    ],
)
def test_bad_input(results, options, message):
    with pytest.raises(OutliersError, match=message):
        filter_results(results, **options)


def test_a_wordy_query_finds_its_topic_in_a_long_list():
    cooking, sailing = documents_on("cooking", 15, 0, 40), documents_on("sailing", 55, 0, 40)
    wordy = "oven flour butter, by Escoffier"
    hits = filter_results(cooking + sailing, query=wordy)
    assert {hit.index for hit in hits[:15]} == set(range(15))
    assert 7 <= sum(hit.keep for hit in hits) <= 15
    assert kept(sailing, query=wordy) == set()


def test_a_reply_may_come_in_the_wrapper_of_elasticsearchs_client():
    reply = SimpleNamespace(body={"hits": {"hits": [{"_source": hit} for hit in RESULTS]}})
    assert kept(reply, query=QUERY) == kept(RESULTS, query=QUERY)


def test_the_limits_from_both_sides(monkeypatch):
    longest = "cat ".ljust(filtering.MAX_QUERY_LENGTH)
    assert kept(["A cat"], query=longest) == {0}
    with pytest.raises(OutliersError, match="over 10,000 characters"):
        kept(["A cat"], query=longest + "s")
    monkeypatch.setattr(filtering, "MAX_RESULTS", 8)
    assert kept(RESULTS, query=QUERY)
    with pytest.raises(OutliersError, match="may have 8 results, not 9"):
        kept([*RESULTS, "A cat"], query=QUERY)


def test_fields_are_read_five_levels_deep():
    result = {"a": {"b": {"c": {"d": {"e": "A big cat"}}}}}
    assert kept([result], query="cat") == {0}
    assert kept([{"deeper": result}], query="cat") == set()


FRAMEWORK = [
    "A model is the single source of information about your data. Each model maps to one table.",
    "To create a form from a model, name the model and its fields in the inner Meta class.",
    "The development server listens on the local network, and reloads when the code changes.",
    "Custom managers add table-level methods to a model, and may change its default queryset.",
    "After you change a model, make a migration and apply it to the database.",
    "An abstract model holds fields that several other models share.",
]


def test_a_shared_word_is_no_answer():
    hits = filter_results(FRAMEWORK, query="How do I train a neural network model?")
    assert not any(hit.keep for hit in hits)
    best, *_, worst = filter_results(FRAMEWORK, query="How do I build a form for a model?")
    assert (best.index, best.keep, worst.keep) == (1, True, False)


def test_a_list_with_a_subject_of_its_own_does_not_answer_by_one_word():
    offers = [
        f"Acme {colour} running shoes for {whom}. Light mesh upper, cushioned sole. Free delivery."
        for colour, whom in [("red", "men"), ("blue", "women"), ("black", "kids"), ("white", "men")]
    ]
    assert max(hit.relevance for hit in filter_results(offers, query="horse shoes")) < 0.2
    assert kept(offers, query="running shoes") == {0, 1, 2, 3}


@pytest.mark.parametrize("query", ["jaguar cat", "jaguar, the big cat", "jaguar the animal"])
def test_the_word_that_all_results_share_keeps_none_of_them(query):
    results = [
        {"title": "Jaguar cars", "content": "Luxury saloons. Find a dealer."},
        {"title": "Jaguar", "content": "A big cat that hunts its prey in the rainforest."},
        {"title": "Saving jaguars", "content": "Cats lose prey as the rainforest shrinks."},
    ]
    assert kept(results, query=query) == {1, 2}
    assert "big" not in query or filter_results(results, query=query)[0].index == 1


def test_word_vectors_know_related_words():
    texts = [*SOUPS, "The physician prescribed antibiotics for the patient's illness."]
    assert filter_results(texts, query="doctor medicine disease")[0].index == 5


def test_a_word_without_a_vector_still_decides():
    texts = ["Set zqxwv to on in the configuration.", *FRAMEWORK]
    assert kept(texts, query="What is zqxwv?") == {0}
    assert kept(texts, query="What is vwxqz?") == set()


def test_a_very_long_list_still_has_an_answer():
    sailing = documents_on("sailing", 1500, 0, 12)
    question = "How can users reset a lost password?"
    assert kept([*PASSWORDS, *sailing], query=question) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("library", ["pandas", "polars", "datasets"])
def test_frames_series_and_datasets(library):
    module = pytest.importorskip(library)
    columns = {"Chunk": [SOUPS[0], None, PASSWORDS[0]], "text": [PASSWORDS[1], "", SOUPS[1]]}
    frame = (
        module.Dataset.from_dict(columns) if library == "datasets" else module.DataFrame(columns)
    )
    if library == "pandas":
        frame.index = [30, 20, 10]
    assert kept(frame, query=QUESTION) == {0}
    assert kept(frame, query=QUESTION, text_column="chunk") == {2}
    assert kept(frame["Chunk"], query=QUESTION) == {2}
    with pytest.raises(OutliersError, match="no column 'body'; its columns are Chunk and text"):
        filter_results(frame, query=QUESTION, text_column="body")


def test_text_column_names_a_field_of_dicts_or_of_a_reply():
    rows = [{"text": SOUPS[0], "answer": PASSWORDS[0]}, {"text": PASSWORDS[0], "answer": SOUPS[0]}]
    assert kept(rows, query=QUESTION, text_column="answer") == {0}
    assert kept({"results": rows}, query=QUESTION, text_column="answer") == {0}
    with pytest.raises(OutliersError, match="no result has a field 'body'"):
        filter_results(rows, query=QUESTION, text_column="body")


@pytest.mark.parametrize(("query", "index"), [("C++", 0), ("c#", 1), ("F#", 2)])
def test_a_name_keeps_its_signs(query, index):
    texts = ["Templates in C++17.", "Generics in C#.", "F# has records.", "Oranges hold vitamin C."]
    hits = filter_results(texts, query=query)
    assert [hit.index for hit in hits if hit.keep] == [index]
    assert hits[0].reason == f'has "{query}"'


def test_a_commands_option_is_asked_for_and_an_excluded_word_is_not():
    texts = ["rm removes a file.", "rm -rf deletes a folder.", "ls lists a folder."]
    best = filter_results(texts, query="rm -rf")[0]
    assert best.index == 1 and '"rf"' in best.reason
    assert filter_results(texts, query="rm -folder") == filter_results(texts, query="rm")


def test_objects_are_read_by_their_attributes():
    texts = [*SOUPS, *PASSWORDS]
    expected = filter_results(texts, query=QUESTION)
    documents = [SimpleNamespace(page_content=text, metadata={}) for text in texts]
    assert filter_results(documents, query=QUESTION) == expected
    chunks = [SimpleNamespace(chunk=text) for text in texts]
    assert filter_results(chunks, query=QUESTION, text_column="chunk") == expected
    with pytest.raises(OutliersError, match="no scores or ids beside them"):
        filter_results([(document, 0.5) for document in documents], query=QUESTION)


def test_rows_may_name_their_query_as_they_do_in_a_file():
    rows = [{"Query": QUESTION, "text": text} for text in [*SOUPS, *PASSWORDS]]
    assert filter_results(rows) == filter_results(rows, query=QUESTION)
    with pytest.raises(OutliersError, match="of 2 queries"):
        filter_results([*rows, {"query": "soup", "text": SOUPS[0]}])
    assert filter_results(rows, like=SOUPS)[0].index < len(SOUPS)
