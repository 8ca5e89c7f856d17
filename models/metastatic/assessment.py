"""One man on docetaxel, from his record to his PSA forecast and survival."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from models.joint.biexponential import Biexponential
from models.joint.likelihood import History, Measurement
from models.joint.posterior import ImpreciseError, Precision
from models.joint.prediction import Band, quantiles
from models.language import tr
from models.metastatic.guards import cautions, reason_to_withhold
from models.metastatic.period import OnDocetaxel
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Patient
from models.period import FAR_BELOW, missing_start
from models.predicting import Predicted
from models.timeline import When
from models.withheld import IMPRECISE, Withheld

PRECISION = Precision(standard_error=0.00125)
# The share of men like him who live longer than each case, as Kiely et al. 2011 define them.
CASES = {"worse": 0.9, "typical-low": 0.75, "typical": 0.5, "typical-high": 0.25, "better": 0.1}
_CURVE_POINTS = 61
_FAR_ABOVE = tr(
    "His latest PSA lies above what the model's curve can follow, so his outlook may be worse than "
    "it says. Repeat the test and assess him."
)


@dataclass(frozen=True)
class Forecast:
    psa: Band
    death_risk: Band  # from the consultation
    escape_years: tuple[float, float, float] | None  # the median and its 95% limits
    years_left: dict[str, float | None]  # by case; none where that lies past the horizon
    latest_off_curve: int
    stray: Measurement | None


@dataclass(frozen=True)
class Assessment:
    period: OnDocetaxel
    forecast: Forecast
    cautions: list[str]


@lru_cache(maxsize=32)
def forecast(model: JointModel, history: History, times: tuple[float, ...]) -> Forecast:
    """Bands on a grid for drawing, and at those of `times` that the model covers."""
    horizon, now = model.horizon_years, history.event_free_until
    predicted = Predicted(model, history, PRECISION)
    asked = np.array([now, *(time for time in times if 0 <= time <= horizon)])
    central, risk = predicted.central, predicted.risk(asked)

    escape, trajectory = None, model.structure.markers["psa"].trajectory
    if isinstance(trajectory, Biexponential):
        drawn = trajectory.escape_years(central.posterior.equal_effects)
        median, lower, upper = quantiles(drawn[None])[:, 0].tolist()
        escape = (median, lower, upper)

    # Linear in the cumulative hazard, on the model's own grid.
    hazard = -np.log(np.maximum(1 - risk.estimate[np.isin(risk.times, central.times)], 1e-12))
    years_left = {
        case: float(np.interp(-np.log(alive), hazard, central.times - now))
        if -np.log(alive) <= hazard[-1]
        else None
        for case, alive in CASES.items()
    }
    psa = central.level("psa", np.union1d(np.linspace(0, horizon, _CURVE_POINTS), asked))
    return Forecast(
        psa, risk, escape, years_left, central.off_curve(history.measurements[-1]), central.stray()
    )


def assess(
    patient: Patient,
    model: JointModel,
    as_of: When,
    assume: bool,
    ahead: tuple[float, ...] = (),
    times: tuple[float, ...] = (),
) -> Assessment | Withheld:
    """The bands hold exact values at `times`, and at so many years `ahead` of the consultation."""
    if withheld := missing_start(patient, Pathway.METASTATIC, as_of):
        return withheld
    period = OnDocetaxel.of(patient, Pathway.METASTATIC, as_of)
    if withheld := reason_to_withhold(period, model, assume):
        return withheld
    period = replace(period, now=min(max(period.now, 0), model.horizon_years))
    try:
        numbers = forecast(model, period.history(), (*(period.now + y for y in ahead), *times))
    except ImpreciseError:
        return IMPRECISE
    surprise = {1: [_FAR_ABOVE], 0: [], -1: [FAR_BELOW]}[numbers.latest_off_curve]
    return Assessment(
        period, numbers, [*surprise, *period.slip_caution(numbers.stray), *cautions(period)]
    )
