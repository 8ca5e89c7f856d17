"""Letting consultations use a local model, and taking one out of use."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from desktop_app.outlook.evidence import accuracy
from desktop_app.outlook.frame import TITLES
from desktop_app.records.storage import approvals
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs
from desktop_app.window.style import plain_label, title_label
from models.model_file import ModelFile

_Button = QDialogButtonBox.StandardButton


class ApprovalDialog(QDialog):
    def __init__(self, parent: QWidget, model: ModelFile) -> None:
        super().__init__(parent)
        self.setWindowTitle("Approve a model")
        self.setMinimumWidth(460)
        self.approver = QLineEdit(placeholderText="Your name")
        self.approver.setAccessibleName("Your name")
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.approve = buttons.button(_Button.Ok)
        self.approve.setText("I approve its validation")
        self.approve.setEnabled(False)
        self.approver.textChanged.connect(lambda text: self.approve.setEnabled(bool(text.strip())))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(title_label(model.title, 15))
        for text in (
            f"{accuracy(model)} The validation was {model.accuracy.validation}.",
            f"Every consultation under {TITLES[model.pathway]} will start with this model, which "
            f"reaches to {model.horizon_years:g} years. Your name will stand beside its numbers.",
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
    question = f"Which model should consultations stop using?\n\n{listed}"
    if name := dialogs.ask(parent, question, [(name, f"Withdraw {name}") for name in approved]):
        approvals.withdraw(store, name)
    return bool(name)
