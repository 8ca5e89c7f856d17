import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton

from desktop_app.records.storage import backups
from desktop_app.records.storage.database import StoreError
from desktop_app.records.storage.location import store_path
from desktop_app.window.start import open_store
from models.patient import Bound, Psa
from tests.men import man
from tests.pdf import pdf_text
from tests.tables import read

FIRST = man(dated=True, name="<b>First</b>", patient_id="A")


@pytest.fixture
def window(clinician):
    opened = clinician.start(a=FIRST)
    clinician.choose("a")
    clinician.push("Last visit")
    return opened


def press(dialog, tab, text, view=None):
    dialog.tabs.setCurrentIndex(tab)
    if view:
        view.setCurrentItem(view.topLevelItem(0))
    next(button for button in dialog.findChildren(QPushButton) if button.text() == text).click()


def test_the_preview_asks_about_each_doubt(clinician, window, table):
    rows = "B,03/04/2021,undetectable\nB,05/06/2021,-4\nB,07/08/2021,3\nB,07/08/2021,30"
    clinician.answers = ["Day first", "0.05", "4.4", "Keep 3.0"]
    clinician.import_file(table(f"id,date,psa\n{rows}"))
    results = clinician.stored.psa_results
    assert [(r.when.month, r.psa) for r in results if not r.excluded_reason] == [
        (4, Psa(0.05, Bound.BELOW)), (6, Psa(4.4)), (8, Psa(3)),
    ]  # fmt: skip
    tip = window.inputs.psa.entries.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    assert ("undetectable" in tip, "table.csv, row 2" in tip) == (True, True)


def test_the_preview_shows_the_table_and_remembers_its_columns(clinician, window, table):
    def name_the_column(dialog):
        shown = dialog.preview.model()
        assert (shown.index(1, 1).data(), dialog.import_button.isEnabled()) == (
            "13 Apr 2021",
            False,
        )
        picker = dialog.preview.pickers["Wert"]
        picker.activated.emit(picker.findData("psa"))

    clinician.in_dialog = name_the_column
    clinician.import_file(table("id;date;Wert\nB;13.04.21;6,2"))
    clinician.start()
    clinician.import_file(table("id;date;Wert\nC;14.04.21;7,3"))
    assert (clinician.stored.psa_results[0].psa, clinician.doubts) == (Psa(7.3), [])


