"""Rows of text, and the limits on what is read."""

from collections import Counter
from dataclasses import dataclass, field

from desktop_app.records.problems import InputError
from models.language import tr

MAX_BYTES = 300_000_000  # of a file, and of a workbook unpacked
MAX_ROWS = 4_000_000
MAX_WORKBOOK_ROWS = 1_048_576  # as in Excel
MAX_COLUMNS = 1000
MAX_CELLS = 100_000_000
MAX_DEPTH = 200
HEADER_ROWS = 50
UNSAVED_FORMULA = "=formula"


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a text file
    rows: list[list[str]]
    delimiter: str = ""
    first_row: int = 1  # as the user counts
    row_names: list[str] | None = None  # for a format without rows, such as "entry 4"
    left_out: Counter[str] = field(default_factory=Counter)
    unsure_ids: frozenset[str] = frozenset()  # those that may not be hospital numbers


def refuse_over(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(tr("there are more than {:,} {}", limit, tr(what)))
