"""A crawl spends its pages on distinct content, and says what it left."""

import random
import re
import secrets
from calendar import month_name
from itertools import product
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from outliers.sources.crawling import final_address, links_within, site_of
from outliers.sources.crawling.patterns import MAX_COPIES_IN_A_ROW, MAX_PROBES, patterns_of
from outliers.sources.http import Fetcher, FetchSettings, Request
from outliers.sources.http.cookies import Cookie
from outliers.sources.loading import Documents
from outliers.sources.settings import CrawlSettings, Scope, SourceSettings
from tests.sources.http.servers import asked
from tests.sources.test_crawling import links_in
from tests.sources.test_sitemaps import sitemap

FACETS = {"colour": ["red", "green", "blue"], "size": ["s", "m", "l"], "sort": ["up", "down"]}
FACETS |= {"brand": ["acme", "apex", "nova"], "view": ["list", "grid"]}
POSTS = [f"/posts/{number}" for number in range(20)]


def prose(seed, words=40):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices("abcdefghij", k=6)) for _ in range(words))


def links(*targets, rel=""):
    return "".join(f'<a href="{target}" rel="{rel}">more</a>' for target in targets)


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def article(name, *targets):
    return f"<p>{prose(name)}</p>{links(*targets)}"


class AnyPath(dict):
    """Answers every path that it does not list with one function."""

    def get(self, path, default=None):
        known = super().get(path) or super().get(path.partition("?")[0])
        return known or ((404, {}, "") if path == "/robots.txt" else self["*"])


def crawled(site, scope=None, fetching=None, **crawl):
    remarks = []
    settings = SourceSettings(
        crawl=CrawlSettings(**crawl),
        scope=Scope(**scope or {}),
        fetching=FetchSettings(**fetching or {}),
        remark=remarks.append,
    )
    documents = Documents([site.url()], settings)
    return [one.id.removeprefix(site.url("")) for one in documents], "\n".join(remarks)


def blog(rel="", head=""):
    """The facets come first in each listing, and each post is reached only from the one before."""

    def listing(handler):
        chosen = dict(parse_qsl(urlsplit(handler.path).query))
        more = (chosen | {name: value} for name in FACETS for value in FACETS[name])
        filters = links(*(f"/?{urlencode(query)}" for query in more), rel=rel)
        label = f"<h2>Filtered by {', '.join(chosen.values())}</h2><p>In {random.random():.4f} s"
        return head + filters + label + article("listing", POSTS[0])

    return {"/": listing} | {
        post: article(post, *POSTS[i + 1 : i + 2]) for i, post in enumerate(POSTS)
    }


@pytest.mark.parametrize(
    ("rel", "head", "most"),
    [("nofollow", canonical("/"), 0), ("", canonical("/"), 45), ("", "", 45)],
)
def test_facets_do_not_starve_the_articles(serve, rel, head, most):
    site = serve(blog(rel, head))
    found, remarks = crawled(site, max_pages=70)
    assert set(POSTS) <= set(found)
    assert sum("?" in request.path for request in asked(site)) <= most
    assert "/?*colour=" in remarks and "--follow '/?*" in remarks and "stops at" not in remarks
    assert not head or found == ["/", *POSTS]


@pytest.mark.parametrize("rel", ["", "nofollow"])
def test_follow_fetches_what_was_left(serve, rel):
    found, _ = crawled(serve(blog(rel, canonical("/"))), follow=("/?*colour=",), max_pages=40)
    assert sum("colour=" in path for path in found) > 20


def test_a_crawl_that_puts_links_off_is_the_same_offline(serve):
    site = serve(blog())
    assert crawled(site) == crawled(site, fetching={"offline": True})


@pytest.mark.parametrize(
    "form", ["/events/{}/{}", "/diary?year={}&month={}", "/archive-{}-{:02}.html"]
)
def test_an_endless_calendar_ends(serve, form):
    months = {form.format(*date): date for date in product(range(1990, 2090), range(1, 13))}
    order = list(months)

    def month(handler):
        (year, number), place = months[handler.path], order.index(handler.path)
        days = "".join(f"<td>Nothing on {day} {month_name[number]} {year}" for day in range(1, 29))
        return f"<h1>{month_name[number]} {year}</h1><table>{days}</table>" + links(
            order[place - 1], order[place + 1]
        )

    found, remarks = crawled(serve(AnyPath({"/": article("home", order[600]), "*": month})))
    assert len(found) <= 3 + MAX_COPIES_IN_A_ROW + MAX_PROBES
    assert "put off 2 links" in remarks


