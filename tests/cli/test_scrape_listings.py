import json
import shlex
from pathlib import Path

import pytest

from outliers import OutliersError, Recipe
from tests.blog import RECIPE, address, blog, link_of, older_link, post, reply

POSTS = [post(number) for number in range(14)]


class Blog:
    def __init__(self, serve, cli):
        self.site, self.cli = serve(blog(POSTS)), cli
        Path("blog.toml").write_text(RECIPE)

    def publish(self, posts=POSTS, **theme):
        self.site.pages = blog(posts, **theme)

    def scrape(self, *options):
        done = self.cli("scrape", "blog.toml", self.site.url(), "--retries", 0, *options)
        rows = map(json.loads, done.out.splitlines())
        done.records = [{name: row[name] for name in row if name != "_page"} for row in rows]
        return done


@pytest.fixture
def site(serve, cli):
    return Blog(serve, cli)


def numbers(page, last):
    return " ".join(
        f'<span class="current">{n}</span>' if n == page else f'<a href="{address(n)}">{n}</a>'
        for n in range(1, last + 1)
    )


def arrows(page, last):
    """Its `a.older` still matches, and leads to the last page."""
    links = f'<a href="{address(page + 1)}">›</a><a class="older" href="{address(last)}">Last</a>'
    return links * (page < last)


def test_one_recipe_gets_every_post_and_heals_to_the_same_records(site):
    done = site.scrape()
    assert done.records == POSTS
    assert done.err == "ok: 14 records from 4 listing pages and 14 item pages\n"
    assert json.loads(done.out.splitlines()[0])["_page"] == site.site.url(link_of(POSTS[0]))
    paths = [request.path for request in site.site.requests]
    assert len(paths) == len(set(paths))
    site.publish(is_new=True, pager=numbers)
    assert site.scrape().code == 1
    for done in (site.scrape("--heal"), site.scrape("--strict")):
        assert (done.code, done.records) == (0, POSTS), done.err
    assert '"a.older"]  # the pager' in Path("blog.toml").read_text()


@pytest.mark.parametrize("is_first_run", [False, True])
@pytest.mark.parametrize(
    "pager", [numbers, arrows, lambda *at: older_link(*at).replace('"older"', '"x1"')]
)
def test_a_pager_that_breaks_is_a_break_and_is_healed(site, pager, is_first_run):
    if not is_first_run:
        site.scrape()
    site.publish(pager=pager)
    done = site.scrape()
    assert done.code == 1 and done.err.startswith("broken: the pager broke, not healed")
    done = site.scrape("--heal")
    assert (done.code, done.records) == (0, POSTS) and "next: " in done.err


@pytest.mark.parametrize("is_served", [True, False])
def test_a_pager_that_needs_a_script_stays_broken(site, is_served):
    site.scrape()
    site.publish(pager=lambda page, last: "<button>Load more</button>")
    if not is_served:
        del site.site.pages["/page/2/"]
    assert site.scrape("--heal").code == site.scrape().code == 1
    assert Path("blog.toml").read_text() == RECIPE
    assert site.scrape("--relearn").code == site.scrape("--strict").code == 0


@pytest.mark.parametrize("answer", [(502, {}, "Bad gateway"), (404, {}, "")])
def test_a_page_that_fails_in_the_middle_cuts_the_listing_short(site, answer):
    site.scrape()
    site.site.pages["/page/3/"] = answer
    done = site.scrape("--heal")
    assert done.code == 1 and "cut short" in done.err and done.records == POSTS[:8]
    assert Path("blog.toml").read_text() == RECIPE


@pytest.mark.parametrize("end", ["gone", "empty", "again", "round"])
def test_a_pager_may_lead_past_the_end(site, end):
    site.publish(
        pager=lambda page, last: older_link(0 if end == "round" and page == 4 else page, 9)
    )
    last = site.site.pages["/page/4/"]
    if end in ("empty", "again"):
        empty = last[: last.index("<ul>")] + "<p>There are no more posts to show you here.</p>"
        site.site.pages["/page/5/"] = empty if end == "empty" else last.replace("/5/", "/6/")
    done = site.scrape("--strict")
    assert (done.code, done.records) == (0, POSTS), done.err


