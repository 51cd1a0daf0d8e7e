"""Seeded damage to a file of each kind gives documents or one clear line, never a crash."""

import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.sources.cleaning import write_cleaned
from outliers.sources.http import FetchSettings
from outliers.sources.loading import Documents
from outliers.sources.settings import SourceSettings
from tests.sources.samples import write, write_warc, write_workbook
from tests.sources.test_sitemaps import ATOM, RSS, sitemap
from tests.sources.test_warc import PAGES

SAMPLES = {
    "a.txt": 'URL\n- "https://a.test/é"  # note\nb.test/x\npage.html\n',
    "a.csv": 'Title\n\nid;text\n1;"two\nlines"\n2;more words\n',
    "a.jsonl": '{"id": 1, "text": "words"}\n{"url": "https://a.test/"}\n',
    "a.json": '[{"id": 1, "text": "words"},\n "https://a.test/"]',
    "a.xml": sitemap(["https://a.test/?a&amp;b", "<![CDATA[https://a.test/]]>"]),
    "a.rss": RSS,
    "a.atom": ATOM,
    "a.warc": None,
}
NOISE = [*(bytes([byte]) for byte in b'\0\xff\r\n\t ",;[]{}<>&#%:'), b"9" * 30, b"\\ud800", b""]


def damaged(data, draw):
    for _ in range(draw.randint(1, 4)):
        at = draw.randrange(len(data) + 1)
        data = data[:at] + draw.choice(NOISE) + data[at + draw.choice([0, 0, 1, 9]) :]
    return data


def read_and_clean(name):
    """Return whether any document was read. Offline, so that a damaged URL is never fetched."""
    ids = []
    with suppress(OutliersError):
        documents = Documents([name], SourceSettings(fetching=FetchSettings(offline=True)))
        ids = [document.id for document in documents]
        write_cleaned(documents, ids[:1], "kept-" + name)
    assert len(set(ids)) == len(ids)
    return bool(ids)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(name, capsys):
    sample = SAMPLES[name]
    data = sample.encode() if sample else Path(write_warc(name, PAGES[2:5])).read_bytes()
    draw = random.Random(name)
    assert sum(read_and_clean(write(name, damaged(data, draw))) for _ in range(60)) > 10
    assert capsys.readouterr().err == ""


def test_a_workbook_with_a_damaged_part():
    with zipfile.ZipFile(write_workbook("a.xlsx", rows=[["text"], ["a"], ["b"]])) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    draw, read = random.Random(1), 0
    for broken in [*parts] * 3:
        with zipfile.ZipFile("a.xlsx", "w") as book:
            for name, data in parts.items():
                book.writestr(name, damaged(data, draw) if name == broken else data)
        read += read_and_clean("a.xlsx")
    assert read > 10


def test_a_workbook_with_a_stray_cell_in_its_last_corner():
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save("a.xlsx")
    with pytest.raises(OutliersError, match="not a readable workbook"):
        list(Documents(["a.xlsx"]))


def test_an_archive_with_a_record_of_absurd_length():
    head = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.test/\r\n"
    write("a.warc", f"{head}Content-Length: {10**30}\r\n\r\nHTTP/1.1 200 OK\r\n\r\nwords")
    with pytest.raises(OutliersError, match="not valid WARC"):
        list(Documents(["a.warc"]))
