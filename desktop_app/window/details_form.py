"""A man's details: who he is, and what the pathway on screen needs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QToolButton, QToolTip, QVBoxLayout, QWidget

from desktop_app.drawing import markup
from desktop_app.drawing.application import application, font
from desktop_app.outlook import palette
from desktop_app.records import values
from desktop_app.records.columns import DETAILS
from desktop_app.records.proposals import proposals
from desktop_app.window.consultation import Consultation
from desktop_app.window.fields import DetailField, YesNoField
from desktop_app.window.questions import IDENTITY, QUESTIONS, Question, Rows
from desktop_app.window.style import date_width, plain_label
from models.language import tr
from models.patient import Patient

_NEXT_VISIT = Question("next_visit", tr("Next visit"), placeholder=tr("if booked"))


class DetailsForm(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.fields: dict[str, DetailField] = {}
        self.answers: dict[str, YesNoField] = {}
        self._questions: dict[QWidget, Question] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self._grid(IDENTITY))
        self.forms = {pathway: self._grid(rows) for pathway, rows in QUESTIONS.items()}
        for form in self.forms.values():
            layout.addWidget(form)
        self.next_visit = self._grid(((_NEXT_VISIT,),))  # placed by the panel, as help is
        self.help = plain_label(colour=palette.MUTED)
        self.help.setFont(font(11))
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        consultation.record.changed.connect(self._propose)
        application().focusChanged.connect(self._explain)

    def _grid(self, rows: Rows) -> QWidget:
        form = QWidget()
        grid = QGridLayout(form)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.setColumnMinimumWidth(1, date_width(self))
        grid.setColumnMinimumWidth(4, date_width(self))
        for row, questions in enumerate(rows):
            for place, question in enumerate(questions):
                field = self._field(question)
                # A lone yes-or-no question has a long label, and any other lone one a long field.
                wide = 3 * (len(questions) == 1)
                label, width = (1 + wide, 1) if isinstance(field, YesNoField) else (1, 1 + wide)
                grid.addWidget(plain_label(question.label, wrap=False), row, 3 * place, 1, label)
                grid.addWidget(field, row, 3 * place + label, 1, width)
                if question.help:
                    grid.addWidget(self._hint(field), row, 3 * place + label + width)
        return form

    def _field(self, question: Question) -> QWidget:
        field: QWidget
        if DETAILS[question.name].kind.choices == values.YES_NO.choices:
            field = self.answers[question.name] = YesNoField(self._consultation, question.name)
        else:
            field = self.fields[question.name] = DetailField(self._consultation, question.name)
        field.setAccessibleDescription(question.help)
        self._questions[field] = question
        return field

    def _hint(self, field: QWidget) -> QWidget:
        hint = QToolButton(autoRaise=True)
        hint.setText("?")
        hint.setFixedWidth(14)
        hint.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        hint.setToolTip(markup.paragraph(self._questions[field].help))

        def explain() -> None:
            QToolTip.showText(hint.mapToGlobal(hint.rect().center()), hint.toolTip())

        hint.clicked.connect(explain)
        action = QAction(
            field,
            shortcut=QKeySequence("Shift+F1"),
            shortcutContext=Qt.ShortcutContext.WidgetShortcut,
        )
        action.triggered.connect(explain)
        field.addAction(action)
        return hint

    def _explain(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused in self._questions:
            self.help.setText(self._questions[focused].help)

    def _propose(self) -> None:
        patient = self._consultation.record.patient or Patient()
        proposed = proposals(patient)
        for name, field in self.fields.items():
            shown = DETAILS[name].kind.show(proposed.get(name))
            field.setPlaceholderText(shown or self._questions[field].placeholder)
        for name in ("name", "patient_id"):
            self.fields[name].setReadOnly(patient.simulated)
