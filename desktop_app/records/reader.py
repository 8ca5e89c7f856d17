"""The one reader of patient tables, for import, paste, drag and drop, and the command line."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from desktop_app.records import columns, values
from desktop_app.records.cells import Cells, LeftOut
from desktop_app.records.columns import DETAILS, LAYOUTS, Column, EntryLayout
from desktop_app.records.draft import BY_THE_LABORATORY, GRADES, Draft, Withdrawal
from desktop_app.records.gathering import Gathering
from desktop_app.records.headers import could_be_header
from desktop_app.records.laboratory import Status, test_question
from desktop_app.records.problems import InputError, Options, Question, quoted
from desktop_app.records.sources.files import read_sheets
from desktop_app.records.sources.sheet import HEADER_ROWS, Sheet
from desktop_app.records.table import HEADER, Table, header_index
from desktop_app.records.unread import check_unread
from models.language import filled, tr
from models.patient import Bound, Entry, Event, EventKind, Patient, PsaResult
from models.progress import Progress, unwatched, watched
from models.timeline import When

_WHOLE_FILE = ("date_order", "decimal")  # the answer changes how every row is read
_LISTED = 12
_EVENT = columns.EVENTS.fields["kind"]
_MOST_PROBLEMS_EACH = 20
# A placeholder, or a long number that a spreadsheet has rounded.
_NOT_AN_ID = re.compile(r"(?i)unknown|missing|none|n/a|[-?]+|\d[.,]\d+e\+\d+")
_BOUNDS = {
    "<": Bound.BELOW,
    "<=": Bound.BELOW,
    ">": Bound.ABOVE,
    ">=": Bound.ABOVE,
    "=": Bound.EXACT,
}
_SOURCE_LENGTH = 100
NAME_COLUMNS = Question("column", (), "HEADER", tr("the column's name"))


@dataclass(frozen=True)
class Reading:
    """The men who were read whole. One with any problem is left out."""

    table: Table
    cells: Cells | None = None
    patients: list[Patient] = field(default_factory=list)
    first_rows: list[int] = field(default_factory=list)
    withdrawals: list[list[Withdrawal]] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)  # each man's first, or the table's
    further_problems: list[InputError] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def summary_of_left_out(self) -> str:
        more = len(self.left_out) - _LISTED
        return ", ".join(self.left_out[:_LISTED]) + (tr(" and {} more", more) if more > 0 else "")


def read_file(path: Path, options: Options, progress: Progress = unwatched) -> Reading:
    try:
        sheets = read_sheets(path, options, progress)
    except InputError as error:
        raise error.at(path.name) from None
    return read_table(sheets, path.name, options, progress)


def read_table(
    sheets: list[Sheet], source: str, options: Options, progress: Progress = unwatched
) -> Reading:
    """Raises InputError only where there is no table to show."""
    table = choose_table(sheets, source, options)
    cells = None
    try:
        if table.fault:
            raise table.fault
        cells = Cells(table)
        return _Reader(cells).read(progress)
    except InputError as error:
        return Reading(table, cells, problems=[error])


def choose_table(sheets: list[Sheet], source: str, options: Options) -> Table:
    if (name := options.get("sheet")) is not None:
        sheets = [sheet for sheet in sheets if sheet.name.lower() == name.lower()]
        if not sheets:
            raise InputError(tr("there is no sheet {}", quoted(name)), place=source)
    headers = [(sheet, header_index(sheet, options)) for sheet in sheets]
    known = any(index is not None for _, index in headers)
    if not known:  # the user can still say what the columns of the likeliest header hold
        headers = [(sheet, _likeliest_header(sheet)) for sheet in sheets]
    tables = [Table(sheet, index, source, options) for sheet, index in headers if index is not None]
    if not tables:
        cause = tr("no header row was found; it needs columns such as 'date' and 'psa'")
        raise InputError(cause, place=source)
    with_rows = [table for table in tables if table.rows]
    if not with_rows:
        left_out = "".join(tr("; not read: {}", what) for what in tables[0].left_out)
        raise InputError(tr("there are no rows below the header") + left_out, place=source)
    if len(with_rows) > 1:
        names = [table.sheet.name for table in with_rows]
        cause = tr("several sheets hold patient tables ({})", ", ".join(map(quoted, names)))
        raise InputError(cause, Question("sheet", tuple(zip(names, names, strict=True))), source)
    (table,) = with_rows
    if not known:
        table.fault = InputError(
            tr(
                "no header row was found; it needs columns such as 'date' and 'psa', or to be told "
                "which they are"
            ),
            NAME_COLUMNS,
            source,
        )
    table.left_out.update(
        tr("sheet {}", quoted(s.name)) for s in sheets if s is not table.sheet and s.rows
    )
    return table


def _likeliest_header(sheet: Sheet) -> int | None:
    rows = sheet.rows[:HEADER_ROWS]
    widths = {
        i: sum(bool(c.strip()) for c in row) for i, row in enumerate(rows) if could_be_header(row)
    }
    return max(widths, key=widths.__getitem__, default=None)


def build_entry(layout: EntryLayout, when: When, found: dict[str, Any]) -> Entry | None:
    """None while a field that the entry needs is empty."""
    given = {name: value for name, value in found.items() if value is not None}
    if not given or any(
        name not in given and name not in layout.optional for name in layout.fields
    ):
        return None
    return layout.entry_type(when, **given)


class _Reader:
    def __init__(self, cells: Cells) -> None:
        self.cells, self.table = cells, cells.table
        positions = self.table.positions
        self.left_out = Counter(self.table.left_out)
        self.other_tests: Counter[str] = Counter()
        self.details = [column for column in DETAILS.values() if column in positions]
        self.layouts = [
            layout
            for layout in LAYOUTS
            if positions.keys() & {layout.own_date, *layout.fields.values()}
        ]
        self.gathering = Gathering(cells, self.left_out, has_visits=bool(self.layouts))
        self.has_decisions = columns.OPTION in positions
        self.has_grades = bool(GRADES & positions.keys())
        self.source = values.tidy(self.table.source)[:_SOURCE_LENGTH]
        timed = columns.DATE in positions or columns.YEARS in positions
        if timed and not self.layouts:
            cause = tr("there is no column of results, such as 'psa'")
            raise InputError(cause, NAME_COLUMNS, self.table.place(HEADER))
        for layout in self.layouts:
            if not timed and layout.own_date not in positions:
                cause = tr("there is no 'date' or 'time_years' column for the results")
                raise InputError(cause, NAME_COLUMNS, self.table.place(HEADER))
        check_unread(self.table, says_whose=bool(self.gathering.identifiers or not self.layouts))

    def read(self, progress: Progress) -> Reading:
        table, reading = self.table, Reading(self.table, self.cells)
        for man, index in self.gathering.rows(progress):
            if len(man.problems) < _MOST_PROBLEMS_EACH:
                self._read_row(man, index, table.rows[index])
        men = self.gathering.men.values()
        for man in watched(men, len(men), tr("Checking"), progress):
            if man.has_other_tests and not (man.has_own_rows or man.entry_rows):
                self.left_out[tr("people with other tests only")] += 1
                continue
            self.gathering.check_named(man)
            if man.has_stray_cause_of_death:
                self.left_out[tr("causes of death that are not on the row of a death")] += 1
            said = man.entry_rows or man.withdrawals or man.details.keys() - {"patient_id", "name"}
            if not (man.problems or said or man.decisions or table.is_export):
                row = table.row_in_words(man.first_row)
                self.left_out[tr("{} (no results or details)", row)] += 1
            elif patient := man.finish(table):
                reading.patients.append(patient)
                reading.first_rows.append(man.first_row)
                reading.withdrawals.append(man.withdrawals)
            else:
                reading.problems.append(man.problems[0])
                reading.further_problems.extend(man.problems[1:])
        if not (reading.patients or reading.problems):
            raise self._nothing_found()
        counts = self.other_tests + self.left_out
        reading.left_out.extend(tr("column {}", quoted(header)) for header in table.unused.values())
        reading.left_out.extend(what + filled(" ({:,})", n) * (n > 1) for what, n in counts.items())
        return reading

    def _nothing_found(self) -> InputError:
        if not self.other_tests:
            return InputError(tr("there are no results below the header"), place=self.table.source)
        tests = [test for test, _ in self.other_tests.most_common(_LISTED)]
        cause = tr("none of the tests is known as total PSA ({})", ", ".join(map(quoted, tests)))
        return InputError(cause, test_question(tests[0]), self.table.source)

    def _read_row(self, man: Draft, index: int, row: list[str]) -> None:
        errors: list[InputError] = []
        try:
            verdict = self.cells.verdict(row)
        except InputError as error:
            column = columns.TEST if self.cells.is_listing else columns.STATUS
            man.problems.append(self.table.error(error, index, column))
            man.has_own_rows = True
            return
        if verdict and isinstance(verdict, str):
            man.has_other_tests = True
        else:
            man.has_own_rows = True
        cells = self.cells.read(index, verdict in (Status.FINAL, Status.CORRECTED), errors)
        if errors:
            if whole := next(
                (e for e in errors if e.question and e.question.option in _WHOLE_FILE), None
            ):
                raise whole
            man.problems += errors
            return
        if _NOT_AN_ID.fullmatch(given := cells.get(DETAILS["patient_id"], "")):
            cause = tr("{} could be any man's ID", quoted(given))
            man.problems.append(self.table.error(InputError(cause), index, DETAILS["patient_id"]))
        death = cells.get(columns.CAUSE_OF_DEATH, EventKind.DEATH)
        if death is not EventKind.DEATH:
            man.causes_of_death.add(death)
        if cells.get(_EVENT) is EventKind.DEATH:
            cells[_EVENT] = death
        for column, kind in ((columns.DIED, death), (columns.LAST_CONTACT, EventKind.LAST_CONTACT)):
            if day := cells.get(column):
                man.entry_rows.setdefault(Event(day, kind), index)
        visit = cells.get(columns.DATE, cells.get(columns.YEARS))
        if day := cells.pop(DETAILS["next_visit"], None):
            man.keep_next_visit(index, visit, day)
        for column in self.details:
            if column in cells:
                man.keep_detail(self.table, index, column, cells[column])
        if name := " ".join([cells[c] for c in self.gathering.name_parts if c in cells]):
            man.keep_detail(self.table, index, DETAILS["name"], name)
        if self.has_decisions and not cells.keys().isdisjoint(columns.OF_A_DECISION):
            man.keep_decision(self.table, index, cells)
        if self.has_grades and visit is not None and man.graded_rows.get(visit) is None:
            man.graded_rows[visit] = index if cells.keys() & GRADES else None
        if verdict is not Status.FINAL:
            self._note(man, row, verdict, visit)
        for layout in self.layouts:
            self._read_entry(man, index, layout, cells, cells.get(layout.own_date, visit))

    def _note(self, man: Draft, row: list[str], verdict: Status | str, when: When | None) -> None:
        """What became of a row that is not simply a final total PSA."""
        if isinstance(verdict, str):
            self.other_tests.update([verdict] if verdict else [])
            return
        if verdict is Status.WITHDRAWN:
            self.left_out[tr("PSA withdrawn")] += 1
        elif verdict is Status.UNFINISHED:
            self.left_out[tr("PSA without a final result")] += 1
        if when is not None and verdict is not Status.UNFINISHED:
            psa = None
            if verdict is Status.WITHDRAWN:
                with suppress(InputError):
                    psa = self.cells.parsers[columns.PSA](self.cells.text(row, columns.PSA))
            man.withdrawals.append(
                Withdrawal(
                    when, psa, verdict.value + BY_THE_LABORATORY, verdict is Status.CORRECTED
                )
            )

    def _read_entry(
        self,
        man: Draft,
        index: int,
        layout: EntryLayout,
        cells: dict[Column, Any],
        when: When | None,
    ) -> None:
        entry: Entry | None
        if layout is columns.PSA_RESULTS:
            entry = self._result(man, index, cells, when or 0.0)
        else:
            found = {name: cells.get(column) for name, column in layout.fields.items()}
            entry = build_entry(layout, when or 0.0, found)
            if entry is None and layout.own_date in cells:
                error = InputError(tr("'{}' has a date, but this is empty", layout.own_date.name))
                man.problems.append(
                    self.table.error(error, index, next(iter(layout.fields.values())))
                )
        if entry and when is None:
            dating = (columns.DATE, columns.YEARS, layout.own_date)
            column = next(each for each in dating if each in self.table.positions)
            man.problems.append(
                self.table.error(InputError(tr("the date is missing")), index, column)
            )
        elif entry:
            man.entry_rows.setdefault(entry, index)

    def _result(
        self, man: Draft, index: int, cells: dict[Column, Any], when: When
    ) -> PsaResult | None:
        if (psa := cells.get(columns.PSA)) is None:
            dated = not cells.keys().isdisjoint(columns.DATING)
            empty = cells.keys().isdisjoint(columns.FINDINGS)
            if dated and empty and self.cells.verdict(self.table.rows[index]) is Status.FINAL:
                self.left_out[tr("dates without a result")] += 1
            return None
        for value in (psa, cells.get(columns.UNIT)):
            if isinstance(value, LeftOut):
                self.left_out[value] += 1
                return None
        if sign := cells.get(columns.COMPARATOR):
            if sign not in _BOUNDS or psa.bound not in (Bound.EXACT, _BOUNDS[sign]):
                error = InputError(tr("{} is not the < or > of this result", quoted(sign)))
                man.problems.append(self.table.error(error, index, columns.COMPARATOR))
                return None
            psa = replace(psa, bound=_BOUNDS[sign])
        raw, source = cells.get(columns.RAW, ""), cells.get(columns.SOURCE, "")
        if columns.SOURCE not in self.table.positions:
            raw = (sign or "") + self.cells.text(self.table.rows[index], columns.PSA)
            raw = raw if raw.isprintable() else values.tidy(raw)
            source = f"{self.source}, {self.table.row_name(index)}"
        reason = cells.get(columns.PSA_RESULTS.fields["excluded_reason"], "")
        return PsaResult(when, psa, reason, raw, source)
