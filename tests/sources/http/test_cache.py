import os
import time
import zlib
from email.utils import formatdate

import pytest

from outliers.sources.http import Request, cache
from outliers.sources.http.messages import page_cache
from tests.sources.http.servers import asked, fetch, in_turn, redirect


def versioned(versions, **headers):
    def answer(handler):
        etag = f'"{len(versions)}"'
        if handler.headers["If-None-Match"] == etag:
            return 304, {}, ""
        return 200, {"ETag": etag, **headers}, versions[-1]

    return answer


def entries():
    return list(page_cache().glob("*/*"))


def test_a_second_run_asks_nothing(serve):
    site = serve({"/": redirect("/new"), "/new": "text"})
    first = fetch(site.url())
    site.requests.clear()
    assert fetch(site.url()) == first
    assert site.requests == []


@pytest.mark.parametrize("why", ["old", "asked", "server"])
def test_revalidation_spares_the_body_and_sees_a_change(serve, monkeypatch, why):
    versions = ["one"]
    page = versioned(versions, **{"Cache-Control": "no-cache" if why == "server" else "public"})
    site = serve({"/": redirect("/new"), "/new": page})
    monkeypatch.setattr(cache, "FRESH_SECONDS", 0 if why == "old" else 3600)
    fetch(site.url())
    again = fetch(site.url(), revalidate=why == "asked")
    assert (again.status, again.body) == (200, b"one")
    assert [request.headers["If-None-Match"] for request in asked(site)[2:]] == [None, '"1"']
    versions.append("two")
    assert fetch(site.url(), revalidate=why == "asked").body == b"two"


def test_a_304_to_the_callers_validators_is_visible_and_harms_no_entry(serve):
    site = serve({"/": versioned(["one"])})
    etag = fetch(site.url()).headers["etag"]
    assert fetch(Request(site.url(), etag=etag)).not_modified
    assert fetch(site.url(), offline=True).body == b"one"


def test_offline_gives_what_was_seen_and_names_the_rest(serve):
    site = serve({"/": "text", "/fixed": in_turn((404, {}, ""), "back")})
    fetch(site.url()), fetch(site.url("/fixed"))
    site.requests.clear()
    assert fetch(site.url(), offline=True).body == b"text"
    assert fetch(site.url("/fixed"), offline=True).problem.kind == "gone"
    assert "offline" in fetch(site.url("/other"), offline=True).problem.reason
    assert site.requests == []
    assert fetch(site.url("/fixed")).body == b"back"


def test_other_headers_or_a_lower_size_limit_miss_the_cache(serve):
    site = serve({"/": lambda handler: handler.headers["Accept-Language"] or "default"})
    assert fetch(site.url()).body == b"default"
    assert fetch(site.url(), headers={"Accept-Language": "de"}).body == b"de"
    assert fetch(site.url(), max_bytes=3).problem.kind == "too-large"


@pytest.mark.parametrize("keep", [0, 20, -3])
def test_a_torn_entry_is_fetched_again(serve, keep):
    site = serve({"/": versioned(["one"])})
    fetch(site.url())
    [entry] = entries()
    entry.write_bytes(entry.read_bytes()[:keep])
    assert fetch(site.url()).body == b"one"


def test_a_cache_that_cannot_be_written_does_no_harm(serve, tmp_path):
    (tmp_path / "file").touch()
    assert fetch(serve({"/": "text"}).url(), cache=tmp_path / "file" / "pages").body == b"text"


def test_old_entries_are_swept(serve):
    site = serve({"/a": "a", "/b": "b"})
    fetch(site.url("/a"))
    [old] = entries()
    for path in (old, page_cache() / "swept"):
        os.utime(path, (0, 0))
    fetch(site.url("/b"))
    assert not old.exists()
    assert len(entries()) == 1


@pytest.mark.parametrize(
    ("headers", "is_reused"),
    [
        ({"Cache-Control": "max-age=3600, no-cache"}, False),
        ({"Cache-Control": "max-age=0"}, False),
        ({"Cache-Control": "max-age=soon"}, False),
        ({"Cache-Control": "max-age=600", "Age": "601"}, False),
        ({"Expires": "Thu, 19 Nov 1981 08:52:00 GMT"}, False),
        ({"Expires": "0"}, False),
        ({"Vary": "*"}, False),
        ({"Cache-Control": 'private, Max-Age="600"', "Expires": "-1", "Age": "5"}, True),
        ({"Cache-Control": 's-maxage=0, note="no-store"'}, True),
        ({"Expires": 600}, True),
    ],
)
def test_the_server_says_for_how_long_a_page_holds(serve, headers, is_reused):
    if headers.get("Expires") == 600:
        headers = {"Expires": formatdate(time.time() + 600, usegmt=True)}
    site = serve({"/": in_turn((200, headers, "one"), "two")})
    fetch(site.url())
    assert fetch(site.url(), offline=True).body == b"one"
    assert fetch(site.url()).body == (b"one" if is_reused else b"two")


def test_no_store_leaves_nothing_on_disk(serve):
    site = serve({"/": in_turn("public", (200, {"Cache-Control": "no-store"}, "secret"))})
    fetch(site.url())
    assert fetch(site.url(), revalidate=True).body == b"secret"
    assert entries() == []


def test_a_page_that_release_0_1_cached_is_found_offline(cli):
    entry = page_cache() / "38" / "7602ebfbdb80eaec2d555d0c6d55f2b2ed7f5a"
    entry.parent.mkdir(parents=True)
    entry.write_bytes(
        b'{"time": 1.0, "final_url": "http://127.0.0.1:9/pears", "status": 200, "headers": [],'
        b' "size": 19, "problem": null, "public": false}\n' + zlib.compress(b"<p>Pears are ripe.")
    )
    assert "Pears are ripe." in cli("text", "http://127.0.0.1:9/pears", "--offline").out
