from datetime import date

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from desktop_app.outlook.chart import Points
from desktop_app.window.clinic_setup import ClinicSetup
from desktop_app.window.patient_list import CLINIC
from models.patient import Biopsy, MriScan
from tests.men import FIGURE_5, day, man, save_prias_sheet
from tests.outlooks import rows
from tests.pdf import pdf_text


@pytest.fixture
def window(clinician):
    opened = clinician.start(a=man(dated=True, name="First"), b=man(name="Second"))
    clinician.choose("a")
    opened.inputs.as_of.last_visit.click()
    clinician.outlook()
    return opened


def test_from_typing_a_psa_to_a_saved_pdf(clinician, qtbot, tmp_path):
    window = clinician.start()
    clinician.press("Ctrl+2")
    clinician.press("Ctrl+N")
    clinician.type("Figure five\t007\t\t10 Mar 2022\t66\t")
    clinician.press("Ctrl+R")
    for years, psa in reversed(FIGURE_5):
        clinician.type(f"{day(years)}\t{psa}\n".replace(".", ","))
    biopsies = window.inputs.tabs.currentWidget()
    clinician.click(biopsies, 0, 0)
    clinician.type("10 March 2023\n3+3\n")
    clinician.fill(window.inputs.as_of.field, str(day(2)))
    clinician.pick_file(path := tmp_path / "report")
    clinician.press("Ctrl+S")
    qtbot.waitUntil(path.with_suffix(".pdf").exists)

    assert clinician.stored == man(dated=True, name="Figure five", patient_id="007")
    assert "about 17 would" in clinician.outlook().headline
    assert window.results.shown.headline in pdf_text(path.with_suffix(".pdf"))


