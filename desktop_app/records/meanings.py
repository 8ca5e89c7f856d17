"""What each column of a table holds, from its header, its cells and the other columns."""

import re
from collections.abc import Callable, Iterable, Mapping

from desktop_app.records import columns, values
from desktop_app.records.columns import Column
from desktop_app.records.headers import IGNORE, recognise, without_visit_number
from desktop_app.records.laboratory import says_not_final
from desktop_app.records.numbers import check_unit
from desktop_app.records.problems import InputError, Question, quoted
from models.language import tr

LEAVE_OUT = (IGNORE, tr("Leave this column out"))
_LISTING_ONLY = (columns.TEST, columns.TEST_CODE, columns.RESULT, columns.STATUS)
_OWN_DATE = {c: layout.own_date for layout in columns.LAYOUTS for c in layout.fields.values()}


class Meanings:
    """`shared` are the columns that every visit of a wide row copies; `chosen` are the user's."""

    def __init__(
        self,
        headers: list[str],
        texts: Callable[[int], Iterable[tuple[int, str]]],
        shared: set[int],
        chosen: Mapping[str, str],
    ) -> None:
        self._headers, self._texts, self._chosen = headers, texts, chosen
        self.positions: dict[Column, int] = {}
        self.notes: dict[Column, str] = {}
        self.doubts: list[tuple[int, InputError]] = []  # each with its position
        for position, header in enumerate(headers):
            try:
                self._take(position, header)
            except InputError as error:
                self.doubts.append((position, error))
        self._check_shared(shared)
        self._settle_listing()
        self._settle_decisions()
        self._settle_registry()

    def _take(self, position: int, header: str) -> None:
        column, note = recognise(header, self._chosen)
        is_chosen = header.casefold() in self._chosen
        if column is None:
            stem, number = without_visit_number(header)
            if number and not is_chosen and recognise(stem, self._chosen)[0] in columns.FINDINGS:
                cause = tr("this visit's result has no date with the same number")
                raise _doubt(cause, header, LEAVE_OUT)
            return
        if column in self.positions:
            earlier = quoted(self._headers[self.positions[column]])
            cause = tr("this column and {} both hold {}; keep one", earlier, column.name)
            raise _doubt(cause, header, LEAVE_OUT)
        if note.lower() != "total" and (column.kind is values.PSA or column is columns.RESULT):
            try:
                check_unit(note)
            except InputError as error:
                answer = (column.name, tr("It is total PSA in ng/mL"))
                raise _doubt(error.cause, header, LEAVE_OUT, answer) from None
        vague = not is_chosen and not re.search("(?i)grade|gleason|gg", header)
        if column.kind is values.BIOPSY and vague and self._has_zeros(position):
            answer = (column.name, tr("They are grade groups, and 0 is no cancer"))
            cause = tr("0 here could mean no biopsy, no upgrading or no cancer")
            raise _doubt(cause, header, LEAVE_OUT, answer)
        self.positions[column], self.notes[column] = position, note.lower()

    def _has_zeros(self, position: int) -> bool:
        return any(re.fullmatch(r"0([.,]0+)?", text.strip()) for _, text in self._texts(position))

    def _check_shared(self, shared: set[int]) -> None:
        for column, position in self.positions.items():
            own_date = _OWN_DATE.get(column)
            if position in shared and own_date and own_date not in self.positions:
                cause = tr("this column belongs to no one visit; it needs a '{}'", own_date.name)
                self.doubts.append((position, _doubt(cause, self._headers[position], LEAVE_OUT)))

    def _settle_listing(self) -> None:
        positions = self.positions
        listed = positions.keys() & {columns.TEST, columns.TEST_CODE}
        if columns.RESULT in positions and columns.PSA not in positions:
            if listed:
                positions[columns.PSA] = positions.pop(columns.RESULT)
            else:
                position, answer = positions[columns.RESULT], ("psa", tr("Total PSA"))
                cause = tr("the table does not say what these are results of")
                doubt = _doubt(cause, self._headers[position], answer, LEAVE_OUT)
                self.doubts.append((position, doubt))
        elif columns.RESULT in positions or not (listed and columns.PSA in positions):
            for column in _LISTING_ONLY:
                if not (column is columns.STATUS and self._status_is_of_results()):
                    positions.pop(column, None)

    def _status_is_of_results(self) -> bool:
        """Without tests, a status may as well be the man's: alive, or on surveillance."""
        if columns.STATUS not in self.positions or columns.PSA not in self.positions:
            return False
        statuses = {text for _, text in self._texts(self.positions[columns.STATUS])}
        return any(map(says_not_final, statuses))

    def _settle_decisions(self) -> None:
        """Without an option, a clinic's own 'decision date' means something else."""
        if columns.OPTION not in self.positions:
            for column in columns.OF_A_DECISION:
                self.positions.pop(column, None)

    def _settle_registry(self) -> None:
        """With stages but no visits, the one PSA and grade are those at diagnosis."""
        positions = self.positions
        if columns.DETAILS["t_stage"] in positions and not positions.keys() & columns.DATING:
            for finding, name in (
                (columns.PSA, "psa_at_diagnosis"),
                (columns.BIOPSIES.fields["grade_group"], "grade_group"),
            ):
                if finding in positions and columns.DETAILS[name] not in positions:
                    positions[columns.DETAILS[name]] = positions.pop(finding)


def _doubt(cause: str, header: str, *answers: tuple[str, str]) -> InputError:
    return InputError(cause, Question("column", answers, header))
