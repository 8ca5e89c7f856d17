"""The window: its parts, and the actions that join them."""

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from desktop_app.outlook import palette
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.letter import letter
from desktop_app.outlook.pathways import SERVICES, outlook_of
from desktop_app.outlook.request import Medium
from desktop_app.outlook.wording import INTENDED_USE, SIMULATED, identity
from desktop_app.records.demonstration import demonstration_store
from desktop_app.records.storage import reports
from desktop_app.records.storage.approvals import library
from desktop_app.records.storage.store import Store, new_key
from desktop_app.records.values import Conventions
from desktop_app.window import dialogs, printing
from desktop_app.window.clinic_setup import ClinicSetup
from desktop_app.window.consultation import Consultation, Engine
from desktop_app.window.open_record import OpenRecord
from desktop_app.window.outlook_panel import OutlookPanel
from desktop_app.window.pathway_bar import PathwayBar
from desktop_app.window.patient_list import CLINIC, DEMONSTRATION, PatientList
from desktop_app.window.record_actions import RecordActions
from desktop_app.window.record_panel import RecordPanel
from desktop_app.window.style import above, beside, plain_label, title_label
from models.pathway import Pathway
from models.patient import Patient

if TYPE_CHECKING:
    from desktop_app.window.workbench_window import WorkbenchWindow

