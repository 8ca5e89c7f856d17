"""CSV and other delimited text."""

import csv
import io
import re

from desktop_app.records.headers import known_headers
from desktop_app.records.problems import InputError
from desktop_app.records.sources import sheet as limits
from desktop_app.records.sources.sheet import HEADER_ROWS, Sheet, refuse_over
from models.language import english, tr
from models.progress import Progress, unwatched, watched

_DELIMITERS = "\t;,|"


def _delimiter(text: str, candidates: str) -> str:
    """Excel's hint; else whichever reveals the most known headers, or splits most evenly."""
    if hint := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        return hint[1]
    lines = [line for line in text[:100_000].splitlines()[:HEADER_ROWS] if line.strip()]

    def merit(delimiter: str) -> tuple[int, int]:
        headers = (
            known_headers([cell.strip('" ') for cell in line.split(delimiter)]) for line in lines
        )
        return max(headers, default=0), sum(delimiter in line for line in lines)

    return max(candidates, key=merit)


def text_sheet(text: str, delimiters: str = _DELIMITERS, progress: Progress = unwatched) -> Sheet:
    delimiter, lines = _delimiter(text, delimiters), text.count("\n")
    refuse_over(lines, limits.MAX_ROWS, english("rows"))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    shared: dict[str, str] = {}  # most cells repeat, and each copy would take 50 bytes
    try:
        for row in watched(reader, lines, tr("Opening"), progress):
            # A stray quotation mark swallows the rows after it without any error.
            if reader.line_num > len(rows) + 1 and _swallows_rows(row, delimiter):
                raise csv.Error
            refuse_over(len(row), limits.MAX_COLUMNS, english("columns"))
            rows.append(list(map(shared.setdefault, row, row)))
    except csv.Error:
        raise InputError(
            tr("row {} opens a quotation mark that never closes", len(rows) + 1)
        ) from None
    return Sheet("", rows, delimiter)


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    return any(
        line.count(delimiter) >= max(len(row) - 1, 1) and re.search(r"\d", line)
        for line in later_lines
    )
