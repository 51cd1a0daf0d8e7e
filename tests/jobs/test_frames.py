"""Ranking frames and datasets, with the user's own embeddings or without."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone

from outliers import Detector, Dictionary, Document, OutliersError, rank
from outliers.runtime import local_batches
from tests.topics import documents_on, flagged_ids

TEXTS = [one.text for one in documents_on("cooking", 20) + documents_on("finance", 1)]
COLUMNS = {"review": [*TEXTS, None], "stars": list(range(22))}
TABLES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "dataset": datasets.Dataset.from_dict}
ALIKE = [one.text for one in documents_on("cooking", 40)]


def embeddings(size=32):
    """Only the embeddings set the first row apart."""
    rows = np.random.default_rng(0).normal(size=(len(ALIKE), size)) + 1
    rows[0] *= -1
    return rows


def verdicts(ranking):
    return [(finding.id, finding.score, finding.reason) for finding in ranking]


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_frame_or_its_column_ranks_as_the_list_does(table):
    frame, expected = table(COLUMNS), verdicts(rank(TEXTS))
    for ranking in rank(frame, text_column="review"), rank(frame["review"]):
        assert verdicts(ranking) == expected
        assert [(skip.id, skip.kind) for skip in ranking.skipped] == [("21", "empty")]
    guessed = rank(frame)
    assert (guessed[0].fields, guessed.remarks) == (
        {"stars": 20},
        ("Took the text from the column 'review'.",),
    )
    detector = clone(Detector(text_column="review")).fit(frame)
    assert detector.labels_.nonzero()[0].tolist() == [20]
    assert detector.predict(frame["review"])[20] == detector.predict(TEXTS)[20] == 1


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(range(100, 78, -1), name="key"),
        pd.date_range("2020-01-01", periods=22),
        pd.MultiIndex.from_product([["a", "b"], range(11)]),
    ],
)
def test_to_pandas_joins_the_frame(index):
    frame = pd.DataFrame(COLUMNS | {"id": 7, "score": 1.5}, index=index)
    frame.iloc[3, 0] = TEXTS[1]
    joined = frame.join(rank(frame, text_column="review").to_pandas())
    assert joined[joined["outlier"]]["review"].tolist() == TEXTS[-1:]
    assert joined["ranking_score"].idxmax() == index[20]
    assert joined["duplicate_of"].dropna().tolist() == [index[1]]
    assert joined["skipped"].iloc[-1] == "empty"
    assert joined["rank"].isna().tolist() == [False] * 21 + [True]
    assert rank(frame["review"]).to_pandas().index.equals(index)


def test_to_pandas_of_a_list_and_of_documents():
    assert rank(TEXTS).to_pandas()["outlier"].tolist() == [False] * 20 + [True]
    documents = [Document(f"d{n}", text, fields={"rank": n}) for n, text in enumerate(TEXTS)]
    table = rank(documents).to_pandas()
    assert (table.index[0], table["rank"].iloc[0], table["input_rank"].iloc[0]) == ("d20", 1, 20)


def test_a_suggestion_has_the_type_of_the_labels():
    texts = TEXTS[:20] + [one.text for one in documents_on("finance", 20)]
    frame = pd.DataFrame({"text": texts, "label": [1] + [0] * 19 + [1] * 20})
    for by in "label", frame["label"], frame["label"].to_numpy():
        suggested = rank(frame, by=by).to_pandas()["suggested"]
        assert suggested.dropna().to_dict() == {0: 0}
        assert type(suggested[0]) is int


def test_columns_may_be_numbers_and_a_list_of_labels_may_hold_na():
    frame = pd.DataFrame(zip(["a", "b"] * 10 + [pd.NA], TEXTS, strict=True)).convert_dtypes()
    for by in 0, frame[0].tolist():
        assert "1 document has no label" in rank(frame, text_column=1, by=by).remarks[0]


def test_a_notebook_shows_a_table_in_which_texts_stay_text():
    frame = pd.DataFrame({"text": [*TEXTS[:20], "$5 <script>alert(1)</script> " + TEXTS[20]]})
    page = pickle.loads(pickle.dumps(rank(frame.set_axis(range(50, 71)))))._repr_html_()
    assert page.count("<tr>") == 21
    assert ">70<" in page and "&lt;script&gt;" in page and "<script" not in page
    assert "1 outlier among 21 documents" in page


def test_examples_may_be_a_frame():
    frame = pd.DataFrame(COLUMNS)
    assert flagged_ids(rank(frame, text_column="review", like=frame[:15])) == {"20"}
    assert "oven" in Dictionary.build(frame["review"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rank(pd.DataFrame(COLUMNS), text_column="txt"), "columns are review and stars"),
        (lambda: rank(pd.DataFrame({"a": [1], "b": [2]})), "no column of text"),
        (lambda: rank(pd.DataFrame({"url": ["http://127.0.0.1/"]})), "fetch URLs with load"),
        (lambda: rank(pd.DataFrame({"text": []})), "got 0 documents"),
        (lambda: rank(pd.DataFrame()), "no column of text"),
        (lambda: rank(TEXTS, text_column="text"), "goes with a frame"),
        (lambda: Detector().fit(pd.DataFrame(COLUMNS)), "name it with text_column="),
    ],
)
def test_a_wrong_frame_is_refused(call, message):
    with pytest.raises(OutliersError, match=message):
        call()


def test_no_frame_library_and_no_model_is_loaded():
    code = (
        "import sys, json, outliers; texts = json.load(sys.stdin);"
        "outliers.rank(texts, embeddings=[[n, 1] for n in range(len(texts))]);"
        "sys.exit(sorted({'pandas', 'polars', 'datasets', 'onnxruntime'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", code], input=json.dumps(TEXTS), text=True)
    assert run.returncode == 0


def test_own_embeddings_decide_where_words_cannot_in_any_form_and_scale():
    ranking = rank(ALIKE, embeddings=embeddings())
    assert (ranking.method, ranking[0].id, ranking[0].fields) == ("semantic", "0", {})
    assert rank(ALIKE)[0].id != "0"
    columns = {"text": ALIKE, "vector": embeddings().tolist()}
    for given in (
        rank(ALIKE, embeddings=embeddings() * 1024, method="semantic"),
        rank(iter(ALIKE), embeddings=embeddings().tolist()),
        rank(ALIKE, embeddings=pd.DataFrame(embeddings())),
        *(rank(table(columns), embeddings="vector") for table in TABLES.values()),
        *(rank(ALIKE, embeddings=table(columns)["vector"]) for table in TABLES.values()),
    ):
        assert list(given) == list(ranking)


def test_embeddings_stay_with_their_rows_past_skips_and_in_workers(monkeypatch):
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 10)
    vectors = np.vstack([np.full(32, np.nan), embeddings()])
    assert rank(["", *ALIKE], embeddings=vectors, jobs=2)[0].id == "1"


def test_embeddings_tell_groups_apart():
    vectors = embeddings()
    vectors[20:] *= -1
    ranking = rank(ALIKE, by=["a"] * 20 + ["b"] * 20, embeddings=vectors)
    assert [(one.id, one.suggested) for one in ranking.flagged] == [("0", "b")]


def test_a_detector_needs_the_embeddings_that_it_was_fitted_with():
    detector = Detector().fit(ALIKE[1:], embeddings=embeddings()[1:])
    assert detector.decision_function(ALIKE, embeddings=embeddings()).argmax() == 0
    with pytest.raises(OutliersError, match="of 32 numbers, but got no embeddings"):
        detector.predict(ALIKE)
    with pytest.raises(OutliersError, match="but got embeddings of 8 numbers"):
        detector.predict(ALIKE, embeddings=embeddings(8))


def spoiled(cell):
    return [*embeddings().tolist()[:-1], cell]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"embeddings": embeddings()[:5]}, "got 5 embeddings for 40 documents"),
        ({"embeddings": embeddings(64).T}, "got 64 embeddings for 40 documents"),
        ({"embeddings": np.ones(40)}, r"shape \(40,\)"),
        ({"embeddings": np.ones((40, 2, 3))}, r"shape \(40, 2, 3\)"),
        ({"embeddings": np.ones((40, 1))}, "one list of 2 to 16,384 numbers"),
        ({"embeddings": np.ones((40, 16_385))}, "one list of 2 to 16,384 numbers"),
        ({"embeddings": spoiled([np.nan] * 32)}, "row '39' holds NaN"),
        ({"embeddings": spoiled([np.inf] * 32)}, "row '39' holds NaN or infinity"),
        ({"embeddings": spoiled([1, 2])}, "row '39' has 2 numbers, but that of row '0' has 32"),
        ({"embeddings": spoiled(None)}, "row '39' has a text but no embedding"),
        ({"embeddings": spoiled("soup")}, "not a list of numbers"),
        ({"embeddings": spoiled("[0.1 ... 0.3]")}, "cut short"),
        ({"embeddings": "vector"}, "has no column 'vector'"),
        ({"embeddings": embeddings(), "method": "paper"}, "uses no embeddings"),
        ({"embeddings": embeddings(), "model": "m"}, "one or the other"),
    ],
)
def test_wrong_embeddings_are_refused(options, message):
    with pytest.raises(OutliersError, match=message):
        rank(ALIKE, **options)


@pytest.mark.parametrize("name", ["rows.csv", "arrays.csv", "rows.parquet", "rows.jsonl"])
def test_the_command_reads_a_column_of_embeddings_and_does_not_print_it(cli, name):
    cells = list(embeddings()) if name == "arrays.csv" else embeddings().tolist()
    frame = pd.DataFrame({"chunk": ALIKE, "vector": cells})
    writers = {
        ".csv": lambda: frame.to_csv(name, index=False),
        ".parquet": lambda: frame.to_parquet(name),
        ".jsonl": lambda: frame.to_json(name, orient="records", lines=True),
    }
    writers[Path(name).suffix]()
    outcome = cli("rank", name, "--embedding-column", "Vector", "--format", "json")
    first = json.loads(outcome.out)["documents"][0]
    assert first["id"] in ("1", "2") and "vector" not in first
    assert first["score"] == pytest.approx(rank(ALIKE, embeddings=embeddings())[0].score, abs=0.01)


@pytest.mark.parametrize("keyword", ["by", "embeddings"])
def test_a_series_in_another_order_is_not_paired_with_the_wrong_rows(keyword):
    frame = pd.DataFrame({"text": ALIKE, "by": ["a", "b"] * 20, "embeddings": [[1.0, 2.0]] * 40})
    with pytest.raises(OutliersError, match="index in another order"):
        rank(frame[::-1], **{keyword: frame[keyword]})
    assert len(rank(frame[::-1], **{keyword: frame[keyword][::-1]})) == 40
    assert len(rank(frame.set_axis(range(1, 41)), **{keyword: frame[keyword]})) == 40
