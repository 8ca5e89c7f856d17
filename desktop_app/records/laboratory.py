"""Telling total PSA from a laboratory's other tests, and standing results from withdrawn ones."""

import re
from enum import Enum

from desktop_app.records.problems import SKIP, InputError, Options, Question, quoted
from models.language import tr

_TOTAL_CODES = {"2857-1", "35741-8", "83112-3"}
_OTHER_CODES = {
    "10886-0", "83113-1", "19201-3", "12841-3", "33667-7", "15325-4",
}  # fmt: skip
_OTHER_UNITS = {"19195-7", "19197-3"}  # total PSA, but arbitrary or molar
_PSA = r"t?psa|prostat(?:e|ic)specific(?:antigen|ag)"
_QUALIFIERS = (
    r"total|tot|serum|plasma|ser|plas|level|ultrasensitive|ultra|sensitive|highsensitivity|"
    r"diagnostic|screen(?:ing)?|monitor(?:ing)?|massvolume|mcnc|in|or|s|p"
)
_TOTAL = re.compile(rf"(?:{_QUALIFIERS})*(?:{_PSA})(?:{_PSA}|{_QUALIFIERS})*")
_DERIVED = re.compile(
    r"free|fpsa|ratio|percent|density|complex|bound|velocity|doubling|p2psa|urine"
)


class Status(Enum):
    FINAL = "final"
    CORRECTED = "corrected"
    WITHDRAWN = "withdrawn"
    UNFINISHED = "without a final result"


_STATUSES = {
    word: status
    for status, words in {
        Status.FINAL: (
            "",
            "f",
            "final",
            "authorised",
            "authorized",
            "verified",
            "complete",
            "completed",
        ),
        Status.CORRECTED: ("c", "corrected", "amended"),
        Status.WITHDRAWN: ("d", "w", "x", "deleted", "cancelled", "canceled", "entered-in-error"),
        Status.UNFINISHED: ("i", "o", "n", "registered", "pending"),
    }.items()
    for word in words
}


def is_total_psa(code: str, name: str, options: Options) -> bool:
    """An allow-list: a test that may be PSA, but is not known to be the total, is queried."""
    label = name or code
    if (answer := options.get("test", label)) is not None:
        return answer == "psa"
    spellings = [re.sub(r"[\W_]", "", text.casefold()) for text in (name, code)]
    loinc = {code, name}
    derived = "%" in name or any(_DERIVED.search(spelling) for spelling in spellings)
    if loinc & _OTHER_CODES or (derived and not loinc & _TOTAL_CODES):
        return False
    total = loinc & _TOTAL_CODES or _TOTAL.fullmatch(spellings[0] or spellings[1])
    if total and not (derived or loinc & _OTHER_UNITS):
        return True
    if total or loinc & _OTHER_UNITS or any(re.search("psa|prostat", s) for s in spellings):
        raise InputError(tr("{} may or may not be total PSA", quoted(label)), test_question(label))
    return False


def test_question(label: str) -> Question:
    return Question("test", ((SKIP, tr("Leave it out")), ("psa", tr("It is total PSA"))), label)


def says_not_final(text: str) -> bool:
    """In a word, since a letter could stand for anything."""
    word = text.strip().casefold()
    status = _STATUSES.get(word) if len(word) > 1 else None
    return word == "preliminary" or status in (Status.WITHDRAWN, Status.UNFINISHED)


def status_of(text: str, options: Options) -> Status:
    if status := _STATUSES.get(text.casefold()):
        return status
    answer = options.get("status", text)
    if answer is None:
        question = Question(
            "status", ((SKIP, tr("Leave them out")), ("keep", tr("Take them"))), text
        )
        raise InputError(
            tr("the status {} does not say that the result is final", quoted(text)), question
        )
    return Status.UNFINISHED if answer == SKIP else Status.FINAL
