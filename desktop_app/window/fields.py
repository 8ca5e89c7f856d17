"""Form fields that use the record's own parsers.

Qt's spin boxes read 4,5 as 45, and its date boxes read 1952 as 2052, so every field is text.
"""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from desktop_app.records.amending import amended, implied
from desktop_app.records.columns import DETAILS
from desktop_app.records.problems import InputError
from desktop_app.records.values import Kind
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import Picker, alarming
from models.language import tr
from models.patient import Patient

_NOBODY = Patient()
_ANSWERS = ((None, tr("unknown")), (False, tr("no")), (True, tr("yes")))


class Field(QLineEdit):
    """Text that cannot be taken stays, in red, and the outlook is withdrawn until it is mended."""

    def __init__(self, consultation: Consultation, label: str) -> None:
        super().__init__()
        self.setAccessibleName(label)
        self.setAcceptDrops(False)  # a dropped file is for the window to import
        self.consultation, self.record = consultation, consultation.record
        self.fault = ""
        self.editingFinished.connect(self.commit)
        self.record.switched.connect(self.revert)

    def kind(self) -> Kind:
        raise NotImplementedError

    def value(self) -> Any:
        raise NotImplementedError

    def take(self, value: Any) -> None:
        raise NotImplementedError

    def commit(self) -> None:
        if not (self.isModified() or self.fault):
            return
        try:
            self.take(self.kind().parse(self.text(), self.record.typing))
        except InputError as error:
            self._set_fault(
                tr("{}: {}. Mend it, or press Esc in the field.", self.accessibleName(), error)
            )
        else:
            self.revert()

    def revert(self) -> None:
        self.setText(self.kind().show(self.value()))
        self.setCursorPosition(0)
        self._set_fault("")

    def follow(self) -> None:
        """Show the stored value, unless the user is in the middle of this field."""
        if not (self.isModified() or self.fault) and self.text() != self.kind().show(self.value()):
            self.revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (self.isModified() or self.fault):
            self.revert()
        elif event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable():
            self.record.undo()
        elif event.matches(QKeySequence.StandardKey.Redo) and not self.isRedoAvailable():
            self.record.redo()
        else:
            super().keyPressEvent(event)

    def _set_fault(self, fault: str) -> None:
        if fault != self.fault:
            self.fault = fault
            self.setStyleSheet(alarming() * bool(fault))
            self.consultation.set_fault(self, fault)


class DetailField(Field):
    def __init__(self, consultation: Consultation, name: str, placeholder: str = "") -> None:
        super().__init__(consultation, DETAILS[name].label)
        self.setObjectName(name)
        self.setPlaceholderText(placeholder)
        self.record.changed.connect(self.follow)
        self.revert()

    def kind(self) -> Kind:
        return DETAILS[self.objectName()].kind

    def value(self) -> Any:
        return getattr(self.record.patient or _NOBODY, self.objectName())

    def take(self, value: Any) -> None:
        if self.record.patient:
            self.record.edit(amended(self.record.patient, self.objectName(), value))


class YesNoField(Picker):
    def __init__(self, consultation: Consultation, name: str) -> None:
        super().__init__(DETAILS[name].label)
        self.setObjectName(name)
        self._record = consultation.record
        self.activated.connect(self._take)
        self._record.changed.connect(self._follow)

    def _take(self, position: int) -> None:
        if patient := self._record.patient:
            self._record.edit(amended(patient, self.objectName(), _ANSWERS[position][0]))

    def _follow(self) -> None:
        self.offer(_ANSWERS, implied(self._record.patient or _NOBODY, self.objectName()))
