"""The workstation's language, dates and numbers, from Qt. It imports no text of the app's."""

import re
from datetime import date
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QCoreApplication, QDate, QLocale, QTranslator

import resources
from desktop_app.records.storage.home import home
from models.language import Language

CONTEXT = "ProstateHorizon"
_WEEKDAY = re.compile(r"^dddd\W*|[,\s]*dddd")


def _translator(locale: QLocale, name: str, folders: list[Path]) -> QTranslator | None:
    translator = QTranslator()
    found = any(translator.load(locale, name, "_", str(folder)) for folder in folders)
    return translator if found else None


class QtLanguage(Language):
    def __init__(self, name: str = "", folder: Path | None = None) -> None:
        self._made_from = name, (folder := folder or home() / "translations")
        self._locale = locale = QLocale(name) if name else QLocale()
        # Our own digits, since the figures beside a date have them.
        self._western = locale.zeroDigit() == "0"
        self.punctuation = (
            locale.decimalPoint() + locale.groupSeparator() if self._western else ".,"
        )
        if len(self.punctuation) != 2:
            self.punctuation = f"{locale.decimalPoint()} "
        long = _WEEKDAY.sub("", locale.dateFormat(QLocale.FormatType.LongFormat))
        self._day = long.replace("MMMM", "MMM").strip()
        folders = [folder, resources.ROOT / "translations"]
        self._ours = _translator(locale, "prostate-horizon", folders)
        # Qt's own buttons and dialogs, only beside a translation of ours.
        self._qts = _translator(locale, "qtbase", folders) if self._ours else None

    def __reduce__(self) -> tuple[Any, ...]:
        return QtLanguage, self._made_from

    def install(self) -> None:
        if self._qts:
            QCoreApplication.installTranslator(self._qts)

    def translate(self, text: str) -> str:
        return (self._ours and self._ours.translate(CONTEXT, text)) or text

    def day(self, when: date) -> str:
        if not self._western:
            return super().day(when)
        return self._locale.toString(QDate(when.year, when.month, when.day), self._day)

    def month(self, when: date) -> str:
        if not self._western:
            return super().month(when)
        name = self._locale.standaloneMonthName(when.month, QLocale.FormatType.ShortFormat)
        return f"{name} {when.year}"

    def read_day(self, text: str) -> date | None:
        found = self._locale.toDate(text.strip(), self._day)
        return cast(date, found.toPython()) if found.isValid() else None
