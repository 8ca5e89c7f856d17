"""The preview of an import. Nothing can be imported while a doubt is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from desktop_app.outlook import palette
from desktop_app.records.problems import InputError, Options, Question
from desktop_app.records.source import Attempt, Source
from desktop_app.records.sources.files import ENCODINGS
from desktop_app.records.storage.database import StoreError
from desktop_app.window.doubts import Doubts
from desktop_app.window.preview import Preview
from desktop_app.window.style import Picker, plain_label, title_label
from desktop_app.window.tasks import ProgressBar, Tasks
from models.language import tr


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, options: Options) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import"))
        self.resize(940, 620)
        self.attempt: Attempt | None = None  # none while the table is being read
        self._source, self._options = source, options
        self.preview, self.doubts, self._bar = Preview(), Doubts(), ProgressBar()
        self.summary, self.left_out = title_label(), plain_label(colour=palette.MUTED)
        self.encoding = Picker(tr("Encoding of the text"))
        self.encoding.offer(
            [(code, tr("Unicode or {}", name)) for code, name in ENCODINGS.answers], "cp1252"
        )
        self.encoding.setToolTip(tr("Change this if the names look wrong"))
        self.encoding.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton(tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        top = QHBoxLayout()
        top.addWidget(
            plain_label(tr("{}, as understood. Grey is not read; red is in doubt.", source.title)),
            1,
        )
        top.addWidget(self.encoding)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.preview, 1)
        for widget in (self.left_out, self.doubts, self.summary, self._bar, buttons):
            layout.addWidget(widget)
        self.doubts.hide()

        self._tasks = Tasks(self)
        self._tasks.progressed.connect(self._bar.show_progress)
        self._tasks.finished.connect(self._show)
        self._tasks.failed.connect(self._failed)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.doubts.answered.connect(self._answer)
        self.preview.named.connect(
            lambda header, name: self._answer(Question("column", (), header), name)
        )
        self.encoding.activated.connect(
            lambda: self._answer(ENCODINGS, self.encoding.currentData())
        )
        self._read()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in an answer takes that answer, and must not also press a button."""
        if event.key() == Qt.Key.Key_Escape or not self.doubts.isAncestorOf(
            self.focusWidget() or self
        ):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._tasks.close()
        super().done(result)

    def _answer(self, question: Question, answer: str) -> None:
        self._options = Options(self._options.answers | {question.key: answer})
        self._read()

    def _read(self) -> None:
        self.attempt = None
        self.import_button.setEnabled(False)
        self.summary.setText(tr("Reading…"))
        self._bar.show()
        self._tasks.start(partial(self._source.attempt, self._options))

    def _failed(self, error: Exception) -> None:
        cause = (
            str(error)
            if isinstance(error, StoreError)
            else tr("it could not be read ({})", type(error).__name__)
        )
        self._show(Attempt(self._options, None, None, [InputError(cause, place=self._source.name)]))

    def _show(self, attempt: Attempt) -> None:
        self.attempt, self._options, reading = attempt, attempt.options, attempt.reading
        self._bar.hide()
        self.preview.show_reading(reading)
        self.doubts.ask(attempt.problems, attempt.options)
        left_out = reading.summary_of_left_out if reading else ""
        self.left_out.setText(tr("Not read: {}.", left_out) * bool(left_out))
        if reading and reading.table.sheet.delimiter and not self._source.into:
            self.encoding.show()
        plan = attempt.plan
        self.summary.setText(
            plan.summary if plan else tr("Nothing can be imported until this is settled.")
        )
        self.import_button.setEnabled(plan is not None)
        self.import_button.setDefault(True)
