"""One man across all four pathways: his PSA above a lane for each sort of happening."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, TypeGuard

from desktop_app.outlook import palette
from desktop_app.outlook.axes import log_axis, time_axis
from desktop_app.outlook.chart import Axis, Chart, Label, Layer, Line, Points, Reading, Symbol
from desktop_app.outlook.content import Table
from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.happenings import Happening, Lane, happenings, pathway_starts
from models.language import tr
from models.pathway import START_NAMES, Pathway
from models.patient import DEATHS, TREATMENTS, Bound, Patient
from models.timeline import Clock, When, spell

_PATHWAY_COLOURS = {
    Pathway.DIAGNOSIS: palette.INDIGO,
    Pathway.SURVEILLANCE: palette.TEAL,
    Pathway.RADIOTHERAPY: palette.BLUE,
    Pathway.METASTATIC: palette.WINE,
}
_LOOKS: dict[Lane, tuple[str, Symbol]] = {
    Lane.BIOPSY: (palette.RISK, "square"),
    Lane.TREATMENT: (palette.PURPLE, "right"),
    Lane.EVENT: (palette.MUTED, "diamond"),
    Lane.DECISION: (palette.GREEN, "star"),
}
_BOUNDS: dict[Bound, Symbol] = {Bound.BELOW: "down", Bound.EXACT: "circle", Bound.ABOVE: "up"}
_KEY: dict[Symbol, str] = {
    "circle": tr("Dots: PSA results, on a log scale."),
    "square": tr("Square: his PSA at diagnosis."),
    "down": tr("Pointing down: below that limit."),
    "up": tr("Pointing up: above that limit."),
    "cross": tr("Crosses: excluded."),
}
_LANES_TO_PSA = 9  # the PSA is as tall as so many lanes
_CHARACTERS_ACROSS = 140  # of a label, on the narrowest chart


class Place(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Timeline:
    chart: Chart | None  # none where nothing in his record has a time
    table: Table
    places: tuple[Place | None, ...]  # on the chart, of each row of the table

    def pointing_at(self, row: int) -> Chart | None:
        """The chart with a ring round one row's mark."""
        if self.chart is None or (place := self.places[row]) is None:
            return self.chart
        ring = Points((place.x,), (place.y,), palette.ORANGE, size=20, filled=False)
        return replace(self.chart, layers=(*self.chart.layers, ring))


def timeline(patient: Patient) -> Timeline:
    found = list(happenings(patient))
    if patient.is_dated:
        clock = Clock(min((x.when for x in found if isinstance(x.when, date)), default=None))
    else:
        clock = Clock(patient.start_of(patient.years_from) if patient.years_from else None)
    # Among visits in years, a date has a place only if the day that they count from is known.
    timed = [(clock.years(x.when), x) for x in found if _has_place(x.when, clock)]
    timed.sort(key=lambda pair: pair[0])
    others = [x for x in found if not _has_place(x.when, clock)]
    others.sort(key=lambda x: x.when if isinstance(x.when, date) else date.max)
    listed = [*(happening for _, happening in timed), *others]
    table = Table(
        tr("Timeline"),
        (tr("When"), tr("What"), tr("Details")),
        tuple((_spelled(each.when), each.what, each.details) for each in listed),
    )
    if not timed:
        return Timeline(None, table, (None,) * len(others))
    chart, places = _chart(patient, clock, timed)
    if others:
        note = tr(" What has no place on this axis is at the end of the table.")
        chart = replace(chart, caption=chart.caption + note)
    return Timeline(chart, table, (*places, *[None] * len(others)))


def _has_place(when: When | None, clock: Clock) -> TypeGuard[When]:
    return when is not None and (clock.start is not None or not isinstance(when, date))


def _spelled(when: When | None) -> str:
    return tr("no date") if when is None else spell(when)


def _time_axis(patient: Patient, clock: Clock, first: float, last: float) -> Axis:
    # Room on the right for the last label.
    end = first + 1.14 * max(last - first, 1)
    if patient.is_dated:
        return time_axis(clock, first, end)
    start = tr(START_NAMES[patient.years_from]) if patient.years_from else tr("the start")
    return replace(time_axis(Clock(None), first, end), label=tr("Years from {}", start))


