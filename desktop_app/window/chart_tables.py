"""The tables behind the charts of a window."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QTreeWidgetItem, QVBoxLayout, QWidget

from desktop_app.outlook.chart import Chart
from desktop_app.outlook.chart_table import chart_table
from desktop_app.window import dialogs
from desktop_app.window.chart_view import ChartView
from desktop_app.window.style import Picker, listed, with_buttons
from models.language import tr


class ChartTables(QDialog):
    def __init__(self, parent: QWidget, charts: list[Chart]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Charts as tables"))
        self._tables = [chart_table(chart) for chart in charts]
        self.charts = Picker(tr("Chart"))
        self.charts.offer(list(enumerate(chart.title for chart in charts)), 0)
        self.rows = listed(tr("Figures of the chart"), ())
        self.charts.currentIndexChanged.connect(self._show)
        layout = QVBoxLayout(self)
        layout.addWidget(self.charts)
        layout.addWidget(with_buttons(self.rows, "", (tr("&Close"), self.accept)))
        self._show(0)
        self.resize(720, 560)

    def _show(self, position: int) -> None:
        table = self._tables[position]
        self.rows.clear()
        self.rows.setColumnCount(len(table.header))
        self.rows.setHeaderLabels(table.header)
        self.rows.addTopLevelItems([QTreeWidgetItem(list(row)) for row in table.rows])


def show_chart_tables(window: QWidget, painted: Sequence[Chart] = ()) -> None:
    views = (v for v in window.findChildren(ChartView) if v.isVisible() and v.window() is window)
    placed = sorted(views, key=lambda v: (v.mapTo(window, v.rect().topLeft()).y(), v.x()))
    if charts := [c for c in (*painted, *(view.chart for view in placed)) if c and c.title]:
        dialogs.run(ChartTables(window, charts))
    else:
        dialogs.tell(window, tr("There is no chart on screen."), warning=False)
