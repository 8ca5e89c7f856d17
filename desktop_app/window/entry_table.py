"""A table of entries that takes typing and pasting the way a spreadsheet does."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from desktop_app.records import values
from desktop_app.records.problems import InputError
from desktop_app.records.storage.database import StoreError
from desktop_app.window.entry_model import EntryModel, Index
from desktop_app.window.importer import paste_rows
from desktop_app.window.style import date_width, sentence
from models.language import tr

_Hint = QAbstractItemDelegate.EndEditHint
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PRESS = QEvent.Type.KeyPress


class _TextDelegate(QStyledItemDelegate):
    def __init__(self, table: "EntryTable") -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = self._table.entries.column(index.column())
        editor: QLineEdit | QComboBox
        if column.kind.choices:
            editor = QComboBox(parent, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
            editor.addItems([tr(choice) for choice in column.kind.choices])
        else:
            editor = QLineEdit(parent, frame=False)
        editor.setAccessibleName(column.label)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        line = _line_of(editor)
        if not line.isModified():
            line.setText(index.data(Qt.ItemDataRole.EditRole))
            line.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        editor.setProperty("taken", model.setData(index, _line_of(editor).text()))

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Enter and Tab leave a cell only once its text is taken."""
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == _PRESS else None
        if key == Qt.Key.Key_Escape and editor.property("taken") is False:
            self._table.entries.abandon()
        if not (isinstance(editor, QWidget) and key in (*_ENTER, Qt.Key.Key_Tab)):
            return super().eventFilter(editor, event)
        column = self._table.currentIndex().column()
        self.commitData.emit(editor)
        if editor.property("taken"):
            self.closeEditor.emit(editor, _Hint.NoHint)
            self._table.advance(column)
        return True


def _line_of(editor: QWidget) -> QLineEdit:
    line = editor.lineEdit() if isinstance(editor, QComboBox) else editor
    if not isinstance(line, QLineEdit):
        raise TypeError("every cell is edited as text")
    return line


class EntryTable(QTableView):
    def __init__(self, entries: EntryModel) -> None:
        super().__init__()
        self.setAccessibleName(entries.layout.title)
        self.entries = entries
        self.setModel(entries)
        self.setItemDelegate(_TextDelegate(self))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(92)
        header.resizeSection(0, date_width(self))
        header.setSectionResizeMode(entries.columnCount() - 1, QHeaderView.ResizeMode.Stretch)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, keys, handler in (
            (tr("Paste"), QKeySequence.StandardKey.Paste, self.paste),
            (tr("Delete"), QKeySequence.StandardKey.Delete, self.delete),
        ):
            action = QAction(text, self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
            action.setShortcuts(keys)
            action.triggered.connect(handler)
            self.addAction(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER and self.state() != QTableView.State.EditingState:
            self.edit(self.currentIndex())
        elif event.key() == Qt.Key.Key_Escape:
            self.entries.abandon()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._check_left()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self._check_left()

    def _check_left(self) -> None:
        focused = QApplication.focusWidget()
        if focused and not self.isAncestorOf(focused):
            self.entries.leave()

    def go_to_new_row(self) -> None:
        self.setCurrentIndex(self.entries.index(len(self.entries.entries), 0))

    def advance(self, column: int) -> None:
        """To the row's next cell, or from its end to a new row. Few results need a reason."""
        following = column + 1
        if (
            following < self.entries.columnCount()
            and self.entries.column(following).kind is not values.REASON
        ):
            self.setCurrentIndex(self.entries.index(self.entries.edited_row, following))
        else:
            self.go_to_new_row()

    def delete(self) -> None:
        selected = self.selectedIndexes()
        lone = selected[0] if len(selected) == 1 else None
        if lone and self.entries.is_optional(lone.column()) and self.entries.setData(lone, ""):
            return
        try:
            self.entries.remove({index.row() for index in selected})
        except InputError as error:
            self.entries.fault.emit(sentence(error))

    def paste(self) -> None:
        """One value goes into the current cell. Rows are added, and overwrite nothing."""
        text, entries = QApplication.clipboard().text(), self.entries
        if not any(separator in text.strip() for separator in "\t\n\r;"):
            if text.strip() and self.currentIndex().isValid():
                entries.setData(self.currentIndex(), text)
            return
        header = [entries.column(position).name for position in range(entries.columnCount())]
        try:
            paste_rows(self, entries.consultation, text, header)
        except (InputError, StoreError) as error:
            entries.fault.emit(tr("{} Nothing was pasted.", sentence(error)))
        else:
            entries.fault.emit("")
            self.go_to_new_row()
