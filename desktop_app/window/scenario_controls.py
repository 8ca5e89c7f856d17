"""The window of the risk after radiotherapy, and the clinician's own starts of hormone therapy."""

from PySide6.QtWidgets import QWidget

from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import DetailField
from desktop_app.window.style import fill_in
from models.language import tr


class ScenarioControls(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self.window_years = DetailField(consultation, "window_years", "3")
        self.start = DetailField(consultation, "hormones_from", tr("date"))
        self.level = DetailField(consultation, "hormones_at_psa", tr("any"))
        self.phoenix = DetailField(consultation, "phoenix_by", tr("date"))
        for field, width in (
            (self.window_years, 44),
            (self.level, 44),
            (self.start, 96),
            (self.phoenix, 96),
        ):
            field.setFixedWidth(width)
        fill_in(
            self,
            (tr("Also start hormone therapy on"), self.start, tr("or at PSA"), self.level, None),
            (tr("Look"), self.window_years, tr("years ahead.   Nadir + 2 by"), self.phoenix, None),
        )
