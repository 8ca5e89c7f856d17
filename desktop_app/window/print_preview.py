"""The report as it will be printed. Qt's own dialog would print without keeping the report."""

from functools import partial

from PySide6.QtPrintSupport import QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QDialog, QGraphicsView, QVBoxLayout, QWidget

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.drawing.report import print_reports
from desktop_app.outlook.content import Outlook
from desktop_app.window.style import with_buttons
from models.language import tr


class PrintPreview(QDialog):
    PRINT, SAVE = 1, 2

    def __init__(
        self, parent: QWidget, printer: QPrinter, outlook: Outlook, letterhead: Letterhead
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Print preview"))
        self._printer = printer  # the widget does not own it
        self.pages = QPrintPreviewWidget(printer)
        self.pages.paintRequested.connect(lambda paper: print_reports(paper, [outlook], letterhead))
        self.pages.fitToWidth()
        buttons = (
            (tr("&Print…"), partial(self.done, self.PRINT)),
            (tr("Save PD&F…"), partial(self.done, self.SAVE)),
            (tr("&Close"), self.reject),
        )
        advice = tr("Page one is for him. The pages after it are for his clinician.")
        QVBoxLayout(self).addWidget(with_buttons(self.pages, advice * bool(outlook.aid), *buttons))
        for view in self.pages.findChildren(QGraphicsView):
            view.setAccessibleName(tr("Pages of the report"))
            view.setFocus()
        self.resize(900, parent.height() - 40)