def test_a_prias_sheet_is_imported_shown_at_the_last_visit_and_printed(
    clinician, tmp_path, monkeypatch
):
    window = clinician.start()
    clinician.import_file(save_prias_sheet(tmp_path / "prias.xlsx"))
    assert clinician.outlook().as_of == date.today()
    QTest.mouseClick(window.inputs.as_of.last_visit, Qt.MouseButton.LeftButton)
    assert "about 17 would" in clinician.outlook().headline

    def choose_printer(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", choose_printer)
    clinician.press("Ctrl+P")
    clinician.qtbot.waitUntil((tmp_path / "printed.pdf").exists)
    assert "about 17 would" in pdf_text(tmp_path / "printed.pdf")


def test_patients_are_kept_between_runs(clinician, window):
    clinician.fill(window.inputs.details.fields["prostate_volume_ml"], "45")
    window.inputs.details.fields["patient_id"].setFocus()
    clinician.type("typed at closing")
    clinician.start()
    clinician.choose("a")
    assert (clinician.stored.prostate_volume_ml, clinician.stored.patient_id) == (
        45,
        "typed at closing",
    )


def test_moving_the_threshold_redraws_and_undoes_as_one(clinician, window):
    window.results.controls["schedules"].slider.setFocus()
    for _ in range(3):
        clinician.press("Right")
    assert ("Risk 13%", "now, Sep 2026, Mar 2028") in [
        r[:2] for r in rows(clinician.outlook(), "Biopsy schedules")
    ]
    assert "Risk 13%" in dict(clinician.chart("When").chart.y.ticks).values()
    clinician.press("Ctrl+Z")
    assert clinician.stored.risk_threshold_percent is None


def test_own_dates_make_a_schedule(clinician, window):
    clinician.fill(window.results.controls["schedules"].own_dates, "1 Jun 2025; 2026-12-01")
    assert rows(clinician.outlook(), "Biopsy schedules")[-1][:3] == (
        "Own dates",
        "Jun 2025, Dec 2026, Mar 2028",
        "3",
    )


def test_hovering_reads_values_off(clinician, window, qtbot):
    def hover(view, x, y):
        place = view.canvas.mapFromScene(view.plot.vb.mapViewToScene(QPointF(x, y)))
        QTest.mouseMove(view.canvas.viewport(), place)
        return QToolTip.text()

    qtbot.waitUntil(
        lambda: "29 Apr 2023: PSA 4.3" in hover(clinician.chart("PSA, fitted"), 1.137, 4.3)
    )
    qtbot.waitUntil(lambda: "17 in 100" in hover(clinician.chart("Risk"), 2, 70))
    qtbot.waitUntil(lambda: "PSA test: Sep 2024" in hover(clinician.chart("When"), 2.5, 0))


def test_the_screen_draws_each_result_where_its_axis_says(clinician, window):
    view = clinician.chart("PSA, fitted")
    (dots,) = (layer for layer in view.chart.layers if isinstance(layer, Points))
    picture, box = view.canvas.grab().toImage(), view.plot.vb.sceneBoundingRect()
    x, y = view.chart.x, view.chart.y
    for time, psa in FIGURE_5:
        across = box.left() + box.width() * (time - x.low) / (x.high - x.low)
        down = box.bottom() - box.height() * (psa - y.low) / (y.high - y.low)
        assert picture.pixelColor(int(across), int(down)).name() == dots.colour


def test_one_key_copies_the_summary(clinician, window):
    summary = clinician.summary()
    assert summary.startswith("First\nActive surveillance, as of 9 Mar 2024")
    assert window.results.shown.headline in summary


def test_the_alert_stands_above_the_schedules(clinician):
    clinician.start(a=man(entries=[MriScan(1.9, 5)]))
    clinician.choose("a")
    clinician.outlook()
    alert, schedules = clinician.text("consider a biopsy now"), clinician.chart("When").parent()
    clinician.qtbot.waitUntil(lambda: alert.geometry().bottom() < schedules.y())


def test_an_upgraded_man_has_no_number_on_screen(clinician):
    results = clinician.start(a=man(), b=man(entries=[Biopsy(2.0, 2)])).results
    for key in "ab":
        clinician.choose(key)
        clinician.outlook()
    assert "grade group 2" in results.answer.text()
    assert not any((clinician.chart("Risk"), clinician.chart("When"), clinician.text("Every year")))
    assert not results.controls["schedules"].isVisible()


def test_the_first_start_asks_for_the_cohort_once_and_offers_demonstrations(clinician):
    window = clinician.start()

    def choose_toronto():
        dialog = window.findChild(ClinicSetup)
        (cell,) = dialog.table.findItems("Toronto", Qt.MatchFlag.MatchExactly)
        clinician.click(dialog.table, cell.row(), 0)
        dialog.accept()

    assert window.needs_setup
    QTimer.singleShot(0, choose_toronto)
    window.set_up_clinic()
    clinician.choose("DEMO-02")
    shown = clinician.outlook()
    assert (shown.patient.simulated, "Toronto" in shown.basis) == (True, True)
    assert "Simulated" in window.simulated.text()
    assert clinician.store.listings() == []

    window.menus.new.trigger()  # a real man never lands among the simulated ones
    assert (window.patients.source.currentIndex(), len(clinician.store.listings())) == (CLINIC, 1)
    again = clinician.start()
    assert (again.needs_setup, again.consultation.library.defaults["surveillance"]) == (
        False,
        "prias-toronto",
    )


def test_search_and_patient_view(clinician, window):
    clinician.press("Ctrl+F")
    clinician.type("seco")
    assert window.record.key == "a"
    clinician.type("\n")
    assert window.identity.text() == "Second"
    clinician.press("F11")
    assert not window.patients.isVisible()


@pytest.mark.parametrize("width", [1024, 1366])
def test_it_fits_a_small_screen(clinician, window, width):
    window.resize(width, 700)
    for tab in range(window.pathways.tabs.count()):
        clinician.press(f"Ctrl+{tab + 1}")
        clinician.outlook()
        QApplication.processEvents()
        assert (window.width(), window.height()) == (width, 700)
        assert window.results.horizontalScrollBar().maximum() == 0


def test_nothing_is_squashed_after_a_change_of_patient(clinician):
    window = clinician.start(a=man(), b=man(entries=[Biopsy(2.0, 2)]))
    for key in "aba":
        clinician.choose(key)
        QApplication.processEvents()
        clinician.outlook()
        page = window.results.widget()
        assert page.height() >= page.heightForWidth(page.width())
        assert clinician.chart("PSA").height() > clinician.chart("PSA").canvas.height()


def test_the_wheel_scrolls_the_page_over_charts_and_the_slider(clinician, window):
    results = window.results
    for widget in (clinician.chart("Risk").canvas, results.controls["schedules"].slider):
        results.verticalScrollBar().setValue(0)
        place = QPointF(widget.mapTo(window, widget.rect().center()))
        QTest.wheelEvent(window.windowHandle(), place, QPoint(0, -120))
        assert results.verticalScrollBar().value() > 0
    assert clinician.stored.risk_threshold_percent is None
