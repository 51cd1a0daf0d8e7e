import gzip
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.store import schema
from outliers.store.opening import open_store
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.memory import Memory
from outliers.watching.health import Health
from outliers.watching.records import HOUR, Event, LoggedEvent, VisitRecord, Watch, WatchedPage
from tests.store.sample import (
    HEADERS,
    HOME,
    HOOK,
    PRICE_RULES,
    SITE_RULES,
    TERMS,
    home,
    visit,
    write_sample,
)
from tests.watching.driving import MONDAY, terms

SAMPLE = Path(__file__).parent.parent / "formats" / "watch-store-1.sqlite.gz"


@pytest.fixture
def sample(tmp_path):
    path = tmp_path / "sample.sqlite"
    path.write_bytes(gzip.decompress(SAMPLE.read_bytes()))
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def at(hours):
    return MONDAY + hours * HOUR


def test_the_first_format_holds_its_watches_and_pages(sample):
    with open_store(sample) as store:
        watches, pages = zip(*store.watches.with_pages(), strict=True)
        assert watches == (Watch(1, HOME, SITE_RULES), Watch(2, TERMS, PRICE_RULES))
        assert [[(page.id, page.status) for page in group] for group in pages] == [
            [(1, "ok"), (3, "ok")],
            [(2, "outage")],
        ]
        assert store.pages.get(3) == WatchedPage(
            id=3,
            watch=1,
            url=TERMS,
            depth=1,
            status="ok",
            due=pytest.approx(at(3) + 2314, abs=1),
            first_read=at(1),
            visited=at(3),
            changed=at(2),
            readings=3,
            born_on=1,
            found_on=1,
            private=True,
            digest="d361f0967646b96f5bb64700f594a3f6",
            final_url=TERMS,
        )


def test_the_first_format_holds_its_history(sample):
    with open_store(sample) as store:
        assert [(one.time, one.content_type, one.body) for one in store.versions.of(3)] == [
            (at(1), "text/html", terms().encode()),
            (at(2), "text/html", terms(price=18, age=3).encode()),
        ]
        assert store.versions.latest_copy(3) == (
            at(3),
            "text/html",
            terms(price=18, age=4).encode(),
        )
        assert store.visits.of(2) == [VisitRecord(at(0), None, False)]
        assert store.visits.of(3) == [VisitRecord(at(hour), 1, hour == 2) for hour in (1, 2, 3)]
        log = store.events.latest(None, since=0, alerts_only=False, limit=None)
        assert " ".join(entry.event.kind for entry in log) == "added outage held new changed held"
        old, new = (f"Delivery costs ${n} for each parcel within the country." for n in (19, 18))
        held = Held("a relative date", "Last checked 2 days ago.", "Last checked 3 days ago.")
        event = Event("changed", f'"{old}" became "{new}"', True, (Edit(old, new),), (held,))
        assert log[4] == LoggedEvent(5, at(2), 1, TERMS, "", event, version=3)
        assert store.outbox.waiting(HOOK) == log[3:5]
        assert store.outbox.waiting("") == [log[1], *log[3:5]]


def test_the_first_format_holds_what_was_learned(sample):
    with open_store(sample) as store:
        learned = store.learned
        assert learned.links(1) == [TERMS]
        assert learned.reading(3).headers == HEADERS
        assert Memory.from_json(learned.reading(3).memory).visits == 3
        assert learned.schedule_state(2)[0] == Health(1, ("outage",))
        rhythm = learned.schedule_state(3)[1]
        assert (rhythm.seen, rhythm.age, rhythm.new_pages) == (at(3), 2 * HOUR, 0)
        assert rhythm.rate == pytest.approx(1.388e-4, rel=1e-3)
        for evidence, weight in ((rhythm.recent, 0.65), (rhythm.lasting, 0.97)):
            assert [*evidence.changed[0], evidence.quiet] == pytest.approx(
                [3564, weight, 3528], 1e-3
            )
        assert [row[:2] for row in learned.calendar("example.org")] == [
            [1.4744, 1.4702],
            [0.8341, 0.836],
        ]
        assert [round(gap) for gap, _, _ in learned.wanted_gaps()] == [1285, 7200, 2292]
        assert "54aea29b4967c943" in learned.fingerprints(1)