def test_relative_links_that_deepen_for_ever_end(serve):
    found, remarks = crawled(serve(AnyPath({"*": article("same", "a/", "b/")})))
    assert len(found) < 60 and "/a/*/*/*" in remarks


@pytest.mark.parametrize("form", ["/item/{}", "/?id={}", "/view?kind=a&item={}", "/list?page={}"])
def test_pages_that_differ_by_little_are_all_fetched(serve, form):
    paths = [form.format(number) for number in range(40)]
    pages = {
        path: f"<h1>Pear {i + 100}</h1>" + article("template", *paths[i + 1 : i + 2])
        for i, path in enumerate(paths)
    }
    assert crawled(serve(pages | {"/": article("home", paths[0])})) == (["/", *paths], "")


@pytest.mark.parametrize(
    "copies", [MAX_COPIES_IN_A_ROW + MAX_PROBES, MAX_COPIES_IN_A_ROW + MAX_PROBES + 1]
)
def test_the_limit_of_copies(serve, copies):
    site = serve({"/": article("home", *(f"/?sort={number}" for number in range(copies)))})
    found, remarks = crawled(site)
    assert len(found) == 1 + MAX_COPIES_IN_A_ROW + MAX_PROBES
    assert ("put off 1 link" in remarks) == (copies == len(found))


def test_a_pattern_comes_back_if_its_later_pages_are_new(serve):
    paths = [f"/show?part={number}" for number in range(60)]
    pages = {path: article("home" if number < 30 else path) for number, path in enumerate(paths)}
    found, _ = crawled(serve(pages | {"/": article("home", *paths)}))
    assert set(paths[30:]) <= set(found)


def test_plain_links_to_copies_are_all_fetched(serve):
    paths = [f"/door/{number}" for number in range(30)]
    site = serve(dict.fromkeys(paths, article("door")) | {"/": article("home", *paths)})
    assert crawled(site) == (["/", *paths], "")


def test_a_session_id_of_any_name_is_learned_and_a_real_token_is_kept(serve):
    paths = [f"/t?doc={number:032x}&part=1" for number in range(1, 13)]

    def page(handler):
        ticket = secrets.token_hex(6) + "1"
        return article(
            handler.path.partition("&ticket")[0], *(f"{path}&ticket={ticket}" for path in paths)
        )

    site = serve({"/": page, "/t": page})
    assert crawled(site)[0] == ["/", *paths]
    assert len(asked(site)) == 2 + len(paths)
    assert crawled(site, fetching={"offline": True})[0] == ["/", *paths]


@pytest.mark.parametrize("form", ["/t/{0}?v={1}", "/{1:032x}/t/{0}", "/t/{0}?sid={2}"])
def test_a_session_id_that_is_short_or_in_the_path_or_new_in_each_link(serve, form):
    visits = iter(range(10_000, 20_000))

    def page(handler):
        visit, found = next(visits), re.search(r"/t/(\d+)", handler.path)
        number = int(found[1]) if found else 0
        near = [one for one in (1, 1, 1, 2, *range(3 * number + 1, 3 * number + 4)) if one <= 60]
        return article(
            number, *(form.format(one, visit, "1" + secrets.token_hex()) for one in near)
        )

    found, remarks = crawled(serve(AnyPath({"*": page})), max_pages=100)
    assert {path.rpartition("/")[2].partition("?")[0] for path in found[1:]} == {
        str(number) for number in range(1, 61)
    }
    assert len(found) < 70 or "sid" in form
    assert ("dropped v=" in remarks) == ("v=" in form)