_MESSAGE_MS = 10_000
_Key = QKeySequence.StandardKey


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
        self.pathways = PathwayBar(self.consultation)
        self.records = RecordActions(self, self.record, store)
        self.setAcceptDrops(True)
        self.patients = PatientList(self.record)
        self.inputs = RecordPanel(self.consultation)
        self.results = OutlookPanel(self.consultation)
        self.identity = title_label(pixels=16)
        self.simulated = plain_label(colour=palette.ALERT, wrap=False)
        self._add_actions()
        self._lay_out()

        self.patients.source.activated.connect(self.show_patients)
        self.records.said.connect(self._say)
        self.consultation.refused.connect(self._refuse)
        for table in self.inputs.tables.values():
            table.entries.dropped.connect(self._say, Qt.ConnectionType.QueuedConnection)
        self.record.changed.connect(self._follow)
        self.record.switched.connect(self.statusBar().clearMessage)
        # Queued, since a store can fail in the middle of a cell's edit.
        self.record.store_failed.connect(self._warn, Qt.ConnectionType.QueuedConnection)
        self.record.open(None)

    def _add_actions(self) -> None:
        def add(menu: QMenu, text: str, keys: str | _Key, handler: Callable[[], object]) -> QAction:
            def run() -> None:
                self._finish_typing()
                with dialogs.reporting_failure(self):
                    handler()

            action = menu.addAction(text)
            action.setShortcut(QKeySequence(keys))
            action.triggered.connect(run)
            return action

        file, edit, view, help_ = map(self.menuBar().addMenu, ("&File", "&Edit", "&View", "&Help"))
        self.new_action = add(file, "&New patient", "Ctrl+N", self.new_patient)
        self.import_action = add(file, "&Import…", "Ctrl+O", self.records.choose_import)
        self.undo_import_action = add(file, "Undo the last import…", "", self.records.undo_import)
        self.export_action = add(
            file, "&Export this patient…", "", partial(self.records.export, False)
        )
        self.export_all_action = add(
            file, "Export &all patients…", "", partial(self.records.export, True)
        )
        self.delete_action = add(file, "&Delete patient…", "", self.records.delete)
        file.addSeparator()
        self.print_action = add(
            file, "&Print…", "Ctrl+P", lambda: self._send("paper", printing.send_to_printer)
        )
        self.pdf_action = add(
            file, "Save PD&F…", "Ctrl+S", lambda: self._send("paper", printing.export_pdf)
        )
        file.addSeparator()
        self.storage_action = add(file, "&Backups and deleted patients…", "", self._show_storage)
        self.workbench_action = add(file, "&Workbench…", "Ctrl+B", self.show_workbench)
        add(file, "Clinic &settings…", "", self.set_up_clinic)
        add(file, "&Quit", "Ctrl+Q", self.close)
        self.undo_action = add(edit, "&Undo", _Key.Undo, self.record.undo)
        self.redo_action = add(edit, "&Redo", _Key.Redo, self.record.redo)
        self.redo_action.setShortcuts(_Key.Redo)
        self.copy_action = add(
            edit, "Copy &summary", "F9", lambda: self._send("letter", printing.copy_summary)
        )
        for number, pathway in enumerate(SERVICES, 1):
            add(
                view,
                TITLES[pathway],
                f"Ctrl+{number}",
                partial(self.consultation.set_pathway, pathway),
            )
        view.addSeparator()
        add(view, "&Find patient", "Ctrl+F", self._find)
        add(view, "Add a PSA &result", "Ctrl+R", self._add_result)
        self.history_action = add(
            view, "His &history…", "Ctrl+H", partial(self.records.show_history, False)
        )
        self.audit_action = add(view, "All &changes…", "", partial(self.records.show_history, True))
        self.private_action = add(view, "&Patient view", "F11", self._apply_patient_view)
        self.private_action.setCheckable(True)
        self.private_action.setToolTip("Hide the other patients' names (F11)")
        add(help_, "&About", "", lambda: dialogs.tell(self, INTENDED_USE, warning=False))

    def _lay_out(self) -> None:
        banner = QHBoxLayout()
        banner.setContentsMargins(10, 2, 10, 4)
        banner.setSpacing(6)
        self.identity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        banner.addWidget(self.identity, 1)
        banner.addWidget(self.simulated)
        for action in (
            self.new_action, self.import_action, self.private_action,
            self.copy_action, self.pdf_action, self.print_action,
        ):  # fmt: skip
            button = QToolButton()
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(action)
            banner.addWidget(button)
        top = QWidget()
        top.setLayout(banner)
        work = above(self.pathways, beside(self.inputs, self.results, 395))
        self.setCentralWidget(above(top, beside(self.patients, work, 150)))
        self.resize(1366, 768)

    def set_up_clinic(self) -> None:
        first = self.needs_setup
        dialog = ClinicSetup(self, self.consultation.library, self.record.typing.date_order, first)
        accepted, choices = dialog.exec(), dialog.choices()
        dialog.deleteLater()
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
        self.workbench.show()
        self.workbench.raise_()
        self.workbench.activateWindow()

    def _show_storage(self) -> None:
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
        key = new_key()
        if self.record.change({key: (None, Patient())}, key):
            self.inputs.details.fields["name"].setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._finish_typing()
        self.records.close()
        self.consultation.close()
        if self.workbench:
            self.workbench.shut_down()
        if self._demonstration:
            self._demonstration.close()
        super().closeEvent(event)

    def _finish_typing(self) -> None:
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
        self._finish_typing()
        # Later, since the program that it came from waits until the drop returns.
        sources = self.records.sources_in(event.mimeData())
        QTimer.singleShot(0, self, partial(self.records.import_all, sources))

    def _send(self, medium: Medium, deliver: Callable[[QWidget, Outlook], str]) -> None:
        for table in self.inputs.tables.values():
            table.entries.leave()
        store, key, model = self.record.store, self.record.key, self.consultation.model
        request = asdict(replace(self.consultation.request, medium=medium))

        def delivered(outlook: Outlook) -> None:
            self._say(message := deliver(self, outlook))
            if message and key and medium == "paper":
                kept = (outlook.patient, outlook.as_of, request, outlook.title, outlook.model)
                with dialogs.reporting_failure(self):
                    reports.keep(store, key, reports.Report(*kept, letter(outlook)), model)

        self.consultation.send(medium, delivered)

    def _find(self) -> None:
        self.private_action.setChecked(False)
        self._apply_patient_view()
        self.patients.search.setFocus()
        self.patients.search.selectAll()

    def _add_result(self) -> None:
        if self.consultation.pathway is Pathway.DIAGNOSIS:
            self.consultation.set_pathway(Pathway.SURVEILLANCE)
        self.inputs.psa.setFocus()
        self.inputs.psa.go_to_new_row()

    def _apply_patient_view(self) -> None:
        private = self.private_action.isChecked()
        self.patients.setVisible(not private)
        for action in (self.audit_action, self.storage_action, self.workbench_action):
            action.setEnabled(not private)  # they can name other men
        if self.workbench and private:
            self.workbench.hide()

    def _say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _refuse(self, reason: str) -> None:
        self._warn(f"There is no outlook to print, save or copy.\n\n{reason}")

    def _warn(self, message: str) -> None:
        dialogs.tell(self, message)

    def _follow(self) -> None:
        patient, kept = self.record.patient, self.record.store is self._clinic
        self.patients.source.setCurrentIndex(CLINIC if kept else DEMONSTRATION)
        self.identity.setText(identity(patient) if patient else "")
        marked = patient is not None and patient.simulated
        self.simulated.setText(("Simulated" if kept else "Simulated: edits are not kept") * marked)
        self.simulated.setToolTip(SIMULATED)
        for action in (
            self.delete_action,
            self.export_action,
            self.history_action,
            self.print_action,
            self.pdf_action,
            self.copy_action,
        ):
            action.setEnabled(patient is not None)
        self.undo_action.setEnabled(bool(self.record.done))
        self.redo_action.setEnabled(bool(self.record.undone))
