"""A man's PSA results and the bands through them, for every pathway that follows him in time."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.axes import log_axis, number_axis, time_axis
from desktop_app.outlook.chart import (
    Axis,
    Chart,
    Label,
    Layer,
    Line,
    Points,
    Reading,
    Ribbon,
    Symbol,
    numbers,
)
from desktop_app.outlook.content import Charts, Figure, Outlook
from desktop_app.outlook.events import event_marks
from desktop_app.outlook.frame import framed
from desktop_app.outlook.wording import counted, psa_figure
from desktop_app.records.values import REASON
from models.joint.likelihood import Measurement
from models.joint.part import Array
from models.joint.prediction import Band
from models.language import filled, tr
from models.model_file import ModelFile
from models.patient import Bound, Patient, PsaResult
from models.period import Period, missing_start, psa_of
from models.timeline import DAY, When, months, spell
from models.withheld import Withheld

_SYMBOLS: dict[Bound, Symbol] = {Bound.EXACT: "circle", Bound.BELOW: "down", Bound.ABOVE: "up"}
_LABEL_SHARE = 0.18  # of a chart's width
HEADROOM = 2.0  # a far forecast's band may run off the chart, rather than flatten his results
_LOWEST_ON_LOG_SCALE = 0.01

Scale = Callable[[Array], Array]


def as_percent(risks: Array) -> Array:
    return 100 * risks


def _logarithm(values: Array) -> Array:
    return np.asarray(np.log10(np.maximum(values, _LOWEST_ON_LOG_SCALE)))


def band_layers(band: Band, now: float, colour: str, scale: Scale = np.asarray) -> Iterator[Layer]:
    yield Ribbon(
        numbers(band.times), numbers(scale(band.lower)), numbers(scale(band.upper)), colour
    )
    for shown, dashed in ((band.times <= now, False), (band.times >= now, True)):
        if shown.sum() > 1:
            estimate = scale(band.estimate[shown])
            yield Line(numbers(band.times[shown]), numbers(estimate), colour, dashed=dashed)


def band_readings(
    band: Band, period: Period, describe: Callable[[float, float, float], str]
) -> Iterator[Reading]:
    for time, *figures in zip(band.times, band.estimate, band.lower, band.upper, strict=True):
        yield Reading(float(time), None, f"{period.clock.month(time)}: {describe(*figures)}")


def now_mark(now: float, x: Axis, y: Axis, labelled: bool = True) -> Iterator[Layer]:
    yield Line((now, now), (y.low, y.high), palette.MUTED, 1, dashed=True)
    if labelled and x.high - now > _LABEL_SHARE * (x.high - x.low):
        yield Label(now, y.high, tr("Now"), palette.MUTED, (0, 0))


def past_mark(time: float, text: str, x: Axis, y: Axis) -> Iterator[Layer]:
    """Labelled on its left, away from the consultation's label."""
    yield Line((time, time), (y.low, y.high), palette.MUTED, 1)
    if text and time - x.low > _LABEL_SHARE * (x.high - x.low):
        yield Label(time, y.high, text, palette.MUTED, (0.92, 0))  # or year 1 clips it


