"""A sheet below its header, as a row for each visit, with the columns that were recognised."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from desktop_app.records import columns, wide
from desktop_app.records.columns import Column
from desktop_app.records.dates import looks_like_date
from desktop_app.records.headers import has_dates_as_headers, key, known_headers
from desktop_app.records.meanings import Meanings
from desktop_app.records.problems import SKIP, InputError, Options, Question, place_in_words, quoted
from desktop_app.records.sources.sheet import HEADER_ROWS, MAX_COLUMNS, Sheet
from desktop_app.records.values import tidy
from models.language import tr

HEADER = -1  # in place of a row's index
_PRIAS_HEADERS = {"age", "startdate", "visitdate", "psa", "gleasongradegroup"}
UNNAMED = "unnamed "
_ABOVE_HEADER = Question(
    "above_header", (("read", tr("Read such rows under this header")), (SKIP, tr("Leave them out")))
)
_LABEL = re.compile(r"(?i).*:|dob|born|date of birth|mrn|id|age|page|(printed|exported).*")


def header_index(sheet: Sheet, options: Options) -> int | None:
    chosen = options.about("column")
    counts = [known_headers(row, chosen) for row in sheet.rows[:HEADER_ROWS]]
    return counts.index(max(counts)) if max(counts, default=0) > 1 else None


def _holds_result(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row[:MAX_COLUMNS]]
    if any(map(_LABEL.fullmatch, cells)):
        return False
    others = [cell for cell in cells if not looks_like_date(cell)]
    return len(others) < len(cells) and any(re.match(r"[<>]? ?\d[\d.,]*( |$)", c) for c in others)


def _told_apart(headers: list[str], rows: list[list[str]]) -> list[str]:
    """A name of its own for each column that holds something, so that the user can refer to it."""
    names, seen = [], Counter[str]()
    for position, header in enumerate(headers):
        seen[header] += 1
        if not header and any(row[position].strip() for row in rows if position < len(row)):
            header = f"{UNNAMED}{position + 1}"
        names.append(f"{header} ({seen[header]})" if header and seen[header] > 1 else header)
    return names


class Table:
    """A header that cannot be used leaves a `fault`, so that the table can still be previewed."""

    def __init__(self, sheet: Sheet, header: int, source: str, options: Options) -> None:
        self.sheet, self.options = sheet, options
        self.source = f"{source}, sheet {quoted(sheet.name)}" if sheet.name else source
        self.written_headers = [tidy(cell) for cell in sheet.rows[header]]
        self.left_out = Counter(sheet.left_out)
        self.fault: InputError | None = None
        self._header = header
        self._skipped: set[int] = set()
        if len(self.written_headers) > MAX_COLUMNS:
            raise InputError(tr("there are more than {:,} columns", MAX_COLUMNS), place=self.source)

        if not sheet.delimiter:  # a workbook's row ends at its last filled cell
            width = min(max(map(len, sheet.rows[header:])), MAX_COLUMNS)
            self.written_headers += [""] * (width - len(self.written_headers))
        self._distinct = _told_apart(self.written_headers, sheet.rows[header + 1 :])
        body = list(self._corrected_rows(self._results_above_header()))
        long = wide.visits(self.written_headers, options.about("column"))
        self.headers = self._distinct
        shared: set[int] = set()  # the columns that every visit of a wide row would copy
        if long:
            first = long[1][0]
            places = {
                p: c for p, c in enumerate(first.cells) if isinstance(c, int) and c not in first.own
            }
            shared = set(places)
            self.headers = [
                self._distinct[places[p]] if p in places else name for p, name in enumerate(long[0])
            ]
        self._origins = [origin for origin, _ in body]
        self._visits: list[wide.Visit] = []
        self.rows = [row for _, row in body]
        if long:
            self._stack(body, long[1])
        # They stay, since the rows below one may depend on its ID.
        self.skipped = {i for i, origin in enumerate(self._origins) if origin in self._skipped}
        meanings = Meanings(self.headers, self.texts, shared, options.about("column"))
        self.positions, self.notes = meanings.positions, meanings.notes
        for position, doubt in meanings.doubts:
            self.fault = self.fault or doubt.at(self.place(HEADER, position))
        used = set(self.positions.values())
        self.unused = {
            place: name for place, name in enumerate(self.headers) if name and place not in used
        }

    @property
    def has_blocks_of_visits(self) -> bool:
        """Whether visits run both across and down."""
        dated_across = has_dates_as_headers(self.written_headers)
        listing = columns.TEST in self.positions and dated_across
        return bool(self._visits) and len(set(self._origins)) > 1 and not listing

    @property
    def signature(self) -> str:
        """The same for every export of one system."""
        return "|".join(map(key, self.headers))

    @property
    def is_export(self) -> bool:
        return columns.RECORD in self.positions

    @property
    def is_prias_sheet(self) -> bool:
        return set(map(key, self.headers)) >= _PRIAS_HEADERS

    def texts(self, position: int) -> Iterator[tuple[int, str]]:
        """A column's cells by row, less those that the user skipped."""
        for index, row in enumerate(self.rows):
            if position < len(row) and index not in self.skipped:
                yield index, row[position]

    def row_name(self, index: int) -> str:
        """In English, as is every place until it is shown."""
        origin = self._header if index == HEADER else self._origins[index]
        names = self.sheet.row_names
        return names[origin] if names else f"row {self.sheet.first_row + origin}"

    def row_in_words(self, index: int) -> str:
        return place_in_words(self.row_name(index))

    def place(self, index: int, column: Column | int | None = None) -> str:
        place = f"{self.source}, {self.row_name(index)}"
        if isinstance(column, Column) and column not in self.positions:
            return f"{place}, column '{column.name}'"
        if column is None:
            return place
        position = self.positions[column] if isinstance(column, Column) else column
        name = self._written_header(index, position)
        return f"{place}, column {quoted(name) if name else position + 1}"

    def error(
        self, error: InputError, index: int, column: Column | int | None = None
    ) -> InputError:
        """With its place, and a way to mend or skip the cell unless it has its own question."""
        position = self.positions.get(column) if isinstance(column, Column) else column
        name = "" if position is None else self._written_header(index, position)
        number, skip = self.sheet.first_row + self._origins[index], (SKIP, tr("Leave this row out"))
        mend = Question("cell", (skip,), str(number))
        if name in self._distinct and name:
            answers = (("", tr("Leave this cell empty")), skip)
            mend = Question("cell", answers, f"{number}:{name}", tr("the right value"))
        return InputError(error.cause, error.question or mend, self.place(index, column))

    def _written_header(self, index: int, position: int) -> str:
        if position >= len(self.headers):
            return ""
        cell = self._visits[index].cells[position] if self._visits and index != HEADER else ""
        return self._distinct[cell] if isinstance(cell, int) else self.headers[position]

    def _results_above_header(self) -> list[int]:
        """Those to be read, as when a copy began on the page before. Titles are listed."""
        found, answer = [], self.options.get("above_header")
        for origin, row in enumerate(self.sheet.rows[: self._header]):
            text, name = tidy(" ".join(row)), f"row {self.sheet.first_row + origin}"
            if _holds_result(row) and answer != SKIP:
                if answer:
                    found.append(origin)
                    continue
                error = InputError(
                    tr("this row is above the header, but has a date and a number"), _ABOVE_HEADER
                )
                self.fault = self.fault or error.at(f"{self.source}, {name}")
            if text and not text.lower().startswith("sep="):
                self.left_out[f"{place_in_words(name)} ({quoted(text)})"] += 1
        return found

    def _corrected_rows(self, above: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Less the empty rows, and the header where each page repeats it."""
        sheet = self.sheet
        names = [name.casefold() for name in self._distinct]
        corrections: dict[str, dict[str, str]] = {}
        for subject, text in self.options.about("cell").items():
            number, _, name = subject.partition(":")
            corrections.setdefault(number.strip(), {})[name.strip()] = text
        header = sheet.rows[self._header]
        for origin in chain(above, range(self._header + 1, len(sheet.rows))):
            row = sheet.rows[origin]
            if corrections and (own := corrections.get(str(sheet.first_row + origin))):
                if SKIP in own.values():
                    self.left_out[tr("row {}, as asked", sheet.first_row + origin)] += 1
                    self._skipped.add(origin)
                    own = {}
                row = row + [""] * (len(names) - len(row))
                row[: len(names)] = (
                    own.get(n, c) if n else c for n, c in zip(names, row, strict=False)
                )
            if row != header and "".join(row).strip():
                yield origin, row

    def _stack(self, body: list[tuple[int, list[str]]], visits: list[wide.Visit]) -> None:
        self.rows, self._origins, width = [], [], len(self.written_headers)
        for origin, row in body:
            filled = {position for position, cell in enumerate(row) if cell.strip()}
            for visit in [each for each in visits if filled.intersection(each.own)] or visits[:1]:
                cells = visit.of(row)
                if not filled.intersection(visit.own):  # his details alone
                    cells = [
                        c if isinstance(p, int) else ""
                        for c, p in zip(cells, visit.cells, strict=True)
                    ]
                self.rows.append(cells + row[width:])
                self._origins.append(origin)
                self._visits.append(visit)
