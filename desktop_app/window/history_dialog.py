"""Who changed what and when, and the reports that were printed."""

from PySide6.QtWidgets import QDialog, QLineEdit, QTabWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.drawing.letterhead import Letterhead
from desktop_app.outlook.letter import letter
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.records.storage import reports
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs, printing
from desktop_app.window.style import above, listed, local_time, with_buttons
from models.language import english, tr
from models.timeline import spell

_DIFFERS = english(
    "This version of the app words or works out that report differently. It then said:\n\n{}\n\n"
    "Save it as this version makes it, from the same record and model?"
)


class HistoryDialog(QDialog):
    def __init__(
        self, parent: QWidget, store: Store, key: str | None, letterhead: Letterhead
    ) -> None:
        """Of one man, or without a key of everyone."""
        super().__init__(parent)
        self.setWindowTitle(tr("History"))
        self.resize(900, 520)
        self._store, self._key, self._letterhead = store, key, letterhead
        self.search = QLineEdit(placeholderText=tr("Search the changes"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.changes = listed(tr("Changes"), (tr("When"), tr("Who"), tr("Patient"), tr("What")))
        self.changes.setColumnHidden(2, key is not None)
        self.search.textChanged.connect(self._list_changes)
        self.tabs = QTabWidget()
        advice = tr("The newest 500 changes, with the account that made each.")
        self.tabs.addTab(with_buttons(above(self.search, self.changes), advice), tr("Changes"))
        self._kept = reports.kept(store, key) if key else []
        self.reports = listed(
            tr("Reports"), (tr("Printed"), tr("By"), tr("Pathway"), tr("As of"), tr("Model"))
        )
        for each in self._kept:
            report = each.report
            cells = [
                local_time(each.at),
                each.who,
                tr(report.title),
                spell(report.as_of),
                report.model,
            ]
            QTreeWidgetItem(self.reports, cells)
        if key:
            advice = tr("Each is made again from his record and the model as they were then.")
            self.tabs.addTab(
                with_buttons(self.reports, advice, (tr("Save PDF again…"), self._again)),
                tr("Reports"),
            )
        QVBoxLayout(self).addWidget(self.tabs)
        self._list_changes()

    def _list_changes(self) -> None:
        self.changes.clear()
        with dialogs.reporting_failure(self):
            for entry in self._store.audit(self._key, self.search.text()):
                item = QTreeWidgetItem(
                    self.changes, [local_time(entry.at), entry.who, entry.patient, entry.what[:300]]
                )
                item.setToolTip(3, markup.paragraph(entry.what))

    def _again(self) -> None:
        if not self._kept:
            return
        kept = self._kept[max(self.reports.currentIndex().row(), 0)]
        report = kept.report
        with dialogs.reporting_failure(self):
            known = {k: v for k, v in report.request.items() if k in Request.__dataclass_fields__}
            model = reports.model_of(self._store, kept)
            outlook = outlook_of(report.patient, model, report.as_of, Request(**known))
            said = tr(_DIFFERS, report.text[:900])
            if letter(outlook) == report.text or dialogs.ask(self, said, [("yes", tr("Save it"))]):
                printing.export_pdf(self, outlook, self._letterhead)
