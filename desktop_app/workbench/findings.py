"""What a job found: one tidy table, and a document for the screen, paper and a workbook."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from desktop_app.outlook.chart import Chart
from desktop_app.outlook.content import Charts, Heading, Notes, Prose, Table, Words
from desktop_app.outlook.key import Mark, key
from desktop_app.records.files import FIRST_SHEET, Cell, replacing, write_table, write_workbook
from models.model_file import ModelFile

_CHART_HEIGHT = 190
_MOST_ROWS_SHOWN = 150
_FACTS = {"psa": "PSA", "t_stage": "T stage", "eqd2": "dose", "brca": "BRCA"}
_LABELS = {
    "se": "Standard error",
    "p": "p",
    "auc": "AUC",
    "aic": "AIC",
    "bic": "BIC",
    "epoce": "EPOCE",
}


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def figure(cell: Cell, digits: int = 3) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, int) or not math.isfinite(cell):
        return f"{cell:,}"
    text = f"{cell:,.1f}".removesuffix(".0") if abs(cell) >= 100 else f"{cell:.{digits}g}"
    return text.replace("-", "−")


def with_interval(estimate: float | None, interval: Sequence[float] | None, places: int = 2) -> str:
    if estimate is None:
        return "not known"
    shown = [
        f"{round(x, places) + 0.0:.{places}f}".replace("-", "−")
        for x in (estimate, *(interval or ()))
    ]
    return "{} ({} to {})".format(*shown) if interval else shown[0]


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def fact_name(fact: str) -> str:
    return _FACTS.get(fact, fact.replace("_", " "))


def label(name: str) -> str:
    return _LABELS.get(name) or (name[:1].upper() + name[1:]).replace("_", " ")


@dataclass
class Findings:
    title: str
    table: Sheet = Sheet((), ())
    notes: list[str] = field(default_factory=list)  # said on the command line too
    parts: list[Words | Charts] = field(default_factory=list)
    sheets: dict[str, Sheet] = field(default_factory=dict)
    model: ModelFile | None = None
    visits: Sheet | None = None  # the second table of the research layout

    def heading(self, text: str) -> None:
        self.parts.append(Heading(text))

    def say(self, *paragraphs: str) -> None:
        self.parts.append(Prose(tuple(filter(None, paragraphs))))

    def footnote(self, *paragraphs: str) -> None:
        self.parts.append(Notes(tuple(filter(None, paragraphs))))

    def show(self, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        cells = [
            tuple(
                p_value(c) if h == "p" and isinstance(c, float) else figure(c)
                for h, c in zip(header, row, strict=True)
            )
            for row in rows
        ]
        if cells:
            self.parts.append(Table("", tuple(map(label, header)), tuple(cells[:_MOST_ROWS_SHOWN])))
        if len(cells) > _MOST_ROWS_SHOWN:
            self.footnote(f"The workbook has the other {len(cells) - _MOST_ROWS_SHOWN:,} rows.")

    def tabulate(
        self, title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], shown: bool = True
    ) -> None:
        """On a sheet of its own in the workbook."""
        self.sheets[title] = sheet = Sheet(header, list(rows))
        if shown:
            self.show(header, sheet.rows)

    def draw(self, charts: Sequence[Chart], marks: Sequence[Mark] = ()) -> None:
        for first in range(0, len(charts), 3):
            self.parts.append(Charts(tuple(charts[first : first + 3]), _CHART_HEIGHT))
        if charts and marks:
            self.parts.append(key(marks))

    def save_table(self, path: Path) -> None:
        """A workbook gets every table, and the text."""
        if path.suffix.lower() != ".xlsx":
            write_table(path, self.table.header, self.table.rows)
            return
        text, section = [], ""
        for part in self.parts:
            section = part.text if isinstance(part, Heading) else section
            text += [(section, paragraph) for paragraph in getattr(part, "paragraphs", ())]
        sheets = {
            FIRST_SHEET: self.table,
            **({"Visits": self.visits} if self.visits else {}),
            **self.sheets,
        }
        if self.sheets:
            sheets["Text"] = Sheet(("section", "text"), text)
        write_workbook(path, {title: (sheet.header, sheet.rows) for title, sheet in sheets.items()})


def save_model(path: Path, model: ModelFile) -> None:
    with replacing(path) as scratch:
        scratch.write_text(model.model_dump_json(indent=1), encoding="utf-8")
