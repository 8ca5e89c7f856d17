"""The reports of many men, printed or saved in one go."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.drawing.report import save_pdf
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.wording import counted
from desktop_app.outlook.worklist.process import PAPER, Apart, Clinic
from desktop_app.records.problems import InputError
from desktop_app.records.storage.snapshot import Snapshot
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs, printing
from desktop_app.window.tasks import wait_for
from models.language import tr
from models.progress import CancelledError, Progress

_MOST_NAMED = 10


@dataclass(frozen=True)
class Batch:
    store: Store
    clinic: Clinic
    men: Sequence[Snapshot]
    letterhead: Letterhead


class _Watched(list[Outlook]):
    """Shows progress as they are drawn, which only the window's own thread can do."""

    def __init__(self, parent: QWidget, outlooks: Sequence[Outlook]) -> None:
        super().__init__(outlooks)
        self.drawn = 0
        self._dialog = QProgressDialog(
            tr("Drawing the reports"), tr("Cancel"), 0, len(self), parent
        )
        self._dialog.setWindowTitle(tr("Reports"))
        self._dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        self._dialog.reset()  # or it would show itself over the printer's dialog

    def __iter__(self) -> Iterator[Outlook]:
        self._dialog.show()
        for number in range(len(self)):
            self._dialog.setValue(number)
            QApplication.processEvents()
            if number and self._dialog.wasCanceled():  # any sooner would print a blank page
                raise CancelledError
            yield self[number]
            self.drawn = number + 1

    def close(self) -> None:
        self._dialog.reset()
        self._dialog.deleteLater()


def _work_out(batch: Batch, progress: Progress) -> list[Outlook | None]:
    found = []
    with closing(Apart()) as apart:
        for done, man in enumerate(batch.men):
            poll = partial(progress, tr("Working out the reports"), done / len(batch.men))
            poll()
            found += apart.map(batch.clinic.report, [man], poll)
    return found


def _prepare(parent: QWidget, batch: Batch) -> tuple[dict[str, Outlook], str]:
    """The reports by key, and a warning that names whoever has none."""
    found = wait_for(parent, tr("Reports"), partial(_work_out, batch))
    pairs = list(zip(batch.men, found, strict=True))
    ready = {man.key: outlook for man, outlook in pairs if outlook}
    if not ready:
        raise InputError(tr("none of the reports could be worked out; open each man to see why"))
    missed = [f"{man.name} {man.patient_id}".strip() for man, outlook in pairs if not outlook]
    names = ", ".join(missed[:_MOST_NAMED]) + tr(" and others") * (len(missed) > _MOST_NAMED)
    return ready, tr("\n\nNo report could be worked out for {}.", names) * bool(missed)


def _keep(parent: QWidget, batch: Batch, sent: Sequence[tuple[str, Outlook]]) -> None:
    def keep(_: Progress) -> None:  # past cancelling, since they have gone out
        for key, outlook in sent:
            printing.keep_report(
                batch.store, key, outlook, PAPER, batch.clinic.model(outlook.patient)
            )

    with dialogs.reporting_failure(parent):
        wait_for(parent, tr("Keeping the reports"), keep)


def save_reports(parent: QWidget, batch: Batch) -> str:
    """Like its neighbour, returns what to tell the user, or nothing if nothing was sent."""
    path = dialogs.choose_file(parent, tr("Save the reports"), "reports.pdf", {tr("PDF"): ".pdf"})
    if path is None:
        return ""
    ready, warning = _prepare(parent, batch)
    with closing(_Watched(parent, list(ready.values()))) as outlooks:
        save_pdf(path, outlooks, letterhead=batch.letterhead)
    _keep(parent, batch, list(ready.items()))
    return tr(
        "Saved {} in {}.{}", counted(len(ready), tr("report"), tr("reports")), path.name, warning
    )


def print_reports(parent: QWidget, batch: Batch) -> str:
    ready, warning = _prepare(parent, batch)
    outlooks = _Watched(parent, list(ready.values()))
    try:
        with closing(outlooks):
            message = printing.send_to_printer(parent, outlooks, batch.letterhead)
    except CancelledError:  # those already drawn have gone to the printer
        message = tr(
            "Stopped after {:,} of {}.",
            outlooks.drawn,
            counted(len(ready), tr("report"), tr("reports")),
        )
    if message:
        _keep(parent, batch, list(ready.items())[: outlooks.drawn])
    return message and message + warning
