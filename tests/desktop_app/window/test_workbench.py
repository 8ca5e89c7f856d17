import multiprocessing
from dataclasses import replace

import pytest
from openpyxl import load_workbook
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.window.chart_view import ChartView
from desktop_app.window.rich_text import RichText
from models.catalogue import load_model
from tests import cohorts
from tests.men import man
from tests.pdf import pdf_text


@pytest.fixture
def bench(clinician):
    men = [
        replace(m, simulated=False) for m in cohorts.patients(load_model("prias-toronto"), 300, 1)
    ]
    clinician.start(one=man(name="A"), **{f"m{n}": each for n, each in enumerate(men)})
    clinician.window.record.open("one")
    clinician.press("Ctrl+B")
    return clinician.window.workbench


def words(bench):
    return " ".join(label.text() for label in bench.view.findChildren(RichText))


def finish(clinician, bench):
    clinician.qtbot.waitUntil(bench.buttons["Run"].isEnabled, timeout=60_000)


def test_a_recalibration_reaches_consultations_once_approved(clinician, bench, tmp_path):
    window = clinician.window
    before = clinician.outlook().headline
    bench.tabs.setCurrentIndex(1)
    bench.form.fields["no_refit"].setChecked(True)
    bench.form.fields["name"].setText("Our own")
    clinician.push("Run")
    finish(clinician, bench)
    assert "Recalibration of prias" in words(bench)
    assert "Mean risk over time" in [
        view.chart.title for view in bench.view.findChildren(ChartView)
    ]
    assert window.consultation.model.name == "prias"

    for button, name in (
        ("Save PDF…", "a.pdf"),
        ("Save tables…", "a.xlsx"),
        ("Save model…", "a.json"),
    ):
        clinician.pick_file(tmp_path / name)
        clinician.push(button)
    assert "stored records" in pdf_text(tmp_path / "a.pdf")
    assert "Flow" in load_workbook(tmp_path / "a.xlsx").sheetnames
    assert load_model(str(tmp_path / "a.json")).approval is None

    def sign():
        dialog = QApplication.activeModalWidget()
        refused = not dialog.approve.isEnabled()
        dialog.approver.setText("A statistician" * refused)
        dialog.approve.click() if refused else dialog.reject()

    QTimer.singleShot(0, sign)
    clinician.push("Approve…")
    outlook = clinician.outlook()
    assert (outlook.headline != before, "approved by A statistician" in outlook.basis) == (
        True,
        True,
    )

    again = clinician.start()
    assert again.consultation.library.defaults["surveillance"] == "our own"
    clinician.press("Ctrl+B")
    clinician.answers = ["Withdraw our own"]
    clinician.push("Withdraw a model…")
    assert again.consultation.library.defaults["surveillance"] == "prias"


def test_long_work_shows_progress_spares_the_consultation_and_can_be_cancelled(clinician, bench):
    bench.tabs.setCurrentIndex(3)
    clinician.pick(bench.form.fields["study"], "Desmée's study")
    bench.form.fields["men"].setText("20,000")
    clinician.push("Run")
    clinician.qtbot.waitUntil(lambda: "Predicting" in bench.bar.format(), timeout=60_000)
    clinician.window.consultation.set_as_of(1.0)
    assert clinician.outlook().as_of == 1
    clinician.push("Cancel")
    finish(clinician, bench)
    assert ("Cancelled" in words(bench), multiprocessing.active_children()) == (True, [])
    assert not bench.buttons["Approve…"].isEnabled()


def test_a_doubt_is_asked_and_a_fault_is_in_the_forms_words(clinician, bench, table):
    clinician.pick(bench.form.source, "A patient table")
    clinician.push("Run")
    assert "Choose the cohort's files" in clinician.messages.pop()
    clinician.pick_file(table("id,age,surveillance_start,date,psa\n1,66,01/02/2020,03/04/2020,5\n"))
    bench.form.file.click()
    clinician.answers = ["ay first"]
    clinician.push("Run")
    clinician.qtbot.waitUntil(lambda: "0 events" in words(bench), timeout=60_000)
    assert "table.csv" in clinician.messages.pop()
    bench.form.fields["link"].setText("height")
    clinician.push("Run")
    finish(clinician, bench)
    assert "Link: &#x27;height&#x27; is not" in words(bench)


def test_only_the_settings_that_apply_are_shown_and_used(clinician, bench):
    form = bench.form
    form.fields["link"].setText("slope")
    clinician.pick(form.fields["pathway"], "Diagnosis")
    assert (form.fields["link"].isVisible(), "link" in form.job().settings) == (False, False)
    assert [form.models.itemText(row) for row in (1, 2)] == ["predict-1.0", "predict-1.1"]
    clinician.window.menus.private.trigger()
    assert not bench.isVisible()
