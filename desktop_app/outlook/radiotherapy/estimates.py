"""A man's assessment after radiotherapy as the rows of `predict`."""

import math
from collections.abc import Iterator

import numpy as np

from desktop_app.outlook.content import Estimate
from desktop_app.outlook.radiotherapy.outlook import assessed, basis
from desktop_app.outlook.radiotherapy.views import CAVEATS
from desktop_app.outlook.request import Request
from desktop_app.outlook.rows import band_rows, empty_rows, noted, outside
from models.language import tr
from models.model_file import JointModel
from models.patient import Patient
from models.period import missing_start
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.forecast import Forecast
from models.radiotherapy.scenarios import usual_scenarios
from models.timeline import When
from models.withheld import Withheld

_PSA = [("psa", "")]
_RISKS = [("recurrence_risk", scenario.key) for scenario in usual_scenarios(0)]
_EXTRAPOLATION = tr("Withheld: the effect of treatment at his PSA is an extrapolation.")
_TWO_MODELS = tr("Withheld: until treatment starts, it would be only the gap between two models.")


def estimates(
    patient: Patient, model: JointModel, as_of: When, request: Request
) -> tuple[list[Estimate], Withheld | None]:
    if missing := missing_start(patient, model.pathway, as_of):
        return empty_rows(_PSA + _RISKS, request.times, missing), missing
    result = assessed(patient, model, as_of, request)
    forecast, now = result.forecast, result.period.now
    if result.withheld:
        times = request.times or ((now, result.end) if forecast else ())
        curve = (
            list(_psa(result, forecast, times))
            if forecast
            else empty_rows(_PSA, times, result.withheld)
        )
        rows = [*curve, *empty_rows(_RISKS, request.times, result.withheld), *_observed(result)]
        return noted(rows, result.cautions([])), result.withheld
    if forecast is None:
        raise ValueError("a man with a risk has a forecast")

    times = request.times or tuple(result.risk_times.tolist())
    inside = np.array(sorted({now, *(time for time in times if now <= time <= forecast.end)}))
    compared = forecast.compare(result.scenarios, inside, request.parameter_interval)
    why_not = outside(model.horizon_years, tr("the consultation"))
    rests_on = basis(result, request.parameter_interval)
    rows = list(_psa(result, forecast, times))
    for each in compared:
        rows += band_rows("recurrence_risk", each.scenario.key, each.risk, times, why_not, rests_on)
    caveats = " ".join([*CAVEATS, *model.disclosures])
    for each in compared[1:]:
        key = each.scenario.key
        if each.difference:
            rows += band_rows("risk_reduction", key, each.difference, times, why_not, caveats)
        else:
            why = _EXTRAPOLATION if each.predicts_harm else _TWO_MODELS
            rows += [Estimate("risk_reduction", key, time, note=why) for time in times]
    return noted([*rows, *_observed(result)], result.cautions(compared)), None


def _psa(result: Assessment, forecast: Forecast, times: tuple[float, ...]) -> Iterator[Estimate]:
    horizon, treated = result.model.horizon_years, result.period.hormones_from
    inside = np.array(sorted({0, *(time for time in times if time <= min(horizon, treated))}))

    def why_not(time: float) -> str:
        past = outside(horizon, "")(time)
        return past if time > horizon else tr("The model has no curve for PSA on hormone therapy.")

    yield from band_rows("psa", "", forecast.psa(inside), times, why_not)
    for time, psa in zip(inside.tolist(), forecast.typical_psa(inside).tolist(), strict=True):
        if time in times:
            yield Estimate("typical_psa", "", time, psa)


def _observed(result: Assessment) -> Iterator[Estimate]:
    if result.period.patient.dose_gy:
        yield Estimate("eqd2_gy", "", None, result.period.course.eqd2)
    if (nadir := result.nadir) is None:
        return
    lowest = nadir.lowest
    if lowest.side:
        yield Estimate(
            "psa_nadir", "", lowest.time, note=tr("Beyond the limit of {:g}.", lowest.value)
        )
    else:
        yield Estimate("psa_nadir", "", lowest.time, lowest.value)
    if nadir.since and math.isfinite(nadir.since.doubling_years):
        yield Estimate("psa_doubling_years", "", nadir.latest.time, nadir.since.doubling_years)
    yield Estimate("phoenix_reached", "", nadir.latest.time, float(nadir.is_past_phoenix))
    if result.forecast and (by := result.phoenix_by):
        yield Estimate(
            "phoenix_chance", "none", by, result.forecast.phoenix_chance(lowest.value, by)
        )
