"""The menus, their keys, and when each action can be used."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_app.outlook import palette
from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.pathways import SERVICES
from desktop_app.window import dialogs, printing
from desktop_app.window.chart_tables import show_chart_tables
from desktop_app.window.help_window import show_about
from desktop_app.window.theme import shade
from models.language import tr

if TYPE_CHECKING:
    from desktop_app.window.main_window import MainWindow

_Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._add_file_menu(window)
        self._add_edit_menu(window)
        self._add_view_menu(window)
        add = self._menu(tr("&Help"))
        add(tr("&Manual"), "F1", window.show_help)
        add(tr("&About"), "", partial(show_about, window))

    def follow(self) -> None:
        record = self._window.record
        for action in (
            self.delete, self.export, self.history, self.timeline, self.decision,
            self.print, self.preview, self.pdf, self.copy,
        ):  # fmt: skip
            action.setEnabled(record.patient is not None)
        self.undo.setEnabled(bool(record.done))
        self.redo.setEnabled(bool(record.undone))
        # These can name other men.
        for action in (
            self.audit, self.storage, self.workbench, self.worklist, self.import_, self.undo_import,
            self.find,
        ):  # fmt: skip
            action.setEnabled(not self.private.isChecked())

    def _menu(self, title: str) -> Callable[[str, str | _Key, Callable[[], object]], QAction]:
        self._last: QMenu = self._window.menuBar().addMenu(title)
        return self._add

    def _add(self, text: str, keys: str | _Key, handler: Callable[[], object]) -> QAction:
        def run() -> None:
            self._window.finish_typing()
            with dialogs.reporting_failure(self._window):
                handler()

        action = self._last.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(run)
        return action

    def _add_file_menu(self, window: "MainWindow") -> None:
        add, records, paper = self._menu(tr("&File")), window.records, partial(window.send, "paper")
        self.new = add(tr("&New patient"), "Ctrl+N", window.new_patient)
        self.import_ = add(tr("&Import…"), "Ctrl+O", records.choose_import)
        self.undo_import = add(tr("Undo the last import…"), "", records.undo_import)
        self.export = add(tr("&Export this patient…"), "", partial(records.export, False))
        self.export_all = add(tr("Export &all patients…"), "", partial(records.export, True))
        self.delete = add(tr("&Delete patient…"), "", records.delete)
        self._last.addSeparator()
        self.print = add(tr("&Print…"), "Ctrl+P", partial(paper, printing.print_one))
        self.preview = add(tr("Print pre&view…"), "Ctrl+Shift+P", partial(paper, printing.preview))
        self.pdf = add(tr("Save PD&F…"), "Ctrl+S", partial(paper, printing.export_pdf))
        self._last.addSeparator()
        self.storage = add(tr("&Backups and deleted patients…"), "", window.show_storage)
        self.workbench = add(tr("&Workbench…"), "Ctrl+B", window.show_workbench)
        add(tr("Clinic &settings…"), "", window.set_up_clinic)
        add(tr("&Quit"), "Ctrl+Q", window.close)

    def _add_edit_menu(self, window: "MainWindow") -> None:
        add = self._menu(tr("&Edit"))
        self.undo = add(tr("&Undo"), _Key.Undo, window.record.undo)
        self.redo = add(tr("&Redo"), _Key.Redo, window.record.redo)
        self.redo.setShortcuts(_Key.Redo)
        self._last.addSeparator()
        add(tr("Add a &PSA result"), "Ctrl+R", window.add_result)
        self.decision = add(tr("&Decision…"), "Ctrl+D", window.record_decision)
        self.copy = add(
            tr("Copy &summary"), "F9", partial(window.send, "letter", printing.copy_summary)
        )

    def _add_view_menu(self, window: "MainWindow") -> None:
        add, consultation = self._menu(tr("&View")), window.consultation
        for number, pathway in enumerate(SERVICES, 1):
            add(TITLES[pathway], f"Ctrl+{number}", partial(consultation.set_pathway, pathway))
        self._last.addSeparator()
        self.private = add(tr("&Patient view"), "F11", window.apply_patient_view)
        self.private.setCheckable(True)
        self.private.setToolTip(tr("Large type, and no other patient's name (F11)"))
        add(tr("&What if…"), "Ctrl+I", window.what_if.switch.click)
        self.timeline = add(tr("His ti&meline…"), "Ctrl+E", window.show_timeline)
        self.history = add(
            tr("His &history…"), "Ctrl+H", partial(window.records.show_history, False)
        )
        add(
            tr("Charts as &tables…"),
            "Ctrl+T",
            lambda: show_chart_tables(window, window.patient_view.charts),
        )
        add(tr("Work out a&gain"), "F5", consultation.refresh)
        self._last.addSeparator()
        self.find = add(tr("&Find patient"), "Ctrl+F", window.find_patient)
        self.worklist = add(tr("Work&list…"), "Ctrl+L", window.show_worklist)
        self.audit = add(tr("All &changes…"), "", partial(window.records.show_history, True))
        self.dark = add(tr("Dar&k theme"), "", window.change_theme)
        self.dark.setCheckable(True)
        self.dark.setChecked(shade(palette.PAPER) != palette.PAPER)
