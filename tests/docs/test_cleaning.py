import shutil
from pathlib import Path

from tests.topics import SAMPLE, documents_on, write_jsonl

COOKING = documents_on("cooking", 20)


def test_the_examples(manual):
    shutil.copytree(SAMPLE.parent, "corpora")
    write_jsonl("corpus.jsonl", COOKING + documents_on("finance", 2))

    names = manual.run("docs/cleaning.md")

    assert len(Path("review.csv").read_text().splitlines()) == 4
    assert Path("kept.jsonl").read_text() == Path(write_jsonl("clean.jsonl", COOKING)).read_text()
    assert len(names["kept"]) == 33
