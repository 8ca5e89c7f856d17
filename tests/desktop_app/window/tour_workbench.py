"""The workbench in the pseudo-language. See tests/pseudo.py."""

import re
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from desktop_app.window.approving import ApprovalDialog
from desktop_app.workbench.findings import label, save_model
from desktop_app.workbench.job import Job
from desktop_app.workbench.running import run
from desktop_app.workbench.settings import COMMANDS
from models.catalogue import load_model
from models.language import in_english, tr
from models.progress import unwatched
from tests import cohorts
from tests.pseudo import on_screen, plain, pseudo

# What is typed; the names of models, parameters, covariates and risk groups; and a menu of
# pyqtgraph's that is never opened.
NAMES = (
    r"\w+_[\w()/^.*+=-]*|SIM-\d+|proust[\w-]+|\b(beta|gamma|spline|chol)\d+|\blog|\b(sigma|days"
    r"|shape|power|psa|age|radical|comorbidity|[Vv]alue|slope|area|treatment|none|[Nn]ormal|height"
    r"|m\d[\w.]*|EAU|NCCN|CAPRA|Cambridge|ht|eqd2)\b|^Export\.*$"
)
POINTED = re.compile(r"(?<![\w^.-])0\.\d")
FOREIGN = re.compile(f"[{pseudo('aeiouAEIOU')}]|" + r"\b\d+,(\d\d?|\d{4,})\b")


@pytest.fixture
def bench(clinician):
    def open_with(model, men):
        patients = enumerate(cohorts.patients(load_model(model), men, 1) if men else ())
        clinician.start(
            **{f"m{n}": replace(man, cohort="AB"[n % 2]) for n, man in patients}
        ).menus.workbench.trigger()
        return clinician.window.workbench

    return open_with


def press_run(clinician, window, command, **settings):
    window.tabs.setCurrentIndex(list(COMMANDS).index(command))
    for name, text in settings.items():
        window.form.fields[name].setText(text)
    clinician.push(tr("Run"))
    clinician.qtbot.waitUntil(window.buttons["Run"].isEnabled, timeout=60_000)


def run_here(window, command, **settings):
    """Which spares the start of a process."""
    window.view.show_findings(found := run(Job(command, settings), unwatched))
    return found


def check(window, found, folder, allowed=""):
    """The screen is translated, and the files are not."""
    stored = [*found.model.disclosures, found.model.title] if found.model else []
    assert plain(on_screen(window), "|".join([*map(re.escape, stored), NAMES]) + allowed) == set()
    # A model's disclosures have figures in their text, which are the translator's to write.
    ours = (text for text in on_screen(window.view) if pseudo(" uses ") not in text)
    assert set(filter(POINTED.search, ours)) == set()
    found.save_table(folder / "a.xlsx")
    found.save_table(folder / "a.csv")
    book = load_workbook(folder / "a.xlsx", read_only=True)
    rows = (row for sheet in book if sheet.title != "Text" for row in sheet.values)
    texts = {*book.sheetnames, *(cell for row in rows for cell in row if isinstance(cell, str))}
    book.close()
    texts |= set((folder / "a.csv").read_text("utf-8-sig").split(","))
    if found.model:
        save_model(folder / "a.json", found.model)
        texts |= set((folder / "a.json").read_text("utf-8").splitlines())
    assert set(filter(FOREIGN.search, texts)) == set()


def test_a_recalibration_and_its_approval(clinician, bench, tmp_path):
    window = bench("prias-toronto", 150)
    window.form.fields["no_refit"].setChecked(True)
    press_run(clinician, window, "recalibrate", landmarks="1.5, 2")
    assert {row.landmark for row in window.found.table.rows} == {None, 0, 1.5, 2}
    check(window, window.found, tmp_path)
    model = window.found.model
    stored = "|".join(
        map(re.escape, (model.title, model.accuracy.summary, model.accuracy.validation))
    )
    assert plain(on_screen(ApprovalDialog(window, model)), stored) == set()


def test_fits_at_diagnosis(bench, tmp_path):
    window = bench("predict-1.1", 500)
    check(window, run_here(window, "fit", covariates="age,psa"), tmp_path)
    check(window, run_here(window, "fit", form="new-predictor", covariates="age"), tmp_path)


def test_radiotherapy(bench, tmp_path):
    window = bench("sene-m4b", 150)
    settings = {"against": "sene-m1", "model": "sene-m4b", "landmarks": "2, 3"}
    check(window, found := run_here(window, "validate", **settings), tmp_path)
    with in_english():
        assert run(Job("validate", settings), unwatched).table == found.table
    plainest = {"link": "value", "covariates": "none", "trajectory_covariates": "none"}
    check(
        window,
        run_here(window, "fit", model="proust-lima-2008", landmarks="2", **plainest),
        tmp_path,
    )


def test_simulations(bench, tmp_path):
    window = bench("", 0)
    for study in ("schedules", "desmee"):
        check(window, run_here(window, "simulate", study=study, men="40"), tmp_path)
    found = run_here(window, "simulate", model="predict-1.1", men="1.000")
    assert len({row[0] for row in found.table.rows}) == 1000
    # The start of the table is shown as it will be saved.
    cells = {c for row in found.table.rows[:12] for c in row[:6] if c and isinstance(c, str)}
    cells |= set(map(label, found.table.header[:6]))
    check(window, found, tmp_path, "".join(f"|^{re.escape(cell)}$" for cell in cells))


def test_refusals(clinician, bench):
    window = bench("prias", 5)
    for link in ("height", ""):
        press_run(clinician, window, "fit", link=link)
        assert (window.found, plain(on_screen(window), NAMES)) == (None, set())
