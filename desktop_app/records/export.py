"""Patients as the canonical table, which reads back whole."""

import hmac
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any

from desktop_app.records import columns
from desktop_app.records.columns import DETAILS, LAYOUTS, Column
from desktop_app.records.values import is_blank
from models.patient import ENTRY_LISTS, Patient, PsaResult
from models.timeline import When, order

_ORIGIN = {"raw": columns.RAW, "source": columns.SOURCE}
_MOST_DAYS_SHIFTED = 365


def _details(patient: Patient) -> dict[Column, object]:
    details = {column: getattr(patient, name) for name, column in DETAILS.items()}
    details[DETAILS["simulated"]] = patient.simulated or None
    return {column: value for column, value in details.items() if not is_blank(value)}


def _visits(patient: Patient, whole: bool) -> Iterator[dict[Column, object]]:
    visits: dict[When, list[list[dict[Column, object]]]] = {}
    for position, layout in enumerate(LAYOUTS):
        fields = layout.fields | (_ORIGIN if whole and layout is columns.PSA_RESULTS else {})
        for entry in getattr(patient, ENTRY_LISTS[layout.entry_type]):
            cells = {column: getattr(entry, name) for name, column in fields.items()}
            visits.setdefault(entry.when, [[] for _ in LAYOUTS])[position].append(cells)
    for when in sorted(visits, key=order):
        dating = columns.DATE if isinstance(when, date) else columns.YEARS
        for findings in zip_longest(*visits[when], fillvalue={}):
            found = {
                c: v for cells in findings for c, v in cells.items() if v is not None and v != ""
            }
            yield {dating: when, **found}


def patient_table(
    patients: Sequence[Patient], whole: bool = False
) -> tuple[list[str], Iterator[list[str]]]:
    """A header of the columns in use, and a row for each visit.

    `whole` adds where each result came from, and a number that tells men apart without an ID.
    """
    used = {columns.RECORD, columns.SOURCE, DETAILS["patient_id"]} if whole else set()
    for patient in patients:
        used.update(_details(patient), *_visits(patient, whole))
    if len(patients) > 1 and not all(patient.patient_id for patient in patients):
        used.add(columns.RECORD)
    identity, details = list(DETAILS.values())[:2], list(DETAILS.values())[2:]
    every = [columns.RECORD, *identity, columns.DATE, columns.YEARS, *columns.FINDINGS, *details]
    header = [column for column in (*every, *_ORIGIN.values()) if column in used]

    def rows() -> Iterator[list[str]]:
        for number, patient in enumerate(patients, 1):
            own = {c: c.kind.write(value) for c, value in _details(patient).items()}
            own[columns.RECORD] = str(number)
            for visit in list(_visits(patient, whole)) or [{}]:
                yield [c.kind.write(visit[c]) if c in visit else own.get(c, "") for c in header]

    return [column.name for column in header], rows()


def pseudonymised(patient: Patient, key: str, secret: str) -> Patient:
    """With a code for his ID, no name or free text, and every date moved back by the same days.

    The code and the shift are the same in every export from one store.
    """
    digest = hmac.digest(secret.encode(), key.encode(), "sha256")
    shift = timedelta(days=1 + int.from_bytes(digest[-4:]) % _MOST_DAYS_SHIFTED)

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        return value - shift if isinstance(value, date) else value

    entries = [
        PsaResult(moved(entry.when), entry.psa, "excluded" * bool(entry.excluded_reason))
        if isinstance(entry, PsaResult)
        else replace(entry, when=moved(entry.when))
        for entry in patient.entries()
    ]
    details = {name: moved(getattr(patient, name)) for name in DETAILS}
    details |= {"patient_id": f"P-{digest[:6].hex().upper()}", "name": "", "cohort": ""}
    return Patient(**details).with_entries(entries)