@pytest.mark.parametrize("name", ["sid", "session_id"])
def test_ids_of_pages_that_look_like_session_ids_are_kept(serve, name):
    paths = [f"/talk?{name}={number:032x}" for number in range(5)]
    site = serve({path: article(path) for path in paths} | {"/": article("home", *paths)})
    assert crawled(site) == (["/", *paths], "")
    with Fetcher(FetchSettings()) as fetcher:  # As a watched site reads them.
        home, talk = (fetcher.fetch(Request(site.url(path))) for path in ("/", paths[0]))
    assert links_within(site_of(site.url()), home, True) == list(map(site.url, paths))
    assert final_address(talk) == site.url(paths[0])


def test_a_featured_item_that_changes_is_no_session_id(serve):
    featured = iter(range(10_000_000, 20_000_000))
    plain = [f"/about/{letter}" for letter in "abcdef"]

    def home(_):
        number = next(featured)
        return article("home", *plain, f"/item?id={number}", f"/reviews?id={number}")

    found, _ = crawled(serve(AnyPath({"/": home, "*": lambda handler: article(handler.path)})))
    assert "/item?id=10000000" in found


@pytest.mark.parametrize("form", ["/?{}", "/shop/{}"])
def test_filters_with_counts_of_their_own_do_not_starve_the_articles(serve, form):
    def listing(handler):
        chosen = dict(re.findall(r"(\w+)=(\d+)", handler.path))
        more = (chosen | {name: 40 + step} for name in FACETS for step in range(4))
        queries = (
            urlencode(one) if "?" in form else urlencode(one).replace("&", "/") for one in more
        )
        count = f"<p>{random.Random(handler.path).randrange(9_000):,} results for {handler.path}"
        return links(*map(form.format, queries)) + count + article("listing", POSTS[0])

    found, remarks = crawled(serve(AnyPath(blog() | {"/": listing, "*": listing})), max_pages=100)
    assert set(POSTS) <= set(found)
    assert "?" not in form or ("put off" in remarks and "stops at" not in remarks)


def test_pages_that_differ_only_in_their_pictures_are_all_fetched(serve):
    paths = [f"/show?album=a&photo={number}" for number in range(30)]
    pages = {path: f'<img src="/{i}.jpg">' + article("same") for i, path in enumerate(paths)}
    assert crawled(serve(pages | {"/": article("home", *paths)})) == (["/", *paths], "")


def test_the_first_link_to_a_path_is_not_put_off_for_its_query(serve):
    paths = [f"/door/{number}?from=home" for number in range(40)]
    pages = {path: article(path if i == 20 else "door") for i, path in enumerate(paths)}
    assert crawled(serve(pages | {"/": article("home", *paths)})) == (["/", *paths], "")


@pytest.mark.parametrize(
    ("form", "target"), [("/p?id={}", "/p?id=2"), ("/p?item={}", "/p"), ("/p/{}", "/p/3")]
)
def test_a_wrong_canonical_loses_no_page_that_differs_by_little(serve, form, target):
    paths = [form.format(number) for number in range(2, 22)]
    pages = {
        path: canonical(target) + f"<h1>{prose(path, 2)}</h1>" + article("template")
        for path in (target, *paths)
    }
    assert set(paths) <= set(crawled(serve(pages | {"/": article("home", *paths)}))[0])


@pytest.mark.parametrize("domain", ["127.0.0.1", "other.test"])
def test_cookies_for_another_site_are_remarked(serve, domain):
    _, remarks = crawled(
        serve({"/": article("a")}), fetching={"cookies": (Cookie("a", "b", domain),)}
    )
    assert ("--cookies holds none for 127.0.0.1" in remarks) == (domain == "other.test")


@pytest.mark.parametrize(
    "order", [("/a", "/a?ref=x", "/print/a"), ("/print/a", "/a?ref=x", "/a"), ("/a?ref=x",)]
)
def test_a_page_comes_once_under_its_canonical_address(serve, order):
    page = canonical("/a") + article("a")
    site = serve({"/": article("home", *order), "/a": page, "/print/a": page + "<p>Print view"})
    found, remarks = crawled(site)
    assert found == ["/", "/a"] and "of canonical pages" in remarks