@pytest.mark.parametrize("is_new", [False, True])
def test_links_may_be_written_in_full_from_now_on(site, is_new):
    site.scrape()
    pages = blog(POSTS, is_new=is_new).items()
    site.site.pages = {
        at: html.replace('href="/', f'href="{site.site.url()}') for at, html in pages
    }
    done = site.scrape("--heal" if is_new else "--strict")
    assert (done.code, done.records) == (0, POSTS), done.err


def test_a_listing_may_grow_and_shrink(site):
    for posts in (POSTS[2:], POSTS, POSTS[4:]):
        site.publish(posts)
        done = site.scrape("--strict")
        assert (done.code, done.records) == (0, posts), done.err


def test_a_listings_later_pages_may_be_sources_too(site):
    site.scrape()
    done = site.scrape("--strict", site.site.url(address(2)))
    assert (done.code, done.records) == (0, POSTS), done.err


def test_unreadable_rows_are_not_blamed_on_the_pager(site):
    site.publish([post(number) for number in range(30)], is_new=True, pager=older_link)
    done = site.scrape()
    assert done.code == 1 and "pager" not in done.err


def test_a_link_to_the_next_category_is_no_pager(site):
    Path("blog.toml").write_text(RECIPE)
    pages = blog(POSTS[:3], pager=lambda *_: '<a href="/category/6">Kitchen</a>')
    site.site.pages = blog(POSTS[4:7]) | pages | {"/category/5": pages["/"]}
    site.site.pages["/category/6"] = blog(POSTS[4:7])["/"]
    done = site.cli("scrape", "blog.toml", site.site.url("/category/5"))
    assert done.code == 0 and "led to no further page" in done.err


def test_an_item_that_is_listed_twice_or_is_gone(site):
    site.publish([*POSTS[:5], POSTS[0], *POSTS[5:]])
    del site.site.pages[link_of(POSTS[3])]
    done = site.scrape()
    assert done.records == POSTS[:3] + POSTS[4:] and "skipped (gone)" in done.err


def test_a_row_that_is_no_longer_followed_is_named(site):
    site.scrape()
    site.site.pages["/"] = site.site.pages["/"].replace('"post"', '"pinned"', 1)
    assert f"still listed, such as '{site.site.url('/posts/h')}" in site.scrape().err


def test_limits_and_patterns_apply_to_the_links(site):
    done = site.scrape("--max-pages", 2, "--exclude", "harbour")
    assert done.records == POSTS[1:3] and "--max-pages" in done.err
    assert "goes on after" not in site.scrape("--max-pages", 4).err
    Path("blog.toml").write_text("[fields]\ntitle = 'h1'")
    assert site.scrape("--max-pages", 2).code == 2


def test_a_crawl_passes_through_the_listing_to_the_included_pages(site):
    Path("blog.toml").write_text("[fields]\ntitle = 'h1'")
    done = site.scrape("--crawl", "--include", "/posts/", "--strict")
    assert done.code == 0
    assert sorted(row["title"] for row in done.records) == sorted(one["title"] for one in POSTS)


def test_the_users_headers_stay_with_the_site(site, serve):
    other = serve(blog(POSTS), host="127.0.0.2")
    site.site.pages["/"] = site.site.pages["/"].replace('"/posts/', f'"{other.url("/posts/")}')
    assert site.scrape("--header", "X-Key: secret").records == POSTS
    assert all(request.headers["X-Key"] for request in site.site.requests if "/p" in request.path)
    assert other.requests and not any(request.headers["X-Key"] for request in other.requests)


