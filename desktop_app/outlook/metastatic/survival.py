"""His survival, which is shown only once he has said that he wants to know."""

from desktop_app.outlook import palette
from desktop_app.outlook.axes import HUNDRED
from desktop_app.outlook.chart import Axis, Chart, Line, numbers
from desktop_app.outlook.content import Figure, Figures, Notes, Part, Table
from desktop_app.outlook.history import as_percent, band_layers, band_readings, now_mark
from desktop_app.outlook.wording import about, men, per_hundred, risk_range
from models.joint.prediction import Band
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
        f"Of 100 men like you, {about(estimate)} would be alive in {months(time - period.now)} "
        f"({risk_range(lower, upper)}).",
        f"{about(1 - per_hundred(estimate) / 100).capitalize()} would have died by then "
        f"({period.clock.month(time)}). Nobody can know which you would be.",
    )


def chart(assessment: Assessment, x: Axis) -> Chart:
    period, band, y = assessment.period, alive(assessment), HUNDRED

    def describe(estimate: float, lower: float, upper: float) -> str:
        return f"{men(estimate)} in 100 alive ({risk_range(lower, upper)})"

    layers = (
        *band_layers(band, band.times[-1], palette.INDIGO, as_percent),
        Line(numbers(band.times), numbers(100 * band.median), palette.MUTED, 1, dashed=True),
        *now_mark(period.now, x, y, labelled=False),
    )
    caption = "Line: the mean over his possible PSA curves. Dashes: the median. Shading: 95% range."
    return Chart(
        "Survival from now", caption, x, y, layers, tuple(band_readings(band, period, describe))
    )


def _cases(assessment: Assessment) -> Figures:
    left = assessment.forecast.years_left
    spelled = {case: "beyond the model" if y is None else months(y) for case, y in left.items()}
    middle = "half live longer"
    if left["typical-high"] is not None:
        middle = f"half live {spelled['typical-low']} to {spelled['typical-high']}"
    return Figures(
        (
            Figure("Worse case", spelled["worse"], "10 in 100 live less long"),
            Figure("Typical", spelled["typical"], middle),
            Figure("Better case", spelled["better"], "10 in 100 live longer"),
        )
    )


def words(assessment: Assessment) -> list[Part]:
    period, band = assessment.period, alive(assessment)
    rows = tuple(
        (
            f"{months(time - period.now)} ({period.clock.month(time)})",
            men(estimate),
            men(band.median[band.times == time][0]),
            risk_range(*limits).removeprefix("range "),
        )
        for time in _times(assessment)
        for estimate, *limits in [band.at(time)]
    )
    header = ("From now", "Alive in 100: mean", "Median", "95% range")
    note = (
        f"Times count from now. The model reaches only {months(float(band.times[-1]))} from the "
        "first docetaxel, and some men live longer than that."
    )
    return [_cases(assessment), Table("Survival", header, rows), Notes((note,))]
