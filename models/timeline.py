"""Dates and years since a pathway's start, converted in one place."""

from dataclasses import dataclass
from datetime import date, timedelta

from models.language import spoken, tr

DAYS_PER_YEAR = 365.25
DAY = 1 / DAYS_PER_YEAR
When = date | float


def least_gap(years: float) -> float:
    """The shortest time that counts as so many years: 365 whole days make one."""
    # A little over half a day, since a horizon in years can fall exactly between two days.
    return (365 * years - 0.51) * DAY


def order(when: When) -> float:
    return when.toordinal() if isinstance(when, date) else when


def spell(when: When) -> str:
    return spoken().day(when) if isinstance(when, date) else tr("year {:g}", round(when, 2))


def months(years: float) -> str:
    count = round(years * 12)
    if count == 0:
        return tr("under 1 month")
    return tr("1 month") if count == 1 else tr("{} months", count)


@dataclass(frozen=True)
class Clock:
    start: date | None

    def years(self, when: When) -> float:
        if not isinstance(when, date):
            return when
        if self.start is None:
            raise ValueError("a date needs the pathway's start")
        return (when - self.start).days / DAYS_PER_YEAR

    def when(self, years: float) -> When:
        if self.start is None:
            return float(years)
        return self.start + timedelta(days=round(years * DAYS_PER_YEAR))

    def day(self, years: float) -> str:
        return spell(self.when(years))

    def month(self, years: float) -> str:
        """For planned dates, which the model does not know to the day."""
        when = self.when(years)
        return spoken().month(when) if isinstance(when, date) else spell(when)
