"""What the File menu does to the clinic's records as a whole."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_app.drawing.letterhead import letterhead_of
from desktop_app.outlook.wording import counted, identity
from desktop_app.records.source import Source
from desktop_app.records.sources.files import FORMATS
from desktop_app.records.storage import backups
from desktop_app.records.storage.exporting import export
from desktop_app.records.storage.store import Listing, Store
from desktop_app.window import dialogs, importer
from desktop_app.window.history_dialog import HistoryDialog
from desktop_app.window.open_record import OpenRecord
from desktop_app.window.storage_dialog import StorageDialog, erase_men
from desktop_app.window.tasks import wait_for
from desktop_app.window.worker import Worker
from models.language import tr

_BACKUP_CHECK_MS = 600_000
_FIRST_BACKUP_CHECK_MS = 3000  # after the window is usable


class RecordActions(QObject):
    said = Signal(str)

    def __init__(self, window: QWidget, record: OpenRecord, clinic: Store) -> None:
        super().__init__(window)
        self._window, self._record, self._clinic = window, record, clinic
        self._backups = Worker(self)
        self._backups.failed.connect(self._backup_failed)
        self._timer = QTimer(self, interval=_FIRST_BACKUP_CHECK_MS)
        self._timer.timeout.connect(self.back_up_if_due)
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        self._backups.close()

    def back_up_if_due(self) -> None:
        self._timer.setInterval(_BACKUP_CHECK_MS)
        if self._clinic.path:
            self._backups.submit(partial(backups.back_up_if_due, self._clinic.path))

    def _backup_failed(self, error: Exception) -> None:
        dialogs.tell(self._window, tr("No backup could be made. {}", error))

    def choose_import(self) -> None:
        suffixes = " ".join(f"*.{suffix}" for suffix in FORMATS)
        kinds = ";;".join((tr("Tables and results") + f" ({suffixes})", tr("All files") + " (*)"))
        name, _ = QFileDialog.getOpenFileName(self._window, tr("Import patients"), "", kinds)
        if name:
            self._import(Source.of_file(Path(name), self._clinic))

    def sources_in(self, dropped: QMimeData) -> list[Source]:
        if dropped.hasUrls():
            files = [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
            return [Source.of_file(file, self._clinic) for file in files]
        return [Source.of_text(dropped.text(), [], self._clinic)] if dropped.hasText() else []

    def import_all(self, sources: list[Source]) -> None:
        for source in sources:
            self._import(source)

    def _import(self, source: Source) -> None:
        with dialogs.reporting_failure(self._window):
            self.said.emit(importer.import_source(self._window, self._record, source))

    def undo_import(self) -> None:
        self.said.emit(importer.undo_import(self._window, self._record, self._clinic))

    def export(self, everyone: bool) -> None:
        store = self._record.store
        keys = [each.key for each in store.listings()] if everyone else [self._record.key or ""]
        question = tr(
            "Export {}. A pseudonymised export has a code for each man, no names or free text, and "
            "shifted dates.",
            counted(len(keys), tr("patient"), tr("patients")),
        )
        how = dialogs.ask(
            self._window, question, [("whole", tr("With names")), ("coded", tr("Pseudonymised"))]
        )
        kinds = {tr("Excel workbook"): ".xlsx", "CSV": ".csv"}
        if how and (path := dialogs.choose_file(self._window, tr("Export"), "patients", kinds)):
            wait_for(
                self._window, tr("Exporting"), partial(export, store, keys, path, how == "coded")
            )
            self.said.emit(tr("Saved {}.", path.name))

    def delete(self) -> None:
        record = self._record
        if not (record.key and record.patient):
            return
        key, patient, store = record.key, record.patient, record.store
        question = tr(
            "Delete this man's record? A deleted record can be brought back.\n\n{}",
            identity(patient),
        )
        answer = dialogs.ask(
            self._window, question, [("delete", tr("Delete")), ("erase", tr("Erase for good…"))]
        )
        if answer == "erase" and not dialogs.ask(
            self._window,
            tr("Erase him from the records and from every backup? This cannot be undone."),
            [("yes", tr("Erase"))],
        ):
            return
        if answer and record.change({key: (patient, None)}, None) and answer == "erase":
            record.take_up(store, {}, None)
            erase_men(self._window, store, [Listing(key, patient.patient_id, patient.name)])

    def show_history(self, everyone: bool) -> None:
        store, key = self._record.store, None if everyone else self._record.key
        dialogs.run(HistoryDialog(self._window, store, key, letterhead_of(self._clinic)))

    def show_storage(self) -> None:
        dialogs.run(StorageDialog(self._window, self._clinic))
        self._record.take_up(self._record.store, {}, self._record.key)
