"""A chart on screen, with values read off by hovering, and PSA set by dragging."""

import math
from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolTip, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.drawing.application import font
from desktop_app.drawing.plot import Plot
from desktop_app.outlook import palette
from desktop_app.outlook.chart import Chart, Reading
from desktop_app.outlook.content import Charts
from desktop_app.window.style import plain_label, title_label
from desktop_app.window.theme import shade
from models.language import tr

_REACH_PIXELS = 12
_FARTHEST_DRAG = 1.25  # of the chart's height


class _Canvas(pg.GraphicsView):  # type: ignore[misc]
    pressed = Signal(QPointF)
    dragged = Signal(QPointF)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(self.mapToScene(event.position().toPoint()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(self.mapToScene(event.position().toPoint()))
        else:
            super().mouseMoveEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that the page scrolls


class ChartView(QWidget):
    psa_dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.chart: Chart | None = None
        self._title = title_label()
        self._caption = plain_label(colour=palette.MUTED)
        self._caption.setFont(font(11))
        self.plot = Plot(shade=shade)
        self.canvas = _Canvas(background=shade(palette.PAPER))
        self.canvas.setAntialiasing(True)
        self.canvas.setCentralItem(self.plot)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.pressed.connect(self._grasp)
        self.canvas.dragged.connect(self._drag)
        self._psa_at: Callable[[QPointF], float] | None = None
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in (self._title, self.canvas, self._caption):
            layout.addWidget(widget)
        layout.addStretch()

    def show_chart(self, chart: Chart | None) -> None:
        self.setVisible(chart is not None)
        if chart and chart != self.chart:
            for label, text in ((self._title, chart.title), (self._caption, chart.caption)):
                label.setText(text)
                label.setVisible(bool(text))
            self.canvas.setAccessibleName(chart.title)
            self.canvas.setAccessibleDescription(tr("{} Ctrl+T lists its figures.", chart.caption))
            self.plot.draw(chart)
        self.chart = chart

    def reading_at(self, position: QPointF) -> Reading | None:
        """A mark within reach of a scene position; failing that, the curve above or below it."""
        if self.chart is None or not self.plot.vb.sceneBoundingRect().contains(position):
            return None
        pointer = self.plot.vb.mapSceneToView(position)
        across, up = self.plot.vb.viewPixelSize()

        def distance(reading: Reading) -> float:
            rise = 0 if reading.y is None else (reading.y - pointer.y()) / up
            return math.hypot((reading.x - pointer.x()) / across, rise)

        near = [r for r in self.chart.readings if distance(r) < _REACH_PIXELS * (1 + (r.y is None))]
        return min(near, key=lambda r: (r.y is None, distance(r)), default=None)

    def _grasp(self, position: QPointF) -> None:
        """The scale is that of the first touch, since the axis grows as PSA is dragged up."""
        self._psa_at = None
        if (chart := self.chart) and chart.psa_scale:
            area, span = self.plot.vb.sceneBoundingRect(), chart.y.high - chart.y.low

            def psa_at(point: QPointF) -> float:
                share = min((area.bottom() - point.y()) / area.height(), _FARTHEST_DRAG)
                height = chart.y.low + span * float(share)
                return 10**height if chart.psa_scale == "log" else height

            self._psa_at = psa_at
        self._drag(position)

    def _drag(self, position: QPointF) -> None:
        if self._psa_at:
            self.psa_dragged.emit(self._psa_at(position))

    def _hover(self, position: QPointF) -> None:
        reading = self.reading_at(position) if self.isEnabled() else None
        text = f"<nobr>{markup.text(reading.text)}</nobr>" if reading else ""
        QToolTip.showText(
            self.canvas.mapToGlobal(self.canvas.mapFromScene(position)), text, self.canvas
        )


class ChartRow(QWidget):
    def __init__(self, psa_dragged: Callable[[float], object] | None = None) -> None:
        super().__init__()
        self._psa_dragged = psa_dragged
        self.views: list[ChartView] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def show_charts(self, part: Charts, spare_height: int) -> None:
        while len(self.views) < len(part.charts):
            self.views.append(ChartView())
            self._layout.addWidget(self.views[-1])
            if self._psa_dragged:
                self.views[-1].psa_dragged.connect(self._psa_dragged)
        for position, view in enumerate(self.views):
            view.canvas.setFixedHeight(part.height + spare_height * part.grows)
            shown = position < len(part.charts)
            self._layout.setStretch(position, part.shares[position] if shown else 0)
            view.show_chart(part.charts[position] if shown else None)
