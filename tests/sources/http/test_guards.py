"""Every name resolves to 127.0.0.1, so nothing leaves this machine even if a guard fails."""

# ruff: noqa: F401, F811
import pytest

from outliers.sources.http import Fetcher, FetchSettings, Request
from tests.sources.http.resolving import named, public, resolver
from tests.sources.http.servers import asked, fetch, redirect


@pytest.mark.parametrize("host", ["127.0.0.1", "intranet.test"])
def test_a_public_page_does_not_redirect_into_a_private_address(serve, public, host):
    inside = serve({"/": "secret"})
    url = named(serve({"/": redirect(named(inside, host))}), "public.test")
    problem = fetch(url).problem
    assert problem.kind == "forbidden"
    assert "private address" in problem.reason
    assert inside.requests == []
    assert fetch(url, allow_private=True).body == b"secret"
    assert fetch(url).problem == problem


def test_a_public_robots_txt_does_not_either(serve, public):
    inside = serve({"/": "secret"})
    outside = serve({"/robots.txt": redirect(inside.url()), "/": "open"})
    assert fetch(named(outside, "public.test")).body == b"open"
    assert inside.requests == []


def test_a_private_page_may_redirect_to_another(serve):
    assert fetch(serve({"/": redirect(serve({"/": "fine"}).url())}).url()).body == b"fine"


def test_a_url_from_a_public_host_is_refused_despite_the_cache_and_an_open_connection(serve):
    def keep_alive(handler):
        handler.protocol_version, handler.close_connection = "HTTP/1.1", False
        return "secret"

    site = serve({"/": keep_alive})
    with Fetcher(FetchSettings()) as fetcher:
        for _ in range(2):
            assert fetcher.fetch(Request(site.url(), from_public=True)).problem.kind == "forbidden"
            assert fetcher.fetch(Request(site.url())).body == b"secret"
    assert len(asked(site)) == 1


def test_a_refusal_is_not_cached_against_the_user(serve):
    site = serve({"/": "mine"})
    fetch(site.url())
    fetch(Request(site.url(), from_public=True))
    assert fetch(site.url(), offline=True).body == b"mine"


def test_a_page_never_leads_to_a_file(serve, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    reply = fetch(serve({"/": redirect((tmp_path / "secret.txt").as_uri())}).url())
    assert (reply.problem.kind, reply.body) == ("unsupported", b"")


def test_credentials_stay_with_their_host(serve):
    other = serve({"/": "there"})
    home = serve({"/": redirect("/next"), "/next": redirect(named(other, "other.test"))})
    headers = {"X-Api-Key": "key", "Cookie": "session=1", "Accept-Language": "de"}
    reply = fetch(named(home, "ann:p%40ss@home.test"), headers=headers, user_agent="mine/1")
    assert reply.body == b"there"
    for request in home.requests:
        assert request.headers["Authorization"] == "Basic YW5uOnBAc3M="
        assert (request.headers["X-Api-Key"], request.headers["Cookie"]) == ("key", "session=1")
    assert len(other.requests) == 2
    for request in other.requests:
        assert not {"authorization", "x-api-key", "cookie"} & set(map(str.lower, request.headers))
        assert (request.headers["Accept-Language"], request.headers["User-Agent"]) == (
            "de",
            "mine/1",
        )


def test_a_proxy_carries_requests_and_the_guard_still_holds(serve, public, monkeypatch):
    proxy = serve(
        {"http://public.test/": "via proxy", "http://public.test/in": redirect("//in.test/")}
    )
    assert fetch("http://public.test/", proxy=proxy.url("")).body == b"via proxy"
    monkeypatch.setenv("http_proxy", proxy.url(""))
    monkeypatch.setenv("no_proxy", "nothing.test")
    assert "private address" in fetch("http://public.test/in").problem.reason
    assert not any("in.test" in request.path for request in proxy.requests)


def test_a_name_that_does_not_resolve_or_hangs(serve):
    site = serve({})
    assert fetch(named(site, "missing.test")).problem.reason == "the host name was not found"
    assert "timed out" in fetch(named(site, "stuck.test"), timeout=0.2).problem.reason
