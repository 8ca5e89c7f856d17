"""The kinds of value in a record. Each has one parser, for files and form fields alike."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import partial
from itertools import product
from typing import Any

from desktop_app.records import findings
from desktop_app.records.dates import checked_day, parse_date
from desktop_app.records.decisions import PATHWAY_NAMES, option_in_words
from desktop_app.records.numbers import NumberStyle, is_ambiguous, parse_number, parse_psa
from desktop_app.records.problems import InputError, quoted
from desktop_app.records.same_day import NOT_KEPT
from models.consistency import OLDEST, YOUNGEST
from models.language import english, filled, spoken, tr
from models.pathway import START_NAMES
from models.patient import EventKind, Step
from models.timeline import When, spell

MAX_TEXT = 200
FORMULA_STARTS = ("=", "+", "-", "@")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", ".", "?", "unknown", "not done"}
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as typed in East Asia
_JOINERS = "\u200c\u200d"  # part of the spelling in some scripts
NO_TEXT = {"NA", "N/A", "#N/A", "NULL"}  # in capitals only: Na and Null are names
_FIRST_PSA_TESTS = date(1980, 1, 1)


@dataclass(frozen=True)
class Conventions:
    date_order: str | None = None
    numbers: NumberStyle = field(default_factory=NumberStyle)
    typed: bool = False  # so also in the language on screen, which a file never is

    def for_typing(self) -> "Conventions":
        marks = NumberStyle("." + spoken().punctuation[0])
        return replace(self, numbers=marks, typed=True)


@dataclass(frozen=True, eq=False)
class Kind:
    parser: Callable[[str, Conventions], Any]
    write: Callable[[Any], str] = str  # in a file
    display: Callable[[Any], str] | None = None  # on screen, where that differs
    choices: tuple[str, ...] = ()  # in English
    missing: frozenset[str] = frozenset(_MISSING)
    is_date: bool = False
    is_number: bool = False
    words: Mapping[Any, str] = field(default_factory=dict)  # by value, in English

    def parse(self, text: str, conventions: Conventions) -> Any:
        """None where the text says that there is no value."""
        if len(text) > MAX_TEXT:
            raise InputError(tr("{} is longer than {} characters", quoted(text), MAX_TEXT))
        text = tidy(text)
        if (self.is_number or self.is_date) and not text.isascii():
            text = text.translate(_FULL_WIDTH)
        shown = self._translated_words() if conventions.typed else {}
        meant = [value for value, word in shown.items() if word.casefold() == text.casefold()]
        if len(meant) == 1:
            return meant[0]
        try:
            return None if text.lower() in self.missing else self.parser(text, conventions)
        except InputError:
            if not shown:
                raise
        raise InputError(tr("{} is not one of these: {}", quoted(text), ", ".join(shown.values())))

    def _translated_words(self) -> dict[Any, str]:
        shown = {value: tidy(tr(word)) for value, word in self.words.items()}
        return {} if shown == self.words else shown

    def show(self, value: Any) -> str:
        if is_blank(value):
            return ""
        if value in self.words:
            return tr(self.words[value])
        text = (self.display or self.write)(value)
        return spoken().punctuated(text) if self.is_number else text


def is_blank(value: object) -> bool:
    return value is None or value in ("", ())


def tidy(text: str) -> str:
    """Single spaces, and none of the invisible characters that copying brings along."""
    if not text.isprintable():
        text = "".join(c for c in text if c.isspace() or c.isprintable() or c in _JOINERS)
    return " ".join(unicodedata.normalize("NFC", text).split())


def number_text(value: float) -> str:
    return f"{value:.10g}"


def unambiguous(text: str) -> str:
    """A last zero keeps 1.234 from ever being taken for a thousand."""
    return text + "0" if is_ambiguous(text) else text


def _text(text: str, _: Conventions) -> str | None:
    if text in NO_TEXT:
        return None
    # Undo the apostrophe that keeps exported text from being run as a formula.
    return text[1:] if text[0] == "'" and text.lstrip("'").startswith(FORMULA_STARTS) else text


def number(low: float, high: float, unit: str = "", whole: bool = False) -> Kind:
    def parse(text: str, conventions: Conventions) -> float:
        value = parse_number(re.sub(f"(?i) ?{unit}$", "", text), conventions.numbers)
        if not low <= value <= high or (whole and not value.is_integer()):
            if whole:
                raise InputError(
                    tr("{} is not a whole number from {:g} to {:g}", quoted(text), low, high)
                )
            raise InputError(tr("{} is not a number from {:g} to {:g}", quoted(text), low, high))
        return int(value) if whole else value

    return Kind(parse, number_text, is_number=True)


def _day_as_shown(text: str) -> date | None:
    """Tidying changes the spaces and marks of some locales' dates, which they then cannot read."""
    numbers = [int(each) for each in re.findall("[0-9]+", text)]
    years, days = (n for n in numbers if 1000 <= n <= 9999), [n for n in numbers if n <= 31]
    found = set()
    for year, month, day in product(years, range(1, 13), days):
        with suppress(ValueError):
            shown = tidy(spell(when := date(year, month, day))).translate(_FULL_WIDTH)
            if shown.casefold() == text.casefold():
                found.add(when)
    if len(found) > 1:  # two months have the same short name
        raise InputError(tr("{} could be several days; write it like 2021-04-03", quoted(text)))
    return found.pop() if found else spoken().read_day(text)


