"""The browser keeps the fetcher's promises. All addresses are on loopback, and names are faked."""

# ruff: noqa: F401, F811
import select
import socket

import pytest

from outliers.sources.http.browser import visit
from tests.sources.http.browser.pages import app, text_of, typed
from tests.sources.http.resolving import named, public, resolver
from tests.sources.http.servers import Busy, fetch, fetch_all, redirect

WAYS_OUT = """
const url = 'http://HOST/', add = html => document.body.insertAdjacentHTML('beforeend', html);
for (const way of [
  () => fetch(url, {mode: 'no-cors'}), () => fetch('/out'), () => import(url),
  () => fetch(url, {method: 'POST', keepalive: true, mode: 'no-cors'}),
  () => fetch(url.replace('127.0.0.1', 'intranet.test')),
  () => navigator.sendBeacon(url), () => new EventSource(url), () => new WebSocket('ws://HOST/'),
  () => new WebTransport('https://HOST/'), () => open(url), () => new Worker('/worker.js'),
  () => new SharedWorker('/worker.js'), () => navigator.serviceWorker.register('/worker.js'),
  () => add(`<a id=pop target=_blank href=${url}></a>`) || pop.click(),
  () => add(`<iframe src=${url}></iframe><iframe src=/out></iframe><iframe src=FILE></iframe>`),
  () => add(`<iframe sandbox=allow-scripts srcdoc="<script src=${url}></` + `script>"></iframe>`),
  () => add(`<img src=${url}><object data=${url}></object><embed src=${url}>`),
  () => ['prefetch', 'preconnect', 'prerender', 'stylesheet', 'modulepreload'].map(
    rel => add(`<link rel=${rel} href=${url}>`)),
  () => document.head.append(Object.assign(document.createElement('script'), {
    type: 'speculationrules',
    text: JSON.stringify({prefetch: [{urls: [url]}], prerender: [{urls: [url]}]})})),
  () => { const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:HOST'},
    {urls: 'turn:HOST?transport=tcp', username: 'a', credential: 'b'}]});
    peer.createDataChannel('a'); peer.setLocalDescription() },
  () => fetch('FILE').then(reply => reply.text()).then(show), () => location = 'FILE',
]) try { way() } catch {}
"""


@pytest.fixture
def listeners():
    """A TCP and a UDP socket on one port, which show even a connection that sends nothing."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        yield tcp, udp


def test_a_public_page_has_no_way_to_a_private_address_or_a_file(
    serve, public, render, listeners, tmp_path
):
    (tmp_path / "secret.txt").write_text("secret")
    host = f"127.0.0.1:{listeners[0].getsockname()[1]}"
    script = WAYS_OUT.replace("HOST", host).replace("FILE", (tmp_path / "secret.txt").as_uri())
    site = serve(
        {
            "/": app(script, "Pears"),
            "/leaves": app(f"location = 'http://{host}/'"),
            "/out": redirect(f"http://{host}/"),
            "/worker.js": typed(f"fetch('http://{host}/'); new WebSocket('ws://{host}/')"),
        }
    )
    assert text_of(render(named(site, "public.test"))) == "Pears"
    assert "private address" in text_of(render(named(site, "public.test", "/leaves")))
    assert {"/out", "/worker.js"} <= {request.path for request in site.requests}
    assert select.select(listeners, [], [], 0.3)[0] == []


def test_a_private_page_is_not_led_inward_by_a_public_redirect(serve, public, render):
    inside = serve({"/": typed("show('secret')")})
    outside = named(serve({"/": redirect(inside.url())}), "public.test")
    site = serve({"/": app("", "Pears") + f"<script src={outside}></script>"})
    assert (text_of(render(site.url())), inside.requests) == ("Pears", [])


def test_headers_go_only_to_their_own_host(serve, render):
    other = serve({"/": typed("show('Pears')")})
    page = (
        app("fetch('/data')")
        + f"<script src=/out></script><script src={other.url('/?a')}></script>"
    )
    home = serve({"/": page, "/out": redirect(other.url()), "/data": ""})
    reply = render(named(home, "ann:pw@127.0.0.1"), headers={"X-Key": "k", "Cookie": "a=b"})
    assert text_of(reply) == "Pears"
    for site, sent in ((home, True), (other, False)):
        assert len(site.requests) >= 3
        for request in site.requests:
            assert {name in request.headers for name in ("X-Key", "Cookie", "Authorization")} == {
                sent
            }
            assert request.headers["User-Agent"].startswith("outliers/")


def test_the_proxy_and_the_pace_hold_for_every_request(serve, public):
    slow = Busy(0.02)
    script = "Promise.all([1, 2, 3].map(n => fetch('/' + n))).then(() => show('Pears'))"
    proxy = serve(
        {f"http://public.test/{n}": slow for n in (1, 2, 3)} | {"http://public.test/": app(script)}
    )
    reply = fetch("http://public.test/", render="auto", proxy=proxy.url(""), delay=0.3, timeout=90)
    assert (text_of(reply), slow.peak, len(slow.times)) == ("Pears", 1, 3)
    assert slow.times[-1] - slow.times[0] > 0.3


def test_the_cache_serves_a_rendered_page_without_a_browser(serve, monkeypatch):
    script = "fetch(location.pathname + '.txt').then(reply => reply.text()).then(show)"
    site = serve(dict.fromkeys(["/a", "/b", "/plain"], app(script)) | {"/a.txt": "Pears"})
    site.pages["/b.txt"] = typed("Secret", "text/plain", **{"Cache-Control": "no-store"})
    urls = [site.url("/a"), site.url("/b")]
    assert list(map(text_of, fetch_all(urls, render="auto", timeout=90))) == ["Pears", "Secret"]
    assert "--render auto" in text_of(fetch(site.url("/plain")))
    site.requests.clear()
    monkeypatch.setattr("outliers.sources.http.browser.renderer.Renderer", None)
    assert text_of(fetch(urls[0], render="always")) == "Pears"
    assert text_of(fetch(urls[0], render="auto", offline=True)) == "Pears"
    assert "--render auto" in text_of(fetch(urls[0]))
    for url in (urls[1], site.url("/plain")):
        assert "offline" in text_of(fetch(url, render="auto", offline=True))
    assert site.requests == []


def test_the_limits_of_a_page_from_both_sides(serve, monkeypatch):
    monkeypatch.setattr(visit, "MAX_SUBREQUESTS", 8)

    def loading(count, path):
        return app(f"for (let n = 0; n < {count}; n++) fetch('{path}?' + n)", "Pears")

    pages = {
        "/fits": app("show('pear '.repeat(300))"),
        "/grows": app("show('pear '.repeat(400))"),
        "/script": "<div id=root></div><script src=/huge></script>",
        "/8": loading(8, "/tiny"),
        "/9": loading(9, "/tiny"),
        "/5": loading(visit.MAX_TOTAL_SIZES, "/full"),
        "/6": loading(visit.MAX_TOTAL_SIZES + 1, "/full"),
    }
    site = serve(pages | {"/tiny": "", "/full": " " * 2000, "/huge": typed(" " * 2001)})
    replies = fetch_all(map(site.url, pages), render="always", max_bytes=2000, timeout=90)
    over = [path for path, reply in zip(pages, replies, strict=True) if reply.problem]
    assert over == ["/grows", "/script", "/9", "/6"]
    assert {reply.problem.kind for reply in replies if reply.problem} == {"too-large"}
