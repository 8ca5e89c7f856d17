"""One man, gathered from the rows of a table."""

import math
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from desktop_app.records import columns
from desktop_app.records.columns import DETAILS, LAYOUTS, Column
from desktop_app.records.decisions import option_in_words
from desktop_app.records.problems import InputError, Question, quoted
from desktop_app.records.same_day import SameDayError, one_a_day
from desktop_app.records.table import Table
from models.consistency import first_contradiction
from models.language import tr
from models.patient import Decision, Entry, Event, EventKind, Patient, Planned, Psa, PsaResult
from models.timeline import When, order, spell

GRADES = {DETAILS["grade_group"], DETAILS["gleason"]}
BY_THE_LABORATORY = " by the laboratory"
_REPEAT_BIOPSIES = tr("repeat biopsies belong in a column 'biopsy_grade_group'")
_LAYOUT_OF = {layout.entry_type: layout for layout in LAYOUTS}


class Withdrawal(NamedTuple):
    """The laboratory took back a result that a record may hold from an earlier file."""

    when: When
    psa: Psa | None  # none for whichever it reported that day
    reason: str
    corrects: bool = False


def same_detail(name: str, one: Any, other: Any) -> bool:
    """'SMITH, John' is 'John Smith'."""
    if one == other or not isinstance(one, str):
        return bool(one == other)
    spellings = [str(text).casefold() for text in (one, other)]
    if name == "name":
        return sorted(spellings[0].replace(",", " ").split()) == sorted(
            spellings[1].replace(",", " ").split()
        )
    return spellings[0] == spellings[1]


@dataclass
class Draft:
    first_row: int
    details: dict[str, Any] = field(default_factory=dict)
    detail_rows: dict[str, int] = field(default_factory=dict)
    entry_rows: dict[Entry, int] = field(default_factory=dict)
    decisions: dict[tuple[date, int], Decision] = field(default_factory=dict)
    withdrawals: list[Withdrawal] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    named_rows: int = 0
    has_other_tests: bool = False
    has_own_rows: bool = False  # rows that are not of other tests
    unnamed_row: int | None = None
    # For each visit, its row if that gives a grade at diagnosis.
    graded_rows: dict[When, int | None] = field(default_factory=dict)
    causes_of_death: set[EventKind] = field(default_factory=set)
    booked_at: float = -math.inf  # the visit whose row gave his next one

    @property
    def has_stray_cause_of_death(self) -> bool:
        kinds = (entry.kind for entry in self.entry_rows if isinstance(entry, Event))
        return bool(self.causes_of_death and self.causes_of_death.difference(kinds))

    def keep_next_visit(self, index: int, visit: When | None, day: date) -> None:
        """Each visit's row may name the one after it, so the latest row's stands."""
        booked_at = -math.inf if visit is None else order(visit)
        if (booked_at, day) >= (self.booked_at, self.details.get("next_visit", day)):
            self.booked_at = booked_at
            self.details["next_visit"], self.detail_rows["next_visit"] = day, index

    def keep_detail(self, table: Table, index: int, column: Column, value: Any) -> None:
        earlier = self.details.setdefault(column.name, value)
        row = self.detail_rows.setdefault(column.name, index)
        if earlier is not value and not same_detail(column.name, earlier, value):
            here, there = (quoted(column.kind.show(each)) for each in (value, earlier))
            cause = tr(
                "{} differs from {} in {}, for the same man", here, there, table.row_in_words(row)
            )
            question = _as_biopsies(table, column) if column in GRADES else None
            cause += f"; {_REPEAT_BIOPSIES}" * (column in GRADES)
            cause += tr("; give his age at the start") * (column.name == "age")
            self.problems.append(table.error(InputError(cause, question), index, column))

    def keep_decision(self, table: Table, index: int, cells: dict[Column, Any]) -> None:
        """From a row that has some cell of one."""

        def refuse(cause: str, column: Column) -> None:
            self.problems.append(table.error(InputError(cause), index, column))

        has_step = columns.STEP in cells or columns.STEP_DATE in cells
        for column in columns.OF_A_DECISION[: None if has_step else 3]:
            if column not in cells:
                return refuse(tr("this row has part of a decision, but this is empty"), column)
        given = Decision(*(cells[column] for column in columns.OF_A_DECISION[:3]))
        held = self.decisions.setdefault(given.occasion, given)
        if held.option != given.option:
            cause = tr(
                "his decision of {} is {} in an earlier row",
                spell(held.when),
                quoted(option_in_words(held.option)),
            )
            return refuse(cause, columns.OPTION)
        if has_step:
            planned = Planned(cells[columns.STEP_DATE], cells[columns.STEP])
            if planned.when < held.when:
                return refuse(
                    tr("{} is before the decision", spell(planned.when)), columns.STEP_DATE
                )
            self.decisions[held.occasion] = held.with_plan([*held.plan, planned])
        return None

    def finish(self, table: Table) -> Patient | None:
        """None where he has a problem."""
        self._check_grades(table)
        if self.problems:
            return None
        patient = Patient(**self.details)
        if self.decisions:
            patient = patient.with_decisions(self.decisions.values())
        if self.entry_rows:
            results = (entry for entry in self.entry_rows if type(entry) is PsaResult)
            others = (entry for entry in self.entry_rows if type(entry) is not PsaResult)
            try:
                counted = one_a_day(results, patient.patient_id, table.options)
            except SameDayError as error:
                self.problems.append(table.error(error, self.entry_rows[error.result], columns.PSA))
                return None
            patient = patient.with_entries([*counted, *others])
        if contradiction := first_contradiction(patient):
            self.problems.append(
                table.error(InputError(contradiction.cause), *self._cell_of(contradiction.subject))
            )
            return None
        return patient

    def _cell_of(self, subject: str | Entry) -> tuple[int, Column]:
        if isinstance(subject, str):
            return self.detail_rows[subject], DETAILS[subject]
        if isinstance(subject, PsaResult) and subject not in self.entry_rows:
            subject = replace(subject, excluded_reason="")
        return self.entry_rows[subject], next(iter(_LAYOUT_OF[type(subject)].fields.values()))

    def _check_grades(self, table: Table) -> None:
        """A grade on just some of his later visits is a repeat biopsy, which would be lost."""
        if self.problems or None not in self.graded_rows.values():
            return
        for visit in sorted(self.graded_rows, key=order)[1:]:
            if (row := self.graded_rows[visit]) not in (None, self.first_row) and row is not None:
                column = next(each for each in table.positions if each in GRADES)
                cause = tr("this column holds the grade at diagnosis; {}", _REPEAT_BIOPSIES)
                self.problems.append(
                    table.error(InputError(cause, _as_biopsies(table, column)), row, column)
                )
                return


def _as_biopsies(table: Table, column: Column) -> Question:
    answer = ("biopsy_grade_group", tr("Each is a biopsy on that row's date"))
    return Question("column", (answer,), table.headers[table.positions[column]])
