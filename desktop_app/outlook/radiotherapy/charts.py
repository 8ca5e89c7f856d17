"""His PSA beside the typical curve, and his risk under each scenario, on one time axis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.axes import HUNDRED, time_axis
from desktop_app.outlook.chart import (
    Axis,
    Chart,
    Layer,
    Line,
    Points,
    Reading,
    Ribbon,
    Symbol,
    numbers,
)
from desktop_app.outlook.history import PsaPlot, now_mark, past_mark
from desktop_app.outlook.key import Mark
from desktop_app.outlook.wording import men, psa_figure, risk_range
from models.language import filled, tr
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.forecast import Comparison, Forecast
from models.radiotherapy.scenarios import Scenario
from models.timeline import Clock

_LOOKS: dict[str, tuple[str, str, Symbol]] = {
    "none": (tr("No hormone therapy"), palette.RISK, "circle"),
    "now": (tr("Start now"), palette.INDIGO, "square"),
    "in-1y": (tr("In 1 year"), palette.BLUE, "up"),
    "in-2y": (tr("In 2 years"), palette.TEAL, "down"),
    "on-date": (tr("From {day}"), palette.PURPLE, "diamond"),
    "at-psa": (tr("At PSA {psa}"), palette.OLIVE, "star"),
    "started": (tr("On it since {day}"), palette.INDIGO, "square"),
}
_CURVE_POINTS = 49


def look(scenario: Scenario, clock: Clock) -> Mark:
    name, colour, symbol = _LOOKS[scenario.key]
    day = "" if scenario.is_untreated else clock.day(scenario.time)
    return Mark(name.format(day=day, psa=filled("{:g}", scenario.psa or 0)), colour, symbol)


def dated_axis(assessment: Assessment) -> Axis:
    return time_axis(assessment.period.clock, 0, assessment.end)


def _marks(assessment: Assessment, x: Axis, y: Axis) -> Iterator[Layer]:
    period = assessment.period
    if period.hormones_from <= period.now:
        yield from past_mark(period.hormones_from, "", x, y)
    yield from now_mark(period.now, x, y)


def psa_chart(assessment: Assessment, forecast: Forecast) -> Chart:
    period, x = assessment.period, dated_axis(assessment)
    last = min(assessment.end, period.hormones_from)
    times = np.union1d(np.linspace(0, last, _CURVE_POINTS), [min(period.now, last)])
    band, typical = forecast.psa(times), forecast.typical_psa(times)
    plot = PsaPlot(period, fitted_until=period.hormones_from)
    layers = [Line(numbers(times), numbers(typical), palette.FAINT, 1.5)]
    caption = tr("Grey: typical for his first PSA, stage and grade.")
    if assessment.nadir:
        level = assessment.nadir.phoenix_level
        layers.append(Line((x.low, x.high), (level, level), palette.ALERT, 1, dashed=True))
        caption += tr(" Level dashes: nadir + 2.")
    chart = plot.fitted(band, x, [*layers, *_marks(assessment, x, plot.axis(band))], caption)
    readings = (
        Reading(float(time), float(psa), tr("Typical man: {} ng/mL", psa_figure(psa)))
        for time, psa in zip(times, typical, strict=True)
    )
    return replace(chart, readings=(*chart.readings, *readings))


def risk_chart(assessment: Assessment, compared: list[Comparison]) -> Chart:
    clock, x = assessment.period.clock, dated_axis(assessment)
    ribbons: list[Layer] = []
    lines: list[Layer] = []
    readings = []
    for each in reversed(compared):  # so that no treatment lies on top where lines coincide
        _, colour, symbol = _LOOKS[each.scenario.key]
        name, risk = look(each.scenario, clock).text, each.risk
        times, heights = numbers(risk.times), numbers(100 * risk.estimate)
        ribbons.append(
            Ribbon(times, numbers(100 * risk.lower), numbers(100 * risk.upper), colour, 0.11)
        )
        lines += [Line(times, heights, colour), Points(times[-1:], heights[-1:], colour, symbol, 9)]
        for time, height in zip(times[1:], heights[1:], strict=True):
            estimate, *limits = risk.at(time)
            text = tr(
                "{}: {} in 100 by {} ({})",
                name,
                men(estimate),
                clock.month(time),
                risk_range(*limits),
            )
            readings.append(Reading(time, height, text))
    layers = (*ribbons, *_marks(assessment, x, HUNDRED), *lines)
    caption = tr("Found by examination, biopsy or scan, not by PSA alone. Shading: 95% ranges.")
    return Chart(tr("Risk of clinical recurrence"), caption, x, HUNDRED, layers, tuple(readings))
