import random
from pathlib import Path

import pytest

from outliers import Dictionary, OutliersError, rank
from outliers.jobs.dictionary import contents_of
from outliers.ranking.dictionary import counting
from tests.topics import documents_on

FORMAT_1 = Path(__file__).parent.parent / "formats" / "dictionary-1.txt"


def typed(content, encoding="utf-8"):
    Path("mine.txt").write_bytes(content.encode(encoding))
    return Dictionary.load("mine.txt")


def test_terms_are_indexed_by_length_and_long_ones_are_kept():
    dictionary = Dictionary.build(
        ["An ox saw the oven and a pneumonoultramicroscopic speck"], language="en"
    )
    index = contents_of(dictionary).terms
    assert {length: sorted(stems) for length, stems in index.by_length.items()} == {
        2: ["ox"], 3: ["saw"], 4: ["oven"], 5: ["speck"], 22: ["pneumonoultramicroscop"],
    }  # fmt: skip


def test_saving_changes_no_ranking_and_stems_nothing_twice():
    built = Dictionary.build([*documents_on("cooking", 20, 1), "The university has an oven"])
    built.save("saved.txt")
    loaded = Dictionary.load("saved.txt")
    assert "universities" in loaded
    documents = documents_on("cooking", 20) + documents_on("finance", 2)
    assert rank(documents, dictionary=loaded) == rank(documents, dictionary=built)


def test_a_file_of_format_1_opens():
    dictionary = Dictionary.load(FORMAT_1)
    assert (dictionary.language, len(dictionary)) == ("en", 6)
    assert contents_of(dictionary).terms.find(["bake"])[0][:4] == ("bake", "baking", 2, 2)
    assert "saffron" in dictionary


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("baking\novens\ncafé\n", "utf-8"),
        ("Word\r\n\r\nBaking\r\n# mine\r\nOVENS  # both kinds\r\nCafé", "utf-8-sig"),
        ('"baking"; "ovens"; "café"', "utf-16"),
        ("term,count\nbaking,3\novens,2\ncafé,1\n", "utf-8"),
        ("\x1b[01;32mbaking\x1b[m\x1b[K\n\x1b[1movens\x1b(B\x1b[0m\ncafé", "utf-8"),
        (
            "My export\nKeyword;Volume;Bid\nbaking;9;High\novens;2;Low\ncafé;1;Low\nTotal;12",
            "utf-8",
        ),
        ("```text\nbaking\novens\ncafé\n```", "utf-8"),
        ("1. baking\n2. the ovens\n- café", "utf-8"),
    ],
)
def test_a_typed_list_works_as_it_is(content, encoding):
    dictionary = typed(content, encoding)
    assert len(dictionary) == 3
    assert all(word in dictionary for word in ("baked", "oven", "café"))
    dictionary.save("again.txt")
    assert len(Dictionary.load("again.txt")) == 3


def test_a_file_in_the_working_folder_wins_over_a_bundled_name():
    assert len(Dictionary.load("resumes.txt")) == len(Dictionary.load("resumes")) > 500
    Path("resumes.txt").write_text("oven\n")
    assert len(Dictionary.load("resumes.txt")) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no words"),
        ("# a comment\n123\n", "holds no words"),
        ("\0\1\2\0" * 50, "not a text file"),
        ("http://127.0.0.1/a\nhttp://127.0.0.1/b\n", "--like"),
        ('[{"word": "oven"}]', "markup"),
        ("{\\rtf1\\ansi oven}", "plain text"),
        ("# outliers-dictionary: 2\noven\n", "upgrade"),
        (FORMAT_1.read_text().replace("\t2\t2\t", "\t2\t9\t"), "line 9"),
        (FORMAT_1.read_text().replace("porter", "lancaster"), "unknown stemming"),
    ],
)
def test_a_bad_dictionary_is_named(content, message):
    with pytest.raises(OutliersError, match=message):
        typed(content)


def test_a_missing_dictionary_lists_the_bundled_ones():
    with pytest.raises(OutliersError, match=r"web-mining\.txt"):
        Dictionary.load("absent")


def test_a_damaged_file_ranks_or_is_refused():
    draw, original = random.Random(0), FORMAT_1.read_text()
    documents, outcomes = documents_on("cooking", 6), set()
    for _ in range(150):
        place = draw.randrange(len(original))
        junk = draw.choice(
            ["", "\n", "\t", "#", "²", "-1", "nan", "9" * 400, "1e999", ":", "[terms]"]
        )
        try:
            dictionary = typed(original[:place] + junk + original[place + draw.randint(0, 8) :])
            outcomes.add(all(f.score == f.score for f in rank(documents, dictionary=dictionary)))
        except OutliersError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_a_list_that_starts_with_a_columns_name_is_not_a_table():
    assert len(typed("keyword, index, crawler\nquery, rank, snippet\n")) == 6


def test_a_list_of_words_in_python_equals_a_typed_file():
    documents = documents_on("cooking", 12) + documents_on("finance", 2)
    given = Dictionary(["Ovens", "flour and butter"])
    assert rank(documents, dictionary=given) == rank(
        documents, dictionary=typed("oven flour butter")
    )
    for wrong in ("resumes.txt", documents, [], None):
        with pytest.raises(OutliersError, match="list of"):
            Dictionary(wrong)


@pytest.mark.parametrize(("most", "has_rarest"), [(3, True), (2, False)])
def test_past_its_limit_a_dictionary_keeps_the_commonest_terms(monkeypatch, most, has_rarest):
    monkeypatch.setattr(counting, "MAX_TERMS", most)
    dictionary = Dictionary.build(["oven oven flour", "flour oven saffron"], language="en")
    assert (len(dictionary), "saffron" in dictionary) == (most, has_rarest)


def test_showing_a_typed_list_names_the_words_that_do_nothing(cli):
    typed("the oven\nC++\n")
    shown = cli("dict", "show", "mine.txt")
    assert "has 1 term from a typed list" in shown.out
    assert "the and c" in shown.err