@dataclass(frozen=True)
class PsaPlot:
    """His results from `first` on. Those that the curve is not fitted to are drawn hollow."""

    period: Period
    first: float = 0
    fitted_until: float = math.inf
    logarithmic: bool = False

    @property
    def results(self) -> list[PsaResult]:
        years = self.period.clock.years
        return [
            result for result in self.period.patient.psa_results if years(result.when) >= self.first
        ]

    @property
    def scale(self) -> Scale:
        return _logarithm if self.logarithmic else np.asarray

    def _chart(
        self,
        title: str,
        caption: str,
        x: Axis,
        y: Axis,
        layers: Iterable[Layer],
        readings: Iterable[Reading],
    ) -> Chart:
        chart = Chart(title, caption, x, y, tuple(layers), tuple(readings), psa_scale="linear")
        return replace(chart, y_axis_width=68, psa_scale="log") if self.logarithmic else chart

    def alone(self) -> Chart | None:
        """For a man who gets no fitted curve."""
        if not self.results:
            return None
        x, y = time_axis(self.period.clock, 0, max(self.period.now, 1)), self.axis(None)
        layers, readings = self._marks(x, y)
        return self._chart(tr("PSA"), self._key(), x, y, layers, readings)

    def axis(self, band: Band | None) -> Axis:
        seen = [result.psa.value for result in self.results]
        if band is not None:
            ceiling = HEADROOM * max(seen) if seen and not self.logarithmic else math.inf
            seen += [float(band.estimate.min()), min(float(band.estimate.max()), ceiling)]
        top = max(*seen, 0.1)
        reach = max(1.2 * top, 0 if band is None else min(float(band.upper.max()), HEADROOM * top))
        if self.logarithmic:
            return log_axis("ng/mL", max(min(seen) / 1.2, _LOWEST_ON_LOG_SCALE), reach)
        return number_axis("ng/mL", 0, reach)

    def fitted(self, band: Band, x: Axis, marks: Iterable[Layer], caption: str = "") -> Chart:
        y = self.axis(band)
        points, readings = self._marks(x, y)

        def describe(*figures: float) -> str:
            return tr("fitted PSA {} ng/mL (range {} to {})", *map(psa_figure, figures))

        return self._chart(
            tr("PSA, fitted and forecast"),
            tr("{} Shading: 95% range of his true level. {}", self._key(), caption).strip(),
            x,
            y,
            (*band_layers(band, self.period.now, palette.ACCENT, self.scale), *marks, *points),
            (*readings, *band_readings(band, self.period, describe)),
        )

    def _marks(self, x: Axis, y: Axis) -> tuple[list[Layer], list[Reading]]:
        groups: dict[tuple[Symbol, bool], list[Reading]] = {}
        for result in self.results:
            time, text = self.period.clock.years(result.when), tr("PSA {} ng/mL", result.psa)
            symbol = _SYMBOLS[result.psa.bound]
            filled = symbol == "circle" and self._is_fitted(time)
            if result.excluded_reason:
                text = tr("{}, excluded ({})", text, REASON.show(result.excluded_reason))
                symbol, filled = "cross", True
            height = float(self.scale(np.array(result.psa.value)))
            reading = Reading(time, height, f"{spell(result.when)}: {text}")
            groups.setdefault((symbol, filled), []).append(reading)
        layers: list[Layer] = [
            Points(
                tuple(each.x for each in readings),
                tuple(each.y or 0 for each in readings),
                palette.MUTED if symbol == "cross" else palette.INK,
                symbol,
                6 if symbol == "circle" else 9,
                filled,
            )
            for (symbol, filled), readings in groups.items()
        ]
        events, named = event_marks(self.period, x, y)
        return [*events, *layers], [*(each for found in groups.values() for each in found), *named]

    def _is_fitted(self, time: float) -> bool:
        return max(time, 0) >= self.period.assay_from and time <= self.fitted_until

    def _key(self) -> str:
        results, years = self.results, self.period.clock.years
        return (
            tr("Dots: results.")
            + tr(" Hollow: not fitted.")
            * any(not self._is_fitted(years(result.when)) for result in results)
            + tr(" Triangles: beyond a limit.") * any(result.psa.bound for result in results)
            + tr(" Crosses: excluded.") * any(result.excluded_reason for result in results)
        )


def measured(result: Measurement) -> str:
    return tr("{} ng/mL", psa_of(result))


def latest_psa(period: Period) -> Figure:
    last = period.psa[-1]
    when = next(r.when for r in reversed(period.patient.psa_results) if not r.excluded_reason)
    days = round((period.now - period.clock.years(when)) / DAY)
    age = counted(days, tr("day"), tr("days")) if days < 61 else months(days * DAY)
    return Figure(
        tr("Latest PSA"),
        measured(last),
        filled("{}, {}", spell(when), tr("{} old", age) if days > 0 else tr("same day")),
    )


def withheld_outlook(
    patient: Patient,
    model: ModelFile,
    as_of: When,
    why: Withheld,
    plot: Callable[[Period], PsaPlot] = PsaPlot,
) -> Outlook:
    """The reason, and his results alone."""
    answer = (why.reason, why.advice)
    if missing_start(patient, model.pathway, as_of):
        return framed(patient, patient, model, as_of, answer)
    period = Period.of(patient, model.pathway, as_of)
    chart = plot(period).alone()
    parts = (Charts((chart,), 180),) if chart else ()
    return replace(framed(patient, period.patient, model, as_of, answer), parts=parts)
