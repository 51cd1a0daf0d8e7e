import gzip
import random
import re
import tracemalloc
import zlib
from datetime import UTC, datetime
from pathlib import Path

import brotli
import pytest
from urllib3 import HTTPResponse

from outliers.errors import OutliersError
from outliers.sources import warc
from outliers.sources.loading import load
from outliers.sources.warc import read_captures
from tests.sources.samples import outcomes, write, write_warc

HTML = {"Content-Type": "text/html; charset=latin-1"}
PAGES = [
    ("http://a.test/robots.txt", "200 OK", {}, b"User-agent: *"),
    ("http://a.test/old", "301 Moved", {"Location": "/"}, b""),
    ("http://a.test/", "200 OK", HTML, b"<p>caf\xe9</p>"),
    ("http://a.test/lost", "404 Not Found", HTML, b"<p>no</p>"),
    (
        "http://a.test/z",
        "200 OK",
        HTML | {"Content-Encoding": "gzip"},
        gzip.compress(b"<p>zip</p>"),
    ),
    ("http://a.test/", "200 OK", HTML | {"Transfer-Encoding": "chunked"}, b"3\r\nnew\r\n0\r\n\r\n"),
]
FOUND = [
    ("http://a.test/", "café"),
    ("http://a.test/lost", "gone"),
    ("http://a.test/z", "zip"),
    ("http://a.test/ (line 12)", "new"),
]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_an_archives_pages(name):
    assert outcomes(load(write_warc(name, PAGES))) == FOUND
    first = next(read_captures(name))
    assert (first.date, first.status) == (datetime(2024, 1, 3, 12, tzinfo=UTC), 200)


def test_an_archive_that_was_gzipped_as_a_whole():
    data = Path(write_warc("a.warc", PAGES)).read_bytes()
    assert outcomes(load(write("b.warc.gz", gzip.compress(data)))) == FOUND


def test_an_archive_that_is_cut_anywhere_keeps_its_whole_pages_and_says_so():
    data = Path(write_warc("a.warc", PAGES[2:4])).read_bytes()
    ends = [match.start() for match in re.finditer(rb"WARC/1.0\r\n|\Z", data)]
    for size in range(ends[2], len(data), 7):
        found = outcomes(load(write("cut.warc", data[:size])))
        between_records = any(end - 4 <= size <= end for end in ends)
        whole = FOUND[: 2 if size >= ends[4] - 4 else 1]
        assert found == whole + [("cut.warc", "unreadable")] * (not between_records), size


def test_a_gzipped_archive_that_is_cut_short():
    body = random.Random(1).randbytes(100_000)
    packed = Path(write_warc("a.warc.gz", [PAGES[2], ("http://a.test/b", "200 OK", {}, body)]))
    cut = write("cut.warc.gz", packed.read_bytes()[:-10_000])
    assert outcomes(load(cut)) == [FOUND[0], (cut, "unreadable")]


def test_a_wrong_length_or_another_format_is_refused(capsys):
    data = Path(write_warc("a.warc", PAGES)).read_bytes()
    for damaged in (b"hello\n", re.sub(rb"Length: \d+", b"Length: 3", data, count=1)):
        with pytest.raises(OutliersError, match=r"not valid WARC.* record 1"):
            list(load(write("b.warc", damaged)))
    assert capsys.readouterr().err == ""


def test_resources_conversions_and_revisits():
    records = [
        record("resource", "<http://a.test/r>", b"<p>resource</p>", "text/html"),
        record("conversion", "http://a.test/wet", b"1 <b> 2", "text/plain"),
        record("resource", "urn:screenshot:1", b"png", "image/png"),
        record("revisit", "http://a.test/r", b"", "application/http"),
        record("revisit", "http://a.test/same", b"HTTP/1.1 200 OK\r\n\r\n", "application/http"),
    ]
    assert outcomes(load(write("a.wet", b"".join(records)))) == [
        ("http://a.test/r", "resource"),
        ("http://a.test/wet", "1 <b> 2"),
        ("http://a.test/same", "empty"),
    ]
    assert len(list(read_captures("a.wet"))) == 2


def record(kind, url, block, content_type):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
    head += f"Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def chunked(data):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Encoding": "deflate"}, zlib.compress(b"words")),
        ({"Content-Encoding": "deflate"}, zlib.compress(b"words", wbits=-15)),
        ({"Content-Encoding": "br"}, brotli.compress(b"words")),
        ({"Content-Encoding": "deflate, gzip"}, gzip.compress(zlib.compress(b"words"))),
        ({"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}, b"words"),
        (
            {"Content-Encoding": "GZIP", "Transfer-Encoding": "Chunked"},
            chunked(gzip.compress(b"words")),
        ),
    ],
    ids=["zlib", "deflate", "brotli", "twice", "stored unpacked", "chunked"],
)
def test_a_payload_is_unpacked(headers, body):
    source = write_warc("a.warc", [("http://a.test/", "200 OK", headers, body)])
    assert outcomes(load(source)) == [("http://a.test/", "words")]


def test_a_missing_decoder_is_named_and_other_pages_are_read(monkeypatch):
    monkeypatch.setattr(HTTPResponse, "CONTENT_DECODERS", ["gzip", "deflate"])
    packed = ("http://a.test/b", "200 OK", {"Content-Encoding": "br"}, brotli.compress(b"words"))
    first, second = read_captures(write_warc("a.warc", [packed, PAGES[2]]))
    assert re.search("Brotli.*pip install", first.origin.reason)
    assert second.origin.data == PAGES[2][3]


def test_a_payload_stops_unpacking_at_the_limit(monkeypatch):
    monkeypatch.setattr(warc, "MAX_BYTES", 100_000)
    headers = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
    pages = [
        (f"http://a.test/{size}", "200 OK", headers, chunked(gzip.compress(b"a" * size)))
        for size in (100_000, 100_001, 30_000_000)
    ]
    captures = read_captures(write_warc("a.warc", pages))
    tracemalloc.start()
    kinds = [getattr(capture.origin, "kind", None) for capture in captures]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kinds == [None, "too-large", "too-large"]
    assert peak < 15_000_000