def _chart(
    patient: Patient, clock: Clock, timed: list[tuple[float, Happening]]
) -> tuple[Chart, list[Place]]:
    last = timed[-1][0]
    x = _time_axis(patient, clock, timed[0][0], last)
    results = [each.psa.value for _, each in timed if each.psa]
    psa = log_axis("", min(results) / 1.2, 1.2 * max(results)) if results else Axis("", 0, 0)
    step = (psa.high - psa.low) / _LANES_TO_PSA or 1
    used = {each.lane for _, each in timed}
    lanes = [lane for lane in (*Pathway, *_LOOKS) if lane in used]
    heights = {lane: psa.low - step * (row + 1.3) for row, lane in enumerate(lanes)}
    ticks = (
        *(
            (at, TITLES[key] if isinstance(key, Pathway) else tr(key))
            for key, at in heights.items()
        ),
        *((at, tr("{} ng/mL", text)) for at, text in psa.ticks),
    )
    y = Axis("", min(heights.values(), default=psa.low) - 0.6 * step, psa.high, ticks)

    places = [
        Place(time, math.log10(each.psa.value) if each.psa else heights[each.lane])
        for time, each in timed
    ]
    marked = [(place, each) for place, (_, each) in zip(places, timed, strict=True)]
    layers = [*_spans(patient, clock, heights, last, y), *_psa_marks(marked)]
    for lane, (colour, symbol) in _LOOKS.items():
        if own := [(place, each) for place, each in marked if each.lane is lane]:
            layers.append(_points([place for place, _ in own], colour, symbol, 11))
            layers += _labels(own, x, colour)
    texts: dict[Place, list[str]] = {}
    for place, each in marked:
        texts.setdefault(place, []).append(", ".join(filter(None, (each.what, each.details))))
    when = {place: _spelled(each.when) for place, each in marked}
    readings = tuple(Reading(*at, f"{when[at]}: {'; '.join(said)}") for at, said in texts.items())
    symbols = {_symbol(each) for _, each in marked if each.psa}
    caption = " ".join(text for symbol, text in _KEY.items() if symbol in symbols)
    caption = caption or tr("His record has no PSA result.")
    return Chart(tr("Timeline"), caption, x, y, tuple(layers), readings, y_axis_width=130), places


def _points(places: list[Place], colour: str, symbol: Symbol, size: float) -> Points:
    across, up = zip(*places, strict=True)
    return Points(across, up, colour, symbol, size)


def _spans(
    patient: Patient, clock: Clock, heights: dict[Pathway | Lane, float], last: float, y: Axis
) -> Iterator[Layer]:
    """Each lasts until the next begins, his death, or the end of his record.

    The two that come before treatment also end with it.
    """
    starts = {
        pathway: clock.years(when)
        for pathway, when in pathway_starts(patient).items()
        if _has_place(when, clock)
    }
    for position, (pathway, start) in enumerate(starts.items()):
        untreated = pathway in (Pathway.DIAGNOSIS, Pathway.SURVEILLANCE)
        endings = DEATHS | TREATMENTS if untreated else DEATHS
        ends = [clock.years(event.when) for event in patient.events if event.kind in endings]
        ends += list(starts.values())[position + 1 :]
        end = min((time for time in ends if time >= start), default=last)
        colour, height = _PATHWAY_COLOURS[pathway], heights[pathway]
        yield Line((start, start), (height, y.high), colour, 1, dashed=True)
        yield Line((start, end), (height, height), colour, 8)
        yield Points((start,), (height,), colour, "square", 11)


def _symbol(happening: Happening) -> Symbol:
    if happening.excluded:
        return "cross"
    symbol = _BOUNDS[happening.psa.bound] if happening.psa else "circle"
    return "square" if happening.at_diagnosis and symbol == "circle" else symbol


def _psa_marks(marked: list[tuple[Place, Happening]]) -> Iterator[Layer]:
    """No line joins them: it would cross treatments and gaps as if PSA were known there."""
    groups: dict[Symbol, list[Place]] = {}
    for place, each in marked:
        if each.psa:
            groups.setdefault(_symbol(each), []).append(place)
    size = 5 if sum(map(len, groups.values())) > 100 else 7
    for symbol, places in groups.items():
        colour = palette.MUTED if symbol == "cross" else palette.INK
        yield _points(places, colour, symbol, size + 2 * (symbol != "circle"))


def _labels(marked: list[tuple[Place, Happening]], x: Axis, colour: str) -> Iterator[Label]:
    """To the right of each mark, where there is room before the next."""
    character = (x.high - x.low) / _CHARACTERS_ACROSS
    names: dict[Place, list[str]] = {}
    for place, each in marked:
        names.setdefault(place, []).append(each.label or each.what)
    limits = [*(place.x for place in names), x.high][1:]
    for (place, own), limit in zip(names.items(), limits, strict=True):
        text = ", ".join(own)
        if place.x + (len(text) + 2) * character <= limit:
            yield Label(place.x + 0.5 * character, place.y, text, colour, (0, 0.5))
