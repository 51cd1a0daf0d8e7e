import sys

import pytest

from outliers.cli.watch import running
from outliers.store.database import run_lock, store_path
from outliers.store.opening import open_store
from tests.watching.driving import terms
from tests.watching.trials import Shop


def assert_nothing_was_lost(shop):
    audit = shop.audit()
    assert audit.changes >= len(shop.prices)
    assert (audit.intact, audit.lost_versions, audit.unreported) == (True, 0, 0)
    return audit


def test_killed_runs_lose_nothing(tmp_path):
    with Shop(tmp_path / "store", pages=12) as shop:
        for _ in range(3):
            shop.kill_a_run()
        assert_nothing_was_lost(shop)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    with Shop(tmp_path / "store", pages=12) as shop:
        code, _, err = shop.fill_the_disk(200_000)
        assert (code, "is the disk full" in err, "Traceback" in err) == (2, True, False)
        assert 12 < len(shop.kept) < 24
        assert_nothing_was_lost(shop)


def test_two_runs_at_once_report_each_change_once(tmp_path):
    with Shop(tmp_path / "store", pages=12) as shop:
        outcomes = shop.run_twice_at_once()
        assert [code for code, _, _ in outcomes] == [0, 0]
        assert sum(out.count(" changed ") for _, out, _ in outcomes) == 12
        assert assert_nothing_was_lost(shop).repeated == 0


def test_a_run_gives_way_to_one_that_is_at_work(watch, serve, monkeypatch):
    site = serve({"/": terms()})
    watch("add", site.url())
    monkeypatch.setattr(running, "LOCK_TIMEOUT", 0)
    with run_lock(store_path(), 0):
        outcome = watch("run")
    assert (outcome.code, site.requests) == (0, [])
    assert "Another run" in outcome.err
    assert watch.run()["visited"] == 1


def test_a_watch_that_is_removed_during_its_visit_stays_removed(watch, serve):
    def page(request):
        with open_store() as store:
            store.watches.remove(1)
        return terms()

    site = serve({"/a": page, "/b": terms()})
    watch("add", site.url("/a"), site.url("/b"))
    assert watch.run()["events"] == []
    assert [one["url"] for one in watch.data("list")["watches"]] == [site.url("/b")]
