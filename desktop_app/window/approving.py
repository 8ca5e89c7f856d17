"""Letting consultations use a local model, and taking one out of use."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from desktop_app.outlook.evidence import accuracy
from desktop_app.outlook.frame import TITLES
from desktop_app.records.storage import approvals
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs
from desktop_app.window.style import plain_label, title_label
from models.language import tr
from models.model_file import ModelFile

_Button = QDialogButtonBox.StandardButton


class ApprovalDialog(QDialog):
    def __init__(self, parent: QWidget, model: ModelFile) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Approve a model"))
        self.setMinimumWidth(460)
        self.approver = QLineEdit(placeholderText=tr("Your name"))
        self.approver.setAccessibleName(tr("Your name"))
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.approve = buttons.button(_Button.Ok)
        self.approve.setText(tr("I approve its validation"))
        self.approve.setEnabled(False)
        self.approver.textChanged.connect(lambda text: self.approve.setEnabled(bool(text.strip())))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(title_label(tr(model.title), 15))
        for text in (
            tr("{} The validation was {}.", accuracy(model), tr(model.accuracy.validation)),
            tr(
                "Every consultation under {} will start with this model, which reaches to {:g} "
                "years. Your name will stand beside its numbers.",
                TITLES[model.pathway],
                model.horizon_years,
            ),
        ):
            layout.addWidget(plain_label(text))
        layout.addWidget(self.approver)
        layout.addWidget(buttons)


def approve(parent: QWidget, store: Store, model: ModelFile) -> bool:
    approvals.check_approvable(model)
    dialog = ApprovalDialog(parent, model)
    accepted, approver = dialog.exec(), dialog.approver.text()
    dialog.deleteLater()
    if accepted:
        approvals.approve(store, model, approver)
    return bool(accepted)


def withdraw(parent: QWidget, store: Store) -> bool:
    approved = approvals.library(store).approved
    listed = "\n".join(f"{name}: {model.standing}" for name, model in approved.items())
    question = tr("Which model should consultations stop using?") + f"\n\n{listed}"
    if name := dialogs.ask(
        parent, question, [(name, tr("Withdraw {}", name)) for name in approved]
    ):
        approvals.withdraw(store, name)
    return bool(name)
