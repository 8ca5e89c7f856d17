"""The settings of a workbench job, as a form."""

from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from desktop_app.outlook.frame import TITLES
from desktop_app.records.problems import InputError, capitalised
from desktop_app.records.sources.files import FORMATS
from desktop_app.records.storage.approvals import Library
from desktop_app.window.style import Picker, plain_label
from desktop_app.workbench.job import Job
from desktop_app.workbench.settings import BY_NAME, SETTINGS, STATEMENTS, UNUSED, Setting
from models.language import english, spoken, tr
from models.pathway import Pathway
from models.phrase import worded

_STORED, _TABLE, _RESEARCH = (
    english("The stored records"),
    english("A patient table"),
    english("The research layout"),
)
_OTHER_FILE = english("A model file…")
_NAMES = {
    **{pathway.value: title for pathway, title in TITLES.items()},
    "mixed": tr("Mixed model alone"),
    "predict": tr("PREDICT"),
    "joint": tr("Joint"),
    "two-stage": tr("Two-stage"),
    "linear": tr("Linear"),
    "quadratic": tr("Quadratic"),
    "spline": tr("Spline"),
    "biexponential": tr("Biexponential"),
    "weibull": tr("Weibull"),
    "new-predictor": tr("New predictor"),
    "desmee": tr("Desmée's study"),
    "schedules": tr("Biopsy schedules"),
}
_UNCHOSEN = {
    "pathway": tr("As the model or records"),
    "study": tr("None: a cohort"),
    "model": tr("The pathway's own"),
}


class _FileButton(QPushButton):
    def __init__(self) -> None:
        super().__init__(tr("Choose…"))
        self.path: Path | None = None
        self.setMinimumWidth(80)
        self.clicked.connect(self._choose)

    def _choose(self) -> None:
        patterns = " ".join(f"*.{suffix}" for suffix in FORMATS)
        kinds = f"{tr('Tables')} ({patterns});;{tr('All files')} (*)"
        if name := QFileDialog.getOpenFileName(self, tr("Choose a table"), "", kinds)[0]:
            self.path = Path(name)
            self.setText(self.path.name.replace("&", "&&"))


class JobForm(QWidget):
    """A setting that is hidden is not part of the job."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.command, self._library, self._files = "fit", library, list[str]()
        self._form = QFormLayout(self)
        self.source = Picker(tr("Cohort"))
        self.source.offer([(each, tr(each)) for each in (_STORED, _TABLE, _RESEARCH)], _STORED)
        self.file, self.visits = _FileButton(), _FileButton()
        self.statements = QCheckBox(tr("Statements for the report"))
        for label, widget in (
            (tr("Cohort"), self.source),
            (tr("Men"), self.file),
            (tr("Visits"), self.visits),
        ):
            self._form.addRow(label, widget)
        self.fields: dict[str, QWidget] = {}
        for setting in (each for each in SETTINGS if each.name != "covariance"):
            if setting.name == next(iter(STATEMENTS)):
                self._form.addRow(self.statements)
            field = self.fields[setting.name] = self._field(setting)
            field.setAccessibleName(tr(setting.label))
            tip = worded(setting.help)
            field.setToolTip(capitalised(tip))
            if isinstance(field, QCheckBox):
                self._form.addRow(field)
            else:
                self._form.addRow(tr(setting.label), field)
        if spoken().punctuation[0] != ".":  # where 0,5 might be meant as a half
            self._form.addRow(
                plain_label(tr("Here a comma separates numbers, and a half is {}.", "0.5"))
            )
        self.source.activated.connect(self._arrange)
        self.statements.toggled.connect(self._arrange)
        self.models.activated.connect(self._choose_model)
        self._arrange()

    @property
    def models(self) -> Picker:
        field = self.fields["model"]
        assert isinstance(field, Picker)
        return field

    def _field(self, setting: Setting) -> QWidget:
        if setting.choices or setting.name == "model":
            picker = Picker(tr(setting.label))
            picker.setSizeAdjustPolicy(
                Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            options = [(c, _NAMES[c]) for c in setting.choices]
            picker.offer([("", _UNCHOSEN.get(setting.name, tr("As in the model"))), *options], "")
            picker.activated.connect(self._arrange)
            return picker
        if not setting.metavar:
            return QCheckBox(tr(setting.label))
        return QLineEdit(placeholderText=worded(setting.example))

    def set_command(self, command: str) -> None:
        self.command = command
        self._arrange()

    def set_library(self, library: Library) -> None:
        self._library = library
        self._arrange()

    def _text(self, name: str) -> str:
        field = self.fields[name]
        if isinstance(field, QCheckBox):
            return "yes" * field.isChecked()
        return str(field.currentData()) if isinstance(field, Picker) else field.property("text")

    def _choose_model(self) -> None:
        if self._text("model") == _OTHER_FILE:
            kinds = f"{tr('Model files')} (*.json)"
            name = QFileDialog.getOpenFileName(self, tr("Choose a model"), "", kinds)[0]
            self._files += [name] * (bool(name) and name not in self._files)
            self._offer_models(name)

    def _offer_models(self, chosen: str) -> None:
        pathway = self._text("pathway") if self.command != "simulate" else ""
        names = [
            m.name for each in Pathway if pathway in ("", each) for m in self._library.of(each)
        ]
        options = [("", _UNCHOSEN["model"]), *((name, name) for name in names)]
        options += [
            *((file, Path(file).name) for file in self._files),
            (_OTHER_FILE, tr(_OTHER_FILE)),
        ]
        self.models.offer(options, chosen if chosen in dict(options) else "")

    def _shown(self) -> set[str]:
        shown = {name for name in self.fields if self.command in BY_NAME[name].commands}
        at_diagnosis = self._text("pathway") == Pathway.DIAGNOSIS
        form = self._text("form") * ("form" in shown) or ("predict" if at_diagnosis else "joint")
        shown -= set(UNUSED[form]) | (set() if self.statements.isChecked() else set(STATEMENTS))
        shown -= (
            {"followed_to"} if self._text("pathway") in ("surveillance", "radiotherapy") else set()
        )
        shown -= {"trajectory_knots"} if self._text("trajectory") != "spline" else set()
        shown -= {"knots"} if self._text("baseline") == "weibull" else set()
        return shown - ({"thresholds"} if self._text("study") != "schedules" else set())

    def _arrange(self) -> None:
        self._offer_models(self._text("model"))
        shown, source = self._shown(), self.source.currentData() * (self.command != "simulate")
        adding = "form" in shown and self._text("form") == "new-predictor"
        rows = {field: name in shown for name, field in self.fields.items()}
        rows |= {self.source: bool(source), self.statements: bool(source)}
        rows |= {
            self.file: source in (_TABLE, _RESEARCH),
            self.visits: source == _RESEARCH or adding,
        }
        for field, visible in rows.items():
            self._form.setRowVisible(field, visible)
        self._form.labelForField(self.visits).setProperty(
            "text", tr("Its table") if adding else tr("Visits")
        )

    def job(self) -> Job:
        file, visits = (None if each.isHidden() else each.path for each in (self.file, self.visits))
        if not self.file.isHidden() and not (
            file and (visits or self.source.currentData() != _RESEARCH)
        ):
            raise InputError(tr("choose the cohort's files first"))
        settings = {name: self._text(name) for name in self.fields if name in self._shown()}
        return Job(self.command, settings, file, visits, approved=self._library.approved)
