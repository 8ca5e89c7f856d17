"""The choices that a clinic makes once: its cohort, how it types dates, and its letterhead."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.outlook import palette
from desktop_app.outlook.evidence import cohort_table
from desktop_app.outlook.wording import INTENDED_USE
from desktop_app.records import dates
from desktop_app.records.storage.approvals import Library
from desktop_app.window.letterhead_form import LetterheadForm
from desktop_app.window.style import plain_label, title_label
from models.language import tr
from models.model_file import JointModel
from models.pathway import Pathway

_ADVICE = tr(
    "Upgrading is far commoner in some cohorts than in others. Choose the one whose men and biopsy "
    "practice are most like yours; if in doubt, keep PRIAS, on which the model was built. Past a "
    "cohort's horizon there is no number."
)
_KEY = tr(
    "Age, PSA and follow-up are medians, with quartiles. AUC: 0.5 is chance, 1 is perfect. A lower "
    "error is better. The seven cohorts' baseline risks are derived from the figures of Tomer et "
    "al. 2021; the eighth is the authors' own model, which also uses the rectal examination."
)
_ROW_HEIGHT = 28


class ClinicSetup(QDialog):
    def __init__(
        self,
        parent: QWidget,
        library: Library,
        date_order: str | None,
        letterhead: Letterhead,
        first: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Clinic settings"))
        models = [m for m in library.of(Pathway.SURVEILLANCE) if isinstance(m, JointModel)]
        self._models = sorted(models, key=lambda m: (m.is_local, len(m.structure.markers), m.name))
        content = cohort_table(self._models)
        self.table = QTableWidget(len(content.rows), len(content.header))
        self.table.setAccessibleName(content.title)
        self.table.setHorizontalHeaderLabels(content.header)
        for row, cells in enumerate(content.rows):
            for column, text in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(text))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setStretchLastSection(True)
        self.table.setMinimumSize(900, header.sizeHint().height() + _ROW_HEIGHT * len(models) + 4)
        chosen = library.named(library.defaults[Pathway.SURVEILLANCE]).name
        self.table.selectRow([each.name for each in self._models].index(chosen))

        self.date_order = QComboBox()
        for value, label in dates.QUESTION.answers:
            self.date_order.addItem(label, value)
        month_first = QLocale().dateFormat(QLocale.FormatType.ShortFormat).startswith("M")
        proposed = dates.MONTH_FIRST if month_first else dates.DAY_FIRST
        self.date_order.setCurrentIndex(self.date_order.findData(date_order or proposed))
        self.letterhead = LetterheadForm(letterhead)
        self.demonstration = QCheckBox(tr("Show simulated demonstration patients"))
        self.demonstration.setChecked(first)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        form.addRow(tr("We type dates"), self.date_order)
        layout = QVBoxLayout(self)
        layout.addWidget(title_label(tr("Which cohort is most like your clinic?"), 16))
        layout.addWidget(plain_label(_ADVICE))
        layout.addWidget(self.table)
        layout.addWidget(plain_label(_KEY, palette.MUTED))
        layout.addLayout(form)
        layout.addWidget(self.letterhead)
        layout.addWidget(self.demonstration)
        layout.addWidget(plain_label(INTENDED_USE, palette.MUTED))
        layout.addWidget(buttons)
        self.demonstration.setVisible(first)
        self.setMinimumHeight(layout.totalHeightForWidth(self.minimumSizeHint().width()))

    def choices(self) -> dict[str, str]:
        return {
            "surveillance_model": self._models[self.table.currentRow()].name.lower(),
            "date_order": self.date_order.currentData(),
            **self.letterhead.chosen().settings(),
        }
