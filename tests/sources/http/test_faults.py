import contextlib
import gzip
import ssl
import time

import pytest

from outliers.errors import OutliersError
from outliers.sources.http import FetchSettings
from tests.sources.http.certificates import write_certificate
from tests.sources.http.servers import (
    asked,
    closed_port_url,
    dripping,
    fetch,
    fetch_all,
    in_turn,
    raw,
    redirect,
    reset,
)

CHALLENGE = (
    "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>"
    "<p>Verify you are human. Enable JavaScript and cookies to continue.</p>"
)


@pytest.mark.parametrize(
    ("page", "kind", "words"),
    [
        ((404, {}, "no"), "gone", "404"),
        ((410, {}, ""), "gone", "410"),
        ((401, {}, ""), "forbidden", "401"),
        ((403, {}, "<h1>Forbidden</h1>"), "forbidden", "403"),
        ((403, {}, CHALLENGE), "wall", "challenge"),
        ((503, {}, CHALLENGE), "wall", "challenge"),
        ((403, {"cf-mitigated": "challenge"}, ""), "wall", "challenge"),
        ((502, {}, ""), "unreachable", "502"),
        ((304, {}, ""), "unreachable", "304"),
        ((302, {}, ""), "unreachable", "302"),
        (redirect("/page"), "unreachable", "redirect loop"),
        (redirect("http://[broken"), "unsupported", "redirects to"),
        (reset, "unreachable", "dropped"),
        (raw(b"hello there\r\n\r\n"), "unreachable", "not valid HTTP"),
        ((200, {"Content-Length": 500}, "short"), "unreachable", "cut short"),
        ((200, {"Content-Encoding": "gzip"}, "not gzip"), "unreadable", "compressed"),
        (dripping(b"HTTP/1.0 200 OK\r\n\r\n"), "unreachable", "timed out"),
        (dripping(b"HTTP/1.0 200 OK\r\nX-Slow: "), "unreachable", "timed out"),
        (
            dripping(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"),
            "unreachable",
            "timed",
        ),
        ((200, {}, b"x" * 200_000), "too-large", "--max-size"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(30_000_000))), "too-large", "MB"),
    ],
)
def test_a_bad_page_gets_its_reason_and_the_others_finish(serve, page, kind, words):
    site = serve({"/page": page, "/good": "fine"})
    bad, good = fetch_all([site.url("/page"), site.url("/good")], timeout=1, max_bytes=100_000)
    assert bad.problem.kind == kind
    assert words in bad.problem.reason
    assert (good.problem, good.body) == (None, b"fine")


def test_the_deadline_covers_all_redirects_together(serve):
    def slow(handler):
        time.sleep(0.2)
        return redirect("/slow")

    site = serve({"/slow": slow})
    assert "timed out" in fetch(site.url("/slow"), timeout=0.5).problem.reason
    assert len(asked(site)) <= 3


def test_a_passing_fault_is_retried_and_a_lasting_one_is_not(serve):
    site = serve({"/a": in_turn((503, {}, ""), reset, "at last"), "/b": (500, {}, "")})
    assert fetch(site.url("/a")).body == b"at last"
    assert fetch(site.url("/b"), retries=1).status == 500
    assert fetch(site.url("/c")).status == 404
    assert [request.path for request in asked(site)] == ["/a"] * 3 + ["/b"] * 2 + ["/c"]


def test_a_dead_host_is_unreachable_not_forbidden():
    assert fetch(closed_port_url()).problem == ("unreachable", "connection refused")


def test_redirects_keep_cookies_and_raw_utf8(serve):
    def gate(handler):
        if handler.headers["Cookie"] == "seen=1":
            return redirect("/café".encode().decode("latin-1"))
        return 302, {"Location": "/gate", "Set-Cookie": "seen=1"}, ""

    site = serve({"/gate": gate, "/caf%C3%A9": "inside"})
    reply = fetch(site.url("/gate"))
    assert (reply.url, reply.final_url) == (site.url("/gate"), site.url("/caf%C3%A9"))
    assert reply.body == b"inside"


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_https_is_verified_against_the_named_bundle(serve, tmp_path, monkeypatch, variable):
    certificate = write_certificate(tmp_path / "site.pem")
    site = serve({"/": "secret", "/slow": dripping(b"HTTP/1.0 200 OK\r\nX-Slow: ")})
    url = secured(site, certificate)
    assert "certificate is not trusted" in fetch(url).problem.reason
    monkeypatch.setenv(variable, str(certificate))
    assert fetch(url).body == b"secret"
    assert "timed out" in fetch(url + "slow", timeout=0.5).problem.reason


def secured(site, certificate):
    """Let a site speak TLS, and return its URL."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)

    def answer(connection, address):
        with contextlib.suppress(OSError), context.wrap_socket(connection, True) as secure:
            site.RequestHandlerClass(secure, address, site)

    site.finish_request = answer
    return site.url().replace("http:", "https:")


@pytest.mark.parametrize(
    "settings",
    [
        {"headers": {"A b": "c"}},
        {"headers": {"A": "b\r\nC: d"}},
        {"user_agent": "日本"},
        {"proxy": "socks5://127.0.0.1:9"},
        {"timeout": float("nan")},
        {"delay": -1},
        {"offline": True, "cache": None},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(OutliersError):
        FetchSettings(**settings)


def test_early_hints_are_not_the_answer(serve):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    reply = fetch(serve({"/": raw(hints * 2 + b"HTTP/1.0 200 OK\r\n\r\npage")}).url())
    assert (reply.status, reply.body) == (200, b"page")


def test_an_https_proxy_is_verified_against_the_named_bundle(serve, tmp_path, monkeypatch):
    certificate = write_certificate(tmp_path / "proxy.pem")
    url = serve({}).url()
    proxy = secured(serve({url: "via proxy"}), certificate)
    assert "certificate is not trusted" in fetch(url, proxy=proxy).problem.reason
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert fetch(url, proxy=proxy).body == b"via proxy"


def test_no_proxy_is_obeyed_and_netrc_is_not_read(serve, tmp_path, monkeypatch):
    site, proxy = serve({"/": "direct"}), serve({})
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ann password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", proxy.url(""))
    monkeypatch.setenv("no_proxy", "127.0.0.0/8")
    assert fetch(site.url()).body == b"direct"
    assert (proxy.requests, asked(site)[0].headers["Authorization"]) == ([], None)
