"""Dates as people write them. The order of day and month is never guessed."""

import re
from collections.abc import Iterable
from datetime import date

from desktop_app.records.problems import InputError, Question, quoted
from models.language import english, tr
from models.timeline import spell

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"
QUESTION = Question(
    "date_order",
    (
        (DAY_FIRST, tr("Day first: 03/04 is 3 April")),
        (MONTH_FIRST, tr("Month first: 03/04 is 4 March")),
    ),
)
DAY_ZERO = {"1900": date(1899, 12, 30), "1904": date(1904, 1, 1)}
_DAY_COUNTS = Question(
    "day_counts",
    (("1900", tr("Days from 1900, as is usual")), ("1904", tr("Days from 1904, as on old Macs"))),
)
# In English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTH_NAMES = [
    names.split()
    for names in (
        "january januar jänner janvier enero gennaio januari janeiro",
        "february februar février febrero febbraio februari fevereiro",
        "march märz mrz mars marzo maart mrt março",
        "april avril abril aprile",
        "may mai mayo maggio mei maio",
        "june juni juin junio giugno junho",
        "july juli juillet julio luglio julho",
        "august août agosto augustus",
        "september septembre septiembre settembre setembro",
        "october oktober octobre octubre ottobre outubro",
        "november novembre noviembre novembro",
        "december dezember décembre diciembre dicembre dezembro",
    )
]
_NO_SUCH_DAY = {
    None: english("{} is not a day in the calendar"),
    DAY_FIRST: english("{}, read day first, is not a day in the calendar"),
    MONTH_FIRST: english("{}, read month first, is not a day in the calendar"),
    YEAR_FIRST: english("{}, read year first, is not a day in the calendar"),
}
_LONGEST = 50
_TIME = re.compile(
    r"(?:(?:,? |T|(?<=\d{4}):)\d{1,2}:|(?<=[-/.]\d{4}) \d{1,2}[.h])\d\d(:\d\d([.,]\d+)?)?"
    r" ?([ap]\.? ?m\.?|uhr)? ?(z|utc|[-+]\d\d:?\d\d)?$",
    re.I,
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.I)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)")
_DAY, _MONTH, _YEAR = (
    r"(?P<d>\d\d?)(?:st|nd|rd|th)?",
    r"(?P<m>[^\W\d_]{3,10})",
    r"(?P<y>\d{4}|\d\d)",
)
_WORDED = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_DAY}(?: de | of )?[-/. ]*{_MONTH}(?: del? )?[-/., ]*{_YEAR}",
        rf"{_MONTH}[-/. ]*{_DAY}[-/., ]+{_YEAR}",
        rf"(?P<y>\d{{4}})[-/. ]{_MONTH}[-/. ]{_DAY}",
    )
]


def _day_part(text: str) -> str:
    return _WEEKDAY.sub("", _TIME.sub("", text)).removesuffix(".")


def looks_like_date(text: str) -> bool:
    if len(text) > _LONGEST or text.isdigit():
        return False
    try:
        _parts(text, DAY_FIRST)
    except InputError:
        return False
    return True


def orders_seen_in(texts: Iterable[str]) -> set[str]:
    """The orders that some date proves, by a day above 12."""
    orders = set()
    for text in texts:
        if found := _YEAR_LAST.fullmatch(_day_part(text)):
            first, second = int(found[1]), int(found[2])
            if (first > 12) != (second > 12):
                orders.add(DAY_FIRST if first > 12 else MONTH_FIRST)
    return orders


def check_year_is_last(texts: set[str], place: str) -> None:
    """Unless some date rules it out, 21-04-03 could be 3 April 2021, as in Sweden."""
    dates = [t for t in texts if t[0].isdigit() and not _YEAR_FIRST.fullmatch(_day_part(t))]
    if dates and all(re.fullmatch(r"\d\d-\d\d-\d\d", _day_part(text)) for text in dates):
        try:
            for text in dates:
                parse_date(text, YEAR_FIRST, date(1940, 1, 1), date.today())
        except InputError:
            return
        answers = (*QUESTION.answers, (YEAR_FIRST, tr("Year first: 21-04-03 is 3 April 2021")))
        cause = tr("{} could have the year first or last", quoted(min(dates)))
        raise InputError(cause, Question("date_order", answers), place)


def _parts(text: str, order: str | None) -> tuple[str, int, int]:
    """The year as written, the month and the day."""
    bare = _day_part(text)
    if found := _YEAR_FIRST.fullmatch(bare):
        year, month, day = (part for part in found.groups() if part)
        return year, int(month), int(day)
    if found := _YEAR_LAST.fullmatch(bare):
        first, second = int(found[1]), int(found[2])
        if order == YEAR_FIRST and len(found[3]) == 2:
            return found[1], second, int(found[3])
        order = None if order == YEAR_FIRST else order
        order = order or next(iter(orders_seen_in([text])), None)
        if order is None and first != second and max(first, second) <= 12:
            raise InputError(tr("{} could have the day or the month first", quoted(text)), QUESTION)
        return (found[3], first, second) if order == MONTH_FIRST else (found[3], second, first)
    for found in filter(None, (pattern.fullmatch(bare) for pattern in _WORDED)):
        written = found["m"].lower()
        months = {
            n
            for n, names in enumerate(_MONTH_NAMES, 1)
            if any(x.startswith(written) for x in names)
        }
        if len(months) == 1:
            return found["y"], months.pop(), int(found["d"])
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        cause = tr("{} is a spreadsheet's day count, not a date", quoted(text))
        raise InputError(cause, _DAY_COUNTS)
    raise InputError(tr("{} is not a date, such as 2021-04-03 or 3 Apr 2021", quoted(text)))


def parse_date(text: str, order: str | None, earliest: date, latest: date) -> date:
    """A two-digit year is the latest one that does not pass `latest`'s year."""
    written, month, day = _parts(text, order)
    year = int(written)
    if len(written) == 2:
        year = latest.year - (latest.year - year) % 100
    try:
        parsed = date(year, month, day)
    except ValueError:
        cause = _NO_SUCH_DAY[order if order and orders_seen_in([text]) else None]
        raise InputError(tr(cause, quoted(text))) from None
    return checked_day(text, parsed, earliest, latest)


def checked_day(text: str, parsed: date, earliest: date, latest: date) -> date:
    if not earliest <= parsed <= latest:
        raise InputError(
            tr(
                "{} is {}, which is not between {} and {}",
                quoted(text),
                spell(parsed),
                spell(earliest),
                spell(latest),
            )
        )
    return parsed
