"""The manual, which is shipped with the program."""

from importlib.metadata import version

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextLength
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QVBoxLayout, QWidget

import resources
from desktop_app.outlook.aid import UPKEEP
from desktop_app.outlook.wording import INTENDED_USE
from desktop_app.window import dialogs
from desktop_app.window.style import above, beside
from models.language import tr

MANUAL = resources.ROOT.parent / "docs"
_FIRST_PAGE = "consultation.md"


def show_about(parent: QWidget) -> None:
    paragraphs = (
        tr("Prostate Horizon {}", version("prostate-horizon")),
        INTENDED_USE,
        tr("It works offline, and opens no network connection."),
        UPKEEP,
    )
    dialogs.tell(parent, "\n\n".join(paragraphs), warning=False)


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Prostate Horizon manual"))
        self._pages = sorted(MANUAL.glob("*.md"), key=lambda p: (p.name != _FIRST_PAGE, p.name))
        self.contents = QListWidget()
        self.contents.setAccessibleName(tr("Pages"))
        self.contents.addItems(
            [p.read_text("utf-8").partition("\n")[0].lstrip("# ") for p in self._pages]
        )
        self.search = QLineEdit(placeholderText=tr("Find in this page"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.text = QTextBrowser(openLinks=False, searchPaths=[str(MANUAL)])
        self.text.setTabChangesFocus(True)
        self.text.setAccessibleName(tr("Page"))
        self.text.document().setDocumentMargin(14)
        QVBoxLayout(self).addWidget(beside(self.contents, above(self.search, self.text), 260))
        self.contents.currentRowChanged.connect(self._open)
        self.text.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)
        self.contents.setCurrentRow(0)
        self.resize(1040, 680)

    def _open(self, row: int) -> None:
        self.text.setMarkdown(self._pages[row].read_text("utf-8"))
        document = self.text.document()
        picture = QTextCursor(document)
        while not (picture := document.find("\N{OBJECT REPLACEMENT CHARACTER}", picture)).isNull():
            image = picture.charFormat().toImageFormat()
            image.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            picture.setCharFormat(image)

    def _follow(self, link: QUrl) -> None:
        """Only within the manual, since the app opens no connection."""
        names = [page.name for page in self._pages]
        if link.path() in names:
            self.contents.setCurrentRow(names.index(link.path()))
        block = self.text.document().begin()
        while block.isValid():
            anchor = block.text().lower().replace(" ", "-").replace("'", "").replace(",", "")
            if block.blockFormat().headingLevel() and anchor == link.fragment():
                self.text.moveCursor(QTextCursor.MoveOperation.End)
                self.text.setTextCursor(QTextCursor(block))
            block = block.next()

    def _find(self) -> None:
        if not self.text.find(self.search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.search.text())
