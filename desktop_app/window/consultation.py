"""Keeps an outlook that belongs to the record, date and model on screen, or none."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.outlook.change import latest_change
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.request import Medium, Request
from desktop_app.outlook.what_if import WhatIf
from desktop_app.records.storage.approvals import Library
from desktop_app.window.faults import log
from desktop_app.window.open_record import OpenRecord
from desktop_app.window.worker import Worker
from models.language import tr
from models.model_file import ModelFile
from models.pathway import Pathway
from models.patient import Patient
from models.timeline import When

Engine = Callable[[Patient, ModelFile, When, Request], Outlook]
_NO_PATIENT = tr("Choose a patient, add a new one, or import a table.")
_MIDNIGHT_CHECK_MS = 60_000
_EXPLAIN_AFTER_MS = 30


_SUPPOSING = tr("A “what if” is on screen. Close it first: it is not his real outlook.")


def _failure(error: Exception) -> str:
    log(error)
    return tr("The outlook could not be worked out ({}). His record is safe.", type(error).__name__)


class Consultation(QObject):
    ready = Signal(object)  # an Outlook
    stale = Signal()  # the same man's outlook is being recomputed
    withdrawn = Signal(str)  # there is no outlook, for this reason
    refused = Signal(str)  # nor can there be one to print or copy
    explained = Signal(object)  # the Change that his latest result made, or None
    as_of_changed = Signal()
    pathway_changed = Signal()  # or its model

    def __init__(self, record: OpenRecord, library: Library, engine: Engine) -> None:
        super().__init__(record)
        self.record = record
        self.pathway = Pathway.DIAGNOSIS
        self.library = library
        self.request = Request()
        self.outlook: Outlook | None = None
        self.chosen_as_of: When | None = None
        self.follows_last_visit = False
        self.what_if: WhatIf | None = None
        self._supposed_from: object = None
        self._chosen_models: dict[Pathway, str] = {}
        self._engine = engine
        self._faults: dict[object, str] = {}
        self._today = date.today()
        self._worker, self._sender = Worker(self), Worker(self)
        self._worker.finished.connect(self._arrived)
        self._worker.failed.connect(lambda error: self.withdrawn.emit(_failure(error)))
        self._explainer = Worker(self)
        self._explainer.finished.connect(self.explained)
        self._explainer.failed.connect(log)
        self._sender.finished.connect(lambda deliver: deliver())
        self._sender.failed.connect(lambda error: self.refused.emit(_failure(error)))
        record.switched.connect(self._switched)
        record.changed.connect(self.refresh)
        midnight = QTimer(self, interval=_MIDNIGHT_CHECK_MS)
        midnight.timeout.connect(self._follow_the_calendar)
        midnight.start()

    @property
    def model(self) -> ModelFile:
        return self.library.named((self.library.defaults | self._chosen_models)[self.pathway])

    @property
    def as_of(self) -> When:
        patient = self.record.patient or Patient()
        if (
            self.chosen_as_of is not None
            and isinstance(self.chosen_as_of, date) == patient.is_dated
        ):
            return self.chosen_as_of
        if patient.last_visit is not None and (self.follows_last_visit or not patient.is_dated):
            return patient.last_visit
        return date.today()

    @property
    def fault(self) -> str:
        return next(filter(None, self._faults.values()), "")

    @property
    def obstacle(self) -> str:
        """Why what is on screen cannot be taken for his record."""
        return _SUPPOSING if self.what_if else self.fault

    def set_as_of(self, when: When | None, last_visit: bool = False) -> None:
        self.chosen_as_of, self.follows_last_visit = when, last_visit
        self.refresh()

    def set_pathway(self, pathway: Pathway) -> None:
        self.pathway = pathway
        self.pathway_changed.emit()
        self.refresh()

    def set_library(self, library: Library) -> None:
        self.library, self._chosen_models = library, {}
        self.set_pathway(self.pathway)

    def choose_model(self, name: str) -> None:
        """For this man only."""
        self._chosen_models[self.pathway] = name
        self.refresh()

    def ask(self, **changes: Any) -> None:
        self.request = replace(self.request, **changes)
        self.refresh()

    def suppose(self, what_if: WhatIf | None) -> None:
        self.what_if, self._supposed_from = what_if, self._grounds
        self.refresh()

    @property
    def _grounds(self) -> object:
        """A what-if goes on from these, and ends when they change."""
        patient = self.record.patient or Patient()
        return self.record.key, self.pathway, self.as_of, patient.entries()

    def set_fault(self, field: object, message: str) -> None:
        """While a field shows text that is not in the record, no outlook matches the screen."""
        if self._faults.get(field, "") != message:
            self._faults[field] = message
            self.refresh()

    def send(self, medium: Medium, action: Callable[[Outlook], None]) -> None:
        """Act on the outlook of the inputs now on screen; dropped if they change first."""
        if self.obstacle or self.record.patient is None:
            self.refused.emit(self.obstacle or _NO_PATIENT)
        else:
            job = self._job(self.record.patient, replace(self.request, medium=medium))
            self._sender.submit(lambda: partial(action, job()))

    def refresh(self) -> None:
        self.outlook = None
        self._sender.abandon()
        self._explainer.abandon()
        self._today = date.today()
        if self.what_if and self._supposed_from != self._grounds:
            self.what_if = None
        self.as_of_changed.emit()
        if self.record.patient is None or self.fault:
            self._worker.abandon()
            self.withdrawn.emit(self.fault or _NO_PATIENT)
        else:
            self.stale.emit()
            self._worker.submit(self._job(self.record.patient, self.request))

    def close(self) -> None:
        self.outlook = None
        self._worker.close()
        self._sender.close()
        self._explainer.close()

    def _job(self, patient: Patient, request: Request) -> Callable[[], Outlook]:
        if not (what_if := self.what_if):
            return partial(self._engine, patient, self.model, self.as_of, request)
        supposed, model = what_if.applied(patient, self.as_of), self.model
        job = partial(self._engine, supposed, model, what_if.when, request)
        return lambda: what_if.marked(job(), model.pathway)

    def _switched(self) -> None:
        """Each man starts from the defaults, and only the clinician's favourite view stays."""
        self.chosen_as_of, self.follows_last_visit, self._faults = None, False, {}
        self._chosen_models, self.request = {}, Request(view=self.request.view)
        self.pathway = (self.record.patient or Patient()).latest_pathway or self.pathway
        self.pathway_changed.emit()

    def _follow_the_calendar(self) -> None:
        if self._today != date.today():
            self.refresh()

    def _arrived(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self.ready.emit(outlook)
        # Once the outlook is painted, since both would want the interpreter.
        QTimer.singleShot(_EXPLAIN_AFTER_MS, self, partial(self._explain, outlook))

    def _explain(self, outlook: Outlook) -> None:
        if outlook is self.outlook:
            job = partial(latest_change, outlook.patient, self.model, outlook.as_of, self.request)
            self._explainer.submit(job)