@pytest.mark.parametrize("as_file", [True, False])
def test_dropping_a_file_or_rows(clinician, window, table, qtbot, as_file):
    text, dropped = "id\tdate\tpsa\nB\t2021-04-03\t6", QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(table(text))]) if as_file else dropped.setText(text)
    how = (
        Qt.DropAction.CopyAction,
        dropped,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(QPointF(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(window, event)
    qtbot.waitUntil(lambda: window.record.patient.patient_id == "B")


def test_an_import_is_undone_after_other_patients_were_opened(clinician, window, table):
    clinician.import_file(table("id,date,psa\nB,2021-04-03,6\nA,2024-05-13,4.5"))
    clinician.choose("a")
    clinician.answers = ["Undo it"]
    window.menus.undo_import.trigger()
    assert (clinician.stored, len(window.patients.shown)) == (FIRST, 1)


def test_a_printed_report_is_made_again_after_the_record_has_changed(clinician, window, tmp_path):
    printed = clinician.saved_pdf(tmp_path / "first.pdf")
    clinician.fill(window.inputs.details.fields["age_at_surveillance"], "80")
    window.consultation.choose_model("prias-kcl")

    def again(dialog):
        assert dialog.changes.topLevelItem(0).text(3) == "Age when surveillance began: 66 to 80."
        press(dialog, 1, "Save PDF again…")

    clinician.pick_file(tmp_path / "again.pdf")
    clinician.in_dialog = again
    window.menus.history.trigger()
    assert (pdf_text(tmp_path / "again.pdf"), clinician.messages) == (printed, [])


def test_deleting_bringing_back_and_erasing(clinician, window):
    clinician.answers = ["Delete"]
    window.menus.delete.trigger()
    clinician.in_dialog = lambda dialog: press(dialog, 1, "Bring back", dialog.deleted)
    window.menus.storage.trigger()
    clinician.activate()
    clinician.choose("a")
    backups.back_up(store_path())
    clinician.answers = ["Erase for good", "Erase"]
    window.menus.delete.trigger()
    assert not window.menus.undo.isEnabled()
    assert not any(b"First" in file.read_bytes() for file in store_path().parent.rglob("*.sqlite"))


def test_a_backup_is_made_by_itself_and_restored_from_the_window(clinician, window, qtbot):
    window.records.back_up_if_due()
    qtbot.waitUntil(lambda: bool(backups.listed(store_path())))
    clinician.fill(window.inputs.details.fields["name"], "Mistake")
    clinician.answers = ["Restore"]
    clinician.in_dialog = lambda dialog: press(dialog, 0, "Restore…", dialog.backups)
    window.menus.storage.trigger()
    assert (clinician.stored, window.inputs.details.fields["name"].text()) == (FIRST, FIRST.name)


def test_moving_the_records(clinician, window, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "moved"))
    clinician.in_dialog = lambda dialog: press(dialog, 2, "Move…")
    window.menus.storage.trigger()
    clinician.start()
    assert (clinician.store.path.parent.name, clinician.store.load("a")) == ("moved", FIRST)


@pytest.mark.parametrize("content", [b"", b"not a database" * 99])
def test_a_damaged_store_is_offered_its_backup_at_the_start(clinician, window, content):
    backups.back_up(store_path())
    clinician.quit()
    store_path().write_bytes(content)
    assert (open_store(), store_path().read_bytes()) == (None, content)
    clinician.answers = ["Restore"]
    store = open_store()
    assert store.load("a") == FIRST
    with pytest.raises(StoreError, match="open already"):
        open_store()
    store.close()


def test_exporting(clinician, window, tmp_path):
    clinician.answers = ["With names", "Pseudonymised"]
    for action, name in ((window.menus.export, "one"), (window.menus.export_all, "all.csv")):
        clinician.pick_file(tmp_path / name)
        action.trigger()
    assert read(tmp_path / "one.xlsx") == [FIRST]
    assert read(tmp_path / "all.csv")[0].patient_id.startswith("P-")
    assert "First" not in (tmp_path / "all.csv").read_text()


def test_markup_in_users_text_stays_text(clinician, window, table):
    clinician.import_file(table("id,date,psa,excluded_reason\nA,2021-04-03,6,<i>x</i>", "<u>a.csv"))
    clinician.outlook()
    assert window.identity.text().startswith("<b>First</b>")
    for label in window.findChildren(QLabel):
        assert label.textFormat() == Qt.TextFormat.PlainText or "<b>First" not in label.text()
    tip = QTextDocument()
    tip.setHtml(window.inputs.psa.entries.index(0, 1).data(Qt.ItemDataRole.ToolTipRole))
    assert "<u>a.csv" in tip.toPlainText()


def test_a_remembered_answer_about_a_test_shows_and_can_be_changed(clinician, window, table):
    def listing(man):
        return table(f"id,date,test,result\n{man},2021-04-03,PSA,6\n{man},2021-05-03,PSA-F,1")

    def change_it(dialog):
        answers = dialog.doubts.rows["test", "PSA-F"].answers
        clinician.previews.append(answers.currentText())
        answers.setCurrentIndex(answers.findData("skip"))
        answers.activated.emit(answers.currentIndex())

    clinician.answers = ["It is total PSA"]
    clinician.import_file(listing("B"))
    clinician.in_dialog = change_it
    clinician.import_file(listing("C"))
    assert clinician.previews[1] == "It is total PSA"
    assert [result.psa for result in clinician.stored.psa_results] == [Psa(6)]
