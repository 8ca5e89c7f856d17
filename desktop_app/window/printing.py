"""Sending outlooks to a printer, a PDF file or the clipboard.

Each function returns what to tell the user, or nothing if nothing was sent.
"""

from collections.abc import Sequence

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.drawing.letterhead import NO_LETTERHEAD, Letterhead
from desktop_app.drawing.report import print_reports, save_pdf
from desktop_app.outlook.content import Outlook
from desktop_app.outlook.letter import letter
from desktop_app.window import dialogs
from desktop_app.window.print_preview import PrintPreview


def _printer(letterhead: Letterhead) -> QPrinter:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Prostate Horizon report")
    letterhead.set_up(printer)
    return printer


def send_to_printer(parent: QWidget, outlooks: Sequence[Outlook], letterhead: Letterhead) -> str:
    printer = _printer(letterhead)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    if not dialogs.run(dialog):
        return ""
    try:
        print_reports(printer, outlooks, letterhead)
    except OSError as error:
        dialogs.tell(parent, f"Nothing was printed: {error.strerror}.")
        return ""
    return f"The {'report was' if len(outlooks) == 1 else 'reports were'} sent to the printer."


def print_one(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    return send_to_printer(parent, [outlook], letterhead)


def export_pdf(parent: QWidget, outlook: Outlook, letterhead: Letterhead = NO_LETTERHEAD) -> str:
    path = dialogs.choose_file(parent, "Save the report", "report.pdf", {"PDF": ".pdf"})
    if path is None:
        return ""
    try:
        save_pdf(path, [outlook], letterhead=letterhead)
    except OSError as error:
        dialogs.tell(parent, f"{path.name} was not saved: {error.strerror}.")
        return ""
    return f"Saved {path.name}."


def preview(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    dialog = PrintPreview(parent, _printer(letterhead), outlook, letterhead)
    chosen = {PrintPreview.PRINT: print_one, PrintPreview.SAVE: export_pdf}.get(dialogs.run(dialog))
    return chosen(parent, outlook, letterhead) if chosen else ""


def copy_summary(parent: QWidget, outlook: Outlook, letterhead: Letterhead) -> str:
    QApplication.clipboard().setText(letter(outlook))
    return "The summary is on the clipboard."
