"""The window of the risk after radiotherapy, and the clinician's own starts of hormone therapy."""

from PySide6.QtWidgets import QWidget

from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import DetailField
from desktop_app.window.style import date_width, fill_in
from models.language import tr


class ScenarioControls(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self.window_years = DetailField(consultation, "window_years", "3")
        self.start = DetailField(consultation, "hormones_from", tr("date"))
        self.level = DetailField(consultation, "hormones_at_psa", tr("any"))
        self.phoenix = DetailField(consultation, "phoenix_by", tr("date"))
        for field in (self.window_years, self.level):
            field.setFixedWidth(44)
        for field in (self.start, self.phoenix):
            field.setFixedWidth(date_width(self))
        fill_in(
            self,
            (tr("Also start hormone therapy on"), self.start, tr("or at PSA"), self.level, None),
            (
                tr("Look"),
                self.window_years,
                tr("years ahead."),
                tr("Nadir + 2 by"),
                self.phoenix,
                None,
            ),
        )