def test_repair_finds_the_part_of_the_recipe_that_a_page_is_for(site):
    site.scrape()
    site.site.pages |= {link: blog(POSTS, is_new=True)[link] for link in map(link_of, POSTS)}
    page = site.site.url(link_of(POSTS[0]))
    assert site.cli(*shlex.split(f"repair blog.toml --new {page} --write")).code == 0
    assert site.scrape().records == POSTS


def api(rename):
    def page(request):
        start = int(request.path.partition("after=c")[2] or 0)
        rows = [{"date": one["date"], "href": link_of(one)} for one in POSTS[start : start + 4]]
        cursor = f"c{start + 4}" if start + 4 < len(POSTS) else None
        if rename:
            rows = [{"node": {"day": row["date"], "links": {"self": row["href"]}}} for row in rows]
            return reply({"edges": rows, "pageInfo": {"endCursor": cursor}})
        return reply({"items": rows, "cursor": cursor})

    def item(one):
        by = {"authors": [{"name": one["author"]}]} if rename else {"author": one["author"]}
        return reply({"title": one["title"], "lang": "en", **by})

    return {"/": page} | {link_of(one): item(one) for one in POSTS}


def test_an_api_is_walked_by_its_cursor_and_healed(site):
    Path("blog.toml").write_text("""
        each = "$.items[*]"
        follow = "$.href"
        next = { selector = "$.cursor", parameter = "after" }
        fields = { date = "$.date" }
        item.fields = { title = "$.title", author = "$.author" }
    """)
    site.site.pages = api(rename=False)
    assert site.scrape().records == POSTS
    site.site.pages = api(rename=True)
    assert site.scrape().code == 1
    for done in (site.scrape("--heal"), site.scrape("--strict")):
        assert (done.code, done.records) == (0, POSTS), done.err


def test_a_listing_may_lead_to_listings(site):
    Path("blog.toml").write_text("""
        follow = "a.year"
        fields = { blog = "h1" }
        [item]
        each = "article"
        next = "a.older"
        follow = "a"
        [item.item.fields]
        title = "h1"
    """)
    site.site.pages["/all"] = '<h1>Field Notes</h1><a class="year" href="/">2025</a>'
    done = site.cli("scrape", "blog.toml", site.site.url("/all"), "--format", "csv")
    rows = [line.rpartition(",")[0] for line in done.out.splitlines()]
    assert rows == ["blog,title", *(f"Field Notes,{one['title']}" for one in POSTS)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('follow = "a"\n[fields]\nx = "h1"', r"under \[item.fields\]"),
        ('[item.fields]\nx = "h1"', "no link to it"),
        ('follow = "a"\n[item]', "item has no fields"),
        ('follow = "a"\nfields.x = "b"\nitem.fields.x = "h1"', "both have x"),
        ('next = 3\nfields.x = "b"', "next: give a selector"),
        ('next = { selector = "a", param = "p" }\nfields.x = "b"', "unknown 'param'"),
        ('each = "$.items"\nfields.x = "b"', "write a JSON path"),
        (
            "".join(f"{'item.' * n}follow = 'a'\n" for n in range(4))
            + "item." * 4
            + "fields.x = 'b'",
            "3 deep",
        ),
    ],
)
def test_a_faulty_recipe_names_the_cause(text, message):
    with pytest.raises(OutliersError, match=message):
        Recipe(text)


def test_a_listing_that_loses_a_field_still_leads_to_its_items(site):
    site.scrape()
    site.publish([one | {"date": ""} for one in POSTS], is_new=True)
    done = site.scrape("--heal")
    assert done.code == 1 and "date could not be found again" in done.err
    assert done.records == [one | {"date": None} for one in POSTS]


def test_pages_of_one_record_may_agree(site):
    Path("blog.toml").write_text("next = 'a.older'\nfields.blog = 'nav a'")
    assert site.scrape().records == [{"blog": "Field Notes"}] * 4
