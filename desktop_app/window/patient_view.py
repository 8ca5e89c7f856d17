"""His own page on screen: large type, and one message at a time."""

from datetime import date

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from desktop_app.drawing.application import font
from desktop_app.drawing.pages import shrunk
from desktop_app.drawing.report import message_block
from desktop_app.outlook import palette
from desktop_app.outlook.chart import Chart
from desktop_app.outlook.content import Alert, Charts, Message, Outlook, Prose
from desktop_app.outlook.letter import lines
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import fill_in, plain_label
from models.language import tr
from models.timeline import spell

_NO_NUMBERS = Message(
    tr("Your numbers"), (Prose((tr("We have none to show you. Your doctor will tell you why."),)),)
)
_PAGE_WIDTH = 620  # as on paper, before it is enlarged
_MARGIN = 28


class PatientView(QWidget):
    details_wanted = Signal()

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self.messages: tuple[Message, ...] = ()
        self._consultation = consultation
        self.position = 0
        self.page = QLabel()
        self.page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.back, self.next = QPushButton(tr("Back")), QPushButton(tr("Next"))
        self.details = QPushButton(tr("Show the details"))
        self.count = plain_label(wrap=False)
        for widget in (self.back, self.next, self.count):
            widget.setFont(font(20))
            widget.setMinimumSize(130, 44)
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys turn the page
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        fill_in(
            self, (self.page,), (self.details, None, self.back, self.count, self.next), margin=10
        )
        self.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.setFocusProxy(self.page)

        self.back.clicked.connect(lambda: self.turn(-1))
        self.next.clicked.connect(lambda: self.turn(1))
        self.details.clicked.connect(self.details_wanted)
        consultation.ready.connect(self._take)
        consultation.stale.connect(lambda: self._show(()))
        consultation.withdrawn.connect(lambda: self._show((_NO_NUMBERS,)))
        consultation.pathway_changed.connect(self.rewind)

    @property
    def charts(self) -> list[Chart]:
        parts = (part for message in self.messages for part in message.parts)
        shown = [chart for part in parts if isinstance(part, Charts) for chart in part.charts]
        return shown * self.isVisible()

    def rewind(self) -> None:
        self.position = 0
        self._draw()

    def turn(self, pages: int) -> None:
        self.position = max(min(self.position + pages, len(self.messages) - 1), 0)
        self._draw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Space):
            self.turn(1)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_PageUp):
            self.turn(-1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def _take(self, outlook: Outlook) -> None:
        if outlook.aid is None:
            return self._show((_NO_NUMBERS,))
        sources = Message(tr("Where this comes from"), (Prose((outlook.aid.small_print,)),))
        messages = (*outlook.aid.messages, sources)
        day = self._consultation.as_of
        if isinstance(day, date) and day != date.today():
            other = Alert(tr("This is not as of today."), (tr("It is as of {}.", spell(day)),))
            messages = tuple(Message(each.title, (other, *each.parts)) for each in messages)
        return self._show(messages)

    def _show(self, messages: tuple[Message, ...]) -> None:
        self.messages = messages
        self._draw()

    def _draw(self) -> None:
        self.page.clear()
        if not (self.isVisible() and self.messages):
            return
        self.position = min(self.position, len(self.messages) - 1)
        message = self.messages[self.position]
        self.count.setText(tr("{} of {}", self.position + 1, len(self.messages)))
        self.back.setEnabled(self.position > 0)
        self.next.setEnabled(self.position < len(self.messages) - 1)
        self.page.setAccessibleName(message.title)
        self.page.setAccessibleDescription(" ".join(x for p in message.parts for x in lines(p)))

        picture = QPixmap(self.page.size() * self.devicePixelRatio())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        picture.fill(QColor(palette.PAPER))
        width, room = self.page.width() - 2 * _MARGIN, self.page.height() - 2 * _MARGIN
        block = shrunk(message_block(message), width, room, width / _PAGE_WIDTH)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QPointF(_MARGIN, _MARGIN))
            block.paint(painter, width)
        self.page.setPixmap(picture)
