import gzip
import os
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from outliers.store import database, schema
from outliers.store.opening import open_store
from outliers.watching.records import HOUR, Watch
from tests.store.sample import HOME, HOOK, JAR, KETTLE, KETTLE_RULES, PRICE_RULES
from tests.watching.driving import MONDAY


def sample(number, path):
    packed = Path(__file__).parents[1] / "formats" / f"watch-store-{number}.sqlite.gz"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def contents(path, columns=None):
    """Return each table's columns and rows: all of them, or only the given ones."""
    with closing(sqlite3.connect(path)) as connection:
        run = connection.execute
        assert run("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert run("PRAGMA foreign_key_check").fetchall() == []
        tables = [name for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'table'")]
        columns = columns or {t: [row[1] for row in run(f"PRAGMA table_info({t})")] for t in tables}
        rows = {t: set(run(f"SELECT {', '.join(names)} FROM {t}")) for t, names in columns.items()}
    return columns, rows


def open_and_die_at(path, statement):
    """In a child process, open a store, and be killed as the migration's nth statement starts."""
    started = count(1)

    def migrate(connection):
        connection.execute("PRAGMA cache_size = 1")  # So that half-done work reaches the disk.
        connection.set_trace_callback(
            lambda sql: next(started) == statement and os.kill(os.getpid(), signal.SIGKILL)
        )
        schema.migrate(connection)

    try:
        database.migrate = migrate
        with open_store(path):
            pass
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_the_first_format_keeps_every_row_wherever_its_migration_is_killed(tmp_path, journal):
    for statement in count(1):
        path = sample(1, tmp_path / f"{statement}.sqlite")
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA journal_mode = {journal}")
        before = contents(path)
        if (child := os.fork()) == 0:
            open_and_die_at(path, statement)
        was_killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        with open_store(path) as store:
            assert len(store.outbox.waiting(HOOK)) == 2
        assert contents(path, before[0]) == before
        if not was_killed:
            break
    assert statement > len(schema.MIGRATIONS[2].split(";"))


def test_the_migration_gives_no_removed_watchs_id_to_another(tmp_path):
    path = sample(1, tmp_path / "store")
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript("PRAGMA foreign_keys = ON; DELETE FROM watches WHERE id = 2")
    with open_store(path) as store:
        assert store.watches.add(HOME, PRICE_RULES).id == 3


def test_the_second_format_holds_what_it_added(tmp_path):
    with open_store(sample(2, tmp_path / "store")) as store:
        assert store.watches.named("kettle") == Watch(3, KETTLE, KETTLE_RULES)
        assert store.prices.of(4) == [
            (MONDAY, (25, "$25"), False),
            (MONDAY + HOUR, (18, "$18"), True),
        ]
        assert store.cookie_jars.get("key") == JAR
        assert (len(store.outbox.waiting(HOOK)), store.outbox.to_retry(HOOK, MONDAY)) == (2, [])
        (refused,) = store.outbox.to_retry(HOOK, MONDAY + 5 * HOUR)
        assert (refused.name, "$18 is below 20" in refused.event.summary) == ("Kettle", True)
        assert len(store.versions.of(3)) == 2