def _dates(earliest: date, years_ahead: int) -> Kind:
    def parse(text: str, conventions: Conventions) -> date:
        latest = date.today() + timedelta(days=365 * years_ahead)
        if conventions.typed and (day := _day_as_shown(text)):
            return checked_day(text, day, earliest, latest)
        return parse_date(text, conventions.date_order, earliest, latest)

    return Kind(parse, date.isoformat, spell, is_date=True)


def _finding(parser: Callable[[str], Any], labels: dict[Any, str], **options: Any) -> Kind:
    return Kind(
        lambda text, _: parser(text),
        lambda value: str(int(value)) if isinstance(value, bool) else str(value),
        choices=tuple(labels.values()),
        words=labels,
        **options,
    )


def _planned(text: str, conventions: Conventions) -> When:
    """A date, or years from the start."""
    kind = YEARS if re.fullmatch(r"\d{0,2}([.,]\d+)?", text) else CONSULTATION_DATE
    when: When = kind.parser(text, conventions)
    return when


def _plan(text: str, conventions: Conventions) -> tuple[When, ...]:
    return tuple(_planned(part.strip(), conventions) for part in text.split(";") if part.strip())


TEXT = Kind(_text, missing=frozenset({""}))
OPTION = replace(TEXT, display=option_in_words)
_OUR_REASONS = (
    NOT_KEPT, english("withdrawn by the laboratory"), english("corrected by the laboratory"),
    english("excluded"),
)  # fmt: skip
REASON = Kind(
    _text,
    missing=frozenset({*_MISSING, "no", "none", "0", "false"}),
    words={reason: reason for reason in _OUR_REASONS},
)
DATE = _dates(_FIRST_PSA_TESTS, 0)
BIRTH_DATE = _dates(date(1880, 1, 1), -YOUNGEST)
CONSULTATION_DATE = _dates(_FIRST_PSA_TESTS, 30)
YEARS = number(-40, 50)
AGE = number(YOUNGEST, OLDEST, "years")
PSA = Kind(lambda text, conventions: parse_psa(text, conventions.numbers), is_number=True)
_NO_YES = {False: english("no"), True: english("yes")}
YES_NO = _finding(findings.parse_yes_no, _NO_YES)
BRCA = replace(
    YES_NO,
    parser=lambda text, _: findings.parse_brca(text),
    missing=frozenset({*_MISSING, "untested", "not tested"}),
)
METASTASIS, NODES = (
    _finding(
        partial(findings.parse_spread, letter=letter),
        _NO_YES,
        missing=frozenset({*_MISSING, f"{letter}x", f"c{letter}x"}),
    )
    for letter in "mn"
)
PATHWAY = _finding(findings.parse_pathway, START_NAMES)
PATHWAY_BY_NAME = _finding(findings.parse_pathway, PATHWAY_NAMES)
EXAMINATION = _finding(
    findings.parse_examination, {False: english("not palpable"), True: english("palpable")}
)
GRADE_GROUP = _finding(findings.parse_grade_group, {group: str(group) for group in range(1, 6)})
BIOPSY = _finding(
    findings.parse_biopsy, {g: str(g) for g in range(1, 6)} | {0: english("no cancer")}
)
GLEASON = Kind(lambda text, _: findings.parse_gleason(text))
STAGE = Kind(
    lambda text, _: findings.parse_stage(text), missing=frozenset({*_MISSING, "tx", "ctx"})
)
EVENT = _finding(
    findings.parse_event,
    {kind: kind.value for kind in EventKind},
    missing=frozenset({*_MISSING, "no", "none", "0", "active surveillance"}),
)
STEP = Kind(lambda text, _: findings.parse_step(text), words={step: step.value for step in Step})
CAUSE_OF_DEATH = Kind(lambda text, _: findings.parse_cause_of_death(text), words=EVENT.words)
PLANNED = Kind(
    _planned,
    lambda when: when.isoformat() if isinstance(when, date) else number_text(when),
    lambda when: spell(when) if isinstance(when, date) else filled("{:.4g}", when),
    is_date=True,
)
PLAN = Kind(
    _plan,
    lambda plan: "; ".join(map(PLANNED.write, plan)),
    lambda plan: "; ".join(map(PLANNED.show, plan)),
    is_date=True,
)
