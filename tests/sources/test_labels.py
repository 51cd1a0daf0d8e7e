import random
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.sources.label_matching import match_labels
from outliers.sources.labels import Labels, read_labels
from outliers.sources.qrels import read_qrels
from outliers.sources.search.reading import read_results
from outliers.sources.search.topics import read_queries
from outliers.sources.settings import Columns
from outliers.text.document import Document


def labels_in(text, name="labels.csv"):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return read_labels(name).is_outlier


@pytest.mark.parametrize(
    "text",
    [
        "id,outlier\na,1\nb,0\n",
        "\ufeffReviewed pages\r\n\r\nID;Outlier;Note\r\na;Yes;odd\r\n;;\r\nb;NO;\r\nc;;later\r\n",
        "id,outlier\na,1\nb,0\nTotal,1\n",
        "note,id,outlier\nodd,a,1\n,b,0\nGrand total:,,=SUM(C2:C3)\n",
        "outlier\turl\nTRUE\ta\nFALSE\tb\n",
        "Page;Is spam?\na;yes\nb;no\n",
        "filename,label\na,Outlier\nb,ok\nc,\n",
        "id,is_outlier\na,1.0\nb,0.0\na,1E+00\n",
        '{"id": "a", "outlier": true}\n{"id": "b", "outlier": 0}\n{"id": "c"}\n',
    ],
)
def test_tables_as_people_save_them(text):
    assert labels_in(text) == {"a": True, "b": False}


@pytest.mark.parametrize(
    "text",
    [
        "7\nhttps://x.org/a,b\nTotal: 2\n",
        "# odd\nid\n7\n\nhttps://x.org/a,b",
        '["https://x.org/a,b", 7.0]',
    ],
)
def test_a_bare_list_names_the_outliers(text):
    assert labels_in(text, "odd.txt") == {"7": True, "https://x.org/a,b": True}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no labels"),
        ("id,outlier\n", "holds no labels"),
        ("a,1\nb,0\n", "has no header"),
        ("id,label\na,1\n", "line 2: the column 'label' holds '1'; write outlier or ok"),
        ("id,relevant\na,1\n", "id and outlier, not id and relevant"),
        ("id,outlier\na,1\nb,-1\n", "line 3: outlier is 1 or 0, yes or no, not '-1'"),
        ("id,outlier\na,1\na,0\n", "line 3: a is labelled both ways"),
        ("id,outlier\na,1\n,0\n", "line 3: this label has no id"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(OutliersError, match=cause):
        labels_in(text)


@pytest.mark.parametrize(
    ("label", "id"),
    [
        ("a.html", "folder/a.html"),
        ("folder/a.html", "a.html"),
        ("./folder/a.html", "folder\\a.html"),
        ("a.html", "http://127.0.0.1:8000/a.html"),
        ("x.org/café", "https://x.org/caf%C3%A9/"),
    ],
)
def test_a_label_finds_its_document_under_another_spelling(label, id):
    truth = match_labels(Labels("labels", {label: True}), ["folder/data.html", id])
    assert truth.is_outlier == {id: True, "folder/data.html": False}


def test_a_label_that_fits_two_documents_labels_neither():
    ids = ["x/a.html", "y/a.html", "x/b.html", "x/c.html"]
    truth = match_labels(Labels("labels", dict.fromkeys(["a.html", "b.html", "z"], True)), ids)
    assert truth.is_outlier == {"x/b.html": True, "x/c.html": False}
    assert (truth.ambiguous, truth.unmatched) == (("a.html",), ("z",))
    assert truth.unlabelled == ("x/a.html", "y/a.html")


def test_an_exact_id_wins_and_two_labels_do_not_share_a_document():
    labels = Labels("labels", {"x/a": False, "a": True, "old/b": True, "new/b": False})
    truth = match_labels(labels, ["x/a", "b"])
    assert truth.is_outlier == {"x/a": False}
    assert truth.ambiguous == ("a", "old/b", "new/b")


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_labels, "id,outlier\na,1\nb,0\n"),
        (read_qrels, "1 0 a 1\n1 0 b 0\n"),
        (read_qrels, "qid\tdocno\trel\n1\ta\t2\n"),
        (read_queries, "<top><num>1</num><title>cat</title></top>"),
        (lambda path: read_results(path, Columns(), [Document("a", "cat")]), "1 Q0 a 1 2.5 run\n"),
    ],
)
def test_a_damaged_file_is_read_or_refused(read, text):
    draw, outcomes = random.Random(0), set()
    junk = ["", "\n", "\t", ",", '"', "#", "<", "{", "²", "\0", "nan", "1e999", "9" * 5000]
    for _ in range(100):
        place = draw.randrange(len(text))
        damaged = text[:place] + draw.choice(junk) + text[place + draw.randint(0, 6) :]
        Path("damaged").write_text(damaged, encoding="utf-8")
        try:
            outcomes.add(bool(read("damaged")))
        except OutliersError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
