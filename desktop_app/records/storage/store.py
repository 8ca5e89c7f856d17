"""The clinic's patients and settings, with an audit trail of every change."""

import getpass
import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter

from desktop_app.records.problems import quoted
from desktop_app.records.storage import backups
from desktop_app.records.storage.changes import describe
from desktop_app.records.storage.database import (
    SCHEMA_VERSION,
    StoreError,
    connect,
    migrate,
    reporting,
    version_of,
)
from models.language import tr
from models.patient import Patient
from models.progress import Progress, unwatched, watched

RECORD = TypeAdapter(Patient)
_AUDIT = "INSERT INTO audit (key, at, who, what) VALUES (?, ?, ?, ?)"

# By key, a record before and after; None where there is none.
Changes = Mapping[str, tuple[Patient | None, Patient | None]]


@dataclass(frozen=True, slots=True)
class Listing:
    key: str
    patient_id: str
    name: str


@dataclass(frozen=True)
class AuditEntry:
    at: datetime
    who: str
    patient: str
    what: str


def new_key() -> str:
    return uuid4().hex


def stamp() -> tuple[str, str]:
    """When, and who: the workstation's account, since the app has no log-in of its own."""
    try:
        who = getpass.getuser()
    except (OSError, KeyError):
        who = "unknown"
    return datetime.now(UTC).isoformat(timespec="seconds"), who


def _json(patient: Patient) -> str:
    return RECORD.dump_json(patient, exclude_defaults=True).decode()


def _digest(record: str) -> str:
    return hashlib.sha256(record.encode()).hexdigest()


