import multiprocessing
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog

from desktop_app.outlook.worklist.table import COLUMNS
from desktop_app.records.storage import reports
from desktop_app.records.storage.store import Store
from desktop_app.window import worklist as worklist_module
from desktop_app.window.patient_list import DEMONSTRATION
from desktop_app.window.worklist_window import WorklistWindow
from models.pathway import Pathway
from models.patient import Biopsy, Event, EventKind
from models.simulating import dated
from tests.men import irradiated, man
from tests.pdf import page_texts

TITLES = [column.title for column in COLUMNS]
PATIENCE = 60_000


def ahead(days):
    return date.today() + timedelta(days=days)


def booked(patient, name, began, visit):
    return replace(dated(patient, ahead(-began)), name=name, next_visit=ahead(visit))


def men():
    dead = man(entries=[Event(2.1, EventKind.DEATH)])
    return {
        "abel": booked(man(), "<b>Abel</b>", 740, 1),
        "bert": booked(man(biopsies=()), "Bert", 1000, 1),
        "carl": booked(irradiated(), "Carl", 1470, 7),
        "dead": booked(dead, "Dan", 1600, 1),
    }


class Desk:
    def __init__(self, clinician):
        self.clinician, self.main = clinician, clinician.start(**men())
        self.window = WorklistWindow(self.main, self.main.consultation, clinician.store)
        self.window.show()
        self.window.activateWindow()
        clinician.qtbot.waitUntil(self.window.isActiveWindow)

    def filled(self):
        self.clinician.qtbot.waitUntil(lambda: not self.window.worklist.busy, timeout=PATIENCE)
        return self

    @property
    def keys(self):
        return [row.man.key for row in self.window.view.rows]

    def cell(self, key, title="Risk in 100"):
        return self.window.view.model().index(self.keys.index(key), TITLES.index(title)).data()

    def kept(self):
        return {key for key in men() if reports.kept(self.clinician.store, key)}


@pytest.fixture
def desk(clinician):
    opened = Desk(clinician)
    yield opened
    opened.window.shut_down()


def test_names_come_first_and_then_the_consultations_own_risks(desk, clinician):
    assert desk.keys == ["abel", "bert", "dead", "carl"]
    assert desk.cell("abel", "Name") == "<b>Abel</b>"
    desk.filled()
    for key in ("abel", "bert", "carl"):
        desk.main.record.open(key)
        assert f"about {desk.cell(key)} would" in clinician.outlook().headline
    assert desk.cell("dead") == desk.cell("dead", "Overdue") == ""


def test_filtering_sorting_and_choosing(desk, clinician):
    window, chosen = desk.filled().window, []
    window.chosen.connect(chosen.append)
    window.overdue.click()
    assert desk.keys == ["bert"]
    window.overdue.click()
    window.due.click()
    assert desk.keys == ["abel", "bert", "dead"]
    clinician.fill(window.day, ahead(7).isoformat())
    assert desk.keys == ["carl"]
    window.due.click()
    clinician.pick(window.pathway, "After radiotherapy")
    assert desk.keys == ["carl"]
    clinician.pick(window.pathway, "All pathways")

    clinician.fill(window.search, "ABEL")
    window.search.clear()
    clinician.pick(window.sort, "Risk in 100")
    assert desk.keys == ["bert", "abel", "carl", "dead"]  # Bert has gone longer without a biopsy
    window.view.setFocus()
    clinician.type("\n")
    assert chosen == ["abel"]  # the selection followed him


def test_a_header_sorts_and_then_reverses(desk):
    header = desk.window.view.horizontalHeader()
    for expected in (["abel", "bert", "carl", "dead"], ["dead", "carl", "bert", "abel"]):
        place = header.rect().topLeft() + header.rect().center() / 20
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert desk.keys == expected
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        assert descending == (expected[0] == "dead")


def test_a_day_that_is_no_date_prints_nobody(desk, clinician):
    window = desk.filled().window
    clinician.fill(window.day, "31 Feb 2030")
    assert "not a day in the calendar" in window.fault.text()
    assert not window.print_button.isEnabled()


def upgraded(patient):
    return patient.with_entries([*patient.entries(), Biopsy(ahead(-1), 3)])


def test_an_edit_and_its_undoing_withdraw_his_number_at_once(desk):
    record, before = desk.main.record, desk.filled().cell("abel")
    record.open("abel")
    record.edit(upgraded(record.patient))
    assert desk.cell("abel") == "…"
    assert desk.cell("bert").isdigit()
    assert desk.filled().cell("abel") == ""
    record.undo()
    assert desk.cell("abel") == "…"
    assert desk.filled().cell("abel") == before
    record.change({"abel": (record.patient, None)}, None)
    assert "abel" not in desk.keys


