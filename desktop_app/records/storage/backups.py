"""Rotating backups of the store, and going back to one."""

import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from desktop_app.records.files import replacing
from desktop_app.records.storage.database import (
    DamagedError,
    check,
    connect,
    damaged,
    reporting,
    version_of,
)

EVERY = timedelta(hours=1)
_NEWEST, _DAYS, _MONTHS = 5, 7, 6
_NAME = "patients-%Y%m%dT%H%M%S.%fZ.sqlite"
_REPLACED = "patients-%Y%m%dT%H%M%S.%fZ-before-restore.sqlite"
# Held by whatever reads or writes the backups, so that an erasure cannot miss one being made.
in_use = threading.RLock()


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime

    def patients(self) -> int:
        with reporting(self.path), closing(connect(self.path)) as database:
            return int(database.execute("SELECT count(*) FROM patients").fetchone()[0])


def folder_of(path: Path) -> Path:
    return path.parent / "backups"


def listed(path: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for file in folder_of(path).glob("patients-*.sqlite"):
        for name in (_NAME, _REPLACED):
            with suppress(ValueError):
                found.append(Backup(file, datetime.strptime(file.name, name).replace(tzinfo=UTC)))
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def copy(source: Path, target: Path) -> None:
    """Whole and checked, or not at all. It is safe while the source is in use."""
    with reporting(source), closing(connect(source)) as original:
        version_of(original, source)
        with reporting(target):
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(target) as scratch, closing(sqlite3.connect(scratch)) as duplicate:
                original.backup(duplicate)
                try:
                    check(duplicate, source)
                except sqlite3.DatabaseError as error:
                    raise damaged(source) from error


def remove_leftovers(path: Path) -> None:
    """Of a backup that was cut off."""
    with reporting(folder_of(path)):
        for leftover in folder_of(path).glob(".writing-*"):
            leftover.unlink(missing_ok=True)


def back_up(path: Path) -> None:
    """A damaged store raises, and so never pushes a sound backup out."""
    with in_use:
        remove_leftovers(path)
        copy(path, folder_of(path) / datetime.now(UTC).strftime(_NAME))
        # What a restore replaced is in no other file.
        backups = [each for each in listed(path) if "before-restore" not in each.path.name]
        kept = {backup.path for backup in backups[:_NEWEST]}
        for period, count in (("%Y%m%d", _DAYS), ("%Y%m", _MONTHS)):
            # The first of each period, which a mistake made during it has not reached.
            firsts = {backup.at.strftime(period): backup.path for backup in backups}
            kept.update(list(firsts.values())[:count])
        with reporting(folder_of(path)):
            for backup in backups:
                if backup.path not in kept:
                    backup.path.unlink()


def back_up_if_due(path: Path, every: timedelta = EVERY) -> None:
    with in_use, reporting(path):
        newest = next((backup.at for backup in listed(path)), None)
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        if newest is None or (changed > newest and abs(datetime.now(UTC) - newest) >= every):
            back_up(path)


def restore(path: Path, backup: Backup) -> None:
    """The store must be closed. What it holds now becomes a backup too, or is set aside."""
    with in_use, reporting(path):
        copy(backup.path, ready := folder_of(path) / ".restoring.sqlite")
        try:
            if path.exists() and path.stat().st_size:
                try:
                    copy(path, kept := folder_of(path) / datetime.now(UTC).strftime(_REPLACED))
                except DamagedError:
                    aside = datetime.now(UTC).strftime("damaged-%Y%m%dT%H%M%SZ.sqlite")
                    shutil.copy(path, folder_of(path) / aside)
                else:
                    _keep_pseudonyms(kept, ready)
            # A journal of the old file would be played into the new one.
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
            ready.replace(path)
        finally:
            ready.unlink(missing_ok=True)


def _keep_pseudonyms(newer: Path, restored: Path) -> None:
    """Exports made since the backup have given them out."""
    with closing(connect(newer)) as source, closing(connect(restored)) as target:
        rows = source.execute("SELECT * FROM settings WHERE name = 'pseudonym_secret'").fetchall()
        with target:
            target.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
