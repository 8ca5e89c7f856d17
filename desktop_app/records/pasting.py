"""Rows pasted from a spreadsheet, as the sheet that a file of them would give."""

from dataclasses import replace

from desktop_app.records.problems import InputError, Options
from desktop_app.records.sources.files import sheet_of
from desktop_app.records.sources.sheet import Sheet
from desktop_app.records.sources.text import text_sheet
from desktop_app.records.table import header_index
from models.language import tr

SOURCE = "Pasted text"


def pasted_sheet(text: str, header: list[str], options: Options) -> Sheet:
    """Rows without a header of their own are taken to be in the order of `header`."""
    sheet = sheet_of(text, options)
    if header_index(sheet, options) is not None or not header:
        return sheet
    sheet = text_sheet(text, "\t" if "\t" in text else ";" if ";" in text else ",")
    # Otherwise a laboratory's third column, of units or flags, would exclude every result.
    header = [name for name in header if name != "excluded_reason"]
    if not sheet.rows:
        raise InputError(tr("there is nothing to paste"))
    # Further columns get names of their own, so that they are shown as not read.
    width = max(len(row) for row in sheet.rows) if sheet.delimiter != "," else 0
    unnamed = [f"column {chr(ord('A') + place)}" for place in range(len(header), min(width, 26))]
    return replace(sheet, rows=[header + unnamed, *sheet.rows], first_row=0)
