"""The watch store: one SQLite file, seen as a few tables."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from outliers.files import PathLike
from outliers.store.cookie_jars import CookieJars
from outliers.store.database import check_store_version, connected, store_path, transaction
from outliers.store.events import Events, Outbox
from outliers.store.history import Prices, Versions, Visits
from outliers.store.learned import Learned
from outliers.store.schema import version_of
from outliers.store.watches import StoredPages, Watches


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self.watches = Watches(connection)
        self.pages = StoredPages(connection)
        self.learned = Learned(connection)
        self.visits = Visits(connection)
        self.versions = Versions(connection)
        self.prices = Prices(connection)
        self.cookie_jars = CookieJars(connection)
        self.events = Events(connection)
        self.outbox = Outbox(connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction(self._connection):
            # A newer release may migrate the store under a run that stays for months.
            check_store_version(self.path, version_of(self._connection))
            yield

    def free_share(self) -> float:
        """Return how much of the file `shrink` would give back."""
        (free,) = self._connection.execute("PRAGMA freelist_count").fetchone()
        (total,) = self._connection.execute("PRAGMA page_count").fetchone()
        return free / total

    def shrink(self) -> None:
        """Give the space of what was deleted back to the disk."""
        self._connection.execute("VACUUM")
        self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def open_store(path: PathLike | None = None, *, create: bool = False) -> Iterator[Store]:
    """Open the given store, else the one in OUTLIERS_STORE, else the user's default one."""
    chosen = store_path(path)
    with connected(chosen, create=create) as connection:
        yield Store(chosen, connection)
