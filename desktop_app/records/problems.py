"""Bad or doubtful input, described so that the user can find it, and the answers that settle it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from models.language import english, tr

SKIP = "skip"
# A place is kept in English, since it is stored as the source of a result.
_PLACES = (
    english("row {}"), english("column {}"), english("sheet {}"), english("line {}"),
    english("entry {}"), english("message {}"), english("the header"), english("the file"),
    english("the observation"), english("Pasted text"), english("typed"),
)  # fmt: skip
_PLACE = re.compile(r"(?:^|(?<=, ))([A-Za-z ]+?)(?: (\d+|'.*?'))?(?=, |$)")


def place_in_words(place: str) -> str:
    def translated(part: re.Match[str]) -> str:
        words = part[1] + " {}" * bool(part[2])
        return tr(words, part[2]) if words in _PLACES else part[0]

    return _PLACE.sub(translated, place)


@dataclass(frozen=True)
class Question:
    option: str
    answers: tuple[tuple[str, str], ...]  # each with its label
    subject: str = ""  # such as a column or a unit; empty for the whole file
    typed: str = ""  # what may be typed instead, such as "the limit"

    @property
    def key(self) -> tuple[str, str]:
        return self.option, self.subject


class Options:
    """The user's answers about one file, by option and subject."""

    def __init__(self, answers: Mapping[tuple[str, str], str] | None = None, **whole: str | None):
        given = {(option, ""): answer for option, answer in whole.items() if answer is not None}
        self.answers = {**(answers or {}), **given}
        self._folded = {
            (option, about.casefold()): a for (option, about), a in self.answers.items()
        }

    def get(self, option: str, subject: str = "") -> str | None:
        """An answer for the whole file holds for every subject."""
        return self._folded.get((option, subject.casefold()), self._folded.get((option, "")))

    def about(self, option: str) -> dict[str, str]:
        return {about: answer for (name, about), answer in self._folded.items() if name == option}


class InputError(ValueError):
    def __init__(self, cause: str, question: Question | None = None, place: str = "") -> None:
        super().__init__(f"{place_in_words(place)}: {cause}" if place else cause)
        self.cause = cause
        self.question = question

    def at(self, place: str) -> "InputError":
        return InputError(self.cause, self.question, place)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 40 else f"'{text[:40]}…'"
