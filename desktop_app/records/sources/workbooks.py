"""xlsx, xls and ods workbooks, with each cell as it looks on the sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from desktop_app.records.problems import InputError
from desktop_app.records.sources import sheet as limits
from desktop_app.records.sources.sheet import MAX_COLUMNS, UNSAVED_FORMULA, Sheet, refuse_over
from desktop_app.records.values import number_text, unambiguous
from models.language import english, tr
from models.progress import CancelledError, Progress, watched

MAX_ODS_BYTES = 60_000_000  # unpacked: its library holds the whole document in memory
MAX_ODS_CELLS = 2_000_000
_CHUNK_BYTES = 1 << 16


def workbook_sheets(content: bytes, progress: Progress) -> list[Sheet]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            if not content.startswith(b"PK"):
                return _xls(content, progress)
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                is_ods = "content.xml" in archive.namelist()
                _check_size(archive, MAX_ODS_BYTES if is_ods else limits.MAX_BYTES)
            return _ods(content, progress) if is_ods else _xlsx(content, progress)
    except (InputError, CancelledError):
        raise
    except Exception as error:  # the libraries let every sort of error through
        raise InputError(tr("this workbook is damaged, or has a password")) from error


def _check_size(archive: zipfile.ZipFile, most_bytes: int) -> None:
    """From the raw bytes, so that a refusal comes before any slow parsing."""
    unpacked = sum(member.file_size for member in archive.infolist())
    refuse_over(unpacked / 10**6, most_bytes // 10**6, english("MB in the workbook, unpacked"))
    for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
        rows = depth = 0
        rest = b""
        with archive.open(name) as member:
            while chunk := member.read(_CHUNK_BYTES):
                text, _, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b">")
                text += b">"
                rows += text.count(b"<row")
                depth += text.count(b"<") - 2 * text.count(b"</") - text.count(b"/>")
                refuse_over(rows, limits.MAX_WORKBOOK_ROWS, english("rows in a sheet"))
                refuse_over(depth, limits.MAX_DEPTH, english("levels of nesting in the workbook"))


def _cell_text(value: object, number_format: str = "") -> str:
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return "" if value is None else str(value)
    number = float(value)
    if re.fullmatch("00+", number_format) and number.is_integer():
        return str(int(number)).zfill(len(number_format))
    if number_format.endswith("%"):
        return number_text(number * 100) + "%"
    return _bound_shown(number_format, number) + unambiguous(f"{number:.15g}")


def _bound_shown(number_format: str, value: float) -> str:
    """The '<' or '>' that a cell's format puts before its number."""
    for section in number_format.split(";"):
        if condition := re.search(r"\[([<>=]{1,2})([\d.]+)\]", section):
            limit = float(condition[2])
            if ("<" if value < limit else ">" if value > limit else "=") not in condition[1]:
                continue
        sign = re.search("(?i)[<>≤≥]|(less|greater|more) than ?", re.sub(r"\[.*?\]", "", section))
        return sign[0] if sign else ""
    return ""


def _xlsx(content: bytes, progress: Progress) -> list[Sheet]:
    import openpyxl

    def load(saved_results: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=saved_results)

    def cells(worksheet: Any) -> Iterator[Any]:
        expected = worksheet.max_row or 0
        worksheet.reset_dimensions()  # some programs record too small a range
        for number, row in enumerate(
            watched(worksheet.iter_rows(), expected, tr("Opening"), progress), 1
        ):
            refuse_over(number, limits.MAX_WORKBOOK_ROWS, english("rows in a sheet"))
            yield row[: MAX_COLUMNS + 1]

    def text(cell: Any) -> str:
        if cell.value is None or cell.data_type == "f":
            return "" if cell.value is None else UNSAVED_FORMULA
        return _cell_text(cell.value, cell.number_format if cell.data_type == "n" else "")

    sheets = [
        Sheet(s.title, [list(map(text, row)) for row in cells(s)]) for s in load(False).worksheets
    ]
    if any(UNSAVED_FORMULA in row for sheet in sheets for row in sheet.rows):
        for sheet, saved in zip(sheets, load(True).worksheets, strict=True):
            for row, results in zip(sheet.rows, cells(saved), strict=True):
                for position, cell in enumerate(results):
                    # A formula that gave empty text is saved with the type of text.
                    saved_one = cell.value is not None or cell.data_type != "n"
                    if row[position] == UNSAVED_FORMULA and saved_one:
                        row[position] = text(cell)
    return sheets


def _xls(content: bytes, progress: Progress) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _cell_text(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        shown = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        return _cell_text(cell.value, shown or "")

    return [
        Sheet(
            s.name,
            [
                list(map(text, row))
                for row in watched(s.get_rows(), s.nrows, tr("Opening"), progress)
            ],
        )
        for s in book.sheets()
    ]


def _ods(content: bytes, progress: Progress) -> list[Sheet]:
    from odfdo import Document

    def text(cell: Any) -> str:
        """A cell keeps the text that it shows, which stands in for its format."""
        lines = (child.inner_text for child in cell.children if child.tag == "text:p")  # no comment
        shown, value = " ".join(lines).strip(), cell.value
        if value is None or isinstance(value, str):
            return shown or (UNSAVED_FORMULA if cell.formula and not cell.children else "")
        zeros = "0" * len(shown) if shown.isdigit() and shown[0] == "0" else ""
        return _cell_text(value, "%" if shown.endswith("%") else zeros or shown[:13])

    sheets, cells = [], 0
    for table in Document(io.BytesIO(content)).body.tables:
        table.rstrip(aggressive=True)
        width, height = table.size
        refuse_over(height, limits.MAX_WORKBOOK_ROWS, english("rows in a sheet"))
        refuse_over(width, MAX_COLUMNS, english("columns"))
        refuse_over(cells := cells + width * height, MAX_ODS_CELLS, english("cells"))
        rows = watched(table.iter_rows(), height, tr("Opening"), progress)
        sheets.append(Sheet(table.name or "", [list(map(text, row.cells)) for row in rows]))
    return sheets
