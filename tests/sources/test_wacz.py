import json
import zipfile
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.sources.cleaning import check_cleanable
from outliers.sources.loading import Documents, load
from tests.sources.samples import outcomes, write, write_warc


def capture(url, body, content_type="text/html"):
    return url, "200 OK", {"Content-Type": content_type}, body


FIRST = [
    capture("http://a.test/", b"<p>listed</p>"),
    capture("http://a.test/app.js", b"let words = 1", "text/javascript"),
    capture("http://a.test/api", b'{"words": 1}', "application/json"),
    capture("http://adverts.test/frame", b"<p>framed</p>"),
    capture("http://a.test/notes", b"listed text", "text/plain"),
]
SECOND = [
    capture("http://www.a.test/deep", b"<p>crawled</p>"),
    ("http://a.test/moved", "301 Moved", {"Location": "http://b.test/"}, b""),
    capture("http://b.test/", b"<p>moved</p>"),
]
FOUND = [
    ("http://a.test/", "listed"),
    ("http://a.test/notes", "listed text"),
    ("http://www.a.test/deep", "crawled"),
    ("http://b.test/", "moved"),
]
LIST = [{"format": "json-pages-1.0"}, {"url": "http://a.test/"}, {"url": "http://a.test/notes#top"}]


def write_wacz(name, changes=None):
    members = {
        "archive/1.warc.gz": Path(write_warc("1.warc.gz", FIRST)).read_bytes(),
        "archive/2.warc": Path(write_warc("2.warc", SECOND)).read_bytes(),
        "indexes/index.cdxj": 'test,a)/ 20240101120000 {"url": "http://a.test/"}',
        "pages/pages.jsonl": "\n".join(map(json.dumps, LIST)),
        "datapackage.json": '{"profile": "data-package", "wacz_version": "1.1.1"}',
    }
    with zipfile.ZipFile(name, "w") as package:
        for member, content in (members | (changes or {})).items():
            if content is not None:
                package.writestr(member, content)
    return name


@pytest.mark.parametrize("name", ["a.wacz", "a.zip", "nameless"])
def test_the_archived_pages_are_read_without_what_they_embed(name):
    assert outcomes(load(write_wacz(name))) == FOUND


def test_unpacked_in_a_folder_or_in_a_collection():
    with zipfile.ZipFile(write_wacz("a.wacz")) as package:
        package.extractall("unpacked")
    write("crawls/a.wacz", Path("a.wacz").read_bytes())
    with zipfile.ZipFile("collection.wacz", "w") as collection:
        collection.write("a.wacz")
    assert outcomes(load("crawls")) == outcomes(load("collection.wacz")) == FOUND
    assert outcomes(load("unpacked")) == FOUND


def test_without_a_list_all_html_is_read():
    source = write_wacz("a.wacz", {"pages/pages.jsonl": None})
    assert [text for _, text in outcomes(load(source))] == ["listed", "framed", "crawled", "moved"]


def test_a_damaged_member_is_named_and_the_others_are_read():
    *pages, damaged = load(write_wacz("a.wacz", {"archive/1.warc.gz": b"\x1f\x8b\x08"}))
    assert [page.text for page in pages] == ["crawled", "moved"]
    assert "1.warc.gz in a.wacz is damaged" in damaged.skipped.reason


def test_what_cannot_be_done_gets_one_clear_line():
    with pytest.raises(OutliersError, match="not a readable WACZ"):
        list(load(write("cut.wacz", Path(write_wacz("a.wacz")).read_bytes()[:-200])))
    with pytest.raises(OutliersError, match="holds no WARC"):
        list(load(write_wacz("b.wacz", {"archive/1.warc.gz": None, "archive/2.warc": None})))
    with pytest.raises(OutliersError, match="cannot be cleaned"):
        check_cleanable(Documents(["a.wacz"]), "clean.warc")
