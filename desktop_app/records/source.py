"""Something to import, read again and again as the user answers questions about it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from desktop_app.records.importing import Plan, plan_import
from desktop_app.records.pasting import SOURCE, pasted_sheet
from desktop_app.records.problems import InputError, Options, Question, place_in_words
from desktop_app.records.reader import Reading, choose_table, read_table
from desktop_app.records.sources.files import read_sheets
from desktop_app.records.sources.sheet import Sheet
from desktop_app.records.storage.store import Store
from models.language import tr
from models.progress import Progress, unwatched

_REMEMBERED = ("column", "test")


@dataclass(frozen=True)
class Attempt:
    options: Options
    reading: Reading | None
    plan: Plan | None
    problems: list[InputError]


class Source:
    def __init__(self, name: str, load: Callable[[Options, Progress], list[Sheet]], store: Store):
        self.name, self.store = name, store
        self.title = place_in_words(name)
        self.into: str | None = None  # the record that takes all of it
        self.on_screen: tuple[str, str] | None = None  # the key and name of one that might
        self._load = load
        self._sheets: dict[str | None, list[Sheet]] = {}
        self._setting = ""

    @classmethod
    def of_file(cls, path: Path, store: Store) -> "Source":
        return cls(path.name, partial(read_sheets, path), store)

    @classmethod
    def of_text(cls, text: str, header: list[str], store: Store) -> "Source":
        return cls(SOURCE, lambda options, _: [pasted_sheet(text, header, options)], store)

    def attempt(self, options: Options, progress: Progress = unwatched) -> Attempt:
        try:
            reading = self._read(options, progress)
        except InputError as error:
            return Attempt(options, None, None, [error])
        options = reading.table.options
        if reading.problems:
            return Attempt(options, reading, None, [*reading.problems, *reading.further_problems])
        try:
            plan = plan_import(self.store, reading, self._destination(reading), progress)
        except InputError as error:
            return Attempt(options, reading, None, [error])
        return Attempt(options, reading, None if plan.problems else plan, plan.problems)

    def remember(self, options: Options) -> None:
        """What the columns and tests are, for the next table with the same header."""
        kept = [
            [*about, answer] for about, answer in options.answers.items() if about[0] in _REMEMBERED
        ]
        if kept:
            self.store.keep_settings(**{self._setting: json.dumps(kept)})

    def _read(self, options: Options, progress: Progress) -> Reading:
        encoding = options.get("encoding")
        if encoding not in self._sheets:
            try:
                self._sheets = {encoding: self._load(options, progress)}
            except InputError as error:
                raise error.at(self.name) from None
        if not self._setting:
            table = choose_table(self._sheets[encoding], self.name, options)
            self._setting = f"columns {table.signature}"
            known = json.loads(self.store.setting(self._setting) or "[]")
            options = Options({(option, about): a for option, about, a in known} | options.answers)
        return read_table(self._sheets[encoding], self.name, options, progress)

    def _destination(self, reading: Reading) -> str | None:
        lone = len(reading.patients) == 1
        if self.into and not lone:
            raise InputError(tr("paste the results of one man, or use Import"), place=self.name)
        if self.into or not (lone and self.on_screen and not reading.patients[0].patient_id):
            return self.into
        key, name = self.on_screen
        if (answer := reading.table.options.get("whose")) is None:
            question = Question(
                "whose", (("", tr("A new patient's")), (key, tr("This man's: {}", name)))
            )
            raise InputError(
                tr("there is no patient ID, so say whose these are"), question, self.name
            )
        return answer or None
