"""The inputs: details, tables of entries, and the consultation date."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from desktop_app.drawing.application import font
from desktop_app.records import columns
from desktop_app.window.as_of import AsOfBar
from desktop_app.window.consultation import Consultation
from desktop_app.window.details_form import DetailsForm
from desktop_app.window.entry_model import EntryModel
from desktop_app.window.entry_table import EntryTable
from desktop_app.window.style import FaultLabel, title_label
from models.pathway import Pathway


class RecordPanel(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._record = consultation.record
        self.details = DetailsForm(consultation)
        self.tables = {x: EntryTable(EntryModel(consultation, x)) for x in columns.LAYOUTS}
        self.psa = self.tables[columns.PSA_RESULTS]
        self.fault = FaultLabel()
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.tabBar().setFont(font(11))
        for entry_layout, table in self.tables.items():
            table.entries.fault.connect(self.fault.say)
            if table is not self.psa:
                self.tabs.addTab(table, entry_layout.title)
        self.as_of = AsOfBar(consultation)

        self._history = QWidget()
        history = QVBoxLayout(self._history)
        history.setContentsMargins(0, 0, 0, 0)
        history.addWidget(title_label(columns.PSA_RESULTS.title))
        history.addWidget(self.psa, 2)
        history.addWidget(self.fault)
        history.addWidget(self.tabs, 1)
        layout = QVBoxLayout(self)
        layout.addWidget(self.details)
        layout.addWidget(self.details.help, 1)
        layout.addWidget(self._history, 100)
        layout.addWidget(self.as_of)
        layout.addWidget(self.details.next_visit)
        self._consultation = consultation
        consultation.pathway_changed.connect(self._show_pathway)
        self._show_pathway()
        self._switched_since_shown = False
        self._record.switched.connect(self._switched)
        self._record.changed.connect(self._follow)

    def _show_pathway(self) -> None:
        """Diagnosis needs no visits, and its help takes their room."""
        pathway, details = self._consultation.pathway, self.details
        below = details.help if pathway is Pathway.DIAGNOSIS else self._history
        details.help.clear()
        # All hide before any shows, or the window would grow to hold them all.
        for widget in (*details.forms.values(), details.help, self._history):
            if widget not in (details.forms[pathway], below):
                widget.hide()
        details.forms[pathway].show()
        below.show()

    def _switched(self) -> None:
        self._switched_since_shown = True

    def _follow(self) -> None:
        self.setEnabled(self._record.patient is not None)
        for table in self.tables.values():
            if table is not self.psa:
                count, title = len(table.entries.entries), table.entries.layout.title
                self.tabs.setTabText(
                    self.tabs.indexOf(table), f"{title} ({count})" if count else title
                )
            if self._switched_since_shown:
                table.go_to_new_row()
                table.clearSelection()
        self._switched_since_shown = False
