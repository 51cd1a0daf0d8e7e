import json
from pathlib import Path

from tests.sources.test_sitemaps import sitemap


def ids_in(name):
    return [json.loads(line)["id"] for line in Path(name).read_text().splitlines()]


def test_the_page(manual, serve):
    site = serve(
        {
            "/": '<p>Our <a href="/pears">fruit</a>, and its <a href="/tag/a">tags</a>.',
            "/pears": "<title>Pears</title><p>The pears are ripe."
            + "".join(f'<a href="?sort={number}"></a>' for number in range(40)),
        }
    )
    site.pages["/sitemap.xml"] = sitemap([site.url(), site.url("/pears")])
    names = manual.run("docs/sources.md", replace={"https://example.org": site.url("")})
    assert names["titles"] == ["Pears"]
    assert ids_in("site.jsonl")[:2] == [site.url(), site.url("/pears")]
    assert ids_in("pears.jsonl") == [site.url("/pears")]
