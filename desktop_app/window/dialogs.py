"""Short messages and questions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from desktop_app.records.problems import InputError
from desktop_app.records.storage.database import StoreError
from desktop_app.window.style import sentence
from models.catalogue import ModelError
from models.language import tr
from models.progress import CancelledError


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Prostate Horizon", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def run(dialog: QDialog) -> int:
    answer = dialog.exec()
    dialog.deleteLater()
    return answer


def tell(parent: QWidget | None, text: str, warning: bool = True) -> None:
    run(_box(parent, QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information, text))


def ask(parent: QWidget | None, text: str, answers: Sequence[tuple[str, str]]) -> str | None:
    """The value of the (value, label) chosen. Enter cancels, so no answer is given by habit."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    buttons = [
        (box.addButton(label.replace("&", "&&"), QMessageBox.ButtonRole.AcceptRole), value)
        for value, label in answers
    ]
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    run(box)
    return next((value for button, value in buttons if button is box.clickedButton()), None)


@contextmanager
def reporting_failure(parent: QWidget | None) -> Iterator[None]:
    """For work on the store or on a file, which leaves both as they were if it fails."""
    try:
        yield
    except CancelledError:
        pass
    except (StoreError, InputError, ModelError) as error:
        tell(parent, sentence(error, capital=not isinstance(error, StoreError)))
    except OSError as error:
        tell(parent, tr("The file was not written: {}.", error.strerror))


def choose_file(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """To save as. `kinds` are suffixes, by their names."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    filters = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    typed, chosen = QFileDialog.getSaveFileName(
        parent, title, str(Path(documents) / name), ";;".join(filters)
    )
    if not typed:
        return None
    if Path(typed).suffix.lower() in kinds.values():
        return Path(typed)
    # The file dialog asked only about the name as typed.
    path = Path(typed + filters.get(chosen, next(iter(kinds.values()))))
    if path.exists() and not ask(
        parent, tr("{} exists already.", path.name), [("yes", tr("Replace it"))]
    ):
        return None
    return path
