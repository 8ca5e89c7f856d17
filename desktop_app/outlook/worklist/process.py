"""The worklist's sums, in a process of their own: a thread would slow the consultation."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

from desktop_app.outlook.content import Outlook
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.outlook.worklist.standing import (
    Facts,
    Prediction,
    consultation_date,
    default_model,
    facts_of,
    prediction_of,
)
from desktop_app.records.problems import InputError
from desktop_app.records.storage.approvals import Library
from desktop_app.records.storage.snapshot import Snapshot
from models.language import in_our_language, tr
from models.model_file import ModelFile
from models.pathway import Pathway
from models.patient import Patient

Result = TypeVar("Result")
PAPER = Request("paper")
_POLL_SECONDS = 0.05


def _failure(error: Exception) -> str:
    """Without the error's text, which might quote a record."""
    return tr("His outlook could not be worked out ({}).", type(error).__name__)


@dataclass(frozen=True)
class Clinic:
    """All that a man's row depends on, besides his record. One man's failure is his alone."""

    library: Library
    today: date

    def model(self, patient: Patient) -> ModelFile:
        return default_model(self.library, patient.latest_pathway or Pathway.DIAGNOSIS)

    def facts(self, man: Snapshot) -> Facts:
        try:
            return facts_of(man.patient(), self.library, self.today)
        except Exception as error:
            return Facts(no_outlook=_failure(error))

    def prediction(self, man: Snapshot) -> Prediction:
        try:
            patient = man.patient()
            return prediction_of(patient, self.model(patient), self.today)
        except Exception as error:
            return Prediction(reason=_failure(error))

    def report(self, man: Snapshot) -> Outlook | None:
        try:
            patient = man.patient()
            as_of = consultation_date(patient, self.today)
            return outlook_of(patient, self.model(patient), as_of, PAPER)
        except Exception:
            return None


def _serve(pipe: Connection) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, OSError, KeyboardInterrupt):  # the window has gone
        while True:
            work, men = pipe.recv()
            pipe.send([work(man) for man in men])


class Apart:
    """A process that starts when first needed. For use by one thread at a time."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None

    def map(
        self, work: Callable[[Snapshot], Result], men: Sequence[Snapshot], poll: Callable[[], None]
    ) -> list[Result]:
        """`poll` is called while waiting, and may raise to stop the work."""
        try:
            pipe = self._pipe()
            pipe.send((work, men))
            while not pipe.poll(_POLL_SECONDS):
                poll()
            return cast(list[Result], pipe.recv())
        except (EOFError, OSError):
            self.close()
            raise InputError(tr("the work stopped early, perhaps for lack of memory")) from None
        except BaseException:
            self.close()  # or its answer would be taken for that to the next question
            raise

    def close(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()

    def _pipe(self) -> Connection:
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=in_our_language(_serve), args=(theirs,), daemon=True)
            with closing(theirs):
                process.start()
            self._running = process, ours
        return self._running[1]
