"""What a job found: one tidy table, and a document for the screen, paper and a workbook."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from desktop_app.outlook.chart import Chart
from desktop_app.outlook.content import Charts, Heading, Notes, Prose, Table, Words
from desktop_app.outlook.key import Mark, key
from desktop_app.records.files import FIRST_SHEET, Cell, replacing, write_table, write_workbook
from desktop_app.records.problems import capitalised
from models.language import english, filled, spoken, tr
from models.model_file import ModelFile
from models.phrase import Phrase, worded

_CHART_HEIGHT = 190
_MOST_ROWS_SHOWN = 150
_FACTS = {
    "psa": english("PSA"), "t_stage": english("T stage"), "eqd2": english("dose"),
    "brca": english("BRCA"), "age": english("age"), "grade_group": english("grade group"),
    "comorbidity": english("comorbidity"),
    "positive_cores_percent": english("positive cores percent"),
}  # fmt: skip
# Of the columns that are both exported and shown.
_LABELS = {
    "se": tr("Standard error"),
    "p": "p",
    "auc": tr("AUC"),
    "aic": tr("AIC"),
    "bic": tr("BIC"),
    "epoce": tr("EPOCE"),
    "parameter": tr("Parameter"),
    "estimate": tr("Estimate"),
    "step": tr("Step"),
    "count": tr("Count"),
    "cohort": tr("Cohort"),
    "men": tr("Men"),
    "events": tr("Events"),
    "age": tr("Age"),
    "follow-up": tr("Follow-up"),
    "fact": tr("Fact"),
    "exponent": tr("Exponent"),
    "delay": tr("Delay"),
    "log_likelihood": tr("Log likelihood"),
}


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def figure(cell: Cell, digits: int = 3) -> str:
    if cell is None or isinstance(cell, str):
        return worded(cell or "")
    if isinstance(cell, int) or not math.isfinite(cell):
        return filled("{:,}", cell)
    text = format(cell, ",.1f").removesuffix(".0") if abs(cell) >= 100 else f"{cell:.{digits}g}"
    return spoken().punctuated(text).replace("-", "−")


def with_interval(estimate: float | None, interval: Sequence[float] | None, places: int = 2) -> str:
    if estimate is None:
        return tr("not known")
    shown = [
        spoken().punctuated(f"{round(x, places) + 0.0:.{places}f}").replace("-", "−")
        for x in (estimate, *(interval or ()))
    ]
    return tr("{} ({} to {})", *shown) if interval else shown[0]


def p_value(p: float) -> str:
    return filled("< {}", 0.001) if p < 0.001 else filled("{:.2g}", p)


def fact_name(fact: str) -> str:
    return Phrase(_FACTS[fact]) if fact in _FACTS else fact.replace("_", " ")


def label(name: str) -> str:
    text = worded(name)
    return _LABELS.get(name) or capitalised(text).replace("_", " ")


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
            self.footnote(
                tr("The workbook has the other {:,} rows.", len(cells) - _MOST_ROWS_SHOWN)
            )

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
        """A workbook gets every table in English, and the text as it is shown."""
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
