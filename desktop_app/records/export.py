"""Patients as the canonical table, which reads back whole."""

import hmac
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any

from desktop_app.records import columns
from desktop_app.records.columns import DETAILS, LAYOUTS, Column
from desktop_app.records.decisions import without_free_text
from desktop_app.records.values import is_blank
from models.patient import ENTRY_LISTS, Decision, Patient, Planned, PsaResult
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


def _decisions(patient: Patient) -> Iterator[dict[Column, object]]:
    for decision in patient.decisions:
        chosen: dict[Column, object] = {
            columns.DECIDED: decision.when,
            columns.DECISION_PATHWAY: decision.pathway,
            columns.OPTION: decision.option,
        }
        if not decision.plan:
            yield chosen
        for planned in decision.plan:
            yield chosen | {columns.STEP: planned.step, columns.STEP_DATE: planned.when}


def patient_table(
    patients: Sequence[Patient], whole: bool = False
) -> tuple[list[str], Iterator[list[str]]]:
    """A header of the columns in use, and a row for each visit and each date of a decision.

    `whole` adds where each result came from, and a number that tells men apart without an ID.
    """
    used = {columns.RECORD, columns.SOURCE, DETAILS["patient_id"]} if whole else set()
    for patient in patients:
        used.update(_details(patient), *_visits(patient, whole), *_decisions(patient))
    if any(not each.patient_id and (len(patients) > 1 or each.decisions) for each in patients):
        used.add(columns.RECORD)
    identity, details = list(DETAILS.values())[:2], list(DETAILS.values())[2:]
    every = [columns.RECORD, *identity, columns.DATE, columns.YEARS, *columns.FINDINGS, *details]
    every += [*columns.OF_A_DECISION, *_ORIGIN.values()]
    header = [column for column in every if column in used]

    def rows() -> Iterator[list[str]]:
        for number, patient in enumerate(patients, 1):
            own = {c: c.kind.write(value) for c, value in _details(patient).items()}
            own[columns.RECORD] = str(number)
            for visit in [*_visits(patient, whole), *_decisions(patient)] or [{}]:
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
    decisions = [
        Decision(moved(each.when), each.pathway, without_free_text(each.option)).with_plan(
            Planned(moved(planned.when), planned.step) for planned in each.plan
        )
        for each in patient.decisions
    ]
    details = {name: moved(getattr(patient, name)) for name in DETAILS}
    details |= {"patient_id": f"P-{digest[:6].hex().upper()}", "name": "", "cohort": ""}
    return Patient(**details).with_entries(entries).with_decisions(decisions)
