"""One sort of entry in the open record as a table model, with a last row for a new one."""

from dataclasses import fields
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from desktop_app.drawing import markup
from desktop_app.outlook import palette
from desktop_app.records import columns
from desktop_app.records.columns import Column, EntryLayout
from desktop_app.records.problems import InputError, place_in_words, quoted
from desktop_app.records.reader import build_entry
from desktop_app.records.values import is_blank
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import sentence
from desktop_app.window.theme import shade
from models.language import tr
from models.patient import ENTRY_LISTS, Entry, Patient, PsaResult
from models.timeline import order

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class EntryModel(QAbstractTableModel):
    fault = Signal(str)  # empty once an edit is taken
    dropped = Signal(str)

    def __init__(self, consultation: Consultation, layout: EntryLayout) -> None:
        super().__init__(consultation)
        self.layout = layout
        self.record = consultation.record
        self.entries: tuple[Entry, ...] = ()
        self.edited_row = 0  # where the last edit's row now stands, since rows stay in date order
        self.consultation = consultation
        self._names = ["when", *layout.fields]
        self._draft: dict[str, Any] = {}
        self._held = False
        self._columns = [columns.DATE, *layout.fields.values()]
        self.record.switched.connect(self._switched)
        consultation.as_of_changed.connect(self._follow)

    def column(self, position: int) -> Column:
        return self._columns[position]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries) + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.column(section).label
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            super().flags(index) | Qt.ItemFlag.ItemIsEditable
            if index.isValid()
            else Qt.ItemFlag.NoItemFlags
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, is_new = index.row(), index.row() == len(self.entries)
        if role in (_Role.DisplayRole, _Role.EditRole):
            text = self.column(index.column()).kind.show(
                self._cells(row).get(self._names[index.column()])
            )
            return (
                text
                if text or role == _Role.EditRole or not is_new
                else self._prompt(index.column())
            )
        entry = None if is_new else self.entries[row]
        if role == _Role.ToolTipRole and isinstance(entry, PsaResult) and entry.source:
            return markup.paragraph(
                tr("Written as {}. Source: {}.", quoted(entry.raw), place_in_words(entry.source))
            )
        if role == _Role.ForegroundRole:
            unused = is_new or order(self.entries[row].when) > order(self.consultation.as_of)
            return QColor(shade(palette.FAINT)) if unused else None
        if role == _Role.BackgroundRole and is_new and self._draft:
            return QColor(shade(palette.CAUTION_WASH))
        if (
            role == _Role.FontRole
            and index.column() == 1
            and self._cells(row).get("excluded_reason")
        ):
            struck = QFont()
            struck.setStrikeOut(True)
            return struck
        return None

    def setData(self, index: Index, text: Any, role: int = _Role.EditRole) -> bool:
        self.edited_row = index.row()
        try:
            if text != self.data(index, _Role.EditRole):
                value = self.column(index.column()).kind.parse(text, self.record.typing)
                name = self._names[index.column()]
                typed = {"raw": text, "source": "typed"} if name == "psa" else {}
                self._replace(index.row(), self._cells(index.row()) | {name: value} | typed)
        except InputError as error:
            self._hold(sentence(f"{self.column(index.column()).label}: {error}"))
            return False
        self._hold("")
        return True

    def leave(self) -> None:
        """A row left half typed is on screen but not in the record."""
        if self._draft and not self._held:
            self._hold(tr("The last row is incomplete."))

    def abandon(self) -> None:
        self._set_draft({})
        self._hold("")

    def _hold(self, fault: str) -> None:
        """No outlook is shown while this table has typing that could not be taken."""
        self._held = bool(fault)
        self.fault.emit(fault)
        advice = tr("Mend it, or press Esc in the table.")
        self.consultation.set_fault(self, fault and f"{self.layout.title}. {fault} {advice}")

    def remove(self, rows: set[int]) -> None:
        if len(self.entries) in rows:
            self._set_draft({})
        gone = {entry for row, entry in enumerate(self.entries) if row in rows}
        if patient := self.record.patient:
            self.record.edit(patient.with_entries(e for e in patient.entries() if e not in gone))
        self._hold("")

    def is_optional(self, position: int) -> bool:
        return self._names[position] in self.layout.optional

    def _prompt(self, position: int) -> str:
        if not self._draft:
            return tr("Add…") * (position == 0)
        return "" if self.is_optional(position) else tr("needed")

    def _cells(self, row: int) -> dict[str, Any]:
        if row == len(self.entries):
            return self._draft
        return {
            each.name: getattr(self.entries[row], each.name) for each in fields(self.entries[row])
        }

    def _replace(self, row: int, cells: dict[str, Any]) -> None:
        cells = {name: value for name, value in cells.items() if not is_blank(value)}
        found = {name: value for name, value in cells.items() if name != "when"}
        entry = build_entry(self.layout, cells["when"], found) if "when" in cells else None
        old = self.entries[row] if row < len(self.entries) else None
        patient = self.record.patient
        if entry is None or patient is None:
            if old:
                raise InputError(tr("this cannot be empty; to remove the row, press Delete on it"))
            self._set_draft(cells)
            return
        self.record.edit(patient.with_entries([*(e for e in patient.entries() if e != old), entry]))
        if entry in self.entries:
            self.edited_row = self.entries.index(entry)
            if old is None:
                self._set_draft({})

    def _set_draft(self, cells: dict[str, Any]) -> None:
        self._draft = cells
        self._repaint()

    def _switched(self) -> None:
        self.beginResetModel()  # closes any open editor, so that its text cannot reach the next man
        if self._draft:
            self.dropped.emit(tr("An incomplete row of the last record was not stored."))
        self.entries, self._draft, self._held = (), {}, False
        self.endResetModel()
        self.fault.emit("")

    def _follow(self) -> None:
        patient = self.record.patient or Patient()
        entries = getattr(patient, ENTRY_LISTS[self.layout.entry_type])
        dating = columns.DATE if patient.is_dated else columns.YEARS
        if dating is not self._columns[0]:
            self._columns[0], self._draft = dating, {}
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, 0)
        before, after = len(self.entries), len(entries)
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
            self.entries = entries
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
            self.entries = entries
            self.endRemoveRows()
        self.entries = entries
        self._repaint()

    def _repaint(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.entries), len(self._names) - 1))
