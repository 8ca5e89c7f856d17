"""A man's whole course, as a chart above a table of the same."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidgetItem, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.outlook.chart import Chart
from desktop_app.outlook.timeline import timeline
from desktop_app.outlook.wording import identity
from desktop_app.window.chart_view import ChartView
from desktop_app.window.style import listed, plain_label
from models.language import tr
from models.patient import Patient

_CHART_HEIGHT = 380


class TimelineDialog(QDialog):
    """The table is the keyboard's way round the chart: its current row is ringed."""

    def __init__(self, parent: QWidget, patient: Patient) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Timeline"))  # never his name: task bars show it
        self.setMinimumWidth(1000)  # which the chart's labels count on
        self.resize(1180, 680)
        self._timeline = found = timeline(patient)
        self.view = ChartView()
        self.view.canvas.setFixedHeight(_CHART_HEIGHT)
        self.rows = listed(tr("His record in order of time"), found.table.header)
        for row in found.table.rows:
            item = QTreeWidgetItem(self.rows, list(row))
            item.setToolTip(2, markup.paragraph(row[2]) if row[2] else "")
        self.rows.itemSelectionChanged.connect(self._point)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(identity(patient)))
        layout.addWidget(self.view)
        if found.chart is None:
            layout.addWidget(plain_label(tr("Nothing in his record has a date yet.")))
        layout.addWidget(self.rows, 1)
        layout.addWidget(buttons)
        self._show(found.chart)
        self.rows.setFocus()

    def _point(self) -> None:
        if selected := self.rows.selectedIndexes():
            self._show(self._timeline.pointing_at(selected[0].row()))

    def _show(self, chart: Chart | None) -> None:
        self.view.show_chart(chart)
        self.view.canvas.setAccessibleDescription(tr("The table below lists all that it shows."))
