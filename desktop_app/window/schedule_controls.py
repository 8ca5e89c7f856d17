"""The risk threshold, the caps on the automatic schedule, and the clinician's own dates."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import DetailField
from desktop_app.window.style import fill_in
from models.language import tr

_PREFERENCES = ("risk_threshold_percent", "max_delay_months", "max_biopsies", "own_biopsy_dates")
_RESTING_PERCENT = 10


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page past it must not change his threshold


class ScheduleControls(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._record = consultation.record
        self._gesture = object()
        self.threshold, self.max_delay, self.max_biopsies, self.own_dates = (
            DetailField(consultation, name, placeholder)
            for name, placeholder in zip(
                _PREFERENCES,
                (tr("any"), tr("any"), tr("any"), tr("such as 1 Mar 2030; 1 Mar 2032")),
                strict=True,
            )
        )
        for field in (self.threshold, self.max_delay, self.max_biopsies):
            field.setFixedWidth(44)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 50)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName(tr("Risk threshold"))
        self.slider.setMinimumWidth(60)
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderPressed.connect(self._begin_gesture)
        self._record.changed.connect(self._follow)

        fill_in(
            self,
            (
                tr("Risk threshold"),
                self.slider,
                self.threshold,
                "%   ",
                tr("Own dates"),
                self.own_dates,
            ),
            (
                tr("Automatic: a delay of at most"),
                self.max_delay,
                tr("months; at most"),
                self.max_biopsies,
                tr("biopsies"),
                None,
            ),
        )

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _moved(self, percent: int) -> None:
        if patient := self._record.patient:
            self._record.edit(
                replace(patient, risk_threshold_percent=float(percent)), self._gesture
            )
            self.threshold.revert()

    def _follow(self) -> None:
        chosen = self._record.patient and self._record.patient.risk_threshold_percent
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(chosen or _RESTING_PERCENT))
