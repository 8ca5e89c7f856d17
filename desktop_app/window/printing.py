"""Sending outlooks to a printer, a PDF file or the clipboard.

Each that sends returns what to tell the user, or nothing if nothing was sent.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.drawing.report import print_reports, save_pdf
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.letter import letter
from desktop_app.outlook.request import Request
from desktop_app.records.storage import reports
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs
from desktop_app.window.print_preview import PrintPreview
from models.language import tr
from models.model_file import ModelFile


def _printer(letterhead: Letterhead, mode: QPrinter.PrinterMode) -> QPrinter:
    printer = QPrinter(mode)
    printer.setDocName(tr("Prostate Horizon report"))
    letterhead.set_up(printer)
    return printer


def send_to_printer(parent: QWidget, outlooks: Sequence[Outlook], letterhead: Letterhead) -> str:
    printer = _printer(letterhead, QPrinter.PrinterMode.HighResolution)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    if not dialogs.run(dialog):
        return ""
    try:
        print_reports(printer, outlooks, letterhead)
    except OSError as error:
        dialogs.tell(parent, tr("Nothing was printed: {}.", error.strerror))
        return ""
    one = len(outlooks) == 1
    return (
        tr("The report was sent to the printer.")
        if one
        else tr("The reports were sent to the printer.")
    )


def print_one(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    return send_to_printer(parent, [outlook], letterhead)


def export_pdf(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    path = dialogs.choose_file(parent, tr("Save the report"), "report.pdf", {tr("PDF"): ".pdf"})
    if path is None:
        return ""
    try:
        save_pdf(path, [outlook], letterhead=letterhead)
    except OSError as error:
        dialogs.tell(parent, tr("{} was not saved: {}.", path.name, error.strerror))
        return ""
    return tr("Saved {}.", path.name)


def preview(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    # The preview does not scale pens back from a printer's dots.
    printer = _printer(letterhead, QPrinter.PrinterMode.ScreenResolution)
    dialog = PrintPreview(parent, printer, outlook, letterhead)
    chosen = {PrintPreview.PRINT: print_one, PrintPreview.SAVE: export_pdf}.get(dialogs.run(dialog))
    return chosen(parent, outlook, letterhead) if chosen else ""


def copy_summary(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    QApplication.clipboard().setText(letter(outlook))
    return tr("The summary is on the clipboard.")


def keep_report(
    store: Store, key: str, outlook: Outlook, request: Request, model: ModelFile
) -> None:
    """All that is needed to make it again."""
    asked = asdict(replace(request, medium="paper"))
    made_from = (outlook.patient, outlook.as_of, asked, outlook.title, outlook.model)
    reports.keep(store, key, reports.Report(*made_from, letter(outlook)), model)
