"""The language of all that is shown, and its way of writing dates and numbers.

It is English until the window chooses another, which it does before it imports any text. What is
stored or exported stays English, so that it means the same on every workstation.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from functools import partial
from numbers import Real
from string import Formatter
from typing import Any

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


class Language(Formatter):
    """English. Its dates have the month as a word, so that no reader can swap it with the day."""

    punctuation = ".,"  # before decimals, and between thousands

    def translate(self, text: str) -> str:
        return text

    def day(self, when: date) -> str:
        return f"{when.day} {MONTHS[when.month - 1][:3]} {when.year}"

    def month(self, when: date) -> str:
        return f"{MONTHS[when.month - 1][:3]} {when.year}"

    def read_day(self, text: str) -> date | None:
        """What `day` wrote, where the readers of files would not know it."""
        return None

    def punctuated(self, number: str) -> str:
        return number.translate(dict(zip(b".,", self.punctuation, strict=True)))

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        is_figure = isinstance(value, Real) or getattr(value, "is_figure", False)
        return self.punctuated(text) if is_figure else text


_ENGLISH = Language()
_chosen = _ENGLISH
_for_the_record = ContextVar("for_the_record", default=False)


def speak(language: Language) -> None:
    global _chosen
    _chosen = language


def spoken() -> Language:
    return _ENGLISH if _for_the_record.get() else _chosen


@contextmanager
def in_english() -> Iterator[None]:
    """For text that is stored or exported. It cannot reach constants translated at import."""
    token = _for_the_record.set(True)
    try:
        yield
    finally:
        _for_the_record.reset(token)


def filled(template: str, *values: object) -> str:
    """As `str.format`, with numbers in the locale's punctuation."""
    language = spoken()
    usual = language.punctuation == _ENGLISH.punctuation
    return template.format(*values) if usual else language.format(template, *values)


def tr(text: str, *values: object) -> str:
    translated = spoken().translate(text)
    return filled(translated, *values) if values else translated


def english(text: str) -> str:
    """Marks text for translators that is also a key or is stored. Show it through `tr`."""
    return text


@dataclass(frozen=True)
class _Spoken:
    language: Language

    def __reduce__(self) -> tuple[Any, ...]:
        return speak, (self.language,)


def _call(_: object, target: Callable[..., None], *arguments: object) -> None:
    target(*arguments)


def in_our_language(target: Callable[..., None]) -> Callable[..., None]:
    """For a new process, which then takes the language up before it imports the target's module."""
    return partial(_call, _Spoken(_chosen), target)
