"""The harms of monitoring, surgery and radiotherapy."""

from functools import cache

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.chart import Axis, Chart, Label, Layer, Points, numbers
from desktop_app.outlook.content import Charts, Choice, Choices, Heading, Notes, Part, Table
from models.diagnosis.harms import Harm, treatment_harms
from models.language import tr

_COLOURS = (palette.TEAL, palette.INDIGO, palette.WINE)
_ROWS_EACH = 6.4  # a label and four rows of dots


def _tally(harm: Harm, position: int) -> Chart:
    rows, columns = np.divmod(np.arange(100), 25)
    layers: list[Layer] = []
    for place, (treatment, counts) in enumerate(harm.men_in_100.items()):
        count, top = counts[position], -place * _ROWS_EACH
        layers.append(
            Label(-1, top + 1.5, tr("{}: {} in 100", tr(treatment), count), palette.INK, (0, 0.5))
        )
        for men, colour, size in (
            (slice(count), _COLOURS[place], 6),
            (slice(count, None), palette.RULE, 3),
        ):
            layers.append(
                Points(numbers(columns[men]), numbers(top - rows[men]), colour, size=size)
            )
    y = Axis("", -2 * _ROWS_EACH - 3.7, 2.7)
    return Chart(tr(harm.name), tr(harm.meaning), Axis("", -0.7, 27), y, tuple(layers), ())


def _heading(years: int) -> Heading:
    return Heading(tr("Harms after {} years: averages from a trial, not worked out for you", years))


def harms_in_words(years: int) -> tuple[Part, ...]:
    known = treatment_harms()
    position = known.years.index(years)
    sentences = (
        tr("{}, in 100 men: ", tr(harm.name))
        + ", ".join(f"{tr(name).lower()} {men[position]}" for name, men in harm.men_in_100.items())
        + f". {tr(harm.meaning)}"
        for harm in known.harms
    )
    return _heading(years), Notes((*sentences, tr("Source: {}", tr(known.source))))


@cache
def harms(years: int) -> tuple[Part, ...]:
    known = treatment_harms()
    choice = Choice(
        "harm_years", tr("After"), tuple((y, tr("{} years", y)) for y in known.years), years
    )
    rows = tuple(
        (f"{tr(harm.name)}: {tr(treatment).lower()}", *map(str, counts))
        for harm in known.harms
        for treatment, counts in harm.men_in_100.items()
    )
    return (
        _heading(years),
        Choices((choice,)),
        Charts(
            tuple(_tally(harm, known.years.index(years)) for harm in known.harms), 145, grows=False
        ),
        Notes(
            (
                *(f"{tr(name)}: {tr(like)}" for name, like in known.treatments.items()),
                tr("Source: {}", tr(known.source)),
            )
        ),
        Table(tr("Harms"), (tr("Men in 100"), *(tr("{} years", y) for y in known.years)), rows),
    )
