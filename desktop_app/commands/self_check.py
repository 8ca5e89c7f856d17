"""Rerunning the reference cases on this workstation, as a pass sheet for the clinic's records."""

import platform
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import resources
from desktop_app.outlook.content import Estimate
from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.pathways import SERVICES
from desktop_app.outlook.request import Request
from desktop_app.outlook.wording import INTENDED_USE
from desktop_app.records.files import TABLE_SUFFIXES, Cell, write_csv
from desktop_app.records.problems import InputError, Options
from desktop_app.records.reader import read_table
from desktop_app.records.sources.files import sheet_of
from desktop_app.workbench.findings import Findings, Sheet, label
from models.catalogue import ModelError, load_model
from models.pathway import Pathway

CASES = resources.ROOT / "reference-cases.json"
_SUFFIXES = (*TABLE_SUFFIXES, ".pdf")
_MEANING = (
    "A pass shows that this copy agrees with its sources, not that the models suit your "
    "patients. Published: from the paper. Authors' code: from their program. Recomputed: by "
    "a separate program of this project's, which the authors have not checked."
)
_SIGNATURE = "Checked by: ______________________________    Signature: ______________________"


class Expectation(BaseModel, extra="forbid"):
    """Names a row of `predict`."""

    quantity: str
    scenario: str = ""
    years: float
    value: float
    tolerance: float


class Case(BaseModel, extra="forbid"):
    name: str
    pathway: Pathway
    model: str
    basis: str
    source: str
    table: list[str]  # one man, as the lines of a CSV file
    expected: list[Expectation] = Field(min_length=1)


class Check(NamedTuple):
    quantity: str
    years: float
    expected: float
    found: float | None
    tolerance: float
    result: str
    note: str  # why nothing was found


Results = Sequence[tuple[Case, Sequence[Check]]]


def load_cases() -> list[Case]:
    try:
        cases = TypeAdapter(list[Case]).validate_json(CASES.read_bytes())
    except (OSError, ValidationError):
        cases = []
    if {case.pathway for case in cases} != set(Pathway):
        raise InputError("the reference cases are missing or damaged. Install the app again")
    return cases


def _estimates(case: Case) -> Sequence[Estimate]:
    """By the route of a clinic's own table, so that the reader and the guards are checked too."""
    options, model = Options(), load_model(case.model)
    reading = read_table([sheet_of("\n".join(case.table), options)], case.name, options)
    if reading.problems:
        raise reading.problems[0]
    men = [(man, man.last_visit or 0.0) for man in reading.patients]
    request = Request(times=tuple(sorted({e.years for e in case.expected})), model_named=True)
    ((rows, _),) = SERVICES[model.pathway].estimates(men, model, request)
    return rows


def _checks(case: Case) -> Iterator[Check]:
    try:
        rows, fault = _estimates(case), "There is no such estimate."
    except (InputError, ModelError) as error:
        rows, fault = (), str(error)
    by_name = {(row.quantity, row.scenario, row.time_years): row for row in rows}
    for each in case.expected:
        row = by_name.get((each.quantity, each.scenario, each.years), Estimate("", note=fault))
        passed = row.estimate is not None and abs(row.estimate - each.value) <= each.tolerance
        yield Check(
            ", ".join(filter(None, (each.quantity, each.scenario))), each.years, each.value,
            row.estimate, each.tolerance, "pass" if passed else "FAIL",
            row.note if row.estimate is None else "",
        )  # fmt: skip


def _printed(check: Check) -> tuple[str, ...]:
    """With enough places to compare the figures at their tolerance."""
    tolerance = f"{check.tolerance:.12f}".rstrip("0")
    places = len(tolerance.partition(".")[2]) + 2
    found = "none" if check.found is None else f"{check.found:.{places}f}"
    quantity = label(check.quantity.replace("psa", "PSA"))
    expected = f"{check.expected:.{places}f}".rstrip("0").rstrip(".")
    return quantity, f"{check.years:.3g}", expected, found, tolerance, check.result


def _pass_sheet(results: Results, failures: int) -> Findings:
    count = sum(len(checks) for _, checks in results)
    result = "FAIL" if failures else "pass"
    verdict = f"{count - failures} of {count} figures are within their tolerance."
    stamp = (version("prostate-horizon"), date.today().isoformat(), platform.node())
    header = ("version", "date", "workstation", "case", "model", "basis", *Check._fields, "source")
    rows: list[Sequence[Cell]] = [
        (*stamp, case.name, case.model, case.basis, *check, case.source)
        for case, checks in results
        for check in checks
    ]
    rows.append((*stamp, "Overall", *[None] * 7, result, verdict, None))
    found = Findings(f"Self-check: {'FAILED' if failures else 'passed'}", Sheet(header, rows))
    found.notes = [
        verdict + " Do not use this copy with patients." * bool(failures),
        "Prostate Horizon {}, checked on {} on the workstation {}.".format(*stamp),
    ]
    found.say(_SIGNATURE)
    found.footnote(_MEANING, INTENDED_USE)
    for case, checks in results:
        found.heading(f"{TITLES[case.pathway]}: {case.name} ({case.model})")
        found.show(Check._fields[:-1], map(_printed, checks))
        reasons = dict.fromkeys(check.note for check in checks)
        found.footnote(f"{case.basis.capitalize()}. {case.source}", *reasons)
    return found


def _save(path: Path, sheet: Findings) -> None:
    try:
        if path.suffix.lower() == ".pdf":
            from desktop_app.drawing.application import application
            from desktop_app.drawing.report import save_findings

            application(headless=True)
            save_findings(path, sheet)
        else:
            sheet.save_table(path)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", place=str(path)) from None


def self_check(out: Path | None) -> tuple[bool, str]:
    """Writes the sheet. Gives whether every figure passed, and the verdict in words."""
    if out and out.suffix.lower() not in _SUFFIXES:
        raise InputError(f"the name must end in {' or '.join(_SUFFIXES)}", place="--out")
    results = [(case, list(_checks(case))) for case in load_cases()]
    failures = sum(check.result != "pass" for _, checks in results for check in checks)
    sheet = _pass_sheet(results, failures)
    if out:
        _save(out, sheet)
    else:
        write_csv(sys.stdout, sheet.table.header, sheet.table.rows)
    return not failures, f"{sheet.title}. {sheet.notes[0]}"
