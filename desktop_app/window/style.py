"""The window's look, and labels that never take users' text for markup."""

from collections.abc import Callable, Sequence
from datetime import date, datetime

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPushButton,
    QSplitter,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

import resources
from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.records.problems import capitalised
from desktop_app.window.theme import DARK, shade
from models.timeline import spell


def apply_style(application: QApplication, dark: bool = False) -> None:
    def colour(light: str) -> QColor:
        return QColor(DARK[light] if dark else light)

    application.setStyle("Fusion")
    application.setApplicationName("Prostate Horizon")
    application.setDesktopFileName("prostate-horizon")
    application.setWindowIcon(QIcon(str(resources.ROOT / "icon.svg")))
    application.setFont(font(13))
    colours = QPalette(colour(palette.PANEL), colour(palette.PANEL))
    role = QPalette.ColorRole
    for light, roles in {
        palette.INK: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        palette.PAPER: (role.Base, role.HighlightedText, role.ToolTipBase),
        palette.ACCENT: (role.Highlight, role.Accent, role.Link),
        palette.FAINT: (role.PlaceholderText,),
    }.items():
        for each in roles:
            colours.setColor(each, colour(light))
    for each in (role.Text, role.WindowText, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, colour(palette.FAINT))
    application.setPalette(colours)
    # Fusion picks its outlines by this, whatever the palette.
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark if dark else Qt.ColorScheme.Light)


def wash(widget: QWidget, colour: str) -> None:
    colours = widget.palette()
    colours.setColor(QPalette.ColorRole.Window, QColor(shade(colour)))
    widget.setPalette(colours)
    widget.setAutoFillBackground(True)


def alarming() -> str:
    return f"color: {shade(palette.ALERT)}; background: {shade(palette.ALERT_WASH)}"


def plain_label(text: str = "", colour: str = "", wrap: bool = True) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if colour:
        colours = label.palette()
        colours.setColor(QPalette.ColorRole.WindowText, QColor(shade(colour)))
        label.setPalette(colours)
    return label


def title_label(text: str = "", pixels: int = 13) -> QLabel:
    label = plain_label(text, wrap=False)
    label.setFont(font(pixels, bold=True))
    return label


def beside(left: QWidget, right: QWidget, left_width: int) -> QWidget:
    splitter = QSplitter(childrenCollapsible=False)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([left_width, 1000])
    return splitter


def above(bar: QWidget, body: QWidget) -> QWidget:
    both = QWidget()
    layout = QVBoxLayout(both)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(bar)
    layout.addWidget(body, 1)
    return both


def row_of(*parts: str | QWidget | None) -> QHBoxLayout:
    """A sentence with fields in its gaps. None takes up the spare width."""
    row = QHBoxLayout()
    for part in parts:
        if part is None:
            row.addStretch()
        else:
            row.addWidget(plain_label(part, wrap=False) if isinstance(part, str) else part)
    return row


def fill_in(parent: QWidget, *rows: Sequence[str | QWidget | None], margin: int = 0) -> None:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(3)
    for parts in rows:
        layout.addLayout(row_of(*parts))


def listed(name: str, header: Sequence[str]) -> QTreeWidget:
    """A list with columns, whose items are plain text."""
    view = QTreeWidget()
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAccessibleName(name)
    view.setHeaderLabels(header)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return view


def with_buttons(body: QWidget, advice: str, *buttons: tuple[str, Callable[[], object]]) -> QWidget:
    page, row = QWidget(), QHBoxLayout()
    row.addStretch()
    for text, handler in buttons:
        button = QPushButton(text, autoDefault=False)
        button.clicked.connect(handler)
        row.addWidget(button)
    layout = QVBoxLayout(page)
    layout.addWidget(plain_label(advice, palette.MUTED))
    layout.addWidget(body, 1)
    layout.addLayout(row)
    return page


def date_width(widget: QWidget) -> int:
    """Room for the locale's longest date, in a field or a cell."""
    days = (spell(date(2028, month, 28)) for month in range(1, 13))
    return max(map(widget.fontMetrics().horizontalAdvance, days)) + 12


def local_time(moment: datetime) -> str:
    here = moment.astimezone()
    return f"{spell(here.date())}, {here:%H:%M}"


def sentence(cause: object, capital: bool = True) -> str:
    text = str(cause).removesuffix(".")
    return f"{capitalised(text) if capital else text}."


class FaultLabel(QLabel):
    """Says why an entry was refused; takes no room while there is nothing to say."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.hide()
        self.setStyleSheet(f"{alarming()}; padding: 3px")

    def say(self, message: str = "") -> None:
        self.setText(message)
        self.setVisible(bool(message))


class Picker(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: Sequence[tuple[object, str]] = ()

    def offer(self, options: Sequence[tuple[object, str]], chosen: object) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for value, text in options:
                self.addItem(text, value)
        self.setCurrentIndex([value for value, _ in options].index(chosen))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change an answer
