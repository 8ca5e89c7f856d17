"""The form for supposing his next visit, and the button that opens it."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.outlook.what_if import WhatIf
from desktop_app.records import values
from desktop_app.records.problems import InputError
from desktop_app.window.as_of import WhenField
from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import Field
from desktop_app.window.style import date_width, fill_in, plain_label, title_label, wash
from models.language import tr
from models.pathway import Pathway
from models.patient import Patient, Psa
from models.timeline import order, spell

_HINT = tr(
    "Or drag up and down in the PSA chart. All below is as of that day, if nothing else happens. "
    "Nothing is stored."
)


def _amend(consultation: Consultation, **changes: Any) -> None:
    if consultation.what_if:
        consultation.suppose(replace(consultation.what_if, **changes))


class _PsaField(Field):
    def kind(self) -> values.Kind:
        return values.PSA

    def value(self) -> Any:
        return self.consultation.what_if and self.consultation.what_if.psa

    def take(self, value: Any) -> None:
        _amend(self.consultation, psa=value)


class _DayField(WhenField):
    def value(self) -> Any:
        return self.consultation.what_if and self.consultation.what_if.when

    def take(self, value: Any) -> None:
        if value is None or order(value) < order(self.consultation.as_of):
            raise InputError(tr("it must be {} or later", spell(self.consultation.as_of)))
        _amend(self.consultation, when=value)


class WhatIfBar(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.switch = QPushButton(tr("What if…"))
        self.switch.setCheckable(True)  # placed by the window
        self.psa = _PsaField(consultation, tr("Supposed PSA"))
        self.day = _DayField(consultation, tr("Supposed date"))
        self.psa.setFixedWidth(60)
        self.day.setFixedWidth(date_width(self))
        self.biopsy = QCheckBox(tr("and a biopsy were clear"))
        hint = plain_label(_HINT, palette.CAUTION)
        hint.setFont(font(11))
        question = (
            title_label(tr("What if")),
            tr("his PSA were"),
            self.psa,
            tr("on"),
            self.day,
            self.biopsy,
        )
        fill_in(self, (*question, None), (hint,), margin=8)
        wash(self, palette.CAUTION_WASH)

        self.switch.clicked.connect(self.toggle)
        self.biopsy.clicked.connect(lambda clear: _amend(consultation, clear_biopsy=clear))
        consultation.as_of_changed.connect(self._follow)

    def toggle(self) -> None:
        self._consultation.suppose(None if self._consultation.what_if else self._proposed())
        if self.psa.isVisible():
            self.psa.setFocus()
            self.psa.selectAll()

    def drag_to(self, psa: float) -> None:
        """To the two or three figures that a laboratory would give."""
        value = round(max(psa, 0.01), 2 if psa < 1 else 1 if psa < 100 else 0)
        what_if = self._consultation.what_if
        if what_if and what_if.psa != Psa(value):
            _amend(self._consultation, psa=Psa(value))
            self.psa.revert()

    def _proposed(self) -> WhatIf | None:
        now = self._consultation
        return WhatIf.proposed(now.record.patient or Patient(), now.pathway, now.as_of)

    def _follow(self) -> None:
        what_if, pathway = self._consultation.what_if, self._consultation.pathway
        self.switch.setVisible(pathway is not Pathway.DIAGNOSIS)
        self.switch.setEnabled(bool(what_if or self._proposed()))
        self.switch.setChecked(bool(what_if))
        self.setVisible(bool(what_if))
        self.biopsy.setVisible(pathway is Pathway.SURVEILLANCE)
        self.biopsy.setChecked(bool(what_if and what_if.clear_biopsy))
        for field in (self.psa, self.day):
            field.follow() if what_if else field.revert()
