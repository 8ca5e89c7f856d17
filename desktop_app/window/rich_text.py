"""A block of marked-up text on screen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel

from desktop_app.drawing.application import font
from desktop_app.window.theme import shaded_markup

_LEAST_WIDTH = 420


class RichText(QLabel):
    """QLabel lays its text out again for every question about size, so the answers are kept."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setFont(font(12))
        self._heights: dict[int, int] = {}

    def show_markup(self, html: str) -> None:
        if (html := shaded_markup(html)) != self.text():
            self._heights = {}
            self.setText(html)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(_LEAST_WIDTH, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
