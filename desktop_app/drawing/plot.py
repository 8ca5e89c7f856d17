"""A chart description as pyqtgraph items.

Defaults of pyqtgraph that show wrong numbers are avoided: ticks and their labels come from the
description, so nothing is rescaled or prefixed, and axes are painted directly.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from desktop_app.drawing import markup
from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.outlook.chart import Axis, Chart, Label, Layer, Line, Points, Ribbon


def _man() -> QPainterPath:
    """In the unit square around the origin, as pyqtgraph's own symbols are."""
    path = QPainterPath()
    path.addEllipse(QRectF(-0.12, -0.5, 0.24, 0.24))
    right = (
        (0.16, -0.22), (0.23, -0.14), (0.23, 0.14), (0.15, 0.14),
        (0.14, 0.5), (0.03, 0.5), (0, 0.18),
    )  # fmt: skip
    outline = [*right, *((-x, y) for x, y in reversed(right))]
    path.addPolygon(QPolygonF([QPointF(*point) for point in outline]))
    path.closeSubpath()
    return path


_SYMBOLS = {
    "circle": "o", "square": "s", "diamond": "d", "up": "t1", "down": "t", "left": "t3",
    "right": "t2", "star": "star", "plus": "+", "cross": "x", "man": _man(),
}  # fmt: skip
_TEXT_PIXELS = 11
_LABEL_GAP = 6


class _DirectAxis(pg.AxisItem):  # type: ignore[misc]
    """The stock axis replays a picture recorded for the screen, and so misplaces ticks on paper."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(self.style["tickFont"])
        if specs := self.generateDrawSpecs(painter):
            line, ticks, labels = specs
            self.drawPicture(painter, line, ticks, labels[:: self._stride(labels)])

    def _stride(self, labels: list[tuple[QRectF, Any, str]]) -> int:
        """Every how many ticks a label fits, on a narrow chart."""
        if self.orientation != "bottom" or len(labels) < 2:
            return 1
        pitch = abs(labels[1][0].center().x() - labels[0][0].center().x())
        widest = max(box.width() for box, _, _ in labels)
        return math.ceil((widest + _LABEL_GAP) / max(pitch, 1))


class Plot(pg.PlotItem):  # type: ignore[misc]
    def __init__(
        self, dots_per_pixel: float | None = None, shade: Callable[[str], str] = str
    ) -> None:
        """`dots_per_pixel` is given for paper, where pens would otherwise be a few dots wide."""
        axes = {side: _DirectAxis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self._dots_per_pixel = dots_per_pixel
        self._shade = shade
        self._drawn: dict[Layer, QGraphicsItem] = {}
        self._axes: dict[str, Axis] = {}
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setPen(self._pen(palette.RULE, 1))
            axis.setTextPen(shade(palette.INK))
            axis.setStyle(tickFont=font(_TEXT_PIXELS), hideOverlappingLabels=False, tickAlpha=255)
            axis.label.setFont(font(_TEXT_PIXELS))

    def draw(self, chart: Chart) -> None:
        """Layers that are already drawn are kept, so a small change is a small job."""
        self._set_axis("bottom", chart.x)
        self._set_axis("left", chart.y)
        self.layout.setContentsMargins(0, 8 * bool(chart.y.ticks), 10 * bool(chart.x.ticks), 0)
        self.getAxis("left").setWidth(chart.y_axis_width if chart.y.ticks else 0)
        self.getAxis("bottom").setHeight(36 if chart.x.label else 22 if chart.x.ticks else 0)
        self.setRange(
            xRange=(chart.x.low, chart.x.high), yRange=(chart.y.low, chart.y.high), padding=0
        )

        span = (chart.x.low, chart.x.high)
        grid = (Line(span, (y, y), palette.GRID, 1) for y, _ in chart.y.ticks if chart.grid)
        previous, self._drawn = self._drawn, {}
        for depth, layer in enumerate(dict.fromkeys((*grid, *chart.layers))):
            item = previous.pop(layer, None)
            if item is None:
                item = self._item(layer)
                self.vb.addItem(item, ignoreBounds=True)
            item.setZValue(depth)
            self._drawn[layer] = item
        for item in previous.values():
            self.vb.removeItem(item)

    def _set_axis(self, side: str, axis: Axis) -> None:
        if self._axes.get(side) != axis:
            self._axes[side] = axis
            item = self.getAxis(side)
            item.setVisible(bool(axis.ticks))
            item.setTicks([list(axis.ticks)])
            item.setLabel(markup.text(axis.label), color=self._shade(palette.MUTED))

    def _pen(self, colour: str, width: float, dashed: bool = False) -> QPen:
        pen = QPen(QColor(self._shade(colour)), width * (self._dots_per_pixel or 1))
        pen.setCosmetic(True)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([4, 2.5])
        return pen

    def _item(self, layer: Layer) -> QGraphicsItem:
        item: Any
        match layer:
            case Line():
                item = QGraphicsPathItem(pg.arrayToQPath(np.array(layer.x), np.array(layer.y)))
                item.setPen(self._pen(layer.colour, layer.width, layer.dashed))
            case Ribbon():
                outline = (layer.x + layer.x[::-1], layer.upper + layer.lower[::-1])
                item = QGraphicsPathItem(pg.arrayToQPath(*map(np.array, outline)))
                item.setPen(QPen(Qt.PenStyle.NoPen))
                wash = QColor(self._shade(layer.colour))
                wash.setAlphaF(layer.opacity)
                item.setBrush(wash)
            case Points():
                item = pg.ScatterPlotItem(
                    x=layer.x,
                    y=layer.y,
                    symbol=_SYMBOLS[layer.symbol],
                    size=layer.size,
                    pen=self._pen(layer.colour, 0.6 if layer.filled else 1.4),
                    brush=self._shade(layer.colour) if layer.filled else None,
                    antialias=True,
                    useCache=not self._dots_per_pixel,  # bitmaps, so not for paper
                )
                if self._dots_per_pixel:
                    item.setExportMode(True, {"resolutionScale": self._dots_per_pixel})
            case Label():
                item = pg.TextItem(layer.text, self._shade(layer.colour), anchor=layer.anchor)
                item.setFont(font(_TEXT_PIXELS))
                item.setPos(layer.x, layer.y)
        return item  # type: ignore[no-any-return]
