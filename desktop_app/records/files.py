"""Writing files whole or not at all."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from desktop_app.records.problems import InputError
from desktop_app.records.values import FORMULA_STARTS, number_text
from models.language import tr

Cell = str | float | None
Rows = Iterable[Sequence[Cell]]
Table = tuple[Sequence[str], Rows]
FIRST_SHEET = "Prostate Horizon"
TABLE_SUFFIXES = (".csv", ".xlsx", ".json")
_WORKBOOK_ROWS = 1_048_576
_ROWS_AT_ONCE = 4000
_NEEDS_QUOTES = re.compile('[",\r\n]')


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file, private to its owner, that takes the place of `path` if all goes well."""
    handle, name = tempfile.mkstemp(suffix=path.suffix, prefix=".writing-", dir=path.parent)
    os.close(handle)
    try:
        yield Path(name)
        with Path(name).open("rb+") as written:
            os.fsync(written.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _csv_text(cell: str) -> str:
    # A spreadsheet would run such text as a formula.
    if cell.lstrip("'").startswith(FORMULA_STARTS) and not re.fullmatch(r"-\d+(\.\d+)?", cell):
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def write_csv(stream: TextIO, header: Sequence[str], rows: Rows) -> None:
    """Column by column, so that each distinct value is written out once: most of them repeat."""
    remaining = chain([header], rows)
    while block := list(islice(remaining, _ROWS_AT_ONCE)):
        columns = []
        for cells in zip(*block, strict=True):
            texts = {
                cell: _csv_text(cell) if isinstance(cell, str) else number_text(cell)
                for cell in set(cells)
                if cell is not None
            }
            columns.append(map((texts | {None: ""}).__getitem__, cells))
        stream.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def _write_json(stream: TextIO, header: Sequence[str], rows: Rows) -> None:
    stream.write("[")
    for number, row in enumerate(rows):
        record = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)
        stream.write(("," if number else "") + "\n" + record)
    stream.write("\n]\n")


def _write_workbook(path: Path, tables: Mapping[str, Table]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    for title, (header, rows) in tables.items():
        sheet = workbook.create_sheet(title)
        for number, row in enumerate(chain([header], rows), 1):
            if number > _WORKBOOK_ROWS:
                raise InputError(
                    tr("a workbook holds only {:,} rows; write a .csv file", _WORKBOOK_ROWS)
                )
            cells = [WriteOnlyCell(sheet, None if value == "" else value) for value in row]
            for cell in cells:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # even where it looks like a formula
            sheet.append(cells)
    workbook.save(path)


def write_workbook(path: Path, tables: Mapping[str, Table]) -> None:
    with replacing(path) as scratch:
        _write_workbook(scratch, tables)


def write_table(path: Path, header: Sequence[str], rows: Rows, for_excel: bool = False) -> None:
    """Excel takes a CSV file for UTF-8 only if it begins with a byte-order mark."""
    suffix = path.suffix.lower()
    with replacing(path) as scratch:
        if suffix == ".xlsx":
            _write_workbook(scratch, {FIRST_SHEET: (header, rows)})
        else:
            with scratch.open(
                "w", encoding="utf-8-sig" if for_excel and suffix == ".csv" else "utf-8", newline=""
            ) as stream:
                (_write_json if suffix == ".json" else write_csv)(stream, header, rows)
