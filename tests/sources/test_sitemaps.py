import gzip

import pytest

from outliers.sources.loading import Documents, load
from outliers.sources.settings import Scope, SourceSettings
from outliers.sources.sitemaps import is_sitemap, parse_sitemap
from tests.sources.samples import outcomes, write


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>\n {url} </loc></{entry}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0" encoding="UTF-8"?><{root} xmlns="{namespace}">{entries}</{root}>'


def index(urls):
    return sitemap(urls, "sitemapindex", "sitemap")


@pytest.fixture
def site(serve):
    site = serve({"/a": "<p>alpha</p>", "/b": "<p>beta</p>", "/c": "<p>gamma</p>"})
    children = ["/one.xml.gz", "/two.txt", "/sitemap.xml", "/lost.xml"]
    site.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow:\nSitemap: {site.url('/sitemap.xml')}",
        "/sitemap.xml": index(map(site.url, children)),
        "/one.xml.gz": gzip.compress(sitemap([site.url("/a"), site.url("/b")]).encode()),
        "/two.txt": f"{site.url('/b')}\n{site.url('/c')}\n",
    }
    return site


@pytest.mark.parametrize("start", ["/sitemap.xml", "/robots.txt"])
def test_an_index_is_followed_once_and_a_lost_part_is_reported(site, start):
    wanted = {"/a": "alpha", "/b": "beta", "/c": "gamma", "/lost.xml": "gone"}
    assert outcomes(load(site.url(start))) == [(site.url(path), it) for path, it in wanted.items()]


def test_a_saved_sitemap_within_a_scope(site):
    source = write("map.xml", sitemap(map(site.url, ["/a", "/b", "/c"])))
    settings = SourceSettings(scope=Scope(include=("/a", "/b$"), exclude=("http*/a",)))
    assert outcomes(Documents([source], settings)) == [(site.url("/b"), "beta")]


def test_a_page_called_sitemap_is_a_page(serve):
    url = serve({"/sitemap": "<html><p>Our pages</p></html>"}).url("/sitemap")
    assert outcomes(load(url)) == [(url, "Our pages")]


def test_a_sitemap_leads_to_no_file_and_gives_no_other_host_the_credentials(serve, tmp_path):
    other, secret = serve({"/": "<p>other</p>"}), tmp_path / write("secret.txt", "secret words")
    home = serve({"/sitemap.xml": sitemap([secret.as_uri(), other.url()])})
    documents = load(home.url("/sitemap.xml"), headers={"Authorization": "key"})
    assert [text for _, text in outcomes(documents)] == ["unsupported", "other"]
    assert home.requests[-1].headers["Authorization"] == "key"
    assert not any("Authorization" in request.headers for request in other.requests)


def test_untidy_xml():
    urls = ["http://a.test/?a=1&amp;b=2", "http://a.test/?c&d", "<![CDATA[http://a.test/?e&f]]>"]
    image = "<image:image><image:loc>http://a.test/i.png</image:loc></image:image></url>"
    text = "\ufeff\n" + sitemap(urls).replace("</url>", image)
    found = parse_sitemap(text.encode())
    assert found.pages == ["http://a.test/?a=1&b=2", "http://a.test/?c&d", "http://a.test/?e&f"]
    assert found.problem is None
    cut = parse_sitemap(sitemap(urls)[:-30].encode())
    assert (len(cut.pages), cut.problem.kind) == (2, "unreadable")
    assert "entities" in parse_sitemap(b'<!DOCTYPE a [<!ENTITY b "c">]><urlset/>').problem.reason


RSS = """<?xml version="1.0"?><!-- made by a blog --><rss version="2.0"><channel><link>/home</link>
<item><link>{0}</link><description><![CDATA[<html>A & B</html>]]></description></item>
<item><link>b</link></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><link href="/home"/>
<entry><link rel="replies" href="/c"/><link href="{0}"/></entry>
<entry><link rel="alternate" href="/b"/><source><link href="/c"/></source></entry></feed>"""


@pytest.mark.parametrize(
    ("path", "feed"), [("/feed", RSS), ("/news.atom", ATOM)], ids=["rss", "atom"]
)
def test_a_feed_is_a_sitemap(site, path, feed):
    site.pages[path] = feed.format(site.url("/a"))
    assert outcomes(load(site.url(path))) == [(site.url("/a"), "alpha"), (site.url("/b"), "beta")]


def test_a_feed_in_another_encoding_gives_its_links_and_dates():
    item = (
        "<item><title>梨</title><guid>http://a.test/梨</guid><pubDate>1 May 2024</pubDate></item>"
    )
    feed = f'<?xml version="1.0" encoding="Shift_JIS"?><rss><channel>{item}</channel></rss>'
    found = parse_sitemap(feed.encode("shift_jis"))
    assert found.modified == {"http://a.test/梨": "2024-05-01T00:00:00+00:00"}
    assert (found.pages, found.problem) == (["http://a.test/梨"], None)


def test_a_feed_without_links_says_so():
    assert parse_sitemap(b"<rss><channel><item/></channel></rss>").problem.kind == "empty"


def test_other_xml_is_no_sitemap():
    assert not is_sitemap(b"<recipe><feed>oats</feed><urlset/></recipe>")


def test_patterns_that_have_no_effect_are_remarked_on():
    remarks = []
    settings = SourceSettings(scope=Scope(exclude=("a",)), remark=remarks.append)
    assert len(list(Documents([write("a.jsonl", '{"text": "a"}')], settings))) == 1
    assert remarks == ["--include and --exclude apply to crawls and sitemaps, not to a.jsonl"]


def test_a_nested_urlset_gives_its_pages():
    entries = b"<url><loc>http://a.test/a</loc><image:image><image:loc>/a.png</image:loc>"
    entries += b"</image:image></url><url><loc>http://a.test/b</loc></url>"
    found = parse_sitemap(b"<urlset><urlset>%s</urlset></urlset>" % entries)
    assert found.pages == ["http://a.test/a", "http://a.test/b"]


def test_a_source_that_gives_nothing_says_so():
    remarks = []
    source = write("sitemap.xml", "<urlset></urlset>")
    assert list(Documents([source], SourceSettings(remark=remarks.append))) == []
    assert remarks == ["found no documents in sitemap.xml"]


@pytest.mark.parametrize(
    "feed",
    [
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns="http://purl.org/rss/1.0/"><channel><link>/</link></channel>'
        "<item><link>BASE/blog/a</link></item></rdf:RDF>",
        '<rss version="2.0"><channel><item><guid>BASE/blog/a</guid></item></channel></rss>',
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="BASE/blog/"><entry><link href="a"/>'
        "</entry></feed>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry xml:base="/blog/"><link href="a"/>'
        "</entry></feed>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="blog/a"/></entry></feed>',
    ],
    ids=["rss-1.0", "guid", "base", "relative-base", "relative"],
)
def test_each_way_in_which_a_feed_names_a_page(serve, feed):
    site = serve({"/blog/a": "<p>Pears."})
    site.pages["/feed"] = (200, {"Content-Type": "text/xml"}, feed.replace("BASE", site.url("")))
    assert [(one.id, one.text) for one in load(site.url("/feed"))] == [
        (site.url("/blog/a"), "Pears.")
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "shift_jis"])
def test_a_sitemap_that_is_not_in_utf_8(encoding):
    xml = "<urlset><url><loc>https://a.test/日本?a&b</loc></url></urlset>"
    data = f'<?xml version="1.0" encoding="{encoding}"?>{xml}'.encode(encoding)
    assert is_sitemap(data)
    assert parse_sitemap(data).pages == ["https://a.test/日本?a&b"]
