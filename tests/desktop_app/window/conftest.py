import gc

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMessageBox

from desktop_app.outlook.pathways import outlook_of
from desktop_app.records.storage.location import store_path
from desktop_app.records.storage.store import Store
from desktop_app.window.chart_view import ChartView
from desktop_app.window.history_dialog import HistoryDialog
from desktop_app.window.import_dialog import ImportDialog
from desktop_app.window.main_window import MainWindow
from desktop_app.window.rich_text import RichText
from desktop_app.window.storage_dialog import StorageDialog
from desktop_app.window.style import apply_style
from tests.pdf import pdf_text

DIALOGS = (ImportDialog, HistoryDialog, StorageDialog)
KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


class Clinician:
    """Works the real window by keyboard and mouse, and answers its message boxes."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.window = self.store = None
        self.busy = False
        self.messages, self.answers = [], []
        self.doubts, self.previews = [], []
        self.in_dialog = None  # what to do in the next dialog of another kind
        self.watch = QTimer(interval=10)
        self.watch.timeout.connect(self._answer)
        self.watch.start()

    def start(self, engine=outlook_of, **patients):
        self.quit()
        self.store = Store(store_path())
        self.store.apply({key: (None, patient) for key, patient in patients.items()})
        self.window = MainWindow(self.store, engine)
        self.window.show()
        self.activate()
        return self.window

    def open_at_last_visit(self, patient):
        window = self.start(a=patient)
        self.choose("a")
        self.push("Last visit")
        self.outlook()
        return window

    def quit(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.store.close()
            self.window = None

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def _answer(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox):
            self.messages.append(box.text())
            wanted = self.answers.pop(0) if self.answers else ""
            buttons = [button for button in box.buttons() if wanted and wanted in button.text()]
            buttons[0].click() if buttons else box.reject()
        elif isinstance(box, DIALOGS) and getattr(box, "attempt", True) and not self.busy:
            if self.in_dialog:
                work, self.in_dialog, self.busy = self.in_dialog, None, True
                QTimer.singleShot(0, lambda: self._in(box, work))
            else:
                self._work_the_preview(box)

    def _in(self, dialog, work):
        try:
            work(dialog)
        finally:
            self.busy = False
            if not isinstance(dialog, ImportDialog):
                dialog.accept()

    def _work_the_preview(self, dialog):
        """Answers each doubt in turn, then imports; without an answer, cancels."""
        options = dialog.attempt.options
        for key, row in dialog.doubts.rows.items():
            if key not in options.answers:
                self.doubts.append(row.label.text())
                if not self.answers:
                    return dialog.reject()
                wanted = self.answers.pop(0)
                position = row.answers.findText(wanted, Qt.MatchFlag.MatchContains)
                if position < 0:
                    QTest.keyClicks(row.answers.lineEdit(), wanted)
                    return QTest.keyClick(row.answers, Qt.Key.Key_Return)
                row.answers.setCurrentIndex(position)
                return row.answers.activated.emit(position)
        self.previews.append(f"{dialog.summary.text()} {dialog.left_out.text()}")
        return dialog.import_button.click()

    def type(self, text):
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), KEYS.get(character, character))

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)

    def fill(self, field, text):
        field.setFocus()
        field.selectAll()
        self.type(text + "\n")

    def choose(self, key):
        patients = self.window.patients
        row = [listing.key for listing in patients.shown].index(key)
        self.click(patients.view, row, 0)

    def click(self, view, row, column):
        centre = view.visualRect(view.model().index(row, column)).center()
        view.setFocus()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)

    def pick_file(self, path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self.monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    def import_file(self, path):
        self.pick_file(path)
        self.window.menus.import_.trigger()
        self.activate()

    def outlook(self):
        self.qtbot.waitUntil(lambda: self.window.consultation.outlook is not None)
        return self.window.results.shown

    def chart(self, title):
        """The visible chart whose title begins so."""
        views = self.window.results.findChildren(ChartView)
        return next((v for v in views if v.isVisible() and v.chart.title.startswith(title)), None)

    def text(self, words):
        """The visible block of text that has these words."""
        labels = self.window.results.findChildren(RichText)
        return next((x for x in labels if x.isVisible() and words in x.text()), None)

    def push(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        (button,) = (each for each in buttons if each.isVisible() and each.text() == text)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def pick(self, box, text):
        box.setFocus()
        self.press("Home")
        for _ in range(box.findText(text)):
            self.press("Down")
        assert box.currentText() == text

    def summary(self):
        QApplication.clipboard().clear()
        self.press("F9")
        self.qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
        return QApplication.clipboard().text()

    def saved_pdf(self, path):
        self.pick_file(path)
        self.press("Ctrl+S")
        self.qtbot.waitUntil(path.exists)
        return pdf_text(path)

    @property
    def stored(self):
        return self.store.load(self.window.record.key)


@pytest.fixture(scope="session")
def styled(qapp):
    apply_style(qapp)


@pytest.fixture
def clinician(styled, qtbot, monkeypatch):
    gc.disable()  # as in the app: Qt objects must not be collected on the worker's thread
    user = Clinician(qtbot, monkeypatch)
    yield user
    user.watch.stop()
    user.quit()
    gc.collect()
    gc.enable()