def test_an_answer_under_way_does_not_land_on_an_edited_record(desk):
    record = desk.filled().main.record
    record.open("carl")
    record.edit(replace(record.patient, dose_gy=74.0))
    record.edit(replace(record.patient, planned_hormones=True))
    assert desk.filled().cell("carl") == desk.cell("carl", "Overdue") == ""
    assert "hormone therapy" in desk.cell("carl", "Risk of, or why there is none")


def test_another_model_day_or_store_withdraws_every_number(desk, monkeypatch):
    consultation = desk.filled().main.consultation
    defaults = consultation.library.defaults
    other = next(
        model.name
        for model in consultation.library.of(Pathway.SURVEILLANCE)
        if model.name != defaults[Pathway.SURVEILLANCE]
    )
    consultation.set_library(
        replace(consultation.library, defaults=defaults | {Pathway.SURVEILLANCE: other})
    )
    assert desk.cell("abel") == "…"
    assert desk.filled().cell("abel", "Overdue") == ""

    class Later(date):
        @classmethod
        def today(cls):
            return ahead(200)

    monkeypatch.setattr(worklist_module, "date", Later)
    desk.window.worklist.catch_up()
    assert desk.cell("abel") == "…"
    assert desk.filled().cell("abel", "Overdue") == "PSA"

    desk.main.show_patients(DEMONSTRATION)
    assert all(key.startswith("DEMO") for key in desk.keys)
    assert desk.filled().cell("DEMO-01").isdigit()


def test_another_programs_edit_is_noticed(desk, clinician):
    desk.filled()
    with closing(Store(clinician.store.path)) as other:
        other.apply({"abel": (other.load("abel"), upgraded(other.load("abel")))})
    desk.window.worklist.catch_up()
    assert desk.cell("abel") == "…"


def test_closing_ends_the_process_and_reopening_catches_up(desk, qtbot):
    record = desk.filled().main.record
    desk.window.close()
    qtbot.waitUntil(lambda: not multiprocessing.active_children())
    record.open("abel")
    record.edit(upgraded(record.patient))
    desk.window.show()
    assert desk.cell("abel") == "…"
    assert desk.cell("bert").isdigit()
    assert desk.filled().cell("abel") == ""


def test_tomorrows_reports_are_saved_and_kept(desk, clinician, tmp_path):
    clinician.pick_file(path := tmp_path / "reports.pdf")
    desk.filled()
    clinician.press("Ctrl+S")
    clinician.qtbot.waitUntil(lambda: bool(clinician.messages), timeout=PATIENCE)
    pages = page_texts(path)
    firsts = [page for page in pages if "page 1 of" in page]
    assert [("<b>Abel</b>" in page, "Bert" in page) for page in firsts] == [
        (True, False),
        (False, True),
    ]
    assert not any("Dan" in page.split() or "Carl" in page for page in pages)
    assert desk.kept() == {"abel", "bert"}
    (kept,) = reports.kept(clinician.store, "bert")
    assert (kept.report.patient.name, kept.report.as_of) == ("Bert", date.today())
    assert f"about {desk.cell('bert')} would" in kept.report.text
    assert clinician.messages == ["Saved 2 reports in reports.pdf."]


@pytest.fixture
def cancelling_after_one(monkeypatch):
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda dialog: dialog.value() == 1)


@pytest.mark.usefixtures("cancelling_after_one")
def test_a_cancelled_file_is_neither_written_nor_kept(desk, clinician, tmp_path):
    clinician.pick_file(path := tmp_path / "reports.pdf")
    desk.filled().window.pdf_button.click()
    assert not path.exists()
    assert desk.kept() == set()


@pytest.fixture
def paper(monkeypatch, tmp_path):
    def accept(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "paper.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", accept)
    return tmp_path / "paper.pdf"


def test_printing_follows_the_filters(desk, paper):
    desk.filled().window.overdue.click()
    assert desk.window.printed.text().endswith(": 1 report")
    desk.window.print_button.click()
    assert all("Bert" in page for page in page_texts(paper))
    assert desk.kept() == {"bert"}


@pytest.mark.usefixtures("cancelling_after_one")
def test_what_was_printed_before_cancelling_is_kept(desk, clinician, paper):
    desk.filled().window.print_button.click()
    assert all("Abel" in page for page in page_texts(paper))
    assert desk.kept() == {"abel"}
    assert clinician.messages == ["Stopped after 1 of 2 reports."]
