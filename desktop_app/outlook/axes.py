"""Axes with round numbers and calendar dates."""

import math
from datetime import date

from desktop_app.outlook.chart import Axis
from models.language import filled, spoken, tr
from models.timeline import Clock

_MOST_TICKS = 6
_MOST_YEAR_TICKS = 8
_MARGIN = 0.025  # keeps a point at either end whole


def number_axis(label: str, low: float, high: float) -> Axis:
    """From a round number at or below `low` to one at or above `high`."""
    rough = (high - low) / (_MOST_TICKS - 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    marks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Axis(label, marks[0], marks[-1], tuple((mark, filled("{:g}", mark)) for mark in marks))


def log_axis(label: str, low: float, high: float) -> Axis:
    """Positions are logarithms to base 10."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    step = math.ceil((last - first + 1) / _MOST_TICKS)
    ticks = tuple(
        (power, filled("{:,.10g}", 10.0**power)) for power in range(first, last + 1, step)
    )
    return Axis(label, first, last, ticks)


def time_axis(clock: Clock, first: float, last: float) -> Axis:
    """Positions are years from the start; a year's tick stands on its 1 January."""
    span = last - first
    low, high = first - _MARGIN * span, last + _MARGIN * span
    every = math.ceil(span / _MOST_YEAR_TICKS)
    if clock.start is None:
        years = range(math.ceil(low), math.floor(high) + 1, every)
        return Axis(tr("Years since the start"), low, high, tuple((y, str(y)) for y in years))

    calendar = range(clock.start.year + math.floor(low), clock.start.year + math.ceil(high) + 1)
    if span <= 2.5:
        days = {date(y, m, 1): spoken().month(date(y, m, 1)) for y in calendar for m in (1, 7)}
    else:
        days = {date(year, 1, 1): str(year) for year in calendar if year % every == 0}
    ticks = ((clock.years(day), text) for day, text in days.items())
    return Axis("", low, high, tuple(tick for tick in ticks if low <= tick[0] <= high))


HUNDRED = number_axis(tr("Men in 100"), 0, 100)
