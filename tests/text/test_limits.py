"""Each limit from both sides. The large ones are lowered, to keep the tests quick."""

import gzip
import io
from pathlib import Path

import pypdfium2
import pytest

from outliers import Document
from outliers.text import batches, limits
from outliers.text.content import Body
from outliers.text.formats import html as webpage
from outliers.text.formats import loading, markdown, pdf
from outliers.text.formats.reading import read_body
from outliers.text.words.splitting import MAX_WORD_LENGTH
from tests.text.test_reading import PDF, archive


def kinds(*bodies):
    return [problem and problem.kind for problem in (read_body(body).problem for body in bodies)]


def saved(data):
    path = Path(f"{len(data)}.txt")
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    "wrap", [bytes, saved, gzip.compress, lambda xml: archive({"word/document.xml": xml})]
)
def test_size_before_and_after_unpacking(wrap, monkeypatch):
    for module in (limits, loading):
        monkeypatch.setattr(module, "MAX_BYTES", 1000)
    at, past = (Body(wrap(b"<t>Pears</t>".ljust(size))) for size in (1000, 1001))
    assert kinds(at, past) == [None, "too-large"]


@pytest.mark.parametrize(
    ("module", "limit", "unit", "content_type"),
    [
        (webpage, "MAX_MARKUP", "a", "text/html"),
        (webpage, "MAX_TAGS", "<p>a", "text/html"),
        (markdown, "MAX_MARKDOWN", "a", "text/markdown"),
    ],
)
def test_size_of_markup(module, limit, unit, content_type, monkeypatch):
    monkeypatch.setattr(module, limit, 1000)
    at, past = (Body(unit * count, content_type) for count in (1000, 1001))
    assert kinds(at, past) == [None, "too-large"]


def test_pages_of_a_pdf(monkeypatch):
    def with_pages(count):
        document, data = pypdfium2.PdfDocument(PDF), io.BytesIO()
        while len(document) < count:
            document.new_page(100, 100)
        document.save(data)
        return Body(data.getvalue())

    monkeypatch.setattr(pdf, "MAX_PDF_PAGES", 5)
    assert kinds(with_pages(5), with_pages(6)) == [None, "too-large"]


def test_layers_of_gzip():
    twice = gzip.compress(gzip.compress(b"Pears"))
    assert kinds(Body(twice), Body(gzip.compress(twice))) == [None, "unsupported"]


def test_depth_of_markdown():
    at, past = (Body(">" * depth + " Pears", "text/markdown") for depth in (29, 30))
    assert kinds(at, past) == [None, "empty"]


def words_counted(text):
    return batches.read_batch([Document("a", text)], batches.Reading()).tokens.lexicon.words()


def test_length_of_a_ranked_text(monkeypatch):
    monkeypatch.setattr(batches, "MAX_RANKED", 10)
    assert sorted(words_counted("ripe pears fall")) == ["pears", "ripe"]


@pytest.mark.parametrize("letter", "aя𐐨")
def test_length_of_a_word(letter):
    longest = letter * MAX_WORD_LENGTH
    assert words_counted(f"{longest} {longest}{letter}") == [longest]
