"""A pytest plugin that runs the app in a pseudo-language: Greek locale, and no plain letters.

Any plain word left on screen has missed translation. The tours use it in a process of their own,
since the language is chosen before any text is imported:

python -m pytest -p tests.pseudo tests/desktop_app/window/tour_consultation.py
"""

import os
import re
import runpy
from pathlib import Path
from string import ascii_letters
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QDialogButtonBox, QTabBar, QWidget

TOOL = runpy.run_path(str(Path(__file__).parents[1] / "packaging/translations.py"))
_ACCENTED = str.maketrans(ascii_letters, "áƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ")
# Units, keys, file names and the names by which models are asked for.
_EVERYWHERE = (
    r"(ng/)?mL|Ctrl\+\w+|\S*\.(csv|xlsx|json|pdf|ics|log|sqlite)|(prias|sene|predict|desmee)[\w.-]*"
)


def pseudo(text):
    pieces = re.split(r"(\{[^}]*\}|\*\.\w+)", text)
    return "".join(p if n % 2 else p.translate(_ACCENTED) for n, p in enumerate(pieces))


def pytest_load_initial_conftests():
    from desktop_app.qt_language import QtLanguage
    from models.language import speak

    global _folder
    _folder = TemporaryDirectory()
    os.environ["PROSTATE_HORIZON_DATA"] = _folder.name
    path = Path(_folder.name, "translations", "prostate-horizon_el.ts")
    path.parent.mkdir()
    TOOL["write"](path, {text: pseudo(text) for text in TOOL["texts"]()})
    TOOL["compiled"](path)
    speak(QtLanguage("el_GR"))


def pytest_unconfigure():
    _folder.cleanup()


def plain(texts, allowed="(?!)"):
    """Those with a word of plain letters."""
    return {
        text
        for text in texts
        if re.search("[A-Za-z]{2}", re.sub(f"{allowed}|{_EVERYWHERE}", "", text))
    }


def _cells(model):
    for column in range(1 if model.inherits("QAbstractListModel") else model.columnCount()):
        yield model.headerData(column, Qt.Orientation.Horizontal)
        for row in range(min(model.rowCount(), 200)):
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                yield model.index(row, column).data(role)


def _texts(each):
    if isinstance(each.parent(), QDialogButtonBox) and each.parent().standardButton(each).value:
        return  # Qt's own, which Qt's own files translate
    if each.objectName().startswith(("qt_", "Scroll")):
        return
    for name in (
        "text", "title", "toolTip", "placeholderText", "windowTitle", "accessibleName",
        "accessibleDescription",
    ):  # fmt: skip
        yield each.property(name)
    if isinstance(each, QTabBar):
        yield from map(each.tabText, range(each.count()))
    elif isinstance(each, QComboBox):
        yield from map(each.itemText, range(each.count()))
    elif isinstance(each, QAbstractItemView) and each.model():
        yield from _cells(each.model())
    if chart := getattr(each, "chart", None):
        yield from (chart.x.label, chart.y.label)
        yield from (text for _, text in (*chart.x.ticks, *chart.y.ticks))
        yield from (getattr(x, "text", "") for x in (*chart.layers, *chart.readings))


def on_screen(window):
    """Every text of a window, hidden or not."""
    parts = (window, *window.findChildren(QWidget), *window.findChildren(QAction))
    for text in (text for each in parts for text in _texts(each) if isinstance(text, str)):
        rich = text.startswith("<")
        yield from (QTextDocumentFragment.fromHtml(text).toPlainText() if rich else text).split(
            "\n"
        )
