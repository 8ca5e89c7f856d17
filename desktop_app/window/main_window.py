"""The window: its parts, and the actions that join them."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMainWindow,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from desktop_app.drawing.letterhead import Letterhead, letterhead_of
from desktop_app.outlook import palette
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Medium
from desktop_app.outlook.wording import SIMULATED, identity
from desktop_app.records.demonstration import demonstration_store
from desktop_app.records.storage.approvals import library
from desktop_app.records.storage.store import Store, new_key
from desktop_app.records.values import Conventions
from desktop_app.window import dialogs
from desktop_app.window.change_line import change_line
from desktop_app.window.clinic_setup import ClinicSetup
from desktop_app.window.consultation import Consultation, Engine
from desktop_app.window.decision_dialog import DecisionDialog
from desktop_app.window.help_window import HelpWindow
from desktop_app.window.layout_memory import choose_dark
from desktop_app.window.menus import Menus
from desktop_app.window.open_record import OpenRecord
from desktop_app.window.outlook_panel import OutlookPanel
from desktop_app.window.pathway_bar import PathwayBar
from desktop_app.window.patient_list import CLINIC, DEMONSTRATION, PatientList
from desktop_app.window.patient_view import PatientView
from desktop_app.window.printing import keep_report
from desktop_app.window.record_actions import RecordActions
from desktop_app.window.record_panel import RecordPanel
from desktop_app.window.style import above, beside, plain_label, title_label
from desktop_app.window.timeline_dialog import TimelineDialog
from desktop_app.window.what_if_bar import WhatIfBar
from models.language import tr
from models.pathway import Pathway
from models.patient import Patient

if TYPE_CHECKING:
    from desktop_app.window.workbench_window import WorkbenchWindow
    from desktop_app.window.worklist_window import WorklistWindow

_MESSAGE_MS = 10_000


def _bring_up(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()


class MainWindow(QMainWindow):
    def __init__(self, store: Store, engine: Engine = outlook_of) -> None:
        super().__init__()
        self.setWindowTitle("Prostate Horizon")  # never a patient's name: task bars show it
        self._clinic = store
        self._demonstration: Store | None = None
        self.record = OpenRecord(store, self)
        self.record.typing = Conventions(store.setting("date_order"))
        self.consultation = Consultation(self.record, library(store), engine)
        self.workbench: WorkbenchWindow | None = None
        self.worklist: WorklistWindow | None = None
        self.what_if = WhatIfBar(self.consultation)
        self.pathways = PathwayBar(self.consultation, self.what_if.switch)
        self.records = RecordActions(self, self.record, store)
        self.setAcceptDrops(True)
        self.patients = PatientList(self.record)
        self.inputs = RecordPanel(self.consultation)
        self.results = OutlookPanel(self.consultation)
        self.change = change_line(self.consultation)
        self.patient_view = PatientView(self.consultation)
        self.help: HelpWindow | None = None
        self.changes_theme = False
        self.identity = title_label(pixels=16)
        self.simulated = plain_label(colour=palette.ALERT, wrap=False)
        self.menus = Menus(self)
        self._lay_out()

        self.patients.source.activated.connect(self.show_patients)
        self.results.psa_dragged.connect(self.what_if.drag_to)
        self.patient_view.details_wanted.connect(self._show_details)
        self.records.said.connect(self._say)
        self.consultation.refused.connect(self._refuse)
        for table in self.inputs.tables.values():
            table.entries.dropped.connect(self._say, Qt.ConnectionType.QueuedConnection)
        self.record.changed.connect(self._follow)
        self.record.switched.connect(self.statusBar().clearMessage)
        # Queued, since a store can fail in the middle of a cell's edit.
        self.record.store_failed.connect(self._warn, Qt.ConnectionType.QueuedConnection)
        self.record.open(None)

    def _lay_out(self) -> None:
        banner = QHBoxLayout()
        banner.setContentsMargins(10, 2, 10, 4)
        banner.setSpacing(6)
        self.identity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        banner.addWidget(self.identity, 1)
        banner.addWidget(self.simulated)
        menus = self.menus
        for action in (
            menus.new,
            menus.import_,
            menus.private,
            menus.decision,
            menus.copy,
            menus.pdf,
            menus.print,
        ):
            button = QToolButton()
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(action)
            banner.addWidget(button)
        top = QWidget()
        top.setLayout(banner)
        work = above(self.pathways, beside(self.inputs, above(self.what_if, self.results), 395))
        self._pages = QStackedWidget()
        self._pages.addWidget(beside(self.patients, work, 150))
        self._pages.addWidget(self.patient_view)
        self.setCentralWidget(above(top, self._pages))
        self.statusBar().addPermanentWidget(self.change)
        self._pages.currentChanged.connect(lambda page: self.change.setVisible(page == 0))
        self.resize(1366, 768)

    def set_up_clinic(self) -> None:
        first = self.needs_setup
        typing, letterhead = self.record.typing.date_order, letterhead_of(self._clinic)
        dialog = ClinicSetup(self, self.consultation.library, typing, letterhead, first)
        accepted, choices = dialogs.run(dialog), dialog.choices()
        if not accepted:
            return
        with dialogs.reporting_failure(self):
            self._clinic.keep_settings(**choices)
            self.record.typing = Conventions(choices["date_order"])
            self._follow_the_models()
        if first and dialog.demonstration.isChecked():
            self.show_patients(DEMONSTRATION)

    def show_workbench(self) -> None:
        if self.workbench is None:
            # Imported late: few users open it, and it would slow every start.
            from desktop_app.window.workbench_window import WorkbenchWindow

            self.workbench = WorkbenchWindow(self, self._clinic)
            self.workbench.models_changed.connect(self._follow_the_models)
        _bring_up(self.workbench)

    def show_worklist(self) -> None:
        if self.worklist is None:
            from desktop_app.window.worklist_window import WorklistWindow

            self.worklist = WorklistWindow(self, self.consultation, self._clinic)
            self.worklist.chosen.connect(self._open_from_worklist)
        _bring_up(self.worklist)

    def _open_from_worklist(self, key: str) -> None:
        self.finish_typing()
        self.record.open(key)
        _bring_up(self)

    def show_help(self) -> None:
        self.help = self.help or HelpWindow(self)
        _bring_up(self.help)

    def show_timeline(self) -> None:
        if self.record.patient:
            dialogs.run(TimelineDialog(self, self.record.patient))

    def record_decision(self) -> None:
        if obstacle := self.consultation.obstacle:
            self._warn(tr("No decision can be recorded yet.\n\n{}", obstacle))
        else:
            dialogs.run(dialog := DecisionDialog(self, self.consultation))
            self._say(dialog.message)

    def change_theme(self) -> None:
        """Widgets take their colours when they are made, so the window is opened afresh."""
        question = tr(
            "The window will open again. Records are kept; the steps to undo, and any job in the "
            "workbench, are not."
        )
        self.menus.dark.toggle()
        if dialogs.ask(self, question, [("yes", tr("Change the theme"))]):
            choose_dark(not self.menus.dark.isChecked())
            self.changes_theme = True
            self.close()

    def successor(self) -> "MainWindow":
        """On the same man, and as private as this one was."""
        window = MainWindow(self._clinic)
        if self.record.store is not self._clinic:
            window.show_patients(DEMONSTRATION)
        window.record.open(self.record.key)
        if self.menus.private.isChecked():
            window.menus.private.trigger()
        self.deleteLater()
        return window

    def show_storage(self) -> None:
        self.records.show_storage()
        self._follow_the_models()  # a backup may have been restored

    def _follow_the_models(self) -> None:
        if (models := library(self._clinic)) != self.consultation.library:
            self.consultation.set_library(models)
        if self.workbench:
            self.workbench.follow_the_store()

    @property
    def needs_setup(self) -> bool:
        return self._clinic.setting("surveillance_model") is None

    def show_patients(self, source: int) -> None:
        if source == DEMONSTRATION:
            self._demonstration = self._demonstration or demonstration_store(date.today())
            first = min((x.key for x in self._demonstration.listings()), default=None)
            self.record.open(first, self._demonstration)
        elif self.record.store is not self._clinic:
            self.record.open(None, self._clinic)

    def new_patient(self) -> None:
        self.show_patients(CLINIC)
        self.patients.search.clear()
        self._show_details()
        key = new_key()
        if self.record.change({key: (None, Patient())}, key):
            self.inputs.details.fields["name"].setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        self.records.close()
        self.consultation.close()
        for window in (self.workbench, self.worklist):
            if window:
                window.shut_down()
        if self._demonstration:
            self._demonstration.close()
        super().closeEvent(event)

    def finish_typing(self) -> None:
        """A shortcut moves no focus, so text still in a field would be missed or misplaced."""
        if focused := self.focusWidget():
            focused.clearFocus()
            if focused.isVisible():
                focused.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.records.sources_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would cut it from its source
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.finish_typing()
        # Later, since the program that it came from waits until the drop returns.
        sources = self.records.sources_in(event.mimeData())
        QTimer.singleShot(0, self, partial(self.records.import_all, sources))

    def send(self, medium: Medium, deliver: Callable[[QWidget, Outlook, Letterhead], str]) -> None:
        for table in self.inputs.tables.values():
            table.entries.leave()
        store, key, model = self.record.store, self.record.key, self.consultation.model
        request = self.consultation.request

        def delivered(outlook: Outlook) -> None:
            self._say(message := deliver(self, outlook, letterhead_of(self._clinic)))
            if message and key and medium == "paper":
                with dialogs.reporting_failure(self):
                    keep_report(store, key, outlook, request, model)

        self.consultation.send(medium, delivered)

    def find_patient(self) -> None:
        self.patients.search.setFocus()
        self.patients.search.selectAll()

    def add_result(self) -> None:
        self._show_details()
        if self.consultation.pathway is Pathway.DIAGNOSIS:
            self.consultation.set_pathway(Pathway.SURVEILLANCE)
        self.inputs.psa.setFocus()
        self.inputs.psa.go_to_new_row()

    def apply_patient_view(self) -> None:
        private = self.menus.private.isChecked()
        self.patients.setVisible(not private)
        self._pages.setCurrentIndex(int(private))
        self.setAcceptDrops(not private)
        self.menus.follow()
        if private:
            self.statusBar().clearMessage()
            self.patient_view.rewind()
            self.patient_view.setFocus()
            for window in filter(None, (self.workbench, self.worklist)):
                window.hide()

    def _show_details(self) -> None:
        """The clinician's screen, with the other men's names still hidden."""
        self._pages.setCurrentIndex(0)

    def _say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _refuse(self, reason: str) -> None:
        self._warn(tr("There is no outlook to print, save or copy.\n\n{}", reason))

    def _warn(self, message: str) -> None:
        dialogs.tell(self, message)

    def _follow(self) -> None:
        patient, kept = self.record.patient, self.record.store is self._clinic
        self.patients.source.setCurrentIndex(CLINIC if kept else DEMONSTRATION)
        self.identity.setText(identity(patient) if patient else "")
        marked = patient is not None and patient.simulated
        self.simulated.setText(
            (tr("Simulated") if kept else tr("Simulated: edits are not kept")) * marked
        )
        self.simulated.setToolTip(SIMULATED)
        self.menus.follow()
