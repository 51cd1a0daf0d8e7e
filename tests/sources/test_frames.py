"""Frames, series and datasets of the real libraries."""

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from outliers import OutliersError
from outliers.sources.frames import frame_of

COLUMNS = {"Body Text": ["one", None, "three"], "stars": [1, 2, None]}
TABLES = {
    "pandas": pd.DataFrame,
    "pandas with NA": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on Arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "dataset": datasets.Dataset.from_dict,
    "dataset of arrays": lambda columns: datasets.Dataset.from_dict(columns).with_format("numpy"),
    "streamed dataset": lambda columns: datasets.Dataset.from_dict(columns).to_iterable_dataset(),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_gives_plain_rows_and_leaves_out_its_vectors(table):
    frame = frame_of(table(COLUMNS | {"vector": [[0.5] * 32] * 3}))
    assert list(frame.rows()) == [
        {"Body Text": "one", "stars": 1},
        {"Body Text": None, "stars": 2},
        {"Body Text": "three", "stars": None},
    ]
    assert frame.column("body_text") == COLUMNS["Body Text"]
    assert np.array(frame.column("vector")).shape == (3, 32)
    assert "vector" in next(frame.rows("vector"))
    with pytest.raises(OutliersError, match="no column 'txt'; its columns are Body Text, stars"):
        frame.find("txt")


@pytest.mark.parametrize("name", ["pandas", "pandas with NA", "polars", "arrow", "dataset"])
def test_a_column_is_a_series(name):
    frame = frame_of(TABLES[name](COLUMNS)["Body Text"])
    assert frame.is_series
    assert [row["text"] for row in frame.rows()] == COLUMNS["Body Text"]


def test_a_dataset_is_read_in_its_present_order_and_with_the_names_of_its_classes():
    features = datasets.Features(
        text=datasets.Value("string"), label=datasets.ClassLabel(names=["cats", "dogs"])
    )
    dataset = datasets.Dataset.from_dict({"text": list("abc"), "label": [0, -1, 1]}, features)
    frame = frame_of(dataset.select([2, 1, 0]))
    assert frame.column("text") == list("cba")
    assert frame.column("label") == ["dogs", None, "cats"]
    assert frame_of(dataset.to_iterable_dataset()).column("label") == ["cats", None, "dogs"]


def test_splits_and_twin_columns_are_refused_by_name():
    with pytest.raises(OutliersError, match=r'dataset\["train"\]'):
        frame_of(datasets.DatasetDict(train=datasets.Dataset.from_dict(COLUMNS)))
    with pytest.raises(OutliersError, match="several columns called 'a'"):
        frame_of(pd.DataFrame([["x", "y"]], columns=["a", "a"])).column("a")


def test_other_things_are_no_frames():
    assert [frame_of(other) for other in (["a"], {"a": ["b"]}, np.array(["a"]), "a")] == [None] * 4
