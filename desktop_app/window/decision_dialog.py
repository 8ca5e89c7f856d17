"""Recording what he chose, and saving its dates for a calendar."""

from datetime import date

from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from desktop_app.drawing import markup
from desktop_app.outlook import palette
from desktop_app.outlook.decisions import Offer, Option, offer
from desktop_app.outlook.frame import TITLES
from desktop_app.records import values
from desktop_app.records.calendar_file import write_calendar
from desktop_app.records.decisions import option_in_words, plan_in_words
from desktop_app.records.problems import InputError
from desktop_app.window import dialogs
from desktop_app.window.consultation import Consultation
from desktop_app.window.style import FaultLabel, listed, plain_label, row_of, sentence, title_label
from models.language import tr
from models.patient import Decision, Patient
from models.timeline import spell

_CALENDAR_ADVICE = tr(
    "Dates are when things fall due, not appointments. A calendar file holds neither his name "
    "nor his ID."
)


class DecisionDialog(QDialog):
    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Decision"))
        self.resize(940, 640)
        self._consultation, self._record = consultation, consultation.record
        self.message = ""
        self._offer: Offer | None = None
        self.heading, self.notes = title_label(pixels=15), plain_label()
        self.options = listed(tr("Options"), (tr("Option"), tr("Planned dates")))
        self.psa_test = QLineEdit(placeholderText=tr("a date, if planned"))
        self.psa_test.setAccessibleName(tr("Next PSA test"))
        self.psa_test.setFixedWidth(150)
        self.record_button = QPushButton(tr("&Record"))
        self.fault, self.outcome = FaultLabel(), plain_label()
        self.decisions = listed(
            tr("His decisions"), (tr("When"), tr("Pathway"), tr("Option"), tr("Planned that day"))
        )
        self.calendar_button = QPushButton(tr("&Save calendar file…"))
        self.remove_button = QPushButton(tr("Re&move"))
        close = QPushButton(tr("Close"))

        layout = QVBoxLayout(self)
        layout.addWidget(self.heading)
        layout.addWidget(self.options, 3)
        layout.addWidget(self.notes)
        test_label = plain_label(tr("Next PSA test"), wrap=False)
        layout.addLayout(row_of(test_label, self.psa_test, None, self.record_button))
        layout.addWidget(self.fault)
        layout.addWidget(title_label(tr("His decisions")))
        layout.addWidget(self.decisions, 2)
        layout.addWidget(plain_label(_CALENDAR_ADVICE, palette.MUTED))
        layout.addWidget(self.outcome)
        layout.addLayout(row_of(self.calendar_button, self.remove_button, None, close))

        self.record_button.setDefault(True)
        self.record_button.clicked.connect(self._record_it)
        self.calendar_button.clicked.connect(self._save_calendar)
        self.remove_button.clicked.connect(self._remove)
        close.clicked.connect(self.reject)
        self.options.itemSelectionChanged.connect(self._enable)
        self.decisions.itemSelectionChanged.connect(self._enable)
        self._show_offer()
        self._show_decisions()
        (self.options if self._offer else self.decisions).setFocus()

    @property
    def _patient(self) -> Patient:
        return self._record.patient or Patient()

    def _option(self) -> Option | None:
        """None until one is picked, so that Enter cannot record the first by habit."""
        rows = self.options.selectedIndexes()
        return self._offer.options[rows[0].row()] if rows and self._offer else None

    def _decision(self) -> Decision | None:
        rows = self.decisions.selectedIndexes()
        return self._patient.decisions[-1 - rows[0].row()] if rows else None

    def _show_offer(self) -> None:
        consultation, self._offer = self._consultation, None
        self.options.clear()
        self.heading.setText(TITLES[consultation.pathway])
        try:
            self._offer = found = offer(self._patient, consultation.model, consultation.as_of)
        except InputError as error:
            self.fault.say(sentence(error))
        else:
            self.heading.setText(
                tr("{}: his decision on {}", TITLES[found.pathway], spell(found.when))
            )
            self.notes.setText(" ".join(found.notes))
            self.psa_test.setText(values.DATE.show(found.psa_test))
            for option in found.options:
                plan = plan_in_words(found.decision(option))
                item = QTreeWidgetItem(
                    self.options, [option_in_words(option.words), plan or tr("None")]
                )
                item.setToolTip(1, markup.paragraph(plan) if plan else "")
        for widget in (self.options, self.psa_test):
            widget.setEnabled(self._offer is not None)

    def _show_decisions(self, selected: Decision | None = None) -> None:
        """The newest first."""
        self.decisions.clear()
        newest_first = self._patient.decisions[::-1]
        for decision in newest_first:
            plan = plan_in_words(decision)
            cells = [
                spell(decision.when),
                TITLES[decision.pathway],
                option_in_words(decision.option),
                plan,
            ]
            item = QTreeWidgetItem(self.decisions, cells)
            item.setToolTip(3, markup.paragraph(plan) if plan else "")
            if decision == (selected or newest_first[0]):
                self.decisions.setCurrentItem(item)
        self._enable()

    def _enable(self) -> None:
        decision = self._decision()
        self.record_button.setEnabled(self._option() is not None)
        self.remove_button.setEnabled(decision is not None)
        self.calendar_button.setEnabled(decision is not None)

    def _say(self, message: str) -> None:
        self.message = message
        self.outcome.setText(message)

    def _keep(self, decisions: list[Decision]) -> bool:
        """False where the store refused, which the window reports."""
        wanted = self._patient.with_decisions(decisions)
        self.decisions.clear()  # its rows are about to be out of step with the record
        with dialogs.reporting_failure(self):
            self._record.edit(wanted)
        if self._record.patient != wanted:
            self._say(tr("His decisions were not changed."))
            self.reject()
        return self._record.patient == wanted

    def _record_it(self) -> None:
        found, option = self._offer, self._option()
        if found is None or option is None:
            return
        if self._consultation.fault:
            self.fault.say(self._consultation.fault)
            return
        if self._consultation.as_of != found.when:  # past midnight
            self._show_offer()
            self.fault.say(tr("The date has changed, and the options with it. Choose again."))
            return
        try:
            text = self.psa_test.text()
            test: date | None = values.CONSULTATION_DATE.parse(text, self._record.typing)
            decision = found.decision(option, test)
        except InputError as error:
            self.fault.say(tr("Next PSA test: {}", sentence(error, capital=False)))
            self.psa_test.setFocus()
            return
        self.fault.say()
        held = self._patient.decisions
        replaces = any(x.occasion == decision.occasion and x != decision for x in held)
        if self._keep([*held, decision]):
            self.options.clearSelection()
            self._show_decisions(decision)
            self._say(
                tr("Recorded for {}: {}.", spell(decision.when), option_in_words(decision.option))
                + tr(" It replaces that day's earlier decision.") * replaces
            )
            self.decisions.setFocus()

    def _remove(self) -> None:
        if (gone := self._decision()) and self._keep(
            [each for each in self._patient.decisions if each != gone]
        ):
            self._show_decisions()
            self._say(
                tr(
                    "Removed his decision of {}: {}.",
                    spell(gone.when),
                    option_in_words(gone.option),
                )
            )

    def _save_calendar(self) -> None:
        decision, key = self._decision(), self._record.key
        if decision is None or key is None:
            return
        if not decision.plan:
            dialogs.tell(
                self, tr("This decision has no planned dates to put in a calendar."), False
            )
            return
        newest = self._patient.decisions[-1]
        outdated = tr(
            "He decided again on {}, so these dates may no longer hold.", spell(newest.when)
        )
        if newest.when > decision.when and not dialogs.ask(
            self, outdated, [("yes", tr("Save them"))]
        ):
            return
        name = f"planned-dates-{decision.when}.ics"
        if path := dialogs.choose_file(
            self, tr("Save calendar file"), name, {tr("Calendar"): ".ics"}
        ):
            with dialogs.reporting_failure(self):
                write_calendar(path, decision, key)
                self._record.store.note(
                    {key: f"Saved a calendar file of his decision of {decision.when}."}
                )
                self._say(tr("Saved {}.", path.name))
