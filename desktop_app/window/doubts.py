"""A question for each doubt about a table. An answered one stays, so that it can be changed."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from desktop_app.outlook import palette
from desktop_app.records.laboratory import test_question
from desktop_app.records.problems import InputError, Options, Question, quoted
from desktop_app.records.reader import NAME_COLUMNS
from desktop_app.window.style import Picker, plain_label, sentence
from desktop_app.window.theme import shade
from models.language import tr

_MOST_AT_ONCE = 30


class _Doubt(QWidget):
    answered = Signal(object, str)

    def __init__(self, question: Question | None) -> None:
        super().__init__()
        self.question, self.label = question, plain_label()
        self.answers, self._taken = Picker(tr("Answer")), ""
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.label, 1)
        if question is None:
            return
        layout.addWidget(self.answers)
        self.answers.setMinimumWidth(260)
        for value, text in question.answers:
            self.answers.addItem(text, value)
        self.answers.setEditable(bool(question.typed))
        self.answers.setCurrentIndex(-1)
        self.answers.setPlaceholderText(tr("Choose"))
        if line := self.answers.lineEdit():
            self.answers.setCompleter(None)  # type: ignore[arg-type]
            line.setPlaceholderText(tr("Type {}, or choose", question.typed))
            line.editingFinished.connect(self._take)
        self.answers.activated.connect(self._take)

    def _take(self) -> None:
        text = self.answers.currentText()
        if text and text != self._taken:
            self._taken, chosen = text, self.answers.itemData(self.answers.findText(text))
            self.answered.emit(self.question, text if chosen is None else chosen)


class Doubts(QScrollArea):
    answered = Signal(object, str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.rows: dict[object, _Doubt] = {}
        self.setWidget(page := QWidget())
        self._layout = QVBoxLayout(page)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addStretch()

    def ask(self, problems: Iterable[InputError], options: Options) -> None:
        open_: dict[object, InputError] = {}
        for problem in problems:
            asks = problem.question and problem.question is not NAME_COLUMNS
            open_.setdefault(
                problem.question.key if problem.question and asks else str(problem), problem
            )
            if len(open_) == _MOST_AT_ONCE:
                break
        for name in [
            name for name in self.rows if name not in open_ and name not in options.answers
        ]:
            self.rows.pop(name).deleteLater()
        for (option, test), answer in options.answers.items():
            if option == "test" and (option, test) not in self.rows:
                row = self._add((option, test), test_question(test))
                row.label.setText(tr("The test {}, as answered for an earlier file.", quoted(test)))
                row.answers.setCurrentIndex(row.answers.findData(answer))
        for name, problem in open_.items():
            if name not in self.rows:
                self._add(name, problem.question if isinstance(name, tuple) else None)
            self.rows[name].label.setText(sentence(problem, capital=False))
        for name, row in self.rows.items():
            row.label.setStyleSheet(
                f"color: {shade(palette.ALERT if name in open_ else palette.MUTED)}"
            )
        self.setVisible(bool(self.rows))
        self.setFixedHeight(min(46 * len(self.rows), 190))

    def _add(self, name: object, question: Question | None) -> _Doubt:
        self.rows[name] = row = _Doubt(question)
        row.answered.connect(self.answered)
        self._layout.insertWidget(self._layout.count() - 1, row)
        return row
