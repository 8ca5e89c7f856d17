"""Rows of `predict` that every sampled pathway writes in the same way."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from desktop_app.outlook.content import Estimate
from models.joint.prediction import Band
from models.language import tr
from models.withheld import Withheld


def band_rows(
    quantity: str,
    scenario: str,
    band: Band,
    times: Sequence[float],
    why_not: Callable[[float], str],
    note: str = "",
) -> Iterator[Estimate]:
    """`why_not` explains a time that the band lacks."""
    figures = np.array([band.estimate, band.median, band.lower, band.upper]).T.tolist()
    known = dict(zip(band.times.tolist(), figures, strict=True))
    for time in times:
        if time in known:
            estimate, median, lower, upper = (None if math.isnan(x) else x for x in known[time])
            yield Estimate(quantity, scenario, time, estimate, median, lower, upper, note)
        else:
            yield Estimate(quantity, scenario, time, note=why_not(time))


def outside(horizon: float, start: str) -> Callable[[float], str]:
    past = tr("Past the model's horizon of {:g} years.", horizon)
    return lambda time: past if time > horizon else tr("Before {}, where the risk starts.", start)


def empty_rows(
    series: Iterable[tuple[str, str]], times: Sequence[float], why: Withheld
) -> list[Estimate]:
    return [Estimate(*each, time, note=str(why)) for each in series for time in times or (None,)]


def noted(rows: Iterable[Estimate], notes: Iterable[str]) -> list[Estimate]:
    note = " ".join(notes)
    return [row._replace(note=f"{row.note} {note}".strip()) for row in rows]
