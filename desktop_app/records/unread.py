"""Doubts about the columns that are not read, where leaving one out could change a result."""

import re

from desktop_app.records import columns
from desktop_app.records.dates import looks_like_date
from desktop_app.records.headers import key
from desktop_app.records.meanings import LEAVE_OUT
from desktop_app.records.numbers import is_unit
from desktop_app.records.problems import InputError, Question
from desktop_app.records.table import HEADER, UNNAMED, Table
from models.language import tr

_IDENTIFYING = re.compile(r"patient|name|nom|mrn|ident|num|(id|no|nr)$")
_CONCENTRATION = re.compile(r"(?i)[a-zµμ]{1,4}/[dm]?l")
_ONE_MAN = Question("men", (("one", tr("They are all one man's")),))


def check_unread(table: Table, says_whose: bool) -> None:
    """`says_whose` is false where every row would be taken for one man's."""
    chosen = table.options.about("column")
    for position, header in table.unused.items():
        if header.casefold() not in chosen and (doubt := _doubt(table, position, says_whose)):
            cause, answers = doubt
            question = Question("column", (*answers, LEAVE_OUT), header)
            raise InputError(cause, question, table.place(HEADER, position))
    if not (says_whose or table.options.get("men")) and table.has_blocks_of_visits:
        cause = tr("without an ID, these rows or blocks of columns could be several men's")
        raise InputError(cause, _ONE_MAN, table.source)


def _doubt(
    table: Table, position: int, says_whose: bool
) -> tuple[str, list[tuple[str, str]]] | None:
    header, read = table.headers[position], table.positions
    texts = {text.strip() for text in {text for _, text in table.texts(position)}} - {""}
    if columns.PSA in read:
        if columns.COMPARATOR not in read and texts & {"<", ">", "<=", ">="}:
            return tr("this column has < or >"), [("comparator", tr("They belong to the PSA"))]
        beside = position == read[columns.PSA] + 1 and columns.UNIT not in read
        if beside and any(_CONCENTRATION.fullmatch(t) and not is_unit(t) for t in texts):
            cause = tr("this column has units other than ng/mL")
            return cause, [("unit", tr("They are the PSA's"))]
    if header.startswith(UNNAMED) and any(map(looks_like_date, texts)):
        return tr("this column has dates but no header, so a visit could be missed"), []
    if says_whose or len(texts) < 2:
        return None
    row_numbers = texts - {"0"} == {str(n) for n in range(1, len(table.rows) + ("0" not in texts))}
    if _IDENTIFYING.search(key(header)) or (position == 0 and not row_numbers):
        cause = tr("this column could tell men apart")
        return cause, [("patient_id", tr("It is the patient's ID"))]
    return None
