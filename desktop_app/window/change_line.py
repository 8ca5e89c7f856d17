"""The sentence that says what his latest result changed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.outlook.change import Change
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import plain_label
from models.language import tr


def change_line(consultation: Consultation) -> QLabel:
    label = plain_label(colour=palette.ACCENT, wrap=False)
    label.setFont(font(12, bold=True))
    label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    label.setMinimumWidth(1)  # a long sentence must not widen the window

    def explain(change: Change | None) -> None:
        if change:
            supposed = consultation.what_if
            label.setText(tr("What if: {}", change.sentence) if supposed else change.sentence)

    consultation.as_of_changed.connect(label.clear)
    consultation.explained.connect(explain)
    return label
