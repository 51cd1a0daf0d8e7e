"""Rendering as users meet it."""

import json

import pytest

from outliers import load
from outliers.errors import OutliersError
from outliers.sources.http import Reply, Request
from outliers.sources.http.browser.choosing import is_to_render
from outliers.sources.http.messages import Headers
from tests.prose import PROSE
from tests.sources.http.browser.pages import app, typed

ARTICLE = f"<p>{'Pears ripen best off the tree, in a cool room. ' * 5}</p>" * 3
SCRIPT = "<script src=/app.js></script>"
ROUTER = """const route = location.hash.slice(2).split('?')[0];
fetch(`/notes/${route || 0}`).then(reply => reply.json()).then(([text, next]) => show(
  `<h1 id=top><a href="#/${route}?id=top">Note</a></h1><p>${text}</p>` +
  `<a href="#/">Home</a> <a href="#top">Top</a> <a href="#/${next}?id=end">Next</a>`))"""


@pytest.mark.parametrize(
    ("html", "needs"),
    [
        (SCRIPT + "<div id=root></div>", True),
        (SCRIPT + "<app-root>Loading...</app-root>", True),
        (SCRIPT + f'<div id="app"> </div><footer>{ARTICLE}</footer>', True),
        (SCRIPT + f"<main><div class=spinner></div></main><aside>{ARTICLE}</aside>", True),
        (SCRIPT + "<h1>Kettle</h1><p>A steel kettle that boils two litres.<p>Loading…", True),
        (SCRIPT + "<h1>Kettle</h1><p>A steel kettle for {{ price }} that boils two litres.", True),
        (SCRIPT + ARTICLE + "<p>Loading comments…", False),
        (SCRIPT + f'<div id="__next">{ARTICLE}</div>', False),
        (SCRIPT + "<main><p>Closed today.</p></main>", False),
        (SCRIPT + "<main><img src=pear.png></main>", False),
        ("<div id=root></div><script type=application/ld+json>{}</script>", False),
        (SCRIPT + "<form id=challenge-form></form><div id=root></div>", False),
    ],
)
def test_which_pages_seem_to_need_a_browser(html, needs):
    headers = Headers([("Content-Type", "text/html")])
    reply = Reply(
        url="http://a.test/", final_url="http://a.test/", headers=headers, body=html.encode()
    )
    assert is_to_render(Request(reply.url, render="auto"), reply) == needs


def test_no_browser_starts_for_a_static_site_or_for_what_is_not_html(serve, monkeypatch):
    monkeypatch.setattr("outliers.sources.http.browser.renderer.Renderer", None)
    site = serve(
        {"/": SCRIPT + ARTICLE + "<a href=/a>More</a>", "/a": typed("Plums.", "text/plain")}
    )
    assert [one.skipped for one in load(site.url(), crawl=True, render="auto")] == [None, None]
    assert [one.text for one in load(site.url("/a"), render="always")] == ["Plums."]
    with pytest.raises(OutliersError, match='"auto" or "always"'):
        load(site.url(), render=True)


def test_an_app_with_hash_routes_is_crawled_and_ranked(serve, cli):
    texts = [
        one.text for one in (*PROSE["gardening"][:5], PROSE["spam"][0], *PROSE["gardening"][5:9])
    ]
    notes = {f"/notes/{n}": json.dumps([text, min(n + 1, 9)]) for n, text in enumerate(texts)}
    site = serve(notes | {"/": app(ROUTER)})
    options = ["--crawl", "--render", "auto", "--timeout", 90, "--format", "json"]
    ids = [row["id"] for row in cli("rank", site.url(), *options).json["documents"]]
    assert ids[0] == site.url("/#/5")
    assert sorted(ids) == [site.url(), *(site.url(f"/#/{n}") for n in range(1, 10))]


def test_a_watch_on_a_price_that_a_script_writes(serve, cli):
    def unchanging(handler):
        script = "fetch('/price').then(reply => reply.text()).then(show)"
        page = 200, {"ETag": '"1"'}, ARTICLE + app(script, "Ask us")
        return (304, {}, "") if handler.headers["If-None-Match"] else page

    site = serve({"/": unchanging})
    assert cli("watch", "add", site.url(), "--render", "always").code == 0
    summaries = []
    for price in (19, 18):
        site.pages["/price"] = f"<p>The price is ${price}."
        run = cli("watch", "run", "--now", "--timeout", 90, "--format", "json")
        summaries.append([event["summary"] for event in run.json["events"]])
    assert summaries[0] == [] and "18" in summaries[1][0]
