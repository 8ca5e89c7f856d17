"""A table's cells as values, with the user's answers applied."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from typing import Any

from desktop_app.records import columns, values
from desktop_app.records.columns import Column
from desktop_app.records.conventions import conventions_of
from desktop_app.records.dates import DAY_ZERO
from desktop_app.records.laboratory import Status, is_total_psa, status_of
from desktop_app.records.problems import SKIP, InputError, Question
from desktop_app.records.sources.sheet import UNSAVED_FORMULA
from desktop_app.records.table import Table
from models.language import tr

_OF_THE_RESULT = {columns.PSA, columns.UNIT, columns.COMPARATOR, columns.PSA_RESULTS.own_date}
_TESTS = (columns.TEST_CODE, columns.TEST, columns.STATUS)


class LeftOut(str):
    """In place of a value that the user chose to skip: why."""


class Cells:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.conventions = conventions_of(table)
        self.is_listing = bool(table.positions.keys() & {columns.TEST, columns.TEST_CODE})
        # Most cells repeat, so each distinct text is parsed once.
        self.parsers = {column: cache(self._parser(column)) for column in table.positions}
        self._verdict = cache(self._judge)
        self._plan = [
            (c, p, self.parsers[c]) for c, p in table.positions.items() if c not in _TESTS
        ]
        self._plan_without_result = [step for step in self._plan if step[0] not in _OF_THE_RESULT]

    def text(self, row: list[str], column: Column) -> str:
        position = self.table.positions.get(column, len(row))
        return row[position] if position < len(row) else ""

    def verdict(self, row: list[str]) -> Status | str:
        """The status of a total PSA; or the name of another test."""
        if not self.is_listing and columns.STATUS not in self.table.positions:
            return Status.FINAL
        return self._verdict(*(self.text(row, column) for column in _TESTS), self.has_result(row))

    def has_result(self, row: list[str]) -> bool:
        return bool(self.text(row, columns.PSA).strip())

    def read(self, index: int, with_result: bool, errors: list[InputError]) -> dict[Column, Any]:
        row, found = self.table.rows[index], {}
        if len(row) > len(self.table.headers) and (error := self._too_wide(index, row)):
            errors.append(error)
            return {}
        for column, position, parse in self._plan if with_result else self._plan_without_result:
            if position < len(row) and (text := row[position]):
                try:
                    if (value := parse(text)) is not None:
                        found[column] = value
                except InputError as error:
                    errors.append(self.table.error(error, index, column))
        return found

    def _judge(self, code: str, name: str, status: str, has_result: bool) -> Status | str:
        code, name, status = map(values.tidy, (code, name, status))
        options = self.table.options
        if not self.is_listing:
            return status_of(status, options)
        if not (code or name):
            if has_result:
                raise InputError(tr("this result does not say which test it is of"))
            return ""
        return status_of(status, options) if is_total_psa(code, name, options) else name or code

    def _parser(self, column: Column) -> Callable[[str], Any]:
        conventions, options = self.conventions[column], self.table.options

        def parse(text: str) -> Any:
            if text == UNSAVED_FORMULA:
                raise InputError(tr("the formula has no saved result; open and save the file"))
            try:
                if column.kind is values.PSA and not self.table.is_export:
                    _check_placeholder(text.strip())
                return column.kind.parse(text, conventions)
            except InputError as error:
                question = error.question
                answer = options.get(*question.key) if question else None
                if question is None or answer is None:
                    raise
            if answer == SKIP and column not in (columns.PSA, columns.UNIT):
                return None  # a detail is simply unknown
            if answer == SKIP:
                return LeftOut(
                    tr("results in {}", question.subject) if question.subject else text.strip()
                )
            return column.kind.parse(
                _rewritten(text, question.option, question.subject, answer), conventions
            )

        return parse

    def _too_wide(self, index: int, row: list[str]) -> InputError | None:
        """An unquoted decimal comma shifts every later cell, and may leave them all plausible."""
        table, width = self.table, len(self.table.headers)
        split_number = table.sheet.delimiter == "," and any(
            re.fullmatch(r"[<>]?\d+,\d+", ",".join(row[position : position + 2]).strip())
            for column, position in table.positions.items()
            if column.kind is values.PSA
        )
        if not (split_number or (table.sheet.delimiter and "".join(row[width:]).strip())):
            return None
        cause = tr(
            "this row has more cells than the header; is a comma in a number or name unquoted?"
        )
        return table.error(InputError(cause), index, width)


def _check_placeholder(text: str) -> None:
    if text in ("999", "9999"):
        answers = ((SKIP, tr("It stands for no result")), ("keep", tr("It is his PSA")))
        cause = tr("{} is often a code for a missing PSA", text)
        raise InputError(cause, Question("placeholder", answers))


def _rewritten(text: str, option: str, subject: str, answer: str) -> str:
    """A doubtful cell as it would have been written without the doubt."""
    if option == "undetectable":
        return f"<{answer.lstrip('<')}"
    if option == "day_counts" and answer in DAY_ZERO:
        day: date = DAY_ZERO[answer] + timedelta(days=int(text.strip()[:5]))
        return day.isoformat()
    return values.tidy(text).replace(subject, "") if option == "unit" else text
