"""The statistician's window. Its jobs run apart, so a consultation can go on beside it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from desktop_app.drawing.report import save_findings
from desktop_app.records.problems import InputError, Options
from desktop_app.records.storage.approvals import library
from desktop_app.records.storage.store import Store
from desktop_app.window import approving, dialogs
from desktop_app.window.chart_tables import show_chart_tables
from desktop_app.window.findings_view import FindingsView
from desktop_app.window.job_form import JobForm
from desktop_app.window.style import above, beside, sentence
from desktop_app.window.tasks import ProgressBar, Tasks, wait_for
from desktop_app.workbench.findings import Findings, save_model
from desktop_app.workbench.job import Job
from desktop_app.workbench.running import run_apart
from desktop_app.workbench.settings import COMMANDS, SETTINGS
from models.language import english, tr
from models.progress import CancelledError

_TABS = {
    "fit": tr("Fit"),
    "recalibrate": tr("Recalibrate"),
    "validate": tr("Validate"),
    "simulate": tr("Simulate"),
}
_INVITATIONS = {
    "fit": tr("Choose a cohort and press Run, to fit a model to it and cross-validate that."),
    "recalibrate": tr(
        "Choose a cohort and a published model, and press Run to give it your own "
        "baseline hazard. It is shown beside the model as it was, and beside a full refit."
    ),
    "validate": tr("Choose a cohort and a model, and press Run to score it."),
    "simulate": tr("Choose a model, and press Run for a cohort of simulated men, or for a study."),
}


def _in_the_forms_words(error: Exception) -> str:
    labels = {setting.flag: tr(setting.label) for setting in SETTINGS}
    text = re.sub(r"^--[\w-]+", lambda flag: labels.get(flag[0], flag[0]), str(error))
    return sentence(text, capital=text.partition(" ")[0].isalpha())  # unless a file's name


class WorkbenchWindow(QWidget):
    models_changed = Signal()

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("Prostate Horizon workbench"))
        self.resize(1280, 700)
        self._store, self._tasks = store, Tasks(self)
        self._job: Job | None = None  # while it runs
        self.found: Findings | None = None
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName(tr("Job"))
        for command in COMMANDS:
            self.tabs.addTab(_TABS[command])
        self.form, self.view, self.bar = JobForm(library(store)), FindingsView(), ProgressBar()
        self.buttons = {
            text: self._button(text, handler)
            for text, handler in (
                (english("Run"), lambda: self._start(self.form.job())),
                (english("Cancel"), self._tasks.cancel),
                (english("Save tables…"), self._save_tables),
                (english("Save PDF…"), self._save_pdf),
                (english("Save model…"), self._save_model),
                (english("Approve…"), self._approve),
                (english("Withdraw a model…"), self._withdraw),
            )
        }
        self.buttons["Run"].setShortcut(QKeySequence("Ctrl+Return"))
        QShortcut(QKeySequence("Ctrl+T"), self, lambda: show_chart_tables(self))
        self._lay_out()
        self.tabs.currentChanged.connect(self._switch)
        self._tasks.progressed.connect(self.bar.show_progress)
        self._tasks.finished.connect(self._finish)
        self._tasks.failed.connect(self._fail)
        self._switch(0)

    def _button(self, text: str, handler: Callable[[], object]) -> QPushButton:
        def pressed() -> None:
            with dialogs.reporting_failure(self):
                handler()

        button = QPushButton(tr(text))
        button.clicked.connect(pressed)
        return button

    def _lay_out(self) -> None:
        settings = QScrollArea(widgetResizable=True)
        settings.setFrameShape(QFrame.Shape.NoFrame)
        settings.setWidget(self.form)
        row = QHBoxLayout()
        row.setContentsMargins(9, 0, 9, 6)
        run, cancel, *others = self.buttons.values()
        row.addWidget(run)
        row.addWidget(cancel)
        row.addWidget(self.bar, 3)
        row.addStretch(1)
        for button in others:
            row.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(above(self.tabs, beside(settings, self.view, 360)), 1)
        layout.addLayout(row)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._tasks.cancel()
        super().closeEvent(event)

    def shut_down(self) -> None:
        self._tasks.close()
        self.close()

    def follow_the_store(self) -> None:
        self.form.set_library(library(self._store))
        self._enable()

    def _switch(self, tab: int) -> None:
        self.form.set_command(command := list(COMMANDS)[tab])
        if self.found is None and self._job is None:
            self.view.say(_INVITATIONS[command])
        self._enable()

    def _enable(self) -> None:
        running, found = self._job is not None, self.found
        has_model = bool(found and found.model)
        states = (not running, running, bool(found), bool(found), has_model, has_model)
        for button, enabled in zip(
            self.buttons.values(), (*states, bool(library(self._store).approved)), strict=True
        ):
            button.setEnabled(enabled)
        self.bar.setVisible(running)

    def _start(self, job: Job) -> None:
        self._job, self.found = job, None
        self.view.say(tr("Working. Consultations can go on meanwhile."))
        self._tasks.start(partial(run_apart, job))
        self._enable()

    def _finish(self, found: Findings) -> None:
        self._job, self.found = None, found
        self.view.show_findings(found)
        self._enable()

    def _fail(self, error: Exception) -> None:
        job, self._job = self._job, None
        self._enable()
        if isinstance(error, CancelledError):
            self.view.say(tr("Cancelled."))
            return
        self.view.say(message := _in_the_forms_words(error), is_fault=True)
        question = error.question if isinstance(error, InputError) else None
        if (
            job
            and question
            and question.answers
            and (answer := dialogs.ask(self, message, question.answers[:6]))
        ):
            self._start(replace(job, options=Options(job.options.answers | {question.key: answer})))

    def _save_tables(self) -> None:
        found, kinds = self.found, {tr("Workbook, with every table"): ".xlsx"}
        if found and not found.visits:
            kinds[tr("CSV, with the main table")] = ".csv"
        if found and (
            path := dialogs.choose_file(self, tr("Save the tables"), "findings.xlsx", kinds)
        ):
            wait_for(self, tr("Saving"), lambda _: found.save_table(path))

    def _save_pdf(self) -> None:
        if self.found and (
            path := dialogs.choose_file(
                self, tr("Save the report"), "findings.pdf", {tr("PDF"): ".pdf"}
            )
        ):
            save_findings(path, self.found)

    def _save_model(self) -> None:
        model = self.found.model if self.found else None
        if model and (
            path := dialogs.choose_file(
                self, tr("Save the model"), f"{model.name}.json", {tr("Model file"): ".json"}
            )
        ):
            save_model(path, model)

    def _approve(self) -> None:
        if (
            self.found
            and self.found.model
            and approving.approve(self, self._store, self.found.model)
        ):
            self.models_changed.emit()

    def _withdraw(self) -> None:
        if approving.withdraw(self, self._store):
            self.models_changed.emit()
