"""The window's size, panes and theme, kept for each user of the workstation."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter

from desktop_app.records.storage.home import home


def _settings() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def wants_dark() -> bool:
    """As the desktop is, until the user has chosen."""
    desktop = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return bool(_settings().value("dark", desktop, bool))


def choose_dark(dark: bool) -> None:
    _settings().setValue("dark", dark)


def _panes(window: QMainWindow) -> dict[str, QSplitter]:
    splitters = (each for each in window.findChildren(QSplitter) if each.window() is window)
    return {f"pane{number}": splitter for number, splitter in enumerate(splitters)}


def remember(window: QMainWindow) -> None:
    settings = _settings()
    settings.setValue("geometry", window.saveGeometry())
    for name, splitter in _panes(window).items():
        settings.setValue(name, splitter.saveState())


def show_as_remembered(window: QMainWindow) -> None:
    settings = _settings()
    for name, splitter in _panes(window).items():
        if isinstance(state := settings.value(name), QByteArray):
            splitter.restoreState(state)
    if isinstance(place := settings.value("geometry"), QByteArray) and window.restoreGeometry(
        place
    ):
        window.show()
    else:
        window.showMaximized()
