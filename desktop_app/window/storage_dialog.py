"""Backups, deleted patients, and the folder that holds the records."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from desktop_app.outlook.wording import counted
from desktop_app.records.storage import backups, location
from desktop_app.records.storage.database import StoreError
from desktop_app.records.storage.erasing import erase
from desktop_app.records.storage.store import Listing, Store
from desktop_app.window import dialogs
from desktop_app.window.style import listed, local_time, plain_label, with_buttons
from desktop_app.window.tasks import wait_for
from models.language import filled, in_english, tr


def erase_men(parent: QWidget, store: Store, men: Sequence[Listing]) -> None:
    if unsearched := wait_for(parent, tr("Erasing"), partial(erase, store, men)):
        files = "\n".join(unsearched)
        dialogs.tell(
            parent,
            tr("These damaged files could not be searched. Delete them by hand:\n\n{}", files),
        )


def _men_in(backup: backups.Backup) -> str:
    try:
        return filled("{:,}", backup.patients())
    except StoreError:
        return tr("damaged")


class StorageDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Backups and deleted patients"))
        self.resize(700, 460)
        self._store = store
        self._backups: list[backups.Backup] = []
        self._deleted: list[Listing] = []
        self.backups = listed(tr("Backups"), (tr("Made"), tr("Patients")))
        self.deleted = listed(tr("Deleted patients"), (tr("Name"), tr("ID")))
        self.deleted.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.folder = plain_label()
        self.tabs = QTabWidget()
        for title, body, advice, *buttons in (
            (
                tr("Backups"),
                self.backups,
                tr(
                    "Made every hour while records change, on closing, and before large imports. "
                    "They are on the same disk, so have the clinic's own backup cover this folder "
                    "too."
                ),
                (tr("Back up now"), self._back_up),
                (tr("Restore…"), self._restore),
            ),
            (
                tr("Deleted patients"),
                self.deleted,
                tr("A deleted record is kept until it is erased."),
                (tr("Bring back"), self._bring_back),
                (tr("Erase…"), self._erase),
            ),
            (
                tr("Folder"),
                self.folder,
                tr("Keep the records on a local disk: locks are unreliable on network shares."),
                (tr("Move…"), self._move),
            ),
        ):
            guarded = [(text, partial(self._run, handler)) for text, handler in buttons]
            self.tabs.addTab(with_buttons(body, advice, *guarded), title)
        QVBoxLayout(self).addWidget(self.tabs)
        self._run(lambda _: None)

    def _run(self, action: Callable[[Path], None]) -> None:
        if self._store.path:
            with dialogs.reporting_failure(self):
                action(self._store.path)
        with dialogs.reporting_failure(self):
            self._list()

    def _list(self) -> None:
        path = self._store.path
        self.folder.setText(tr("The records and their backups are in:\n\n{}", path and path.parent))
        self._backups = backups.listed(path) if path else []
        self.backups.clear()
        for backup in self._backups:
            QTreeWidgetItem(self.backups, [local_time(backup.at), _men_in(backup)])
        self.deleted.clear()
        self._deleted = self._store.listings(deleted=True)
        for man in self._deleted:
            QTreeWidgetItem(self.deleted, [man.name or tr("No name"), man.patient_id])

    def _chosen_men(self) -> list[Listing]:
        return [
            self._deleted[index.row()] for index in self.deleted.selectionModel().selectedRows()
        ]

    def _back_up(self, path: Path) -> None:
        wait_for(self, tr("Backing up"), lambda _: backups.back_up(path))

    def _restore(self, path: Path) -> None:
        for index in self.backups.selectionModel().selectedRows():
            backup = self._backups[index.row()]
            question = tr(
                "Go back to the records of {}? Those of now will be kept as another backup.",
                local_time(backup.at),
            )
            if dialogs.ask(self, question, [("yes", tr("Restore"))]):
                self._store.database.close()
                try:
                    backups.restore(path, backup)
                finally:
                    self._store.open()
                with in_english():
                    self._store.note({"": f"Restored the backup of {local_time(backup.at)}."})

    def _bring_back(self, _: Path) -> None:
        for man in self._chosen_men():
            self._store.bring_back(man.key)

    def _erase(self, _: Path) -> None:
        men = self._chosen_men()
        if men and dialogs.ask(
            self,
            tr(
                "Erase {} from the records and from every backup? This cannot be undone.",
                counted(len(men), tr("patient"), tr("patients")),
            ),
            [("yes", tr("Erase"))],
        ):
            erase_men(self, self._store, men)

    def _move(self, _: Path) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Move the records to")):
            wait_for(self, tr("Moving"), lambda _: location.move(self._store, Path(folder)))
