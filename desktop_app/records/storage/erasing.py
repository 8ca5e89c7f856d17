"""Removing every trace of a man from the store and its backups."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

from desktop_app.records.storage import backups
from desktop_app.records.storage.database import DamagedError, connect, reporting
from desktop_app.records.storage.store import Listing, Store
from models.language import tr
from models.progress import Progress, unwatched

_RECORDS = ("patients", "deleted")
_BY_KEY = (*_RECORDS, "audit", "reports", "last_import")


_WHO = "SELECT key, patient_id, name, json_extract(record, '$.birth_date'), record FROM "
_Who = tuple[str, str, str, str | None, str]


def _is_same_man(one: _Who, other: _Who) -> bool:
    """An ID can be given to another man, so it does not outweigh a name or a birth date."""
    ids, names, births = (
        {str(each or "").casefold() for each in pair}
        for pair in zip(one[1:4], other[1:4], strict=True)
    )
    agree = [len(each - {""}) < 2 for each in (ids, names, births)]
    match = [len(each) == 1 and "" not in each for each in (ids, names, births)]
    return all(agree) and (match[0] or all(match[1:]) or (match[1] and one[4] == other[4]))


def _erase_from(
    database: sqlite3.Connection, keys: set[str], men: dict[str, list[_Who]], spared: set[str]
) -> None:
    """`men` are by ID and by name."""
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    with database:
        database.execute("BEGIN IMMEDIATE")
        # An import that was undone and repeated leaves the same man under another key.
        for table in tables.intersection(_RECORDS):
            keys = keys | {
                row[0]
                for row in database.execute(_WHO + table)
                for man in men.get((row[1] or row[2]).casefold(), ())
                if _is_same_man(row, man)
            }
        for table in tables.intersection(_BY_KEY):
            database.executemany(
                f"DELETE FROM {table} WHERE key = ?", ((key,) for key in keys - spared)
            )
    database.execute("VACUUM")


def erase(store: Store, men: Sequence[Listing], progress: Progress = unwatched) -> list[str]:
    """Of men who are deleted already. Returns the damaged files that could not be searched.

    The backups come first, so that an erasure that is cut short can be repeated.
    """
    living = store.listings()
    keys, spared = {man.key for man in men}, {man.key for man in living}
    known: dict[str, list[_Who]] = {}
    for row in (row for row in store.query(_WHO + "deleted") if row[0] in keys):
        for word in filter(None, row[1:3]):
            known.setdefault(word.casefold(), []).append(row)
    unsearched = []
    with backups.in_use:
        if store.path:
            backups.remove_leftovers(store.path)
        files = sorted(backups.folder_of(store.path).glob("*.sqlite")) if store.path else []
        for done, file in enumerate(files):
            progress(tr("Erasing from the backups"), done / len(files))
            try:
                with reporting(file), closing(connect(file)) as database:
                    _erase_from(database, keys, known, spared)
            except DamagedError:
                unsearched.append(str(file))
        with reporting(store.path):
            _erase_from(store.database, keys, known, spared)
    store.note({"": f"Erased records: {len(men):,}."})
    return unsearched
