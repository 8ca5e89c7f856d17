"""A man's record as tables, for the report."""

from collections.abc import Iterator
from datetime import date

from desktop_app.outlook.content import Table
from desktop_app.records import columns, values
from desktop_app.records.decisions import in_words
from desktop_app.records.values import is_blank
from models.language import tr
from models.patient import ENTRY_LISTS, Decision, Patient
from models.timeline import When, spell

_DECISIONS_TOGETHER = 5  # each takes several lines, and a table must fit a page


def _unbroken(decision: Decision) -> str:
    """No line may end within a date, or its year would be read with the next one."""
    words = in_words(decision)
    for day in sorted({spell(each.when) for each in decision.plan}, key=len, reverse=True):
        words = words.replace(day, day.replace(" ", "\xa0"))
    return words


def _decision_tables(decisions: list[Decision]) -> Iterator[Table]:
    rows = tuple((spell(each.when), _unbroken(each)) for each in decisions)
    for first in range(0, len(rows), _DECISIONS_TOGETHER):
        yield Table(
            tr("Decisions, continued") if first else tr("Decisions"),
            (tr("When"), tr("Option, and the dates planned that day")),
            rows[first : first + _DECISIONS_TOGETHER],
        )


def input_tables(patient: Patient, as_of: When | None = None) -> tuple[Table, ...]:
    """Decisions made after `as_of` are left out."""
    details = tuple(
        (column.label, column.kind.show(getattr(patient, name)))
        for name, column in columns.DETAILS.items()
        if name != "simulated" and not is_blank(getattr(patient, name))
    )
    tables = [Table(tr("Details"), (tr("Item"), tr("Value")), details)]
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
        header = (tr("When"), *(column.label for column in fields.values()))
        struck = (row for row, entry in enumerate(entries) if getattr(entry, "excluded_reason", ""))
        tables.append(Table(layout.title, header, rows, struck=frozenset(struck)))
    until = as_of if isinstance(as_of, date) else date.max
    tables += _decision_tables([each for each in patient.decisions if each.when <= until])
    return tuple(table for table in tables if table.rows)
