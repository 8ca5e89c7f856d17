"""Above the results: what his latest result changed, and what his next one might."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.outlook.change import Change
from desktop_app.outlook.what_if import WhatIf
from desktop_app.records import values
from desktop_app.records.problems import InputError
from desktop_app.window.as_of import WhenField
from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import Field
from desktop_app.window.style import fill_in, plain_label, title_label, wash
from models.pathway import Pathway
from models.patient import Patient, Psa
from models.timeline import order, spell

_HINT = (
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
            raise InputError(f"it must be {spell(self.consultation.as_of)} or later")
        _amend(self.consultation, when=value)


class WhatIfBar(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.sentence = plain_label(colour=palette.ACCENT)
        self.sentence.setFont(font(12))
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.switch = QPushButton("What if…")
        self.switch.setCheckable(True)
        self.psa = _PsaField(consultation, "Supposed PSA")
        self.day = _DayField(consultation, "Supposed date")
        self.psa.setFixedWidth(60)
        self.day.setFixedWidth(105)
        self.biopsy = QCheckBox("and a biopsy were clear")
        self.form = QWidget()
        hint = plain_label(_HINT, palette.CAUTION)
        hint.setFont(font(11))
        question = (title_label("What if"), "his PSA were", self.psa, "on", self.day, self.biopsy)
        fill_in(self.form, (*question, None), (hint,), margin=5)
        wash(self.form, palette.CAUTION_WASH)
        row = QHBoxLayout()
        row.addWidget(self.sentence, 1)
        row.addWidget(self.switch)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 3, 10, 0)
        layout.setSpacing(3)
        layout.addLayout(row)
        layout.addWidget(self.form)
        wash(self, palette.PAPER)

        self.switch.clicked.connect(self.toggle)
        self.biopsy.clicked.connect(lambda clear: _amend(consultation, clear_biopsy=clear))
        consultation.as_of_changed.connect(self._follow)
        consultation.explained.connect(self._explain)

    def toggle(self) -> None:
        self._consultation.suppose(None if self._consultation.what_if else self._proposed())
        if self._consultation.what_if:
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
        self.setVisible(pathway is not Pathway.DIAGNOSIS)
        self.sentence.clear()
        self.switch.setEnabled(bool(what_if or self._proposed()))
        self.switch.setChecked(bool(what_if))
        self.form.setVisible(bool(what_if))
        self.biopsy.setVisible(pathway is Pathway.SURVEILLANCE)
        self.biopsy.setChecked(bool(what_if and what_if.clear_biopsy))
        for field in (self.psa, self.day):
            field.follow() if what_if else field.revert()

    def _explain(self, change: Change | None) -> None:
        if change:
            self.sentence.setText("What if: " * bool(self._consultation.what_if) + change.sentence)