@pytest.mark.parametrize("targets", [("/", "/"), ("/b", "/a"), ("/gone", "/gone"), ("/c", "/c")])
def test_a_wrong_canonical_loses_no_page(serve, targets):
    pages = {
        path: canonical(target) + article(path)
        for path, target in zip(("/a", "/b"), targets, strict=True)
    }
    found, _ = crawled(serve(pages | {"/": article("home", "/a", "/b"), "/c": "<p>Hub"}))
    assert {"/a", "/b"} <= set(found)


@pytest.mark.parametrize(
    ("header", "followed"),
    [
        ("noindex, nofollow", False),
        ("none", False),
        ("outliers: nofollow", False),
        ("unavailable_after: Monday, 25 Jun 2040 15:00:00 GMT, nofollow", False),
        ("googlebot: noindex, nofollow", True),
        ("max-image-preview: none", True),
    ],
)
def test_the_robots_header(serve, header, followed):
    site = serve({"/": (200, {"X-Robots-Tag": header}, article("home", "/a")), "/a": article("a")})
    found, remarks = crawled(site)
    assert ("/a" in found, "nofollow" not in remarks) == (followed, followed)


def test_nofollow_and_logging_out(serve):
    marked = links("/logout", "/?add-to-cart=7", "/a", rel="noopener NOFOLLOW")
    site = serve({"/": marked + article("home", "/a", "/sign_out")})
    assert crawled(site)[0] == ["/", "/a", "/sign_out"]
    assert crawled(site, fetching={"cookies": (Cookie("a", "b", "127.0.0.1"),)})[0] == ["/", "/a"]
    assert "/logout" in crawled(site, fetching={"ignore_robots": True})[0]


@pytest.mark.parametrize(
    "content", ["0; /child?a=b", "0;URL='/child?a=b'", "1.5, url = /child?a=b", "0 /child?a=b"]
)
def test_a_refresh(content):
    html = f'<meta http-equiv="refresh" content="{content}"><meta http-equiv=refresh content=30>'
    assert links_in(html, "http://a.test/") == ["http://a.test/child?a=b"]


@pytest.mark.parametrize("declared", [True, False])
def test_a_page_that_only_the_sitemap_lists(serve, declared):
    site = serve(
        {"/": article("home", "/dead"), "/lone": article("lone", "/next"), "/next": article("next")}
    )
    place = "/maps/all.xml" if declared else "/sitemap.xml"
    site.pages[place] = sitemap([site.url(), site.url("/lone"), "http://elsewhere.test/"])
    site.pages["/robots.txt"] = f"Sitemap: {site.url(place)}" * declared or "# Nothing"
    found, remarks = crawled(site)
    assert found == ["/", "/dead"] and (site.url(place) in remarks) == declared
    documents = list(Documents([site.url()], SourceSettings(crawl=CrawlSettings(sitemaps=True))))
    assert [(one.id, one.status, one.fields.get("found_on")) for one in documents[1:]] == [
        (site.url("/dead"), 404, site.url()),
        (site.url("/lone"), 200, site.url(place)),
        (site.url("/next"), 200, site.url("/lone")),
    ]


@pytest.mark.parametrize(("form", "only_included"), [("/page/{}/", False), ("/older-{}", True)])
def test_included_pages_are_found_through_listings_that_are_not(serve, form, only_included):
    pages = {post: article(post) for post in POSTS}
    for number in range(10):
        listing = article(number, *POSTS[2 * number : 2 * number + 2], form.format(number + 1))
        pages[form.format(number) if number else "/"] = listing
    found, _ = crawled(
        serve(pages), {"include": ("/posts/",)}, only_included=only_included, max_pages=21
    )
    assert found == ["/"] * (not only_included) + POSTS


def test_every_pattern_matches_its_address():
    draw = random.Random(1)
    for _ in range(500):
        path = "/".join(draw.choices(["a", "b2", "", "%C3%A9"], k=draw.randint(0, 6)))
        path = draw.choice(["", "#/", "app/#/", "#!"]) + path
        query = "&".join(draw.choices(["x=1", "y=", "z", "", "x=2"], k=draw.randint(0, 3)))
        url = f"http://a.test/{path}" + f"?{query}" * bool(query)
        for pattern in patterns_of(url, lambda _: draw.random() < 0.5).all:
            assert Scope(include=(pattern,)).admits(url), (url, pattern)
