"""The workbench's charts."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.axes import number_axis
from desktop_app.outlook.chart import Axis, Chart, Layer, Line, Points, Reading, Symbol, numbers
from desktop_app.outlook.key import Mark
from desktop_app.workbench.findings import label
from models.fitting.cohort import Cohort
from models.joint.part import Array
from models.language import filled, tr
from models.phrase import worded
from models.validation import scores
from models.validation.calibration import Fifth, estimator, observed_risk
from models.validation.curves import kaplan_meier
from models.validation.judged import Judged
from models.validation.residuals import Residuals
from models.validation.validation import Overall

_LOOKS: tuple[tuple[str, Symbol], ...] = (
    (palette.BLUE, "circle"), (palette.ORANGE, "square"), (palette.GREEN, "up"),
    (palette.WINE, "diamond"), (palette.INDIGO, "down"), (palette.OLIVE, "star"),
    (palette.TEAL, "left"),
)  # fmt: skip
_MOST_POINTS = 800
_BINS = 12
THRESHOLDS = np.arange(1, 81) / 100


def marks(names: Sequence[str]) -> dict[str, Mark]:
    return {name: Mark(worded(name), *look) for name, look in zip(names, cycle(_LOOKS))}


def _axis(title: str, *values: Array | Sequence[float]) -> Axis:
    every = np.concatenate([np.ravel(each) for each in values])
    return number_axis(title, every.min(), max(every.max(), every.min() + 0.01))


def _series(
    mark: Mark, x: Sequence[float] | Array, y: Sequence[float] | Array, every: int = 1
) -> list[Layer]:
    symbol = mark.symbol if mark.symbol not in ("line", "dashes") else "circle"
    points = Points(numbers(x[::every]), numbers(y[::every]), mark.colour, symbol)
    return [Line(numbers(x), numbers(y), mark.colour, 1.5), points]


def _chart(title: str, caption: str, x: Axis, y: Axis, layers: Sequence[Layer]) -> Chart:
    readings = (
        Reading(a, b, filled("{}: {:.3g}. {}: {:.3g}", x.label, a, y.label, b))
        for layer in layers
        if isinstance(layer, Points) and layer.size > 4
        for a, b in zip(layer.x, layer.y, strict=True)
    )
    return Chart(title, caption, x, y, tuple(layers), tuple(readings))


def over_time(found: Mapping[Mark, Overall], method: str, unit: str) -> Chart:
    longest = max(found.values(), key=lambda each: each.times[-1])
    layers: list[Layer] = [
        Line(numbers(longest.times), numbers(longest.observed), palette.INK, dashed=True)
    ]
    for mark, each in found.items():
        layers += _series(mark, each.times, each.predicted, 3)
    risks = _axis(tr("Risk"), longest.observed, *(each.predicted for each in found.values()))
    title = label(longest.outcome) or tr("Mean risk over time")
    return _chart(
        title, tr("Dashed: observed, by {}.", method), _axis(unit, longest.times), risks, layers
    )


def by_fifths(title: str, found: Mapping[Mark, Sequence[Fifth]], method: str) -> Chart:
    known = {
        m: [(f.predicted, f.observed, f.interval) for f in each if f.observed is not None]
        for m, each in found.items()
    }
    ends = [
        0.0,
        *(
            x
            for each in known.values()
            for p, o, interval in each
            for x in (p, o, *(interval or ()))
        ),
    ]
    x, y = _axis(tr("Predicted risk"), ends), _axis(tr("Observed risk"), ends)
    layers: list[Layer] = [Line((0, x.high), (0, x.high), palette.FAINT, 1, dashed=True)]
    for mark, each in known.items():
        layers += [Line((p, p), interval, mark.colour, 1) for p, _, interval in each if interval]
        layers += _series(mark, [p for p, _, _ in each], [o for _, o, _ in each])
    return _chart(title, tr("By fifths of risk, against {}.", method), x, y, layers)


def decision_curves(title: str, found: Mapping[Mark, Judged]) -> Chart:
    status = next(each.status for each in found.values() if each.status)
    prevalence = float(status.cases.mean())
    thresholds = THRESHOLDS[: int(np.clip(np.ceil(prevalence * 30), 2, 8)) * 10]
    y = _axis(tr("Net benefit"), [0, prevalence])

    def curve(risks: Array, own: scores.Status) -> Array:
        return np.maximum(scores.net_benefit(risks, own, thresholds), -y.high)

    for_all = numbers(curve(status.cases * 0 + 1, status))
    layers: list[Layer] = [Line(numbers(thresholds), for_all, palette.INK, 1, dashed=True)]
    for mark, each in found.items():
        layers += _series(mark, thresholds, curve(each.risks, each.status or status), 8)
    caption = tr("Dashed: acting for every man. Zero: for none.")
    return _chart(title, caption, _axis(tr("Threshold of risk"), [0], thresholds), y, layers)


def by_landmark(
    measure: str, title: str, found: Mapping[Mark, Sequence[Judged]], unit: str
) -> Chart:
    layers: list[Layer] = []
    landmarks, ends = [], []
    for mark, windows in found.items():
        times, own = (
            [each.landmark or 0 for each in windows],
            [each.scores[measure] for each in windows],
        )
        layers += [
            Line((t, t), s.interval, mark.colour, 1) for t, s in zip(times, own, strict=True)
        ]
        layers += _series(mark, times, [score.estimate for score in own])
        landmarks += times
        ends += [end for score in own for end in score.interval]
    x = _axis(tr("Landmark ({})", unit), landmarks)
    margin = (x.high - x.low) / 30
    x = Axis(x.label, x.low - margin, x.high + margin, x.ticks)
    return _chart(
        tr("{} by landmark", title), tr("With 95% intervals."), x, _axis(title, ends), layers
    )


def _scatter(title: str, labels: tuple[str, str], x: Array, y: Array) -> Chart:
    order = np.argsort(x, kind="stable")
    bins = np.array_split(order, min(_BINS, len(order)))
    some = np.random.default_rng(0).permutation(len(x))[:_MOST_POINTS]
    across = _axis(labels[0], np.quantile(x, [0, 0.995]))
    up = _axis(labels[1], np.quantile(y, [0.002, 0.998]))
    centres, means = (numbers(values[each].mean() for each in bins) for values in (x, y))
    layers: list[Layer] = [
        Points(numbers(x[some]), numbers(y[some]), palette.SKY, size=2.5),
        Line((across.low, across.high), (0, 0), palette.FAINT, 1, dashed=True),
        Line(centres, means, palette.INK),
    ]
    caption = tr("The line joins the means.")
    if len(x) > _MOST_POINTS:
        caption += " " + tr("{} points are drawn.", _MOST_POINTS)
    return _chart(title, caption, across, up, layers)


def marker_residuals(found: Residuals, unit: str) -> list[Chart]:
    return [
        _scatter(tr("Individual weighted residuals"), (across, tr("Residual")), x, found.weighted)
        for across, x in ((unit, found.visit_times), (tr("Fitted value"), found.fitted))
    ]


def event_residuals(found: Residuals, cohort: Cohort) -> list[Chart]:
    steps = kaplan_meier(found.cox_snell, cohort.events)
    met = np.linspace(0, np.quantile(found.cox_snell, 0.98), 60)
    hazard = -np.log(np.maximum(steps.at(met), 1e-3))
    x = _axis(tr("Residual"), met)
    layers = [
        Line((0, x.high), (0, x.high), palette.FAINT, 1, True),
        Line(numbers(met), numbers(hazard), palette.BLUE),
    ]
    caption = (
        tr("Only a rough guide between biopsies.")
        if cohort.is_interval_censored
        else tr("A good fit follows the diagonal.")
    )
    men = np.flatnonzero(np.isfinite(found.first_fitted))
    return [
        _chart(
            tr("Cox-Snell residuals"),
            caption,
            x,
            _axis(tr("Its cumulative hazard"), hazard, [x.high]),
            layers,
        ),
        _scatter(
            tr("Martingale residuals"),
            (tr("Fitted value at first visit"), tr("Residual")),
            found.first_fitted[men],
            (cohort.events - found.cox_snell)[men],
        ),
    ]


def trade_off(found: Mapping[str, tuple[float, float]]) -> Chart:
    x, y = np.array(list(found.values())).T
    looks = marks(list(found)).values()
    layers = [
        layer for mark, a, b in zip(looks, x, y, strict=True) for layer in _series(mark, [a], [b])
    ]
    axes = _axis(tr("Mean biopsies"), [1], x + 0.2), _axis(tr("Mean delay (years)"), [0], y * 1.1)
    return _chart(
        tr("Biopsies against delay"), tr("Lower and further left is better."), *axes, layers
    )


def mean_survival(found: Residuals, cohort: Cohort, unit: str) -> Chart:
    times, observed = numbers(found.times), 1 - observed_risk(cohort, found.times)
    layers = [
        Line(times, numbers(observed), palette.INK, dashed=True),
        Line(times, numbers(found.mean_survival), palette.BLUE),
    ]
    y = _axis(tr("Free of the event"), observed, found.mean_survival, [1])
    return _chart(
        tr("Mean survival"),
        tr("Dashed: observed, by {}.", estimator(cohort)),
        _axis(unit, times),
        y,
        layers,
    )
