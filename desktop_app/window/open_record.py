"""The record on screen. Every edit is stored at once and can be undone."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from desktop_app.records.merge import checked
from desktop_app.records.problems import InputError, quoted
from desktop_app.records.storage.database import StoreError
from desktop_app.records.storage.store import Changes, Store
from desktop_app.records.values import Conventions
from models.language import tr
from models.patient import Patient


@dataclass(frozen=True)
class _Step:
    changes: Changes
    shown_before: str | None
    shown_after: str | None
    gesture: object = None

    def reversed(self) -> "_Step":
        changes = {key: (after, before) for key, (before, after) in self.changes.items()}
        return _Step(changes, self.shown_after, self.shown_before)


class OpenRecord(QObject):
    switched = Signal()  # to another man, or to none
    changed = Signal()  # after a switch too
    listings_changed = Signal()
    store_failed = Signal(str)

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.store = store
        self.key: str | None = None
        self.patient: Patient | None = None
        self._typing = Conventions()
        # Not a QUndoStack: that moves on even when the store refuses the step.
        self.done: list[_Step] = []
        self.undone: list[_Step] = []

    @property
    def typing(self) -> Conventions:
        return self._typing.for_typing()

    @typing.setter
    def typing(self, conventions: Conventions) -> None:
        self._typing = conventions

    def open(self, key: str | None, store: Store | None = None) -> None:
        """Undo ends here, so that it can never alter a man who is not on screen."""
        self.done, self.undone = [], []
        if store and store is not self.store:
            self.store, self.key, self.patient = store, None, None
            self.listings_changed.emit()
        self._show(key, switched=True)

    def edit(self, patient: Patient, gesture: object = None) -> None:
        """Raises InputError for an impossible record. Edits of one gesture undo together."""
        if self.key is None or self.patient is None or patient == self.patient:
            return
        if patient.patient_id and patient.patient_id != self.patient.patient_id:
            wanted = patient.patient_id.casefold()
            if any(
                x.patient_id.casefold() == wanted and x.key != self.key
                for x in self.store.listings()
            ):
                raise InputError(tr("another patient has the ID {}", quoted(patient.patient_id)))
        self.change({self.key: (self.patient, checked(patient))}, self.key, gesture)

    def change(self, changes: Changes, show: str | None, gesture: object = None) -> bool:
        """Store changes to any men as one step, then show one of them."""
        step = _Step(changes, self.key, show, gesture)
        if not self._store(step):
            return False
        if gesture and self.done and self.done[-1].gesture is gesture:
            earlier = self.done.pop().changes
            joined = {key: (earlier[key][0], after) for key, (_, after) in changes.items()}
            self.done.append(_Step(joined, show, show, gesture))
        elif show != self.key:
            self.done = [step]
        else:
            self.done.append(step)
        self.undone = []
        self._announce(step)
        return True

    def take_up(self, store: Store, changes: Changes, show: str | None) -> None:
        """After other work has changed the store; `changes` are those that Ctrl+Z may undo."""
        before = self.key if store is self.store else None
        self.store, self.undone = store, []
        self.done = [_Step(changes, before, show)] if changes else []
        self.listings_changed.emit()
        self._show(show, switched=True)

    def undo(self) -> None:
        self._move(self.done, self.undone)

    def redo(self) -> None:
        self._move(self.undone, self.done)

    def _move(self, source: list[_Step], target: list[_Step]) -> None:
        if source and self._store(step := source[-1].reversed()):
            source.pop()
            target.append(step)
            self._announce(step)

    def _store(self, step: _Step) -> bool:
        try:
            self.store.apply(step.changes)
        except StoreError as error:
            self._show(self.key, switched=True)
            self.store_failed.emit(str(error))
            return False
        return True

    def _announce(self, step: _Step) -> None:
        if any(
            not (before and after)
            or (before.name, before.patient_id) != (after.name, after.patient_id)
            for before, after in step.changes.values()
        ):
            self.listings_changed.emit()
        self._show(step.shown_after, switched=step.shown_after != self.key)

    def _show(self, key: str | None, switched: bool) -> None:
        failure = None
        try:
            self.patient = self.store.load(key) if key else None
        except StoreError as error:
            self.patient, switched, failure = None, True, str(error)
        self.key = key if self.patient else None
        if switched:
            self.switched.emit()
        self.changed.emit()
        if failure:
            self.store_failed.emit(failure)
