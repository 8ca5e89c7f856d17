"""The clinic's name, logo and paper, in the settings."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QWidget

from desktop_app.drawing.letterhead import LONGEST_NAME, PAPERS, Letterhead, read_logo
from desktop_app.window import dialogs
from desktop_app.window.style import Picker, fill_in
from models.language import tr


class LetterheadForm(QWidget):
    def __init__(self, letterhead: Letterhead) -> None:
        super().__init__()
        self._logo = letterhead.logo
        self.clinic = QLineEdit(
            letterhead.clinic, maxLength=LONGEST_NAME, placeholderText=tr("the clinic's name")
        )
        self.clinic.setAccessibleName(tr("The clinic's name"))
        self.logo = QPushButton(autoDefault=False)
        self.logo.clicked.connect(self._change_logo)
        self.paper = Picker(tr("Paper"))
        self.paper.offer([(name, name) for name in PAPERS], letterhead.paper_in_use)
        fill_in(self, (tr("Reports are headed"), self.clinic, self.logo, tr("Paper"), self.paper))
        self._label_logo()

    def chosen(self) -> Letterhead:
        return Letterhead(self.clinic.text().strip(), self._logo, self.paper.currentData())

    def _change_logo(self) -> None:
        if self._logo:
            self._logo = b""
        elif path := QFileDialog.getOpenFileName(
            self, tr("Logo"), "", tr("Pictures (*.png *.jpg *.jpeg)")
        )[0]:
            with dialogs.reporting_failure(self):
                self._logo = read_logo(Path(path))
        self._label_logo()

    def _label_logo(self) -> None:
        self.logo.setText(tr("Remove the logo") if self._logo else tr("Add a logo…"))
