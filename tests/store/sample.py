"""What the sample store in `tests/formats` holds, and how it was written. Nothing is fetched."""

from outliers.jobs.watch.adding import add_watch
from outliers.jobs.watch.sites import move_window
from outliers.jobs.watch.visits import Visitor
from outliers.sources.http import FetchSettings, Reply
from outliers.sources.http.cookies import Cookie
from outliers.sources.http.messages import Headers
from outliers.store.cookie_jars import Jar
from outliers.store.opening import open_store
from outliers.text.pages.problems import Problem
from outliers.watching.records import HOUR, Conditions, Intervals, WatchRules, Window
from tests.watching.driving import MONDAY, terms

HOME, TERMS = "https://example.org/", "https://example.org/terms"
HOOK = "https://example.org/hook"
SITE_RULES = WatchRules(
    intervals=Intervals(HOUR, HOUR / 4, 9 * HOUR),
    ignore=("Weather:", r"/build \d+/"),
    window=Window(depth=2, max_pages=30, include=("example",), exclude=("/login",)),
    headers={"Accept-Language": "en"},
    notify=(HOOK,),
)
PRICE_RULES = WatchRules(intervals=Intervals(2 * HOUR, HOUR, 8 * HOUR), selector=".price")
KETTLE = "https://example.org/kettle"
KETTLE_RULES = WatchRules(
    intervals=Intervals(HOUR, HOUR, HOUR),
    selector=".price",
    headers={"Cookie": "session=${SESSION}"},
    notify=(HOOK,),
    name="Kettle",
    tags=("shop",),
    paused=True,
    keep=("$",),
    ignore_selectors=("del",),
    exact=True,
    conditions=Conditions(
        appears=("a",), disappears=("b",), only_additions=True, price_below=20, price_drop=0.1
    ),
    method="PUT",
    data="q=1",
    render="auto",
    wait_for="#price",
)
JAR = Jar("seed", (Cookie("session", "2", "example.org", expires=2_000_000_000),))
HEADERS = {"etag": '"a1"', "last-modified": "Sun, 01 Mar 2026 09:00:00 GMT"}


def home(*links):
    anchors = "".join(f'<a href="{link}">More</a>' for link in links)
    return f"<nav>{anchors}</nav><main><p>We make and mend copper kettles.</p></main>"


def visit(store, page, hour, html):
    url = store.pages.get(page).url
    reply = Reply(url=url, final_url=url, status=502, problem=Problem("unreachable", "HTTP 502"))
    if html:
        headers = Headers([("content-type", "text/html"), *HEADERS.items()])
        reply = Reply(url=url, final_url=url, status=200, headers=headers, body=html.encode())
    now = MONDAY + hour * HOUR
    Visitor(store, notify=(), scale=1, fetching=FetchSettings()).record(page, reply, now)
    for watch in store.watches.with_moved_links():
        move_window(store, watch, now)


def write_sample(path):
    with open_store(path, create=True) as store:
        add_watch(store, HOME, SITE_RULES, MONDAY)
        add_watch(store, TERMS, PRICE_RULES, MONDAY)
        visit(store, 1, 0, home())
        visit(store, 2, 0, None)
        visit(store, 1, 1, home(TERMS))
        for hour, html in enumerate([terms(), terms(price=18, age=3), terms(price=18, age=4)], 1):
            visit(store, 3, hour, html)


def write_second_sample(path):
    """The second format adds names, conditions, prices, cookies and alerts that were refused."""
    write_sample(path)
    with open_store(path) as store:
        add_watch(store, KETTLE, KETTLE_RULES, MONDAY)
        for hour, price in enumerate((25, 18)):
            visit(store, 4, hour, terms(price=price))
        store.cookie_jars.save("key", JAR)
        store.outbox.set_aside(HOOK, store.outbox.waiting(HOOK)[-1].id, MONDAY + 5 * HOUR)
