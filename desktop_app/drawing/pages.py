"""Blocks of text and charts, flowed onto pages. Lengths are pixels at 96 to the inch."""

import errno
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPagedPaintDevice,
    QPainter,
    QPalette,
    QPen,
    QTextDocument,
)

from desktop_app.drawing import markup
from desktop_app.drawing.application import font
from desktop_app.drawing.plot import Plot
from desktop_app.outlook import palette
from desktop_app.outlook.chart import Chart
from models.language import tr

_GAP = 8
_SMALLEST_SCALE = 0.3


class Block(Protocol):
    """Kept whole on one page."""

    def height(self, width: float) -> float: ...

    def paint(self, painter: QPainter, width: float) -> None: ...


class Text:
    def __init__(self, html: str) -> None:
        self._document = QTextDocument()
        self._document.setDefaultFont(font(12))
        self._document.setDocumentMargin(0)
        self._document.setUseDesignMetrics(True)
        self._document.setHtml(html)

    def height(self, width: float) -> float:
        if self._document.textWidth() != width:
            self._document.setTextWidth(width)
        return 0 if self._document.isEmpty() else self._document.size().height()

    def paint(self, painter: QPainter, width: float) -> None:
        self.height(width)
        context = QAbstractTextDocumentLayout.PaintContext()
        # Not the desktop's text colour, which is white under a dark theme.
        context.palette.setColor(QPalette.ColorRole.Text, QColor(palette.INK))
        self._document.documentLayout().draw(painter, context)


@dataclass(frozen=True)
class Picture:
    chart: Chart
    tall: int

    def height(self, width: float) -> float:
        return self.tall

    def paint(self, painter: QPainter, width: float) -> None:
        area = QRectF(0, 0, int(width), self.tall)
        view = pg.GraphicsView(background=None)
        view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plot = Plot(dots_per_pixel=painter.transform().m11())
        view.setCentralItem(plot)
        view.resize(int(width), self.tall)
        view.show()
        plot.draw(self.chart)
        plot.layout.activate()
        view.scene().prepareForPaint()
        view.scene().render(painter, area, area)
        view.close()


@dataclass(frozen=True)
class Stack:
    blocks: Sequence[Block]
    gap: float = 0

    def height(self, width: float) -> float:
        heights = [height for block in self.blocks if (height := block.height(width))]
        return sum(heights) + self.gap * max(len(heights) - 1, 0)

    def paint(self, painter: QPainter, width: float) -> None:
        painter.save()
        for block in self.blocks:
            if height := block.height(width):
                block.paint(painter, width)
                painter.translate(0, height + self.gap)
        painter.restore()


@dataclass(frozen=True)
class Beside:
    blocks: Sequence[tuple[Block, float]]  # each with its share of the width

    def height(self, width: float) -> float:
        return max(block.height(width * share - _GAP) for block, share in self.blocks)

    def paint(self, painter: QPainter, width: float) -> None:
        painter.save()
        for block, share in self.blocks:
            block.paint(painter, width * share - _GAP)
            painter.translate(width * share, 0)
        painter.restore()


@dataclass(frozen=True)
class Logo:
    """Against the right margin."""

    image: QImage
    tall: float

    def height(self, width: float) -> float:
        return self.tall

    def paint(self, painter: QPainter, width: float) -> None:
        size = QSizeF(self.image.size()).scaled(
            width, self.tall, Qt.AspectRatioMode.KeepAspectRatio
        )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(QPointF(width - size.width(), 0), size), self.image)


@dataclass(frozen=True)
class Ruled:
    """Lines to write on."""

    lines: int
    pitch: int = 26

    def height(self, width: float) -> float:
        return self.lines * self.pitch

    def paint(self, painter: QPainter, width: float) -> None:
        painter.setPen(QPen(QColor(palette.FAINT), 0.5))
        for line in range(1, self.lines + 1):
            painter.drawLine(QLineF(0, line * self.pitch - 1, width, line * self.pitch - 1))


@dataclass(frozen=True)
class Scaled:
    block: Block
    scale: float

    def height(self, width: float) -> float:
        return self.scale * self.block.height(width / self.scale)

    def paint(self, painter: QPainter, width: float) -> None:
        painter.save()
        painter.scale(self.scale, self.scale)
        self.block.paint(painter, width / self.scale)
        painter.restore()


def shrunk(block: Block, width: float, room: float, scale: float = 1) -> Scaled:
    """At the largest scale, from this one down, at which it fits."""
    while (scaled := Scaled(block, scale)).height(width) > room and scale > _SMALLEST_SCALE:
        scale *= 0.97
    return scaled


@dataclass(frozen=True)
class WholePage:
    """Shrunk if it must be. Lines to write on take up the room between its body and its foot."""

    body: Sequence[Block]
    foot: Block

    def within(self, width: float, room: float) -> Block:
        def page(lines: int) -> Block:
            return Stack([*self.body, Ruled(lines), self.foot], _GAP)

        least = shrunk(page(2), width, room)
        spare = max(room - least.height(width), 0) / least.scale
        return Scaled(page(2 + int(spare / Ruled.pitch)), least.scale)


def captioned(chart: Chart, tall: int) -> Block:
    title = Text(markup.paragraph(chart.title, bold=True))
    return Stack([title, Picture(chart, tall), Text(markup.notes([chart.caption]))])


Header = Callable[[int, int], Block]  # the top of a page, from its number and the count


Document = tuple[Sequence[Block | WholePage], Header]


def _paginate(blocks: Sequence[Block | WholePage], width: float, room: float) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, WholePage):
            pages += [[block.within(width, room)], []]
        elif Stack([*pages[-1], block], _GAP).height(width) > room:
            pages.append([block])
        else:
            pages[-1].append(block)
    return [page for page in pages if page]


def print_pages(device: QPagedPaintDevice, documents: Iterable[Document]) -> None:
    painter = QPainter()
    if not painter.begin(device):
        raise OSError(errno.EIO, tr("the printer or file could not be opened"))
    try:
        dots_per_pixel = device.logicalDpiX() / 96
        width, height = device.width() / dots_per_pixel, device.height() / dots_per_pixel
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(dots_per_pixel, dots_per_pixel)
        blank = True
        for blocks, header in documents:
            pages = _paginate(blocks, width, height - header(99, 99).height(width) - _GAP)
            for number, page in enumerate(pages, 1):
                if not blank:
                    device.newPage()
                blank = False
                Stack([header(number, len(pages)), *page], _GAP).paint(painter, width)
    finally:
        finished = painter.end()
    if not finished:
        raise OSError(errno.EIO, tr("the pages could not be written"))
