"""The worklist's window. It fills in apart, so a consultation can go on beside it."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from desktop_app.drawing.letterhead import letterhead_of
from desktop_app.outlook import palette
from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.wording import counted
from desktop_app.outlook.worklist.table import COLUMNS, NEXT_VISIT, Filter, Row, ordered
from desktop_app.records import values
from desktop_app.records.problems import InputError
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs, worklist_printing
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import (
    FaultLabel,
    Picker,
    date_width,
    fill_in,
    plain_label,
    title_label,
)
from desktop_app.window.worklist import Worklist
from desktop_app.window.worklist_view import WorklistView
from models.language import filled, tr
from models.pathway import Pathway
from models.timeline import spell

_REARRANGE_MS = 1000  # rows that moved with every answer could not be read
_PATHWAYS = (None, *Pathway)
_NOTE = tr(
    "Each pathway's risk is of a different thing, so risks are sorted within each pathway. Change "
    "is what his latest results did to the risk, in men per 100. Press Enter on a man for his "
    "ranges and cautions."
)


class WorklistWindow(QWidget):
    chosen = Signal(str)  # the key of a man in the open store

    def __init__(self, parent: QWidget, consultation: Consultation, clinic: Store) -> None:
        """The letterhead is the clinic's, whichever store is open."""
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("Prostate Horizon worklist"))
        self.resize(1366, 700)
        self.worklist = Worklist(consultation, self)
        self._day: date | None = None  # none while what is typed is no date
        self._to_print: list[Row] = []
        self._clinic, self._shut = clinic, False

        self.search = QLineEdit(placeholderText=tr("Search name or ID"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search name or ID"))
        self.pathway, self.sort = Picker(tr("Pathway")), Picker(tr("Sort by"))
        self.pathway.addItems([TITLES[each] if each else tr("All pathways") for each in _PATHWAYS])
        self.overdue, self.due = QCheckBox(tr("&Overdue only")), QCheckBox(tr("Only men &due on"))
        self.day = QLineEdit(placeholderText=tr("tomorrow"))
        self.day.setAccessibleName(tr("Day of the visit"))
        self.day.setFixedWidth(date_width(self))
        self.sort.addItems([column.title for column in COLUMNS])
        self.sort.setCurrentIndex(COLUMNS.index(NEXT_VISIT))
        self.descending = QCheckBox(tr("&Highest first"))
        self.fault, self.view = FaultLabel(), WorklistView()
        self.who, self.summary = title_label(), plain_label()
        self.alerts = plain_label(colour=palette.ALERT)
        self.status, self.printed = plain_label(wrap=False), plain_label(wrap=False)
        self.pdf_button, self.print_button = QPushButton(tr("Save PDF…")), QPushButton(tr("Print…"))
        self._rearrange = QTimer(self, singleShot=True, interval=_REARRANGE_MS)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        top, bottom, detail = QWidget(), QWidget(), QWidget()
        filters = (self.search, self.pathway, self.overdue, self.due, self.day)
        fill_in(top, (*filters, None, tr("Sort by"), self.sort, self.descending))
        fill_in(bottom, (self.status, None, self.printed, self.pdf_button, self.print_button))
        for bar in (top, bottom):
            for row in bar.findChildren(QHBoxLayout):
                row.setSpacing(10)
        self.search.setMinimumWidth(240)
        lines = QVBoxLayout(detail)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(2)
        for label in (self.who, self.summary, self.alerts):
            label.setMinimumWidth(1)  # a long name must not widen the window
            lines.addWidget(label)
        lines.addStretch()
        detail.setMinimumHeight(96)
        layout = QVBoxLayout(self)
        for part in (top, self.fault, self.view, detail, plain_label(_NOTE, palette.MUTED), bottom):
            layout.addWidget(part, int(part is self.view))

    def _connect(self) -> None:
        self.worklist.in_view = self.view.in_view
        self.worklist.replaced.connect(self._arrange)
        self.worklist.filled.connect(self._filled)
        self._rearrange.timeout.connect(self._arrange)
        for signal in (
            self.search.textChanged, self.pathway.currentIndexChanged, self.overdue.toggled,
            self.due.toggled, self.day.textChanged, self.descending.toggled,
        ):  # fmt: skip
            signal.connect(self._arrange)
        self.day.editingFinished.connect(self._day_typed)
        self.sort.currentIndexChanged.connect(self._sort_afresh)
        self.search.returnPressed.connect(self._go_to_the_first)
        self.view.horizontalHeader().sectionClicked.connect(self._header_clicked)
        self.view.selectionModel().currentChanged.connect(self._describe)
        self.view.chosen.connect(self.chosen)
        for button, keys, send in (
            (self.pdf_button, "Ctrl+S", worklist_printing.save_reports),
            (self.print_button, "Ctrl+P", worklist_printing.print_reports),
        ):
            button.setShortcut(QKeySequence(keys))
            button.clicked.connect(partial(self._send, send))
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.close)

    def shut_down(self) -> None:
        self._shut = True
        self.worklist.close()
        self._rearrange.stop()
        self.close()

    def showEvent(self, event: QShowEvent) -> None:
        if not (event.spontaneous() or self._shut):
            self.worklist.start()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not (event.spontaneous() or self._shut):  # minimised, it goes on filling
            self.worklist.stop()
            self._rearrange.stop()
        super().hideEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.worklist.catch_up()
        super().changeEvent(event)

    def _go_to_the_first(self) -> None:
        self.view.setFocus()
        self.view.selectRow(0)

    def _header_clicked(self, column: int) -> None:
        if column == self.sort.currentIndex():
            self.descending.toggle()
        else:
            self.sort.setCurrentIndex(column)

    def _sort_afresh(self, column: int) -> None:
        self.descending.setChecked(COLUMNS[column].highest_first)
        self._arrange()
        self.view.scrollToTop()

    def _filled(self) -> None:
        self.view.refresh_cells()
        self._describe()
        if not self.worklist.busy:
            self._arrange()
        elif not self._rearrange.isActive():
            self._rearrange.start()

    def _day_typed(self) -> None:
        self.day.setModified(False)
        self._arrange()

    def _read_the_day(self) -> str:
        """Gives what is wrong with it, once the typing is done."""
        try:
            typed = values.CONSULTATION_DATE.parse(self.day.text(), self.worklist.record.typing)
        except InputError as error:
            self._day = None
            return "" if self.day.isModified() else f"{self.day.accessibleName()}: {error}."
        self._day = typed or self.worklist.clinic.today + timedelta(days=1)
        return ""

    def _arrange(self) -> None:
        fault, everyone = self._read_the_day(), list(self.worklist.rows.values())
        self.fault.say(self.worklist.fault or fault)
        pathway = _PATHWAYS[self.pathway.currentIndex()]
        wanted = Filter(self.search.text(), pathway, self.overdue.isChecked())
        due = Filter(day=self._day).of(everyone) if self._day else []
        column, descending = self.sort.currentIndex(), self.descending.isChecked()
        rows = ordered(
            wanted.of(due if self.due.isChecked() else everyone), COLUMNS[column], descending
        )
        self.view.show_rows(rows)
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(column, direction)
        self._describe()
        self._count(len(rows), everyone)
        self._offer_reports(due, rows)

    def _count(self, shown: int, everyone: list[Row]) -> None:
        total = counted(len(everyone), tr("man"), tr("men"))
        text = tr("{:,} of {}", shown, total) if shown < len(everyone) else total
        text += tr(", as of {}.", spell(self.worklist.clinic.today))
        if waiting := sum(not row.has_facts for row in everyone):
            text += tr(" Overdue tests still to check: {:,}.", waiting)
        elif waiting := sum(not row.has_prediction for row in everyone):
            text += tr(" Risks still to work out: {:,}.", waiting)
        self.status.setText(text)

    def _offer_reports(self, due: list[Row], shown: list[Row]) -> None:
        """Not before it is known of every man due whether he is alive, and passes the filters."""
        ready = all(row.has_facts for row in due)
        listed = Filter(day=self._day).of(shown) if ready and self._day else []
        self._to_print = [row for row in listed if not row.facts.no_outlook]
        for button in (self.pdf_button, self.print_button):
            button.setEnabled(bool(self._to_print))
        text = (
            tr("{} due on {}", counted(len(due), tr("man"), tr("men")), spell(self._day))
            if self._day
            else ""
        )
        if due and ready:
            text += filled(": {}", counted(len(self._to_print), tr("report"), tr("reports")))
        self.printed.setText(text)

    def _describe(self) -> None:
        row = self.view.current
        self.who.setText(
            " · ".join(filter(None, (row.man.name, row.man.patient_id))) if row else ""
        )
        self.summary.setText(row.summary if row else "")
        self.alerts.setText(" ".join(row.alerts) if row else "")

    def _send(self, send: Callable[[QWidget, worklist_printing.Batch], str]) -> None:
        worklist = self.worklist
        worklist.catch_up()
        self._arrange()
        if not self._to_print:
            dialogs.tell(self, tr("The list has just changed. Check it, and try again."))
            return
        men = [row.man for row in self._to_print]
        with dialogs.reporting_failure(self):
            letterhead = letterhead_of(self._clinic)
            batch = worklist_printing.Batch(worklist.record.store, worklist.clinic, men, letterhead)
            if message := send(self, batch):
                dialogs.tell(self, message, warning=False)
