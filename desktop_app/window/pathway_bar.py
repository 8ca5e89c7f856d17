"""The four pathways as tabs, with the model in use."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QWidget

from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.pathways import SERVICES
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import Picker, plain_label
from models.language import tr
from models.pathway import Pathway

_PATHWAYS = list(SERVICES)


class PathwayBar(QWidget):
    def __init__(self, consultation: Consultation, what_if: QWidget) -> None:
        super().__init__()
        self._consultation = consultation
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("Pathway"))
        for pathway in _PATHWAYS:
            self.tabs.addTab(TITLES[pathway])
        self.models = Picker(tr("Model"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(9, 0, 10, 0)
        layout.addWidget(self.tabs)
        layout.addStretch()
        layout.addWidget(what_if)
        layout.addWidget(plain_label(tr("Model"), wrap=False))
        layout.addWidget(self.models)

        self.tabs.currentChanged.connect(lambda tab: consultation.set_pathway(_PATHWAYS[tab]))
        self.models.activated.connect(lambda: consultation.choose_model(self.models.currentData()))
        consultation.pathway_changed.connect(self._follow)

    def _follow(self) -> None:
        pathway, model = self._consultation.pathway, self._consultation.model
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(_PATHWAYS.index(pathway))
        # The clinic chooses its surveillance cohort once, not for each man.
        settled = pathway is Pathway.SURVEILLANCE
        offered = [model] if settled else self._consultation.library.of(pathway)
        self.models.offer([(each.name, tr(each.title)) for each in offered], model.name)
        self.models.setEnabled(not settled)
        self.models.setToolTip(tr("Chosen in File > Clinic settings") * settled)
