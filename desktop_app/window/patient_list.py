"""The searchable list of patients."""

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView, QVBoxLayout, QWidget

from desktop_app.records.storage.store import Listing
from desktop_app.window.open_record import OpenRecord
from models.language import tr

CLINIC, DEMONSTRATION = range(2)


def _label(listing: Listing) -> str:
    return f"{listing.name or tr('No name')}\n{listing.patient_id or tr('No ID')}"


class PatientList(QWidget):
    def __init__(self, record: OpenRecord) -> None:
        super().__init__()
        self._record = record
        self._all: list[tuple[str, str, Listing]] = []  # what is searched, and what is shown
        self.shown: list[Listing] = []
        self.source = QComboBox()
        self.source.setAccessibleName(tr("Which patients"))
        self.source.addItems([tr("Clinic's patients"), tr("Demonstration")])
        self.search = QLineEdit(placeholderText=tr("Search name or ID"), clearButtonEnabled=True)
        self._labels = QStringListModel(self)  # a model in Python is asked about every row
        self.search.setAccessibleName(self.search.placeholderText())
        self.view = QListView(uniformItemSizes=True, spacing=2)
        self.view.setAccessibleName(tr("Patients"))
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setModel(self._labels)
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(9, 9, 0, 9)
        for widget in (self.source, self.search, self.view):
            layout.addWidget(widget)

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first)
        self.view.selectionModel().selectionChanged.connect(self._open_selected)
        record.listings_changed.connect(self._reload)
        record.switched.connect(self._mark_open)
        self._reload()

    def _reload(self) -> None:
        found = (
            (f"{x.name} {x.patient_id}".casefold(), _label(x), x)
            for x in self._record.store.listings()
        )
        self._all = sorted(found, key=lambda each: each[0])
        self._filter()

    def _filter(self) -> None:
        matches = self._all
        for word in self.search.text().casefold().split():
            matches = [each for each in matches if word in each[0]]
        self.shown = [listing for _, _, listing in matches]
        self._labels.setStringList([label for _, label, _ in matches])
        self._mark_open()

    def _mark_open(self) -> None:
        rows = (row for row, x in enumerate(self.shown) if x.key == self._record.key)
        self.view.setCurrentIndex(self._labels.index(next(rows, -1)))

    def _open_first(self) -> None:
        self.view.setCurrentIndex(self._labels.index(0))

    def _open_selected(self) -> None:
        for index in self.view.selectionModel().selectedIndexes():
            if (key := self.shown[index.row()].key) != self._record.key:
                self._record.open(key)
