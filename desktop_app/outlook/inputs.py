"""A man's record as tables, for the report."""

import re
from collections.abc import Iterator
from datetime import date

from desktop_app.outlook.content import Table
from desktop_app.records import columns, values
from desktop_app.records.decisions import in_words
from desktop_app.records.values import is_blank
from models.patient import ENTRY_LISTS, Decision, Patient
from models.timeline import When, spell

_DECISIONS_TOGETHER = 5  # each takes several lines, and a table must fit a page
_DATE = re.compile(r"\d\d? \w{3} \d{4}")


def _decision_tables(decisions: list[Decision]) -> Iterator[Table]:
    """No line may end within a date, or its year would be read with the next one."""
    rows = tuple(
        (spell(each.when), _DATE.sub(lambda day: day[0].replace(" ", "\xa0"), in_words(each)))
        for each in decisions
    )
    for first in range(0, len(rows), _DECISIONS_TOGETHER):
        yield Table(
            "Decisions, continued" if first else "Decisions",
            ("When", "Option, and the dates planned that day"),
            rows[first : first + _DECISIONS_TOGETHER],
        )


def input_tables(patient: Patient, as_of: When | None = None) -> tuple[Table, ...]:
    """Decisions made after `as_of` are left out."""
    details = tuple(
        (column.label, column.kind.show(getattr(patient, name)))
        for name, column in columns.DETAILS.items()
        if name != "simulated" and not is_blank(getattr(patient, name))
    )
    tables = [Table("Details", ("Item", "Value"), details)]
    for layout in columns.LAYOUTS:
        entries = getattr(patient, ENTRY_LISTS[layout.entry_type])
        fields = {
            name: column
            for name, column in layout.fields.items()
            if column.kind is not values.REASON or any(getattr(entry, name) for entry in entries)
        }
        rows = tuple(
            (spell(entry.when), *(c.kind.show(getattr(entry, name)) for name, c in fields.items()))
            for entry in entries
        )
        header = ("When", *(column.label for column in fields.values()))
        struck = (row for row, entry in enumerate(entries) if getattr(entry, "excluded_reason", ""))
        tables.append(Table(layout.title, header, rows, struck=frozenset(struck)))
    until = as_of if isinstance(as_of, date) else date.max
    tables += _decision_tables([each for each in patient.decisions if each.when <= until])
    return tuple(table for table in tables if table.rows)
