"""Numbers and PSA results as people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from desktop_app.records.problems import SKIP, InputError, Question, quoted
from models.language import spoken, tr
from models.patient import Bound, Psa

HIGHEST_PSA = 50_000
DECIMAL_MARKS = {"point": ".", "comma": ","}
_QUESTION = Question(
    "decimal", (("comma", tr("1,5 is one and a half")), ("point", tr("1.5 is one and a half")))
)
_LIMIT = Question("undetectable", ((SKIP, tr("Leave those results out")),), typed=tr("the limit"))
_PLAIN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")
_FRACTION = re.compile(r"\d*([.,])\d+")
_PSA = re.compile(
    r"(?P<bound><=?|>=?|≤|≥|=)? ?(?P<number>[-+]?[\d.,]+(?:[ ']\d{3}[\d.,]*)?(?:e[-+]?\d+)?)"
    r" ?(?P<unit>.*?) ?(?:(?<![/a-z])(?:hh?|ll?|high|low)|[(\[][hl][)\]]|[*↑↓!]+)?",
    re.IGNORECASE,
)
_UNITS = {
    "ng/ml",
    "ngml",
    "ug/l",
    "μg/l",
    "mcg/l",
    "ng/cc",
    "мкг/л",
    "нг/мл",
    "microgram/l",
    "micrograms/l",
}
_BOUNDS = dict.fromkeys("<≤", Bound.BELOW) | dict.fromkeys(">≥", Bound.ABOVE)


@dataclass(frozen=True)
class NumberStyle:
    """How to take '1,234' or '1.234'. With a mark in neither field, such a number is queried."""

    decimal: str = "."  # each mark that is one
    thousands: str = ""

    @classmethod
    def stated(cls, mark: str) -> "NumberStyle":
        return cls(mark, "," if mark == "." else ".")

    @classmethod
    def seen_in(cls, texts: Iterable[str], usual: str = ".") -> "NumberStyle":
        fractions = (_FRACTION.search(text) for text in texts if not _GROUPED.search(text))
        marks = {found[1] for found in fractions if found}
        return cls("" if len(marks) > 1 else next(iter(marks), usual))


def style_of(texts: Iterable[str], delimiter: str, stated: str | None) -> NumberStyle:
    """Of a table. Where no number proves the mark, with semicolons or tabs it could be either."""
    if stated:
        return NumberStyle.stated(DECIMAL_MARKS[stated])
    return NumberStyle.seen_in(texts, "." if delimiter in ("", ",") else "")


def is_ambiguous(text: str) -> bool:
    return bool(_EITHER.fullmatch(text))


def parse_number(text: str, style: NumberStyle) -> float:
    if either := _EITHER.fullmatch(text):
        if either[1] == style.thousands:
            return float(text.replace(either[1], ""))
        if either[1] not in style.decimal:
            small, large = spoken().punctuated(text.replace(",", ".")), text.replace(either[1], "")
            raise InputError(tr("{} could be {} or {}", quoted(text), small, large), _QUESTION)
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    if not _PLAIN.fullmatch(text):
        raise InputError(tr("{} is not a number", quoted(text)))
    return float(f"{float(text.replace(',', '.')):.10g}")  # no more digits than an export has


def is_unit(text: str) -> bool:
    """ng/mL and µg/L are equal, and no other unit converts to them exactly."""
    return text.casefold().replace(" ", "") in _UNITS


def check_unit(unit: str) -> None:
    if unit.strip() and not is_unit(unit):
        answers = (
            (SKIP, tr("Leave those results out")),
            ("ng/mL", tr("It is a spelling of ng/mL")),
        )
        cause = tr("the unit {} is not ng/mL or µg/L of total PSA", quoted(unit))
        raise InputError(cause, Question("unit", answers, unit))


def parse_psa(text: str, style: NumberStyle) -> Psa:
    found = _PSA.fullmatch(
        re.sub("(?i)^less than", "<", re.sub("(?i)^(greater|more) than", ">", text))
    )
    if not found and re.search(r"(?i)detect|^n\.?d\.?$|^<", text):
        raise InputError(tr("{} needs the assay's limit, written like <0.1", quoted(text)), _LIMIT)
    if not found or (found["unit"] and "/" not in found["unit"]):
        raise InputError(tr("{} is not a PSA result, such as 4.5 or <0.1", quoted(text)))
    check_unit(found["unit"])
    value = parse_number(found["number"], style)
    if value == 0:
        raise InputError(
            tr("a PSA of 0 cannot be measured; write the assay's limit, like <0.1"), _LIMIT
        )
    if not 1e-4 <= value <= HIGHEST_PSA:
        raise InputError(tr("{} is not a possible PSA", quoted(text)))
    return Psa(value, _BOUNDS.get((found["bound"] or "=")[0], Bound.EXACT))
