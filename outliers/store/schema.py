"""The store's tables, as numbered steps. A step that has shipped is never edited.

A step is plain SQL that names nothing in the code, so it means the same in every later release.
"""

import sqlite3

APPLICATION_ID = 0x4F55544C  # "OUTL"

_FIRST_TABLES = """
CREATE TABLE watches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    selector TEXT NOT NULL,
    is_site INTEGER NOT NULL,
    usual_gap REAL NOT NULL,
    least_gap REAL NOT NULL,
    greatest_gap REAL NOT NULL,
    rules BLOB NOT NULL,
    links_moved INTEGER NOT NULL DEFAULT 0,
    UNIQUE (url, selector, is_site)
);
CREATE INDEX watches_with_moved_links ON watches (id) WHERE links_moved;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    watch INTEGER NOT NULL REFERENCES watches ON DELETE CASCADE,
    url TEXT NOT NULL,
    depth INTEGER DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'waiting',
    due REAL,
    first_read REAL,
    visited REAL,
    changed REAL,
    readings INTEGER NOT NULL DEFAULT 0,
    born_on INTEGER,
    found_on INTEGER,
    private INTEGER NOT NULL DEFAULT 1,
    digest TEXT,
    final_url TEXT,
    UNIQUE (watch, url)
);
CREATE INDEX pages_by_due ON pages (due) WHERE due IS NOT NULL;
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_final_url ON pages (final_url);

CREATE TABLE habits (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    gap REAL NOT NULL,
    health BLOB NOT NULL,
    rhythm BLOB NOT NULL
);
CREATE TABLE readings (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    digest TEXT NOT NULL,
    headers BLOB NOT NULL,
    memory BLOB NOT NULL
);
CREATE TABLE copies (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    time REAL NOT NULL,
    content_type TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE TABLE links (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    urls BLOB NOT NULL
);
CREATE TABLE fingerprints (
    watch INTEGER NOT NULL REFERENCES watches ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (watch, fingerprint)
) WITHOUT ROWID;
CREATE TABLE calendars (host TEXT PRIMARY KEY, tallies BLOB NOT NULL);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    time REAL NOT NULL,
    mark INTEGER,
    changed INTEGER NOT NULL
);
CREATE INDEX visits_by_page ON visits (page);
CREATE INDEX visits_by_time ON visits (time);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    time REAL NOT NULL,
    content_type TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX versions_by_page ON versions (page);

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    alert INTEGER NOT NULL,
    summary TEXT NOT NULL,
    version INTEGER,
    differences BLOB NOT NULL
);
CREATE INDEX events_by_page ON events (page, kind);

CREATE TABLE outbox (
    target TEXT NOT NULL,
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    from_run INTEGER NOT NULL,
    PRIMARY KEY (target, event)
) WITHOUT ROWID;
CREATE INDEX outbox_by_event ON outbox (event)
"""

# One page may now have several watches with the same selector, so their table is built anew.
_NAMES_PRICES_AND_COOKIES = """
CREATE TABLE named_watches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    selector TEXT NOT NULL,
    is_site INTEGER NOT NULL,
    usual_gap REAL NOT NULL,
    least_gap REAL NOT NULL,
    greatest_gap REAL NOT NULL,
    rules BLOB NOT NULL,
    links_moved INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL DEFAULT '' COLLATE NOCASE,
    paused INTEGER NOT NULL DEFAULT 0
);
INSERT INTO named_watches
SELECT id, url, selector, is_site, usual_gap, least_gap, greatest_gap, rules, links_moved, '', 0
FROM watches;
DELETE FROM sqlite_sequence WHERE name = 'named_watches';
UPDATE sqlite_sequence SET name = 'named_watches' WHERE name = 'watches';
DROP TABLE watches;
ALTER TABLE named_watches RENAME TO watches;
CREATE INDEX watches_by_url ON watches (url);
CREATE UNIQUE INDEX watches_by_name ON watches (name) WHERE name != '';
CREATE INDEX watches_with_moved_links ON watches (id) WHERE links_moved;
CREATE INDEX paused_watches ON watches (id) WHERE paused;

ALTER TABLE outbox ADD COLUMN refusals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN retry_at REAL NOT NULL DEFAULT 0;
UPDATE OR IGNORE outbox SET target = replace(target, '${', '$${');

CREATE TABLE prices (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    time REAL NOT NULL,
    amount REAL NOT NULL,
    text TEXT NOT NULL,
    alerted INTEGER NOT NULL
);
CREATE INDEX prices_by_page ON prices (page);

CREATE TABLE cookie_jars (key TEXT PRIMARY KEY, seed TEXT NOT NULL, cookies BLOB NOT NULL)
"""

MIGRATIONS = {1: _FIRST_TABLES, 2: _NAMES_PRICES_AND_COOKIES}


def migrate(connection: sqlite3.Connection) -> None:
    """Take the steps that the store lacks. The caller holds a transaction around them all."""
    for number in range(version_of(connection) + 1, max(MIGRATIONS) + 1):
        # Not `executescript`, which would commit first.
        for statement in MIGRATIONS[number].split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def version_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]
