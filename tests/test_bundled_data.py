import csv
from pathlib import Path

import pytest

from outliers import Dictionary, load
from outliers.jobs.dictionary import contents_of
from outliers.ranking.dictionary.file import bundled_dictionaries

CORPORA = Path(__file__).parents[1] / "corpora"


def test_every_sample_page_is_readable_and_labelled():
    with (CORPORA / "resumes-labels.csv").open() as table:
        labels = {row["id"]: row["outlier"] for row in csv.DictReader(table)}
    documents = list(load(CORPORA / "resumes"))
    assert {Path(document.id).name for document in documents} == set(labels)
    assert all(not document.skipped and len(document.text) > 400 for document in documents)
    assert list(labels.values()).count("1") == 4


@pytest.mark.parametrize(("name", "path"), bundled_dictionaries().items())
def test_a_bundled_dictionary_is_small_and_says_how_it_was_made(name, path):
    dictionary = Dictionary.load(name)
    about = contents_of(dictionary).about
    assert len(dictionary) > 100 and path.stat().st_size < 150_000
    assert "model-written" in about or "build_dictionaries.py" in about
