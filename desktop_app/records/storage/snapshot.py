"""Records as they are stored: quick to fetch and compare, and to hand to another process."""

from datetime import date
from typing import NamedTuple

from desktop_app.records.storage.store import RECORD, Store
from models.patient import Patient

# One damaged record must not hide the others.
_SELECT = (
    "SELECT key, patient_id, name, record, "
    "CASE WHEN json_valid(record) THEN json_extract(record, '$.next_visit') END FROM patients"
)


class Snapshot(NamedTuple):
    key: str
    patient_id: str
    name: str
    record: str
    next_visit: date | None

    def patient(self) -> Patient:
        return RECORD.validate_json(self.record)


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except (TypeError, ValueError):
        return None


def snapshots(store: Store, key: str | None = None) -> list[Snapshot]:
    """Of every man, or of the one with this key if he is still there."""
    rows = store.query(f"{_SELECT} WHERE key = ?", key) if key else store.query(_SELECT)
    return [Snapshot(row[0], row[1], row[2], row[3], _day(row[4])) for row in rows]


def outside_version(store: Store) -> int:
    """Changes whenever another program writes to the store."""
    return int(store.query("PRAGMA data_version")[0][0])
