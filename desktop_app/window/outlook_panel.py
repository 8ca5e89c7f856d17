"""The results: the answer, the pathway's own parts, and the evidence."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar, cast

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.drawing.application import font
from desktop_app.outlook import palette
from desktop_app.outlook.content import Charts, Choices, Controls, Outlook, Part
from desktop_app.outlook.wording import INTENDED_USE
from desktop_app.window.chart_view import ChartRow
from desktop_app.window.choice_row import ChoiceRow
from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import Field
from desktop_app.window.rich_text import RichText
from desktop_app.window.scenario_controls import ScenarioControls
from desktop_app.window.schedule_controls import ScheduleControls
from desktop_app.window.style import plain_label
from desktop_app.window.theme import shade
from models.language import tr

# Most results arrive sooner, and a veil that came and went on every edit would flicker.
_VEIL_AFTER_MS = 100
Widget = TypeVar("Widget", bound=QWidget)


class OutlookPanel(QScrollArea):
    psa_dragged = Signal(float)

    def __init__(self, consultation: Consultation) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(tr("His outlook"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        # Always there, so that the charts do not change width when the content grows.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.shown: Outlook | None = None
        self.message = plain_label(colour=palette.MUTED)
        self.message.setFont(font(15))
        self.answer, self.cautions, self.evidence = RichText(), RichText(), RichText()
        self.controls: dict[str, QWidget] = {
            "schedules": ScheduleControls(consultation),
            "scenarios": ScenarioControls(consultation),
        }
        self._consultation = consultation
        # Widgets are kept from one outlook to the next, so that only what changed is redrawn.
        self._pool: dict[tuple[type, int], QWidget] = {}
        self._order: list[QWidget] = []
        self._page = QWidget()
        self._layout = QVBoxLayout(self._page)
        self._layout.setContentsMargins(14, 10, 14, 10)
        self._layout.addStretch()
        self.setWidget(self._page)
        for widget in (self.answer, self.cautions, self.evidence, *self.controls.values()):
            self._adopt(widget)

        self.veil = QLabel(tr("Updating…"), self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.veil.hide()
        mist = shade(palette.PAPER).replace("#", "#cd")  # four fifths opaque
        self.veil.setStyleSheet(f"background: {mist}; color: {shade(palette.MUTED)}")
        self.veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._veil_timer = QTimer(self, singleShot=True, interval=_VEIL_AFTER_MS)
        self._veil_timer.timeout.connect(self.veil.show)
        consultation.ready.connect(self._show)
        consultation.stale.connect(self._go_stale)
        consultation.withdrawn.connect(self._withdraw)
        consultation.pathway_changed.connect(self._clear)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.veil.setGeometry(self.rect())
        if self.shown and event.size().height() != event.oldSize().height():
            self._fill(self.shown)

    def _adopt(self, widget: QWidget) -> None:
        """Hidden until it has a place in the layout, or it would lie over the page."""
        widget.setParent(self._page)
        widget.hide()

    def _go_stale(self) -> None:
        if not self._veil_timer.isActive():
            self._veil_timer.start()

    def _clear(self) -> None:
        """Hiding the page whole spares laying it out again for the next man."""
        self.shown = None
        self._page.hide()

    def _withdraw(self, reason: str) -> None:
        self.shown = None
        self.message.setText(reason)
        # A control with a fault in it must stay, or it could never be mended.
        faulty = (c for c in self.controls.values() if any(f.fault for f in c.findChildren(Field)))
        self._arrange([self.message, *faulty])

    def _show(self, outlook: Outlook) -> None:
        self.shown = outlook
        self._arrange(self._fill(outlook))

    def _fill(self, outlook: Outlook) -> list[QWidget]:
        self.answer.show_markup(markup.answer(outlook))
        self.cautions.show_markup(markup.cautions(outlook.cautions))
        self.evidence.show_markup(markup.evidence(outlook) + markup.notes([INTENDED_USE]))
        used: Counter[type] = Counter()
        parts = [self._widget(part, used) for part in outlook.parts]
        widgets = (self.answer, self.cautions, *parts, self.evidence)
        return [each for each in widgets if not isinstance(each, RichText) or each.text()]

    def _widget(self, part: Part, used: Counter[type]) -> QWidget:
        def pooled(make: Callable[[], Widget]) -> Widget:
            used[type(part)] += 1
            name = (type(part), used[type(part)])
            if name not in self._pool:
                self._pool[name] = make()
                self._adopt(self._pool[name])
            return cast(Widget, self._pool[name])

        if isinstance(part, Controls):
            return self.controls[part.name]
        if isinstance(part, Charts):
            charts = pooled(lambda: ChartRow(self.psa_dragged.emit))
            charts.show_charts(part, min(max(self.height() - 700, 0), 500) // 4)
            return charts
        if isinstance(part, Choices):
            choices = pooled(lambda: ChoiceRow(self._consultation))
            choices.show_choices(part)
            return choices
        text = pooled(RichText)
        text.show_markup(markup.words(part))
        return text

    def _arrange(self, widgets: list[QWidget]) -> None:
        self._veil_timer.stop()
        self.veil.hide()
        if widgets != self._order:
            for widget in self._order:
                self._layout.removeWidget(widget)
                if widget not in widgets:
                    widget.hide()
            for position, widget in enumerate(widgets):
                self._layout.insertWidget(position, widget)
                widget.show()
            self._order = widgets
        self._page.show()
        # A scroll area does not notice that a page changed while it was hidden.
        QCoreApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))