class Store:
    def __init__(self, path: Path | None) -> None:
        """Without a path, the store lives in memory."""
        self.path = path
        self.lock: sqlite3.Connection | None = None  # from `claim`, and freed on closing
        self.open()

    def open(self) -> None:
        with reporting(self.path):
            self.database = connect(self.path)
            try:
                version = version_of(self.database, self.path)
                if self.path and self.path.stat().st_mode & 0o077:
                    self.path.chmod(0o600)
                if version < SCHEMA_VERSION:
                    if version and self.path:
                        backups.back_up(self.path)
                    migrate(self.database, version)
            except Exception:
                self.database.close()
                raise

    def close(self) -> None:
        self.database.close()
        if self.lock:
            self.lock.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with reporting(self.path):
            return self.database.execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it, durably, or none."""
        with reporting(self.path), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield self.database

    def listings(self, deleted: bool = False) -> list[Listing]:
        table = "deleted" if deleted else "patients"
        return [Listing(*row) for row in self.query(f"SELECT key, patient_id, name FROM {table}")]

    def load(self, key: str) -> Patient | None:
        return self._parsed(self._record(key))

    def patients(self, progress: Progress = unwatched) -> list[Patient]:
        rows = self.query("SELECT record FROM patients ORDER BY patient_id, key")
        found = (self._parsed(row[0]) for row in watched(rows, len(rows), tr("Reading"), progress))
        return [patient for patient in found if patient]

    def apply(self, changes: Changes, how: str = "") -> None:
        with self.writing():
            self._apply(changes, how, unwatched)

    def import_(self, changes: Changes, source: str, progress: Progress = unwatched) -> None:
        """As `apply`, after a backup, and so that it can be undone until the next import."""
        if self.path and len(changes) > 1:
            progress(tr("Backing up"), 0)
            backups.back_up(self.path)
        with self.writing() as database:
            written = self._apply(changes, f"Imported from {source}.", progress)
            database.execute("DELETE FROM last_import")
            database.executemany("INSERT INTO last_import VALUES (?, ?, ?)", written)

    @property
    def men_in_last_import(self) -> int:
        return int(self.query("SELECT count(*) FROM last_import")[0][0])

    def undo_import(self, progress: Progress = unwatched) -> None:
        with self.writing() as database:
            changes = {}
            rows = self.query("SELECT key, record_before, digest_after FROM last_import")
            for key, before, digest in watched(rows, len(rows), tr("Comparing"), progress):
                living = self._record(key)
                record = living or (before and self._record(key, "deleted"))
                if record is None or record == before:
                    continue
                patient = self._parsed(record)
                if patient and _digest(record) != digest:
                    who = quoted(patient.patient_id or patient.name)
                    raise StoreError(
                        tr(
                            "The record of {} has been edited since, and undoing the import would "
                            "lose that edit. Nothing was undone.",
                            who,
                        )
                    )
                if living:
                    changes[key] = (patient, self._parsed(before))
                elif earlier := self._parsed(before):
                    database.execute(
                        "REPLACE INTO deleted VALUES (?, ?, ?, ?)",
                        (key, earlier.patient_id, earlier.name, before),
                    )
                    what = f"Undid an import. {describe(patient, earlier)}"
                    self.note_within({key: what})
            self._apply(changes, "Undid an import.", progress)
            database.execute("DELETE FROM last_import")

    def bring_back(self, key: str) -> None:
        (row,) = self.query("SELECT record FROM deleted WHERE key = ?", key)
        patient = self._parsed(row[0])
        taken = {listing.patient_id.casefold() for listing in self.listings()} - {""}
        if patient and patient.patient_id.casefold() in taken:
            raise StoreError(tr("Another record now has the ID {}.", quoted(patient.patient_id)))
        self.apply({key: (None, patient)}, "Brought back after deletion.")

    def note(self, what: Mapping[str, str]) -> None:
        """Adds to the audit trail, by key, something that changed no record."""
        with self.writing():
            self.note_within(what)

    def note_within(self, what: Mapping[str, str]) -> None:
        """As part of a write that is under way."""
        now = stamp()
        self.database.executemany(_AUDIT, ((key, *now, text) for key, text in what.items()))

    def audit(self, key: str | None = None, words: str = "", most: int = 500) -> list[AuditEntry]:
        """The newest first."""
        rows = self.query(
            "SELECT at, who, trim(coalesce(p.name, d.name, '') || ' ' || "
            "coalesce(p.patient_id, d.patient_id, '')) AS patient, what FROM audit "
            "LEFT JOIN patients p USING (key) LEFT JOIN deleted d ON d.key = audit.key "
            f"WHERE audit.key {'=' if key else 'IS NOT'} ? "
            "AND instr(lower(who || ' ' || patient || ' ' || what), lower(?)) "
            "ORDER BY number DESC LIMIT ?",
            key, words, most,
        )  # fmt: skip
        return [AuditEntry(datetime.fromisoformat(at), *rest) for at, *rest in rows]

    def setting(self, name: str) -> str | None:
        rows = self.query("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else None

    def keep_settings(self, **settings: str) -> None:
        with self.writing() as database:
            database.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())

    def _record(self, key: str, table: str = "patients") -> str | None:
        rows = self.query(f"SELECT record FROM {table} WHERE key = ?", key)
        return str(rows[0][0]) if rows else None

    def _parsed(self, record: str | None) -> Patient | None:
        with reporting(self.path):
            return None if record is None else RECORD.validate_json(record)

    def _apply(
        self, changes: Changes, how: str, progress: Progress
    ) -> list[tuple[str, str | None, str]]:
        """Each key with its record before and the digest of its record after."""
        execute, now, written = self.database.execute, stamp(), []
        for key, (before, after) in watched(changes.items(), len(changes), tr("Storing"), progress):
            held = self._record(key)
            if self._parsed(held) != before:
                raise StoreError(
                    tr(
                        "Another copy of the app has changed this record, so your edit was not "
                        "stored. The record is shown as it now stands."
                    )
                )
            if after is None:
                execute("REPLACE INTO deleted SELECT * FROM patients WHERE key = ?", (key,))
                execute("DELETE FROM patients WHERE key = ?", (key,))
            else:
                record = _json(after)
                execute(
                    "REPLACE INTO patients VALUES (?, ?, ?, ?)",
                    (key, after.patient_id, after.name, record),
                )
                execute("DELETE FROM deleted WHERE key = ?", (key,))
                written.append((key, held, _digest(record)))
            execute(_AUDIT, (key, *now, f"{how} {describe(before, after)}".strip()))
        return written
