"""Opening a file, whichever format its content shows it to be."""

import re
from pathlib import Path

from desktop_app.records.problems import InputError, Options, Question
from desktop_app.records.sources import sheet as limits
from desktop_app.records.sources.fhir import MAX_DOCUMENT_BYTES, check_document_size, fhir_sheet
from desktop_app.records.sources.hl7v2 import hl7_sheet
from desktop_app.records.sources.sheet import Sheet, refuse_over
from desktop_app.records.sources.text import text_sheet
from desktop_app.records.sources.workbooks import workbook_sheets
from models.language import english, tr
from models.progress import Progress, unwatched

FORMATS = ("csv", "tsv", "txt", "xlsx", "xls", "ods", "json", "ndjson", "hl7")
ENCODINGS = Question(
    "encoding",
    (
        ("cp1252", tr("Western European")),
        ("cp1250", tr("Central European")),
        ("cp1251", tr("Cyrillic")),
        ("cp1253", tr("Greek")),
        ("cp1254", tr("Turkish")),
        ("cp1255", tr("Hebrew")),
        ("cp1256", tr("Arabic")),
        ("cp1257", tr("Baltic")),
        ("cp932", tr("Japanese")),
        ("gbk", tr("Simplified Chinese")),
        ("cp950", tr("Traditional Chinese")),
        ("cp949", tr("Korean")),
        ("mac_roman", tr("Old Macintosh")),
    ),
)
_JSON = re.compile(r'[\[\s]*\{\s*"')
_LONGEST_ROW = 20_000_000  # an HL7 segment may hold a whole PDF
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def read_sheets(path: Path, options: Options, progress: Progress = unwatched) -> list[Sheet]:
    try:
        refuse_over(
            path.stat().st_size / 10**6, limits.MAX_BYTES // 10**6, english("MB in the file")
        )
        with path.open("rb") as file:
            content = file.read(limits.MAX_BYTES)
    except OSError as error:
        raise InputError(tr("the file cannot be opened ({})", error.strerror)) from error
    if content.startswith(_WORKBOOKS):
        return workbook_sheets(content, progress)
    _check_size(content)
    return [sheet_of(_decode(content, options.get("encoding")), options, progress)]


def _check_size(content: bytes) -> None:
    """Before decoding, which would double the memory."""
    refuse_over(max(content.count(b"\n"), content.count(b"\r")), limits.MAX_ROWS, english("rows"))
    if _JSON.match(content[:1000].decode("utf-8-sig", "replace")):
        first_line = content[: content.find(b"\n", 0, MAX_DOCUMENT_BYTES) + 1]
        if not first_line.rstrip().endswith(b"}"):
            check_document_size(len(content))
        return
    for start in range(0, len(content) - _LONGEST_ROW, _LONGEST_ROW):
        stretch = content[start : start + _LONGEST_ROW]
        if b"\n" not in stretch and b"\r" not in stretch:
            raise InputError(tr("a row is longer than {} MB", _LONGEST_ROW // 10**6))
    refuse_over(max(map(content.count, b"\t;,|")), limits.MAX_CELLS, english("cells"))


def sheet_of(text: str, options: Options, progress: Progress = unwatched) -> Sheet:
    start = text[:1000].lstrip()
    if _JSON.match(start):
        return fhir_sheet(text, progress)
    if re.match(r"(MSH|FHS|BHS)\W{5}", start):
        return hl7_sheet(text, progress)
    return text_sheet(text, progress=progress)


def _decode(content: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    # Among more code pages than one, a short file's would be a guess.
    candidates = ["utf_8", "utf_16", encoding or "cp1252"]
    match = from_bytes(content, cp_isolation=candidates, threshold=1).best()
    if match is None and b"\0" not in content:
        raise InputError(tr("the text is neither Unicode nor Western European"), ENCODINGS)
    if match is None or "\0" in str(match):
        raise InputError(tr("this is not a file that can be read ({})", ", ".join(FORMATS)))
    return str(match)
