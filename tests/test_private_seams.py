"""Where we lean on a library's private parts, a release that moves them must fail here."""

import http.client
import inspect
import socket

import pytest
import wordfreq
from urllib3.connection import HTTPConnection, HTTPSConnection

from outliers.sources.http.connections import POOLS
from outliers.text.words.frequencies import word_frequencies


@pytest.mark.parametrize("connection", [HTTPConnection, HTTPSConnection])
def test_urllib3_dials_through_the_method_that_we_override(connection):
    class DialledError(Exception):
        pass

    class Watched(connection):
        def _new_conn(self):
            raise DialledError(self._dns_host)

    with pytest.raises(DialledError, match=r"^localhost\.$"):
        Watched("localhost.", 1).connect()


def test_a_connection_that_got_past_the_address_check_is_not_used(serve, monkeypatch):
    site = serve({"/": "Pears"})
    port = int(site.url("").rpartition(":")[2])
    connection = POOLS["http"].ConnectionCls("127.0.0.1", port)
    with socket.create_connection(("127.0.0.1", port)) as unchecked:
        monkeypatch.setattr(connection, "_new_conn", lambda: unchecked)
        with pytest.raises(RuntimeError, match="urllib3"):
            connection.connect()
    assert site.requests == []


def test_http_client_reads_the_status_through_the_method_that_we_override():
    assert "self._read_status()" in inspect.getsource(http.client.HTTPResponse.begin)


@pytest.mark.parametrize("language", sorted(wordfreq.available_languages("small")))
def test_our_reading_of_each_frequency_list_agrees_with_wordfreq(language):
    ours = word_frequencies({"sh": "hr", "fil": "tl"}.get(language, language), 1e-3)
    theirs = wordfreq.get_frequency_dict(language, "small")
    ratios = sorted(share / theirs[word] for word, share in ours.items() if word in theirs)
    assert len(ratios) > 10 and ratios[len(ratios) // 2] == pytest.approx(1)