@pytest.mark.parametrize("is_old", [True, False])
def test_a_store_carries_on_however_its_pages_were_once_read(sample, tmp_path, is_old):
    """Only bodies are compared, so a release that reads pages differently finds no change."""
    path = sample if is_old else tmp_path / "new.sqlite"
    if not is_old:
        write_sample(path)
    execute(path, "UPDATE readings SET digest = 'by another hash'")
    with open_store(path) as store:
        visit(store, 1, 4, home(TERMS))
        visit(store, 3, 4, terms(price=18, age=4))
        visit(store, 3, 5, terms(price=17, age=4))
        (entry,) = store.events.latest([1, 3], since=at(4), alerts_only=False, limit=None)
    assert (entry.time, entry.event.kind, len(entry.event.edits)) == (at(5), "changed", 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer outliers"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "not a store of outliers"),
        (lambda path: path.write_text("my notes"), "not a store of outliers"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "restore a backup"),
    ],
)
def test_a_newer_foreign_or_broken_file_is_refused_untouched(sample, cli, spoil, cause):
    spoil(sample)
    before = sample.read_bytes()
    outcome = cli("watch", "add", "https://example.org/", "--store", sample)
    assert (outcome.code, cause in outcome.err) == (2, True)
    assert sample.read_bytes() == before
    assert list(sample.parent.iterdir()) == [sample]


def test_a_migration_is_taken_whole_or_not_at_all(sample, monkeypatch):
    number, step = max(schema.MIGRATIONS) + 1, "ALTER TABLE pages ADD COLUMN note TEXT"
    monkeypatch.setitem(schema.MIGRATIONS, number, f"{step}; NONSENSE")
    with pytest.raises(OutliersError, match="NONSENSE"), open_store(sample):
        pass
    assert execute(sample, "PRAGMA user_version") == [(1,)]

    monkeypatch.setitem(schema.MIGRATIONS, number, step)
    with open_store(sample) as store:
        assert len(store.versions.of(3)) == 2
    assert execute(sample, "PRAGMA user_version") == [(number,)]


def test_versions_are_compressed_and_the_newest_cannot_be_deleted(sample):
    with open_store(sample) as store:
        newest = store.versions.add(1, 2e9, "text/plain", b"word " * 100_000)
        assert store.versions.delete(1, store.versions.times(1)) > 0
        assert list(store.versions.times(1)) == [newest]
    assert execute(sample, "SELECT length(body) < 2000 FROM versions WHERE page = 1") == [(1,)]


def test_removing_a_watch_leaves_none_of_its_rows(sample):
    with open_store(sample) as store:
        store.watches.remove(1)
        store.watches.remove(2)
        with pytest.raises(OutliersError, match="deleted"):
            store.versions.get(1)
    tables = execute(sample, "SELECT name FROM sqlite_master WHERE type = 'table'")
    for table in {name for (name,) in tables} - {"calendars", "sqlite_sequence"}:
        assert execute(sample, f"SELECT count(*) FROM {table}") == [(0,)]


def test_a_run_stops_writing_once_a_newer_release_has_migrated_the_store(sample):
    with open_store(sample) as store:
        execute(sample, "PRAGMA user_version = 99")
        with pytest.raises(OutliersError, match="newer outliers"):
            visit(store, 3, 4, terms(price=17))
        assert len(store.versions.of(3)) == 2


def test_removing_gives_the_space_back(sample, cli):
    with open_store(sample) as store:
        store.versions.add(1, 2e9, "text/plain", random.Random(0).randbytes(1_000_000))
    assert cli("watch", "remove", 1, "--store", sample).code == 0
    assert sample.stat().st_size < 200_000


def test_a_removed_watch_leaves_no_address_in_the_file(sample, cli):
    assert HOOK.encode() in sample.read_bytes()
    cli("watch", "remove", 1, "--store", sample)
    assert HOOK.encode() not in sample.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("exists", [True, False])
def test_only_the_owner_may_read_the_store_and_its_log(tmp_path, exists):
    if exists:
        (tmp_path / "s").touch(0o644)
    with open_store(tmp_path / "s", create=True) as store:
        store.watches.add(HOME, SITE_RULES)
        modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == dict.fromkeys(["s", "s-wal", "s-shm"], 0o600)


def test_the_log_of_more_pages_than_a_query_may_have_variables(sample):
    with open_store(sample) as store:
        entries = store.events.latest(range(40_000), since=0, alerts_only=True, limit=2)
    assert [entry.id for entry in entries] == [4, 5]


@pytest.mark.parametrize(
    ("intact", "damaged"),
    [(b"least_gap REAL", b"least_gqp REAL"), (b"CREATE TABLE links", b"CRE\xc1TE TABLE links")],
)
def test_a_damaged_schema_is_named(sample, cli, intact, damaged):
    sample.write_bytes(sample.read_bytes().replace(intact, damaged))
    outcome = cli("watch", "list", "--store", sample)
    assert (outcome.code, "restore a backup" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "column", ["versions.body", "watches.rules", "events.differences", "copies.body"]
)
def test_a_damaged_value_is_named(sample, column):
    table, name = column.split(".")
    execute(sample, f"UPDATE {table} SET {name} = substr({name}, 1, length({name}) - 1)")
    with pytest.raises(OutliersError, match="is damaged"), open_store(sample) as store:
        store.versions.of(3)
        store.events.latest(None, since=0, alerts_only=False, limit=None)
        visit(store, 3, 4, terms(price=17))
