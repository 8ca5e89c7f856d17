"""Long work, with its progress shown and a way to stop it."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QVBoxLayout, QWidget

from desktop_app.window.worker import Worker
from models.language import tr
from models.progress import CancelledError, Progress

Result = TypeVar("Result")
_REPORT_EVERY = 0.1  # seconds; more reports would queue up faster than they are drawn


class Tasks(Worker):
    """A worker whose jobs report their progress, and stop at their next report once cancelled."""

    progressed = Signal(str, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cancelled = threading.Event()

    def start(self, job: Callable[[Progress], object]) -> None:
        self.cancel()
        cancelled = self._cancelled = threading.Event()

        due = 0.0

        def progress(what: str, share: float) -> None:
            nonlocal due
            if cancelled.is_set():
                raise CancelledError
            if time.monotonic() >= due:
                self.progressed.emit(what, share)
                due = time.monotonic() + _REPORT_EVERY

        self.submit(lambda: job(progress))

    def cancel(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        self.cancel()
        super().close()


class ProgressBar(QProgressBar):
    def show_progress(self, what: str, share: float) -> None:
        self.setFormat(f"{what}: %p%")
        self.setValue(round(100 * min(share, 1)))


class _Waiting(QDialog):
    """Stays until the job has ended, since a job may finish before it sees a cancellation."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(360)
        self.tasks, bar, cancel = Tasks(self), ProgressBar(), QPushButton(tr("Cancel"))
        cancel.setAutoDefault(False)
        cancel.clicked.connect(self.reject)
        self.tasks.progressed.connect(bar.show_progress)
        self.tasks.finished.connect(self.accept)
        self.tasks.failed.connect(self.accept)
        layout = QVBoxLayout(self)
        layout.addWidget(bar)
        layout.addWidget(cancel)

    def reject(self) -> None:
        self.tasks.cancel()


def wait_for(parent: QWidget, title: str, job: Callable[[Progress], Result]) -> Result:
    """The job's result, or its error, which may be CancelledError."""
    dialog = _Waiting(parent, title)
    results: list[Any] = []
    errors: list[Exception] = []
    dialog.tasks.finished.connect(results.append)
    dialog.tasks.failed.connect(errors.append)
    dialog.tasks.start(job)
    dialog.exec()
    dialog.tasks.close()
    dialog.deleteLater()
    if errors or not results:
        raise errors[0] if errors else CancelledError
    return cast(Result, results[0])
