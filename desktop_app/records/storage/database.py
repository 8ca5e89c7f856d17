"""Opening the store's file: its schema, its migrations, and its errors in plain words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from models.language import tr

APPLICATION_ID = 0x50484F52
# Each takes a store from the version before it. Never edit one that has been released.
MIGRATIONS = (
    f"""
    CREATE TABLE patients (
        key TEXT PRIMARY KEY, patient_id TEXT NOT NULL, name TEXT NOT NULL, record TEXT NOT NULL
    );
    CREATE INDEX patients_listed ON patients (name, patient_id, key);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    PRAGMA application_id = {APPLICATION_ID};
    """,
    """
    CREATE TABLE deleted (
        key TEXT PRIMARY KEY, patient_id TEXT NOT NULL, name TEXT NOT NULL, record TEXT NOT NULL
    );
    CREATE TABLE audit (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL, at TEXT NOT NULL, who TEXT NOT NULL,
        what TEXT NOT NULL
    );
    CREATE INDEX audit_by_patient ON audit (key);
    CREATE TABLE reports (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL, at TEXT NOT NULL, who TEXT NOT NULL,
        model TEXT NOT NULL REFERENCES models, report TEXT NOT NULL
    );
    CREATE INDEX reports_by_patient ON reports (key);
    CREATE TABLE models (digest TEXT PRIMARY KEY, file TEXT NOT NULL);
    CREATE TABLE last_import (key TEXT PRIMARY KEY, record_before TEXT, digest_after TEXT NOT NULL);
    -- Version 1 knew only surveillance, so its ages and years count from the start of that.
    UPDATE patients
    SET record = json_remove(
        json_set(record, '$.age_at_surveillance', json_extract(record, '$.age')), '$.age'
    )
    WHERE json_valid(record) AND json_extract(record, '$.age') IS NOT NULL;
    UPDATE patients SET record = json_insert(record, '$.years_from', 'surveillance')
    WHERE json_valid(record)
    AND EXISTS (SELECT 1 FROM json_tree(record) WHERE key = 'when' AND type != 'text');
    """,
    "CREATE TABLE approved_models (name TEXT PRIMARY KEY, file TEXT NOT NULL);",
)
SCHEMA_VERSION = len(MIGRATIONS)
_SAFE = tr("Nothing that was stored is lost.")


class StoreError(Exception):
    """The store cannot be read or written; the message is for the user."""


class DamagedError(StoreError):
    """Only a backup can help."""


def damaged(path: Path | None) -> DamagedError:
    return DamagedError(tr("{} is damaged. It was not changed.", path))


@contextmanager
def reporting(path: Path | None) -> Iterator[None]:
    try:
        yield
    except ValidationError:
        raise DamagedError(tr("A record in {} is damaged. Restore a backup.", path)) from None
    except (sqlite3.Error, OSError) as error:
        name = getattr(error, "sqlite_errorname", "") or errno.errorcode.get(
            getattr(error, "errno", 0), ""
        )
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged(path) from error
        if name in ("SQLITE_FULL", "ENOSPC", "EDQUOT"):
            cause = tr("The disk that holds {} is full. Free some space and try again.", path)
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "EACCES", "EROFS", "EPERM")):
            cause = tr("{} cannot be written: it or its folder is read-only.", path)
        elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            cause = tr("Another program is using {}. Try again in a moment.", path)
        else:
            cause = tr("{} cannot be used: {}.", path, error)
        raise StoreError(f"{cause} {_SAFE}") from error


def _create(path: Path) -> None:
    """For its owner alone. Opening and closing a file that exists would drop SQLite's locks."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)


def connect(path: Path | None) -> sqlite3.Connection:
    """Without a path, the database lives in memory."""
    if path:
        _create(path)
    # Long work borrows the connection on another thread, while the window waits for it.
    database = sqlite3.connect(path or ":memory:", 5, isolation_level=None, check_same_thread=False)
    try:
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA synchronous = EXTRA")
    except sqlite3.Error:
        database.close()
        raise
    return database


def version_of(database: sqlite3.Connection, path: Path | None) -> int:
    """0 for an empty file. Another program's file, or a newer one, is refused."""
    version, owner, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, "
        "pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise StoreError(tr("{} is not a Prostate Horizon store. It was not changed.", path))
    if version > SCHEMA_VERSION:
        raise StoreError(tr("{} needs a newer Prostate Horizon. It was not changed.", path))
    return int(version) if tables else 0


def migrate(database: sqlite3.Connection, version: int) -> None:
    steps = "".join(MIGRATIONS[version:])
    try:
        database.executescript(
            f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
        )
    finally:
        database.rollback()


def check(database: sqlite3.Connection, path: Path | None) -> None:
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def claim(path: Path) -> sqlite3.Connection:
    """A lock, held until it is closed. The system frees it if the app is killed."""
    with reporting(path):
        _create(file := path.with_name("in-use.lock"))
        lock = sqlite3.connect(file, 0, isolation_level=None, check_same_thread=False)
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            lock.close()
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise StoreError(
                    tr("Prostate Horizon is open already. Use that window, or close it.")
                ) from None
            raise
    return lock
