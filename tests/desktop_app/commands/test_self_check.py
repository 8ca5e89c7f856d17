import json
from collections import Counter
from datetime import date
from importlib.metadata import version

import pytest
from openpyxl import load_workbook

from desktop_app import system
from desktop_app.commands import self_check
from models.catalogue import load_model
from models.pathway import Pathway
from tests.pdf import pdf_text


@pytest.fixture
def altered(tmp_path, monkeypatch):
    """Runs the check with these fields in the first case."""

    def alter(**fields):
        cases = json.loads(self_check.CASES.read_bytes())
        cases[0] |= fields
        monkeypatch.setattr(self_check, "CASES", path := tmp_path / "cases.json")
        path.write_text(json.dumps(cases))

    return alter


def test_every_pathway_has_cases_of_its_own_models():
    cases = self_check.load_cases()
    assert Counter(case.pathway for case in cases) == dict.fromkeys(Pathway, 3)
    assert all(load_model(case.model).pathway == case.pathway for case in cases)


def test_the_sheet_passes_and_touches_no_records(run, tmp_path):
    status, (*rows, overall), said = run("self-check")
    assert (status, overall["case"], overall["result"]) == (0, "Overall", "pass")
    assert (overall["version"], overall["date"]) == (version("prostate-horizon"), str(date.today()))
    assert f"passed. {len(rows)} of {len(rows)} figures" in said
    assert {row["basis"] for row in rows} == {"published", "authors' code", "recomputed"}
    for row in rows:
        assert float(row["found"]) == pytest.approx(
            float(row["expected"]), abs=float(row["tolerance"])
        )
    assert not (tmp_path / "data").exists()


def test_the_sheet_as_files(run, tmp_path):
    for suffix in ("pdf", "xlsx", "json"):
        assert run("self-check", "--out", tmp_path / f"sheet.{suffix}")[:2] == (0, [])
    printed = pdf_text(tmp_path / "sheet.pdf")
    assert "Self-check: passed" in printed
    assert "Typical PSA 2 1.43 1.42875 0.005 pass" in printed
    rows = json.loads((tmp_path / "sheet.json").read_text(encoding="utf-8"))
    assert load_workbook(tmp_path / "sheet.xlsx").active.max_row == len(rows) + 1


def test_a_wrong_model_file_fails_its_own_cases(run, monkeypatch, tmp_path):
    def swapped(name):
        return load_model("prias-toronto" if name == "prias" else name)

    monkeypatch.setattr(self_check, "load_model", swapped)
    status, rows, _ = run("self-check")
    failed = {row["case"] for row in rows if row["result"] == "FAIL"}
    assert (status, failed) == (1, {"the man of Figure 5", "Overall"})
    assert run("self-check", "--out", tmp_path / "sheet.pdf")[0] == 1
    assert "Do not use this copy with patients" in pdf_text(tmp_path / "sheet.pdf")


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "lost"},
        {"table": ["age_at_diagnosis,psa_at_diagnosis", "70,10"]},
        {"table": ["age_at_diagnosis,psa_at_diagnosis", "70,ten"]},
        {"expected": [{"quantity": "height", "years": 1, "value": 0, "tolerance": 1}]},
    ],
)
def test_a_figure_that_cannot_be_found_fails_with_the_reason(run, altered, fields):
    altered(**fields)
    status, rows, _ = run("self-check")
    assert (status, rows[0]["found"], rows[0]["result"]) == (1, "", "FAIL")
    assert rows[0]["note"]
    assert (rows[-2]["result"], rows[-1]["result"]) == ("pass", "FAIL")


@pytest.mark.parametrize("content", ["[]", "[{"])
def test_damaged_cases_never_pass(run, monkeypatch, table, content):
    monkeypatch.setattr(self_check, "CASES", table(content, "cases.json"))
    status, rows, said = run("self-check")
    assert (status, rows, "damaged" in said) == (1, [], True)


@pytest.mark.parametrize(
    ("name", "cause"), [("sheet.txt", "must end in"), ("absent/sheet.pdf", "cannot be written")]
)
def test_a_bad_output_is_named(run, tmp_path, name, cause):
    status, _, said = run("self-check", "--out", tmp_path / name)
    assert (status, cause in said) == (1, True)


def test_only_the_printed_sheet_needs_qts_libraries(run, monkeypatch, tmp_path):
    monkeypatch.setattr(system, "missing_packages", lambda window: ["libegl1"])
    assert run("self-check", "--out", tmp_path / "sheet.csv")[0] == 0
    assert "libegl1" in run("self-check", "--out", tmp_path / "sheet.pdf")[2]
