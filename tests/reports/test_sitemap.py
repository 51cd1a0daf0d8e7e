from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from outliers import OutliersError
from outliers.reports.sitemap import sitemap_xml
from tests.watching.freshness.texts import day

SITE = "https://example.org/"


def written(*urls):
    dates = {"effective": day(1), "last_modified": day(2)}
    return sitemap_xml([SimpleNamespace(url=url, gone=False, **dates) for url in urls])


def test_an_address_is_escaped_as_a_url_and_then_as_xml():
    xml = written(SITE + "ü b/o'c%20<d>?a=1&b=2")
    assert (xml.isascii(), "'" in xml) == (True, False)
    (entry,) = ElementTree.fromstring(xml)
    assert [(part.tag.partition("}")[2], part.text) for part in entry] == [
        ("loc", SITE + "%C3%BC%20b/o'c%20%3Cd%3E?a=1&b=2"),
        ("lastmod", "2025-01-02T00:00:00+00:00"),
    ]


def test_an_address_must_be_under_2048_characters(capsys):
    (entry,) = ElementTree.fromstring(written(SITE.ljust(2047, "a"), SITE.ljust(2048, "b")))
    assert len(entry[0].text) == 2047
    assert "too long for a sitemap" in capsys.readouterr().err


def test_a_sitemap_holds_so_many_pages(monkeypatch):
    monkeypatch.setattr("outliers.reports.sitemap.MAX_URLS", 2)
    assert written(SITE + "a", SITE + "b").count("<url>") == 2
    with pytest.raises(OutliersError, match="at most 2 pages"):
        written(SITE + "a", SITE + "b", SITE + "c")


def test_a_sitemap_has_a_size(monkeypatch):
    monkeypatch.setattr("outliers.reports.sitemap.MAX_SITEMAP_BYTES", len(written(SITE)))
    assert SITE in written(SITE)
    with pytest.raises(OutliersError, match="50 MB"):
        written(SITE + "a")


@pytest.mark.parametrize(
    ("urls", "message"), [([], "cannot be empty"), ([SITE, "https://example.com/"], "one host")]
)
def test_what_the_protocol_forbids_is_refused(urls, message):
    with pytest.raises(OutliersError, match=message):
        written(*urls)
