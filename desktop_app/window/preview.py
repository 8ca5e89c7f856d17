"""A table as it was understood, with the meaning of each column above it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView, QWidget

from desktop_app.outlook import palette
from desktop_app.records import columns
from desktop_app.records.cells import LeftOut
from desktop_app.records.headers import IGNORE
from desktop_app.records.laboratory import Status
from desktop_app.records.problems import InputError
from desktop_app.records.reader import Reading
from desktop_app.window.entry_model import Index
from desktop_app.window.style import Picker
from desktop_app.window.theme import shade
from models.language import tr

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_MEANINGS = ((IGNORE, tr("Not read")), *((column.name, column.label) for column in columns.ALL))
_MOST_PICKERS = 120
_COLUMN_WIDTH = 140


class _Understood(QAbstractTableModel):
    """Its first row is left for the pickers."""

    def __init__(self, parent: QWidget, reading: Reading) -> None:
        super().__init__(parent)
        self.table, self.cells = reading.table, reading.cells
        self.meanings = {position: column for column, position in self.table.positions.items()}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows) + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.headers)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.table.headers[section]
        return self.table.row_in_words(section - 1) if section else tr("read as")

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if index.row() == 0 or role not in (_Role.DisplayRole, _Role.ForegroundRole):
            return None
        text, colour = self._understood(self.table.rows[index.row() - 1], index.column())
        if index.row() - 1 in self.table.skipped:
            colour = palette.FAINT
        return text if role == _Role.DisplayRole else QColor(shade(colour))

    def _understood(self, row: list[str], position: int) -> tuple[str, str]:
        text, column = row[position] if position < len(row) else "", self.meanings.get(position)
        if column is None or self.cells is None:
            return text, palette.FAINT if column is None else palette.INK
        try:
            if self.cells.verdict(row) not in (Status.FINAL, Status.CORRECTED):
                return text, palette.FAINT
            value = self.cells.parsers[column](text)
        except InputError:
            return text, palette.ALERT
        if isinstance(value, LeftOut):
            return text, palette.FAINT
        return (column.kind.show(value) if value is not None else text), palette.INK


class Preview(QTableView):
    named = Signal(str, str)  # a header, and the column that the user says it is

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The table as understood"))
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.pickers: dict[str, Picker] = {}

    def show_reading(self, reading: Reading | None) -> None:
        old, self.pickers = self.model(), {}
        model = _Understood(self, reading) if reading else None
        self.setModel(model)
        if old:
            old.deleteLater()
        if model is None:
            return
        for position, header in enumerate(model.table.headers[:_MOST_PICKERS]):
            picker = self.pickers[header] = Picker(tr("Meaning of {}", header))
            column = model.meanings.get(position)
            picker.offer(_MEANINGS, column.name if column else IGNORE)
            picker.setFixedWidth(_COLUMN_WIDTH)  # or its arrow would lie under the next column
            picker.view().setMinimumWidth(2 * _COLUMN_WIDTH)
            picker.activated.connect(
                lambda row, name=header: self.named.emit(name, _MEANINGS[row][0])
            )
            self.setIndexWidget(model.index(0, position), picker)
