"""Opening the store's file, its transactions, and the lock that keeps two runs apart."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike, user_path
from outliers.store.schema import APPLICATION_ID, MIGRATIONS, migrate, version_of
from outliers.stored_formats import check_version

_BUSY_TIMEOUT = 30  # seconds
_OWNER_ONLY = 0o600  # A store holds the user's headers and notification URLs.
_MAGIC = b"SQLite format 3\0"
_SAFE = "What it held is safe, and the next run carries on"
_BUSY = "another program is writing to it; try again"
_UNWRITABLE = "it and its folder must be writable, even to read it"
_DAMAGED = "restore a backup, or name another file with --store"
_ADVICE = {
    sqlite3.SQLITE_FULL: f"is the disk full? {_SAFE}",
    sqlite3.SQLITE_IOERR: f"is the disk full, or on a network? {_SAFE}",
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_PROTOCOL: _BUSY,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
}


class _DamageError(Exception):
    """A stored value is not what was written. SQLite keeps no checksums that would tell."""


def store_path(given: PathLike | None = None) -> Path:
    from platformdirs import user_data_path

    chosen = given or os.environ.get("OUTLIERS_STORE")
    return user_path(chosen) if chosen else user_data_path("outliers") / "watch.sqlite"


@contextmanager
def connected(path: Path, *, create: bool) -> Iterator[sqlite3.Connection]:
    """Open a store. Unless `create` is set, a missing one reads as empty and stays missing."""
    with translating_errors(path):
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(_OWNER_ONLY)
        if path.exists():
            _check_header(path)
        name = path.absolute() if path.exists() else ":memory:"
        with closing(
            sqlite3.connect(name, timeout=_BUSY_TIMEOUT, isolation_level=None)
        ) as connection:
            _prepare(connection, path)
            yield connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Write all of a block or none of it. Within another such block, join that one."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@contextmanager
def run_lock(path: Path, timeout: float) -> Iterator[bool]:
    """Yield whether this process may visit pages now.

    It is SQLite's own lock on an empty file, which every system frees when its holder dies.
    """
    name = f"{path.resolve()}-lock"
    with closing(sqlite3.connect(name, timeout=timeout, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction


@contextmanager
def detecting_damage() -> Iterator[None]:
    """Take a failure to make sense of a row for damage."""
    try:
        yield
    except (zlib.error, ValueError, TypeError, LookupError, AttributeError) as error:
        raise _DamageError from error


def packed(text: str) -> bytes:
    return zlib.compress(text.encode(errors="surrogatepass"))


@detecting_damage()
def unpacked(data: bytes) -> str:
    return zlib.decompress(data).decode(errors="surrogatepass")


def packed_json(value: object) -> bytes:
    """Compression also adds the checksum by which damage is known."""
    return packed(json.dumps(value, separators=(",", ":")))


def unpacked_json(data: bytes) -> Any:
    return json.loads(unpacked(data))


def _check_header(path: Path) -> None:
    """Judge a file by its first bytes, since SQLite may write to a file that it merely opens."""
    if not path.is_file():
        raise OutliersError(f"the store {path} is not a file; name one, such as watch.sqlite")
    with path.open("rb") as file:
        header = file.read(72)
    if not header:
        path.chmod(_OWNER_ONLY)  # An empty file of the user's making is about to become a store.
        return
    if not header.startswith(_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise OutliersError(f"{path} is not a store of outliers; name another file with --store")
    check_store_version(path, int.from_bytes(header[60:64]))


def check_store_version(path: Path, version: int) -> None:
    if version:  # A new store has none yet.
        check_version(version, max(MIGRATIONS), path)


@detecting_damage()  # SQLite quotes a damaged schema in its message, which then is no UTF-8.
def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    check_store_version(path, version_of(connection))
    if version_of(connection) < max(MIGRATIONS):
        # Some builds enforce them by default, and a step that rebuilds a table would lose rows.
        connection.execute("PRAGMA foreign_keys = OFF")
        with transaction(connection):
            migrate(connection)
    # After the migration, so that the mark of a new store is in the file itself, not in its log.
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # The switch does not wait for other openers of a new store. A later one will make it.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA checkpoint_fullfsync = ON")  # On macOS, fsync stops at the cache.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # A removed watch leaves no password behind.


@contextmanager
def translating_errors(path: Path) -> Iterator[None]:
    """Turn what may befall a file into a message. Damage can show as almost any error of SQL."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
        raise OutliersError(f"cannot use the store {path}: {error}; {advice}") from error
    except _DamageError as error:
        raise OutliersError(f"the store {path} is damaged; {_DAMAGED}") from error
