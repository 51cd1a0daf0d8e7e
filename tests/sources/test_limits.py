"""Each stated limit, from both sides. The large ones are scaled down."""

import tracemalloc
import zipfile

import pytest

from outliers.errors import OutliersError
from outliers.sources import inputs, sitemaps
from outliers.sources.http import FetchSettings, robots
from outliers.sources.http.addresses import MAX_URL_LENGTH
from outliers.sources.http.downloads import MAX_REDIRECTS
from outliers.sources.http.rate_limit import MAX_WAIT, RateLimit
from outliers.sources.loading import Documents, load
from outliers.sources.opening import Source
from outliers.sources.settings import SourceSettings
from outliers.sources.tables import json_rows, read_rows, workbooks
from tests.sources.http.servers import fetch, redirect
from tests.sources.samples import outcomes, write, write_workbook
from tests.sources.test_sitemaps import index, sitemap


def kind_of(reply):
    return reply.problem and reply.problem.kind


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.csv", "text\n%s\n"), ("a.jsonl", '{"text": "%s"}\n'), ("a.json", '[{"text": "%s"}]')],
)
def test_a_row(monkeypatch, name, form):
    for module in (inputs, json_rows):
        monkeypatch.setattr(module, "MAX_ROW_CHARACTERS", 1000)
    monkeypatch.setattr(json_rows, "_CHUNK", 10)
    assert len(list(read_rows(write(name, form % ("x" * 980))))) == 1
    with pytest.raises(OutliersError, match="row of over 1,000"):
        list(read_rows(write(name, form % ("x" * 1001))))


@pytest.mark.parametrize("name", ["a.xlsx", "a.zip"])
def test_what_a_workbook_or_zip_unpacks_to(monkeypatch, name):
    write_workbook("a.xlsx", rows=[["text"], ["words"]])
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.csv", "text\nwords\n")
    with zipfile.ZipFile(name) as archive:
        size = sum(member.file_size for member in archive.infolist())
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", size)
    assert len(list(read_rows(name))) == 1
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", size - 1)
    with pytest.raises(OutliersError, match="unpacks to more than"):
        list(read_rows(name))


def test_a_text_of_one_long_line_is_not_read_to_tell_what_it_is():
    name = write("a.txt", "word " * 8_000_000)
    tracemalloc.start()
    kind = Source(name, alone=True).kind
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kind == "document"
    assert peak < 30_000_000


def test_a_url(serve):
    start = serve({"/": "page"}).url("/?")
    assert kind_of(fetch(start.ljust(MAX_URL_LENGTH, "x"))) is None
    assert kind_of(fetch(start.ljust(MAX_URL_LENGTH + 1, "x"))) == "unsupported"


def test_a_body(serve):
    url = serve({"/": "x" * 70_000}).url()
    assert kind_of(fetch(url, max_bytes=69_999)) == "too-large"
    assert kind_of(fetch(url, max_bytes=70_000)) is None


def test_redirects(serve):
    site = serve({f"/{n}": redirect(f"/{n - 1}") for n in range(1, 12)} | {"/0": "end"})
    assert fetch(site.url(f"/{MAX_REDIRECTS}")).body == b"end"
    assert kind_of(fetch(site.url(f"/{MAX_REDIRECTS + 1}"))) == "unreachable"


@pytest.mark.parametrize(("over", "kind"), [(-1, "forbidden"), (100_000, None)])
def test_robots_txt(serve, over, kind):
    rules = "\nUser-agent: *\nDisallow: /\n".rjust(robots.MAX_BYTES + over, "#")
    assert kind_of(fetch(serve({"/robots.txt": rules, "/": "page"}).url())) == kind


@pytest.mark.parametrize("over", [0, 1])
def test_the_wait_for_a_host(over):
    pace = RateLimit(0)
    pace.record(0, 503, MAX_WAIT + over)
    assert pace.is_closed(0) == bool(over)


@pytest.mark.parametrize(("over", "found"), [(0, "page"), (1, "too-large")])
def test_a_sitemap_may_be_larger_than_a_page(serve, monkeypatch, over, found):
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_BYTES", 1000)
    site = serve({"/": "page"})
    site.pages["/sitemap.xml"] = sitemap([site.url()]).ljust(1000 + over)
    settings = SourceSettings(fetching=FetchSettings(max_bytes=100))
    assert outcomes(Documents([site.url("/sitemap.xml")], settings))[0][1] == found


@pytest.mark.parametrize(("over", "found"), [(0, "unreachable"), (1, "too-large")])
def test_a_saved_sitemap(monkeypatch, over, found):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 1000)
    source = write("map.xml", sitemap(["http://a.test/"]).ljust(1000 + over))
    assert outcomes(load(source, offline=True))[0][1] == found


@pytest.mark.parametrize("count", [3, 4])
def test_the_sitemaps_of_an_index(serve, monkeypatch, count):
    monkeypatch.setattr(sitemaps, "MAX_SITEMAPS", 3)
    site = serve({"/part": sitemap([])})
    site.pages["/sitemap.xml"] = index(site.url(f"/part?{n}") for n in range(count))
    kinds = [kind for _, kind in outcomes(load(site.url("/sitemap.xml")))]
    assert kinds == ["too-large"] * (count - 3)
