"""Telling which man each row of a table belongs to, and which rows are only remarks."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

from desktop_app.records import columns, values
from desktop_app.records.cells import Cells
from desktop_app.records.columns import DETAILS
from desktop_app.records.draft import Draft
from desktop_app.records.numbers import is_unit
from desktop_app.records.problems import InputError, quoted
from models.language import english, tr
from models.progress import Progress, watched

_IDENTIFIERS = (columns.RECORD, DETAILS["patient_id"], DETAILS["name"])
_SUMMARY = re.compile(r"(?i)(total|sum|mean|average|median|count|page|printed|exported|n ?=)\b")
_NAMES_A_MAN = re.compile(r"(?i)\b(patient|name|id|mrn|nhs|hospital no|dob)\b")
_UNITS = english("units")


class Gathering:
    def __init__(self, cells: Cells, left_out: Counter[str], has_visits: bool) -> None:
        self.cells, self.table = cells, cells.table
        self.left_out, self.has_visits = left_out, has_visits
        self.men: dict[str | int, Draft] = {}  # by identity, or by first row
        positions = self.table.positions
        self.name_parts = [c for c in (columns.GIVEN_NAME, columns.FAMILY_NAME) if c in positions]
        if DETAILS["name"] in positions:
            self.name_parts = []
        first = next(([column] for column in _IDENTIFIERS if column in positions), None)
        self.identifiers = first or self.name_parts

    def rows(self, progress: Progress) -> Iterator[tuple[Draft, int]]:
        """Each row that is to be read, with its man."""
        table, men = self.table, self.men
        man: Draft | None = None
        remark = None
        for index, row in enumerate(watched(table.rows, len(table.rows), tr("Reading"), progress)):
            text, skipped = self._remark(row), index in table.skipped
            if skipped and (text or not self._identity(row)):
                continue
            if text:
                shown = quoted(tr(text) if text == _UNITS else text)
                self.left_out[f"{table.row_in_words(index)} ({shown})"] += 1
                aside = text.startswith("# ") or _SUMMARY.match(text)
                if self.identifiers or _NAMES_A_MAN.search(text) or not aside:
                    remark = index
                continue
            identity = self._identity(row)
            continues = man and not identity and (man.named_rows or not self.identifiers)
            if continues and remark is not None:
                cause = tr("the rows after this could be another man's; give them an ID")
                raise table.error(InputError(cause), remark)
            # Without visits, each row is a man of his own.
            if identity or man is None or not self.has_visits:
                man = men.get(identity or index) or men.setdefault(identity or index, Draft(index))
            remark = None
            if identity:
                man.named_rows += 1
            elif man.unnamed_row is None:
                man.unnamed_row = index
            if skipped:
                self._keep_identity(man, index, row)
            else:
                yield man, index

    def check_named(self, man: Draft) -> None:
        """Once every row is gathered."""
        if man.unnamed_row is None or not self.identifiers or len(self.men) == 1:
            return
        if not (self._named_once and man.named_rows):
            error = InputError(tr("this row does not say whose it is"))
            man.problems.insert(0, self.table.error(error, man.unnamed_row, self.identifiers[0]))

    @cached_property
    def _named_once(self) -> bool:
        """A blank continues the man above only where each is named once, on his first row."""
        return all(man.named_rows <= 1 for man in self.men.values())

    def _identity(self, row: list[str]) -> str:
        return " ".join(
            [_folded(self.cells.text(row, column)) for column in self.identifiers]
        ).strip()

    def _keep_identity(self, man: Draft, index: int, row: list[str]) -> None:
        for column in (DETAILS["patient_id"], DETAILS["name"]):
            if (
                text := values.tidy(self.cells.text(row, column))
            ) and column.name not in man.details:
                man.keep_detail(self.table, index, column, text[: values.MAX_TEXT])

    def _remark(self, row: list[str]) -> str:
        """A footer or comment: words in the first cell, alone or as the label of a summary."""
        first = row[0].strip()
        if row is self.table.rows[0] and is_unit(self.cells.text(row, columns.PSA).strip(" ()[]")):
            return _UNITS
        if not first or first[0].isdigit():
            return ""
        if first.startswith("# "):
            return first
        dated = any(
            re.search(r"\d", self.cells.text(row, c))
            for c in columns.DATING
            if self.table.positions.get(c)
        )
        if self.has_visits and not dated and _SUMMARY.match(first) and not self.cells.is_listing:
            return first
        if "".join(row[1:]).strip() or not re.search(r"[^\W\d]{3}.* ", first[:100]):
            return ""
        wordy = (DETAILS["name"], *self.name_parts, *columns.FINDINGS)
        return "" if any(self.table.positions.get(column) == 0 for column in wordy) else first


@lru_cache(maxsize=64)
def _folded(text: str) -> str:
    return "" if text.strip() in values.NO_TEXT else values.tidy(text).casefold()
