"""The consultation date, and a slider that replays his past visits."""

from bisect import bisect_right
from datetime import date
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from desktop_app.outlook.change import results_of
from desktop_app.records import values
from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import Field
from desktop_app.window.style import fill_in, title_label
from models.language import tr
from models.patient import Patient
from models.timeline import When, order, spell


class WhenField(Field):
    def kind(self) -> values.Kind:
        dated = (self.record.patient or Patient()).is_dated
        return values.CONSULTATION_DATE if dated else values.YEARS


class _AsOfField(WhenField):
    def value(self) -> Any:
        return self.consultation.as_of

    def take(self, value: Any) -> None:
        self.consultation.set_as_of(value)


class AsOfBar(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.field = _AsOfField(consultation, tr("As of"))
        self.today = QPushButton(tr("Today"))
        self.last_visit = QPushButton(tr("Last visit"))
        self.today.setCheckable(True)
        self.last_visit.setCheckable(True)
        self.today.clicked.connect(lambda: self._choose(last_visit=False))
        self.last_visit.clicked.connect(lambda: self._choose(last_visit=True))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(tr("Replay his visits"))
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.valueChanged.connect(self._replay)
        self._visits: list[When] = []
        fill_in(
            self,
            (title_label(tr("As of")), self.field, self.today, self.last_visit),
            (self.slider,),
        )
        consultation.as_of_changed.connect(self._follow)

    def _choose(self, last_visit: bool) -> None:
        self._consultation.set_as_of(None, last_visit)
        self.field.revert()

    def _replay(self, position: int) -> None:
        """The place after his last visit is today."""
        self._consultation.set_as_of(
            self._visits[position] if position < len(self._visits) else None
        )
        self.field.revert()

    def _follow_visits(self) -> None:
        consultation = self._consultation
        patient = consultation.record.patient or Patient()
        start, today = patient.start_of(consultation.pathway), date.today()
        first, last = (order(start) if start else 0), order(today)
        days = {entry.when for entry in results_of(patient, consultation.model)}
        self._visits = sorted((d for d in days if first <= order(d) <= last), key=order)
        places = [*self._visits, *[today] * (patient.is_dated and today not in days)]
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(places) - 1, 0))
            self.slider.setValue(bisect_right(places, order(consultation.as_of), key=order) - 1)
        self.slider.setVisible(len(places) > 1)
        self.slider.setAccessibleDescription(spell(consultation.as_of))

    def _follow(self) -> None:
        consultation = self._consultation
        dated = (consultation.record.patient or Patient()).is_dated
        unchosen = consultation.chosen_as_of is None
        self.field.follow()
        self._follow_visits()
        self.today.setEnabled(dated)
        self.today.setChecked(unchosen and dated and not consultation.follows_last_visit)
        self.last_visit.setChecked(unchosen and not self.today.isChecked())
