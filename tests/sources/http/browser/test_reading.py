"""What a rendered page says. The browser is real."""

import threading
import time

import pytest

from outliers.sources.http.browser import visit
from outliers.sources.http.cookies import Cookie
from tests.sources.http.browser.pages import app, text_of, typed
from tests.sources.http.servers import asked, redirect

DATA = "fetch('/data').then(reply => reply.text()).then(show)"


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(() => show('Sold out'), 3000)",
        "let n = 0; setInterval(() => ++n == 9 && show('Sold out'), 400)",
        f"setTimeout(() => {DATA}, 900)",
        "const stop = new AbortController(); setTimeout(() => stop.abort(), 4900);"
        "fetch('/data', stop).then(reply => reply.text()).then(show)",
        "const x = new XMLHttpRequest(); x.open('POST', '/echo');"
        "x.onload = () => show(x.response); x.send('Sold out')",
        "import('/moved.js').then(module => show(module.text))",
        "new Worker('/worker.js').onmessage = event => show(event.data)",
        "const t = Date.now(), f = () => Date.now() - t > 2000 ? show('Sold out') : "
        "requestAnimationFrame(f); f()",
        f"setInterval(() => {DATA}, 20)",
        "location.replace('/moved')",
        "sessionStorage.a ? show('Sold out') : (sessionStorage.a = 1, location.reload())",
        "const low = document.body.appendChild(document.createElement('hr'));"
        "low.style.margin = '2000px 0 0 1100px';"
        "new IntersectionObserver(([it]) => it.isIntersecting && show('Sold out')).observe(low)",
    ],
    ids="timer ticks late race post import worker frames poll leave reload view".split(),  # noqa: SIM905
)
def test_a_script_has_the_last_word(serve, render, script):
    site = serve(
        {
            "/": app(script, "In stock"),
            "/data": lambda handler: time.sleep(0.2) or "Sold out",
            "/echo": lambda handler: handler.body,
            "/moved.js": redirect("/module.js"),
            "/module.js": typed("export const text = 'Sold out'"),
            "/worker.js": typed("postMessage('Sold out')"),
            "/moved": redirect("/there"),
            "/there": app(DATA),
        }
    )
    reply = render(site.url())
    assert text_of(reply) == "Sold out"
    assert reply.final_url == site.url("/there" if "/moved'" in script else "/")
    assert len(asked(site)) <= 2 + visit.MAX_POLLS


def test_shadow_roots_frames_and_style_sheets_are_read_as_shown(serve, render):
    other = serve({"/": "<p>An advert."})
    script = """show(`<x-card><b slot=name>Pears</b><i slot=none>unslotted</i></x-card>
        <p class=off>In stock<p hidden class=on>Café &lt;b&gt;</p><img src=/a.png>
        <video src=/a.mp4 autoplay></video>
        <iframe src=/in/frame></iframe><iframe src=%s></iframe>`);
    document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML =
        '<p>Ripe <slot name=name></slot> today</p>'"""
    style = ".off {display: none} .on {display: block; font-family: f}"
    style += "@font-face {font-family: f; src: url(/f.woff2)}"
    page = "<meta charset=latin1><link rel=stylesheet href=/s.css>" + app(script % other.url())
    site = serve(
        {
            "/": typed(page.encode("latin-1"), "text/html"),
            "/s.css": typed(style, "text/css"),
            "/in/frame": app("setTimeout(show, 800, '<p>Framed <a href=next>words</a> are here')"),
        }
    )
    reply = render(site.url())
    assert text_of(reply) == "Ripe Pears today\nCafé <b>\nFramed words are here"
    assert site.url("/in/next").encode() in reply.body
    assert {request.path for request in asked(site)} == {"/", "/s.css", "/in/frame"}
    assert other.requests == []


def test_wait_for_outwaits_the_usual_timers(serve, render):
    site = serve({"/": app("setTimeout(show, 14000, '<p id=price>19 euros')", "Pears")})
    assert text_of(render(site.url())) == "Pears"
    assert text_of(render(site.url(), wait_for="#price")) == "19 euros"


def test_a_long_poll_is_given_up_and_frees_its_connection(serve, render, monkeypatch):
    monkeypatch.setattr(visit, "PATIENCE", 0.004)
    over = threading.Event()
    script = f"fetch('/poll?a'); fetch('/poll?b'); setTimeout(() => {DATA}, 50)"
    site = serve({"/": app(script, "Old"), "/poll": lambda _: over.wait() and None, "/data": "New"})
    try:
        assert text_of(render(site.url())) == "New"
    finally:
        over.set()


def test_a_page_cannot_go_back_to_the_one_before(serve, render):
    site = serve({"/": "<p>Plums", "/back": app("window.eval = 0; history.back()", "Pears")})
    assert [text_of(render(site.url(path))) for path in ("/", "/back")] == ["Plums", "Pears"]


def test_a_page_finds_nothing_of_the_one_before(serve, render):
    script = """const left = [localStorage.a, sessionStorage.a, document.cookie, window.a];
    show('Found ' + left.join(''));
    localStorage.a = sessionStorage.a = window.a = 'x'; document.cookie = 'a=x'"""
    site = serve({"/": app(script)})
    assert {text_of(render(site.url(path))) for path in ("/", "/", "/#/a", "/#/b")} == {"Found"}


def test_cookies_reach_the_scripts_and_come_back(serve, render):
    site = serve(
        {
            "/": (302, {"Location": "/app", "Set-Cookie": "hop=2"}, ""),
            "/app": app(f"document.cookie = 'script=3'; {DATA}"),
            "/data": lambda handler: (200, {"Set-Cookie": "data=4"}, handler.headers["Cookie"]),
        }
    )
    given = Cookie("file", "1", "127.0.0.1", http_only=True), Cookie("far", "0", ".other.test")
    reply = render(site.url(), cookies=given, headers={"Cookie": "typed=0"})
    assert sorted(text_of(reply).split("; ")) == ["file=1", "hop=2", "script=3", "typed=0"]
    assert {one.name for one in reply.cookies} == {"file", "far", "hop", "script", "data"}


def test_a_page_that_stays_empty_says_what_it_lacks(serve, render):
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /js/",
            "/": "<div id=root></div><script src=/js/app.js></script>",
            "/down": app("fetch('/data')", "<h1>Pears</h1>Loading…"),
            "/data": (500, {}, ""),
        }
    )
    assert text_of(render(site.url())).startswith(f"forbidden: it needs {site.url('/js/app.js')}")
    assert text_of(render(site.url("/down"))).startswith("unreachable: it needs")
    assert "/js/app.js" not in [request.path for request in site.requests]
