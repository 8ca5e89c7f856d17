"""His survival, which is shown only once he has said that he wants to know."""

from desktop_app.outlook import palette
from desktop_app.outlook.axes import HUNDRED
from desktop_app.outlook.chart import Axis, Chart, Line, numbers
from desktop_app.outlook.content import Figure, Figures, Notes, Part, Table
from desktop_app.outlook.history import as_percent, band_layers, band_readings, now_mark
from desktop_app.outlook.wording import about, men, per_hundred, risk_range, risk_span
from models.joint.prediction import Band
from models.language import tr
from models.metastatic.assessment import Assessment
from models.timeline import DAY, months

_LEAST_REACH_YEARS = 2 / 12  # the paper judges no shorter horizon
AHEAD_YEARS = (0.25, 0.5, 1, 1.5, 2)


def alive(assessment: Assessment) -> Band:
    risk = assessment.forecast.death_risk
    return Band(risk.times, 1 - risk.estimate, 1 - risk.median, 1 - risk.upper, 1 - risk.lower)


def _times(assessment: Assessment) -> list[float]:
    now, horizon = assessment.period.now, float(assessment.forecast.death_risk.times[-1])
    return [*(now + y for y in AHEAD_YEARS if now + y < horizon - 30 * DAY), horizon]


def time_told(assessment: Assessment) -> float | None:
    """A year ahead, or as far as the model reaches. None unless he wants to know."""
    period, horizon = assessment.period, float(assessment.forecast.death_risk.times[-1])
    told = period.patient.wants_survival and period.now <= horizon - _LEAST_REACH_YEARS
    return _times(assessment)[:3][-1] if told else None


def answer(assessment: Assessment, time: float) -> tuple[str, str]:
    period = assessment.period
    estimate, lower, upper = alive(assessment).at(time)
    return (
        tr(
            "Of 100 men like you, {} would be alive in {} ({}).",
            about(estimate),
            months(time - period.now),
            risk_range(lower, upper),
        ),
        tr(
            "{} would have died by then ({}). Nobody can know which you would be.",
            about(1 - per_hundred(estimate) / 100).capitalize(),
            period.clock.month(time),
        ),
    )


def chart(assessment: Assessment, x: Axis) -> Chart:
    period, band, y = assessment.period, alive(assessment), HUNDRED

    def describe(estimate: float, lower: float, upper: float) -> str:
        return tr("{} in 100 alive ({})", men(estimate), risk_range(lower, upper))

    layers = (
        *band_layers(band, band.times[-1], palette.INDIGO, as_percent),
        Line(numbers(band.times), numbers(100 * band.median), palette.MUTED, 1, dashed=True),
        *now_mark(period.now, x, y, labelled=False),
    )
    caption = tr(
        "Line: the mean over his possible PSA curves. Dashes: the median. Shading: 95% range."
    )
    return Chart(
        tr("Survival from now"), caption, x, y, layers, tuple(band_readings(band, period, describe))
    )


def _cases(assessment: Assessment) -> Figures:
    left = assessment.forecast.years_left
    spelled = {case: tr("beyond the model") if y is None else months(y) for case, y in left.items()}
    middle = tr("half live longer")
    if left["typical-high"] is not None:
        middle = tr("half live {} to {}", spelled["typical-low"], spelled["typical-high"])
    return Figures(
        (
            Figure(tr("Worse case"), spelled["worse"], tr("10 in 100 live less long")),
            Figure(tr("Typical"), spelled["typical"], middle),
            Figure(tr("Better case"), spelled["better"], tr("10 in 100 live longer")),
        )
    )


def words(assessment: Assessment) -> list[Part]:
    period, band = assessment.period, alive(assessment)
    rows = tuple(
        (
            f"{months(time - period.now)} ({period.clock.month(time)})",
            men(estimate),
            men(band.median[band.times == time][0]),
            risk_span(*limits) if limits[1] - limits[0] > 1e-6 else risk_range(*limits),
        )
        for time in _times(assessment)
        for estimate, *limits in [band.at(time)]
    )
    header = (tr("From now"), tr("Alive in 100: mean"), tr("Median"), tr("95% range"))
    note = tr(
        "Times count from now. The model reaches only {} from the first docetaxel, and some men "
        "live longer than that.",
        months(float(band.times[-1])),
    )
    return [_cases(assessment), Table(tr("Survival"), header, rows), Notes((note,))]
