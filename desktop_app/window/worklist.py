"""Keeps a row for each stored man, true to his record, the models and the day, or else empty."""

from collections import deque
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.outlook.worklist.process import Apart, Clinic
from desktop_app.outlook.worklist.standing import Facts, Prediction
from desktop_app.outlook.worklist.table import Row, soonest_first
from desktop_app.records.problems import InputError
from desktop_app.records.storage.database import StoreError
from desktop_app.records.storage.snapshot import Snapshot, outside_version, snapshots
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import sentence
from desktop_app.window.tasks import Tasks
from models.language import tr
from models.progress import Progress

_FACTS_AT_ONCE, _PREDICTIONS_AT_ONCE = 250, 4
_MIDNIGHT_CHECK_MS = 60_000
_Found = list[tuple[Row, Facts | Prediction]]


class Worklist(QObject):
    replaced = Signal()  # rows came, went or were emptied
    filled = Signal()  # or the filling stopped, for the reason in `fault`

    def __init__(self, consultation: Consultation, parent: QObject) -> None:
        super().__init__(parent)
        self._consultation, self.record = consultation, consultation.record
        self.clinic = Clinic(consultation.library, date.today())
        self.rows: dict[str, Row] = {}
        self.in_view: Callable[[], list[Row]] = list  # these jump the queue
        self.fault = ""
        self._active = self.busy = False
        self._version = 0
        self._need_facts: deque[Row] = deque()
        self._need_predictions: deque[Row] = deque()
        self._apart, self._tasks = Apart(), Tasks(self)
        self._tasks.finished.connect(self._take)
        self._tasks.failed.connect(self._fail)
        self._midnight = QTimer(self, interval=_MIDNIGHT_CHECK_MS)
        self._midnight.timeout.connect(self._follow_the_clinic)
        self.record.listings_changed.connect(self._read_all)
        self.record.changed.connect(self._read_edited)
        consultation.pathway_changed.connect(self._follow_the_clinic)

    def start(self) -> None:
        """Rows that are still true keep their figures."""
        self._active = True
        self._midnight.start()
        self._follow_the_clinic()
        self._read_all()

    def stop(self) -> None:
        self._active = self.busy = False
        self._midnight.stop()
        self._release()

    def close(self) -> None:
        self._active = False
        self._midnight.stop()
        self._tasks.close()
        self._apart.close()

    def catch_up(self) -> None:
        """With what no signal tells of: a new day, and another program's writing."""
        self._follow_the_clinic()
        try:
            if not self._active or outside_version(self.record.store) == self._version:
                return
        except StoreError:
            pass  # reading reports it
        self._read_all()

    def _release(self) -> None:
        self._tasks.start(lambda _: self._apart.close())  # on the thread that uses the process

    def _follow_the_clinic(self) -> None:
        clinic = Clinic(self._consultation.library, date.today())
        if self._active and clinic != self.clinic:
            self.clinic = clinic
            self._replace({key: Row(row.man) for key, row in self.rows.items()})

    def _read_all(self) -> None:
        if not self._active:
            return
        try:
            self._version, self.fault = outside_version(self.record.store), ""
            men = sorted(snapshots(self.record.store), key=lambda man: (man.name, man.key))
        except StoreError as error:
            self.fault, men = str(error), []
        self._replace({man.key: self._row(man) for man in men})

    def _read_edited(self) -> None:
        """Men are added, renamed, imported and deleted only with `listings_changed`."""
        if not self._active:
            return
        steps = (*self.record.done[-1:], *self.record.undone[-1:])
        keys = {self.record.key, *(key for step in steps for key in step.changes)}
        try:
            men = [man for key in keys if key for man in snapshots(self.record.store, key)]
        except StoreError:
            self._read_all()
            return
        rows = (self._row(man) for man in men)
        if new := {row.man.key: row for row in rows if not self._is_current(row)}:
            self.rows.update(new)
            self._need_facts.extendleft(new.values())
            self._need_predictions.extendleft(new.values())
            self.replaced.emit()
            self._go_on()

    def _row(self, man: Snapshot) -> Row:
        row = self.rows.get(man.key)
        return row if row and row.man == man else Row(man)

    def _is_current(self, row: Row) -> bool:
        return self.rows.get(row.man.key) is row

    def _replace(self, rows: dict[str, Row]) -> None:
        self.rows = rows
        queue = soonest_first(rows.values(), self.clinic.today)
        self._need_facts = deque(row for row in queue if not row.has_facts)
        self._need_predictions = deque(row for row in queue if not row.has_prediction)
        self.replaced.emit()
        self._go_on()

    def _batch(self, queue: deque[Row], lacks: Callable[[Row], bool], size: int) -> list[Row]:
        def wanted(rows: Iterable[Row]) -> list[Row]:
            return [row for row in rows if lacks(row) and self._is_current(row)]

        batch = dict.fromkeys(wanted(self.in_view())[: size // 2])
        while queue and len(batch) < size:
            batch |= dict.fromkeys(wanted([queue.popleft()]))
        return list(batch)

    def _go_on(self) -> None:
        if self.busy or self.fault or not self._active:
            return
        work: Callable[[Snapshot], Facts | Prediction] = self.clinic.facts
        rows = self._batch(self._need_facts, lambda row: not row.has_facts, _FACTS_AT_ONCE)
        if not rows:
            work, queue = self.clinic.prediction, self._need_predictions
            rows = self._batch(queue, lambda row: not row.has_prediction, _PREDICTIONS_AT_ONCE)
        if rows:
            self.busy = True
            self._tasks.start(partial(self._work_out, work, rows))

    def _work_out(
        self, work: Callable[[Snapshot], Facts | Prediction], rows: list[Row], progress: Progress
    ) -> _Found:
        found = self._apart.map(work, [row.man for row in rows], partial(progress, "", 0))
        return list(zip(rows, found, strict=True))

    def _take(self, found: _Found | None) -> None:
        """An answer goes to the row that asked, which is no longer listed if it is out of date."""
        for row, answer in found or ():
            row.take(answer)
        self.busy = False
        self._go_on()
        self.filled.emit()

    def _fail(self, error: Exception) -> None:
        cause = (
            error if isinstance(error, InputError) else tr("it failed ({})", type(error).__name__)
        )
        self.busy, self.fault = (
            False,
            tr("{} Close the worklist and open it again.", sentence(cause)),
        )
        self.filled.emit()
