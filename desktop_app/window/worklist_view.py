"""The worklist's table."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from desktop_app.outlook import palette
from desktop_app.outlook.worklist.table import COLUMNS, WAITING, Row
from desktop_app.window.style import date_width
from desktop_app.window.theme import shade
from models.language import tr

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Looked up once: Qt asks for every role of every cell that it paints.
_DISPLAY = int(Qt.ItemDataRole.DisplayRole)
_COLOUR = int(Qt.ItemDataRole.ForegroundRole)
_ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        column = COLUMNS[section]
        return column.title if role == _DISPLAY else _RIGHT if column.is_number else _LEFT

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        """No tool tips, which would take a name for markup."""
        if role not in (_DISPLAY, _COLOUR, _ALIGNMENT):
            return None
        row, column = self.rows[index.row()], COLUMNS[index.column()]
        if role == _ALIGNMENT:
            return _RIGHT if column.is_number else _LEFT
        text = column.text(row)
        if role == _DISPLAY:
            return text
        if text == WAITING:
            return QColor(shade(palette.MUTED))
        return QColor(shade(palette.ALERT)) if column.is_alert else None


class WorklistView(QTableView):
    chosen = Signal(str)  # a man's key

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Worklist"))
        self._model = _Rows(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        colours = self.palette()
        colours.setColor(colours.ColorRole.AlternateBase, QColor(shade(palette.PANEL)))
        self.setPalette(colours)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setMinimumSectionSize(60)
        day = date_width(self)
        for number, width in enumerate((160, 84, day, 126, 90, 0, 68, 76, day, 110, 110)):
            if width:
                header.resizeSection(number, width)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.doubleClicked.connect(self._choose)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    @property
    def current(self) -> Row | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def in_view(self) -> list[Row]:
        first = max(self.rowAt(0), 0)
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 1
        return self.rows[first : first + count]

    def show_rows(self, rows: list[Row]) -> None:
        """The same man stays selected wherever he moves to, or else nobody is."""
        if rows == self.rows:
            self.refresh_cells()
            return
        current, column = self.current, self.currentIndex().column()
        top = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        if current:
            places = (n for n, row in enumerate(rows) if row.man.key == current.man.key)
            self.setCurrentIndex(self._model.index(next(places, -1), column))
        self.verticalScrollBar().setValue(top)

    def refresh_cells(self) -> None:
        if self.rows:
            last = self._model.index(len(self.rows) - 1, len(COLUMNS) - 1)
            self._model.dataChanged.emit(self._model.index(0, 0), last)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        if row := self.current:
            self.chosen.emit(row.man.key)
