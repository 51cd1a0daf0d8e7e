"""The first runs on what release 0.1 stored lose no page and give no false alert."""

import sqlite3
from contextlib import closing

from outliers.store.database import packed_json
from outliers.store.opening import open_store
from outliers.watching.health import Health
from outliers.watching.schedule import RateEstimate
from outliers.watching.variables import expanded
from tests.store.test_second_format import sample
from tests.watching.test_sites import alerts, page, states


def test_what_looks_like_a_variable_stays_text(tmp_path):
    path, hook = sample(1, tmp_path / "store"), "https://example.org/hook?key=${HOME}"
    rules = {"ignore": [], "window": None, "headers": {"key": "${HOME} $${A}"}, "notify": [hook]}
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE watches SET rules = ? WHERE id = 2", [packed_json(rules)])
        connection.execute("UPDATE outbox SET target = ? WHERE target LIKE 'https:%'", [hook])
    with open_store(path) as store:
        upgraded = store.watches.get(2).rules
        assert expanded(upgraded.headers["key"]) == "${HOME} $${A}"
        assert expanded(upgraded.notify[0]) == hook
        assert len(store.outbox.waiting(upgraded.notify[0])) == 2
        store.watches.set_rules(2, upgraded)
        assert store.watches.get(2).rules == upgraded


def test_pages_behind_a_marked_or_nofollow_link_stay_watched(watch, serve):
    site = serve({"/": page("home", "/a", "/b"), "/a": page("apples"), "/b": page("beans")})
    watch("add", site.url(), "--crawl")
    watch.run()
    with open_store() as store:  # Release 0.1 kept this mark.
        store._connection.execute("UPDATE pages SET url = url || '?gclid=1' WHERE id = 2")
        store.learned.save_links(1, [site.url("/a?gclid=1"), site.url("/b")])
    links = page("home", "/a?gclid=1", "/b", "/c")
    site.pages["/"] = links.replace("<a ", "<a rel=nofollow ").replace("/c<", "<")

    assert alerts(watch, site, "--now") + alerts(watch, site, "--now") == []
    assert states(watch, site) == {"/": "ok", "/a?gclid=1": "ok", "/b": "ok"}


def test_a_page_that_forwards_is_not_reported_again_under_its_new_name(watch, serve):
    site = serve({"/": '<meta http-equiv="refresh" content="0;url=/new">'})
    watch("add", site.url())
    with open_store() as store:
        store.learned.save_schedule_state(1, Health(3, ("unreadable",)), RateEstimate(), 3600)
    assert watch.visit() == []
