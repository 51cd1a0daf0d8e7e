import re
from pathlib import Path

from tests.watching.changes.test_feeds_and_json import rss
from tests.watching.changes.test_products import CART, shop
from tests.watching.driving import terms


def test_the_page_shows_each_watch_in_its_period(watch, serve):
    site = serve({"/quiet": terms(), "/hook": (503, {}, "")})
    watch("add", site.url("/kettle"), "--name", "<b>Kettle", "--notify", site.url("/hook?SECRET"))
    watch("add", *map(site.url, ("/terms", "/feed", "/quiet", "/gone")))
    for day, price in enumerate((30, 25, 19, 18)):
        days = ("thirty", "ninety", "&lt;script&gt;")[min(day, 2)]
        site.pages |= {
            "/kettle": shop(f"<p>${price}</p>{CART}"),
            "/terms": terms(days, age=day + 2),
        }
        site.pages["/feed"] = rss(day + 1, day)
        watch.run("--now", hours=24)
    assert watch("log", "--since", "36h", "--report", "log.html").code == 0
    page = Path("log.html").read_text(encoding="utf-8")
    assert re.findall(r"<title>(\$\d+) from", page) == ["$25", "$19", "$18"]
    assert "<del>ninety</del> <ins>&lt;script&gt;</ins>" in page
    shown = ["&lt;b&gt;Kettle", "3 alerts undelivered", "a relative date", "/quiet", ">gone<"]
    assert [text for text in [*shown, 'href="https://a.test/4"'] if text not in page] == []
    assert not any(text in page for text in ("<script", "SECRET", "thirty", "<b>Kettle"))


def test_the_page_of_an_empty_store(watch):
    assert watch("log", "--report", "log.html").code == 0
    assert "0 alerts" in Path("log.html").read_text(encoding="utf-8")
