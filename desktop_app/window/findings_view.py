"""A job's findings on screen."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.outlook import palette
from desktop_app.outlook.content import Charts
from desktop_app.window.chart_view import ChartRow
from desktop_app.window.rich_text import RichText
from desktop_app.workbench.findings import Findings
from models.language import tr


class FindingsView(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAccessibleName(tr("Findings"))

    def say(self, message: str, is_fault: bool = False) -> None:
        self._show([markup.paragraph(message, palette.ALERT if is_fault else palette.MUTED, 14)])

    def show_findings(self, found: Findings) -> None:
        top = markup.paragraph(found.title, size=16, bold=True)
        top += "".join(map(markup.paragraph, found.notes))
        self._show([top, *(p if isinstance(p, Charts) else markup.words(p) for p in found.parts)])

    def _show(self, parts: list[str | Charts]) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(14, 10, 14, 10)
        for part in filter(None, parts):
            if isinstance(part, Charts):
                layout.addWidget(charts := ChartRow())
                charts.show_charts(part, 0)
            else:
                layout.addWidget(text := RichText())
                text.show_markup(part)
        layout.addStretch()
        self.setWidget(page)
