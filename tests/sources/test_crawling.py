import secrets

import pytest

from outliers.errors import OutliersError
from outliers.sources.crawling import without_tracking
from outliers.sources.http import Reply
from outliers.sources.links import read_page
from outliers.sources.loading import Documents, load
from outliers.sources.settings import CrawlSettings, Scope, SourceSettings
from tests.sources.samples import outcomes, write


def page(*links):
    return "<p>Words.</p>" + "".join(f'<a href="{link}">link</a>' for link in links)


@pytest.fixture
def site(serve):
    elsewhere = serve({"/": page("/more")})
    links = ["a", "b#top", "/b", "dead", "logo.png", "mailto:a@b.test", "home", elsewhere.url()]
    yield serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /secret",
            "/": page(*links),
            "/home": (301, {"Location": "/"}, ""),
            "/a": page("/", "/docs/c", "/secret"),
            "/b": page("/a"),
            "/docs/c": page("d"),
            "/docs/d": page(),
        }
    )
    assert elsewhere.requests == []


def paths(site, documents):
    return [document.id.removeprefix(site.url("")) for document in documents]


def test_a_crawl_is_breadth_first_stays_on_its_site_and_reports_dead_links(site):
    documents = list(load(site.url(), crawl=True))
    assert paths(site, documents) == ["/", "/a", "/b", "/dead", "/docs/c", "/secret", "/docs/d"]
    assert (documents[3].skipped.kind, documents[3].fields) == ("gone", {"found_on": site.url()})
    assert documents[3].skipped.reason.endswith(f"; linked from {site.url()}")
    assert documents[5].skipped.kind == "forbidden"


@pytest.mark.parametrize(
    ("crawl", "scope", "found"),
    [
        ({"depth": 0}, {}, ["/"]),
        ({"depth": 1}, {}, ["/", "/a", "/b", "/dead"]),
        ({"max_pages": 2}, {}, ["/", "/a"]),
        ({}, {"exclude": ("/a$", "/d*d")}, ["/", "/b"]),
        ({}, {"include": ("/a", "/docs/")}, ["/", "/a", "/docs/c", "/docs/d"]),
    ],
)
def test_limits(site, crawl, scope, found):
    remarks = []
    settings = SourceSettings(
        crawl=CrawlSettings(**crawl), scope=Scope(**scope), remark=remarks.append
    )
    assert paths(site, Documents([site.url()], settings)) == found
    assert len(remarks) == ("max_pages" in crawl)


def test_a_start_page_that_moved_takes_the_crawl_along(serve, site):
    old = serve({"/": (301, {"Location": site.url("/docs/c")}, "")})
    assert paths(site, load(old.url(), crawl=True)) == [old.url(), "/docs/d"]


@pytest.mark.parametrize(
    ("url", "bare"),
    [
        (f"/t?id=3&sid={'a1' * 16}", "/t?id=3"),
        ("/t?PHPSESSID=x&id=3&utm_source=mail", "/t?id=3"),
        ("/t;jsessionid=A1?id=3", "/t?id=3"),
        ("/t?gclid=x&fbclid=y#/route?utm_x=1", "/t#/route?utm_x=1"),
        ("/t?s=internationalisationofthings", "/t?s=internationalisationofthings"),
        ("/talk?session_id=12", "/talk?session_id=12"),
        ("/t?session_id=a81kd02jf7", "/t"),
        ("/story?sid=12", "/story?sid=12"),
    ],
)
def test_session_ids_and_campaign_tags_are_dropped(url, bare):
    assert without_tracking(url) == bare


def test_links_with_a_fresh_session_id_cost_one_fetch_a_page(serve):
    names = ["/", *(f"/t?id={number}" for number in range(12))]

    def with_new_session(_):
        session = secrets.token_hex(16)
        return page(*(f"{name}{'&' if '?' in name else '?'}sid={session}" for name in names))

    site = serve(dict.fromkeys(names, with_new_session))
    settings = SourceSettings(crawl=CrawlSettings(max_pages=20))
    assert paths(site, Documents([site.url()], settings)) == names
    assert len(site.requests) == len(["/robots.txt", *names])


def test_a_crawl_needs_a_url():
    with pytest.raises(OutliersError, match="start page"):
        load(write("a.html", page()), crawl=True)


def links_in(html, url):
    targets = read_page(Reply(url=url, final_url=url, status=200, body=html.encode())).targets
    return [link for link, nofollow in targets.items() if not nofollow]


def test_links():
    html = """<base href="/docs/"><meta http-equiv="Refresh" content="0; URL='next'">
    <a href=" é 1 "></a><a href="javascript:go()"></a><a href="file:///a"></a><a href></a>
    <a href="http://[bad"></a><iframe src="//b.test"></iframe>"""
    assert links_in(html, "https://a.test/x") == [
        "https://a.test/docs/next",
        "https://a.test/docs/%C3%A9%201",
        "https://b.test/",
    ]
    assert links_in('<meta name="robots" content="NOFOLLOW">' + html, "https://a.test/") == []
    assert links_in('<meta name="robots" content="none">' + html, "https://a.test/") == []
    assert links_in(
        '<meta name="robots" content="max-image-preview: none">' + html, "http://a.test"
    )


def test_the_login_of_the_start_page_serves_the_crawl_and_is_not_shown(serve):
    def guarded(body):
        return lambda handler: body if handler.headers["Authorization"] else (401, {}, "")

    site = serve({"/": guarded(page("/a")), "/a": guarded(page())})
    _, linked = load(site.url().replace("//", "//ann:secret@"), crawl=True)
    assert (linked.id, linked.skipped) == (site.url("/a"), None)
    assert linked.fields == {"found_on": site.url()}
    assert outcomes(load(site.url("/a"))) == [(site.url("/a"), "forbidden")]
