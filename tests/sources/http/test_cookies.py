import random
from contextlib import suppress
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.sources.http import Request, cookies
from outliers.sources.http.cookies import Cookie, header_for, read_cookies, updated
from outliers.sources.http.messages import page_cache
from tests.sources.http.servers import fetch, redirect

EXPORT = """# Netscape HTTP Cookie File
.shop.test\tTRUE\t/\tFALSE\t0\twide\ta b
#HttpOnly_shop.test\tFALSE\t/account\tTRUE\t4102444800.5\tsession\t1=2
shop.test\tFALSE\t/\tFALSE\t1000\told\tx
shop.test\tFALSE\t/\tFALSE\t\tempty\t
"""


def saved(data):
    Path("cookies.txt").write_bytes(data.encode() if isinstance(data, str) else data)
    return Path("cookies.txt")


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://shop.test/account/orders", "session=1=2; wide=a b; empty="),
        ("https://shop.test/accounts", "wide=a b; empty="),
        ("http://shop.test:81/account", "wide=a b; empty="),
        ("https://www.shop.test/account", "wide=a b"),
        ("https://workshop.test/", ""),
    ],
)
@pytest.mark.parametrize(
    "data",
    [EXPORT, EXPORT.replace("\n", "\r\n").encode("utf-16"), "\ufeff" + EXPORT.partition("\n")[2]],
    ids=["plain", "windows", "no-title"],
)
def test_each_cookie_goes_where_a_browser_sends_it(data, url, sent):
    assert header_for(read_cookies(saved(data)), url) == sent


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('[{"name": "a", "value": "secret"}]', "line 1: not a cookie; export .* Netscape"),
        ("# Netscape HTTP Cookie File\n", "holds no cookies"),
        (EXPORT.splitlines()[3], "only expired cookies"),
        (EXPORT + " ", "too large"),
    ],
)
def test_a_file_of_no_use_says_why(data, message, monkeypatch):
    monkeypatch.setattr(cookies, "MAX_COOKIE_FILE_BYTES", len(EXPORT))
    assert read_cookies(saved(EXPORT))
    with pytest.raises(OutliersError, match=message) as refusal:
        read_cookies(saved(data))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "sent"),
    [
        ("a.test FALSE / FALSE 0 id  1 2", "id=1 2"),
        ("a.test\tFALSE\t/\tFALSE\t0\tmy id\t1", "my id=1"),
    ],
)
def test_spaces_between_fields_or_in_a_name(line, sent):
    assert header_for(read_cookies(saved(line)), "http://a.test/") == sent


def test_a_site_sets_and_deletes_only_its_own_cookies():
    lines = [
        "a=1; Domain=.Shop.test; Path=/",
        "b=2",
        "c=3; Domain=other.test",
        "d=4; Domain=test",
        "old=; Path=/; Expires=Thu, 01-Jan-1970 00:00:00 GMT",
        "e=5; Max-Age=0; Expires=Fri, 01 Jan 2100 00:00:00 GMT",
    ]
    jar = updated(
        (Cookie("old", "x", "www.shop.test"),), "http://www.shop.test/in/a", "\n".join(lines)
    )
    assert jar == (Cookie("a", "1", ".shop.test"), Cookie("b", "2", "www.shop.test", "/in"))


def test_no_damage_crashes_or_breaks_a_header():
    draw = random.Random(3)
    for _ in range(400):
        texts = [list(EXPORT), list("a=b; Domain=shop.test; Expires=Fri, 01 Jan 2100 00:00:00 GMT")]
        for text in texts * 3:
            text[draw.randrange(len(text))] = draw.choice(["", "9" * 30, *"\t\r\n\0;=.-é٣"])
        jar = updated((), "https://shop.test/", "".join(texts[1]))
        with suppress(OutliersError):
            jar += read_cookies(saved("".join(texts[0])))
        assert not set(header_for(jar, "https://shop.test/account")) & set("\r\n\0")


def test_pages_behind_a_log_in(serve, cli):
    def private(handler):
        return "<p>Your pears." if handler.headers["Cookie"] == "id=secret" else (403, {}, "")

    other = serve({"/": "<p>Elsewhere."})
    site = serve({"/": private, "/out": redirect(other.url().replace("127.0.0.1", "localhost"))})
    file = saved("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tsecret")
    assert "Your pears." in cli("text", site.url(), site.url("/out"), "--cookies", file).out
    assert [request.headers["Cookie"] for request in other.requests] == [None, None]
    assert "Your pears." not in cli("text", site.url()).out
    assert not any(b"secret" in entry.read_bytes() for entry in page_cache().glob("*/*"))


def test_a_cookie_header_is_sent_with_what_the_site_sets(serve):
    def gate(handler):
        sent = handler.headers["Cookie"]
        return sent if "new" in sent else (302, {"Location": "/", "Set-Cookie": "c=new"}, "")

    reply = fetch(serve({"/": gate}).url(), headers={"Cookie": "a=b; c=old"})
    assert (reply.body, reply.cookies) == (b"a=b; c=new", (Cookie("c", "new", "127.0.0.1"),))


@pytest.mark.parametrize(("status", "got"), [(303, b"GET "), (307, b"POST a=1")])
def test_a_redirect_decides_whether_a_post_is_repeated(serve, status, got):
    site = serve(
        {"/": redirect("/to", status), "/to": lambda it: f"{it.command} ".encode() + it.body}
    )
    assert fetch(Request(site.url(), method="POST", body=b"a=1")).body == got
