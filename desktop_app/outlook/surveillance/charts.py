"""The PSA, velocity and risk charts, on one time axis."""

from collections.abc import Iterator

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.axes import HUNDRED, number_axis, time_axis
from desktop_app.outlook.chart import (
    Axis,
    Chart,
    Layer,
    Line,
    Points,
)
from desktop_app.outlook.history import (
    HEADROOM,
    PsaPlot,
    as_percent,
    band_layers,
    band_readings,
    now_mark,
    past_mark,
)
from desktop_app.outlook.wording import men, risk_range, signed
from models.language import tr
from models.surveillance.assessment import Assessment
from models.surveillance.period import Surveillance


def surveillance_axis(assessment: Assessment) -> Axis:
    return time_axis(assessment.period.clock, 0, float(assessment.forecast.psa.times[-1]))


def marks(period: Surveillance, x: Axis, y: Axis, labelled: bool = True) -> Iterator[Layer]:
    yield from past_mark(period.last_biopsy, tr("Biopsy") * labelled, x, y)
    yield from now_mark(period.now, x, y, labelled)


def psa_chart(assessment: Assessment) -> Chart:
    period, band, x = assessment.period, assessment.forecast.psa, surveillance_axis(assessment)
    plot = PsaPlot(period)
    return plot.fitted(band, x, marks(period, x, plot.axis(band)))


def velocity_chart(assessment: Assessment) -> Chart:
    period, band = assessment.period, assessment.forecast.velocity
    reach = max(HEADROOM * float(np.abs(band.estimate).max()), *np.abs(band.at(period.now)), 0.1)
    low, high = np.clip([band.lower.min(), band.upper.max()], -reach, reach)
    y = number_axis(tr("ng/mL a year"), min(low, 0), max(high, 0.1))
    x = surveillance_axis(assessment)

    def describe(*figures: float) -> str:
        return tr("velocity {} ng/mL a year (range {} to {})", *map(signed, figures))

    return Chart(
        tr("PSA velocity"),
        tr("The slope of his fitted PSA, which drives the risk."),
        x,
        y,
        (
            Line((x.low, x.high), (0, 0), palette.MUTED, 1),
            *band_layers(band, period.now, palette.ACCENT),
            *marks(period, x, y, labelled=False),
        ),
        tuple(band_readings(band, period, describe)),
    )


def risk_chart(assessment: Assessment) -> Chart:
    period, band = assessment.period, assessment.forecast.risk
    # Always the whole hundred, so that no risk looks larger than it is.
    x, y = surveillance_axis(assessment), HUNDRED

    def describe(risk: float, lower: float, upper: float) -> str:
        return tr("{} in 100 have upgraded ({})", men(risk), risk_range(lower, upper))

    now = Points((period.now,), (100 * float(band.at(period.now)[0]),), palette.RISK, size=8)
    return Chart(
        tr("Risk of upgrading since the last biopsy"),
        tr("To grade group 2 or more. Shading: 95% range."),
        x,
        y,
        (*band_layers(band, period.now, palette.RISK, as_percent), *marks(period, x, y), now),
        tuple(band_readings(band, period, describe)),
    )
