"""Revisit records, in the forms that ISO 28500 gives them."""

import random

import pytest

from tests.sources.samples import write
from tests.watching.freshness.texts import day, html, paragraphs

CHANCE = random.Random(0)
A, B = html(paragraphs(CHANCE)), html(paragraphs(CHANCE))
URL = "https://example.org/a"
OK = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
UNCHANGED = "HTTP/1.1 304 Not Modified\r\n"


def record(kind, number, fields, block, url=URL):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
    head += f"WARC-Date: {day(number):%FT%TZ}\r\nWARC-Record-ID: <urn:{number}>\r\n"
    head += "".join(f"{field}\r\n" for field in fields)
    return f"{head}Content-Length: {len(block)}\r\n\r\n{block}\r\n\r\n"


def response(number, page, url=URL):
    block = f'{OK}ETag: "{number}"\r\n\r\n{page}'
    return record("response", number, [f"WARC-Payload-Digest: sha1:D{number}"], block, url)


@pytest.mark.parametrize(
    ("fields", "block"),
    [
        (["WARC-Payload-Digest: sha1:D0"], f"{OK}\r\n"),
        (["WARC-Payload-Digest: SHA1:d0"], ""),
        (["WARC-Refers-To: <urn:0>"], f"{UNCHANGED}\r\n"),
        ([f"WARC-Refers-To-Target-URI: <{URL}>", "WARC-Refers-To-Date: 2025-01-01T00:00:00Z"], ""),
        (["WARC-Payload-Digest: sha1:D10"], f'{UNCHANGED}ETag: "0"\r\n\r\n'),
    ],
)
def test_a_page_that_went_back_is_dated_by_what_the_revisit_refers_to(cli, fields, block):
    later = write("1.warc", response(10, B) + record("revisit", 20, fields, block))
    outcome = cli("freshness", later, write("2.warc", response(0, A)), "--format", "json")
    (page,) = outcome.json["pages"]
    assert (page["effective"], page["last_modified"]) == (day(0).isoformat(), day(20).isoformat())
    assert outcome.err == ""


def test_the_original_may_be_another_urls_and_a_missing_one_is_pointed_out(cli):
    records = [
        response(0, A),
        record("revisit", 5, [], f"{UNCHANGED}\r\n"),
        record("revisit", 6, ["WARC-Payload-Digest: sha1:D0"], "", f"{URL}/same"),
        record("revisit", 7, ["WARC-Payload-Digest: sha1:X"], ""),
        record("revisit", 8, ["WARC-Payload-Digest: sha1:X"], "", f"{URL}/lost"),
        record("revisit", 9, [], OK.replace("text/html", "image/png") + "\r\n", f"{URL}.png"),
    ]
    outcome = cli("freshness", write("a.warc", "".join(records)), "--format", "json")
    assert [page["effective"][:10] for page in outcome.json["pages"]] == [
        "2025-01-01",
        "2025-01-07",
    ]
    assert [one["id"] for one in outcome.json["skipped"]] == [f"{URL}/lost"]
    assert "left out 1 revisit record whose original" in outcome.err
