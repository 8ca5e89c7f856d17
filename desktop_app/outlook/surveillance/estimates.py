"""A man's assessment as the rows of `predict`."""

import math
from collections.abc import Iterator

import numpy as np

from desktop_app.outlook.content import Estimate
from desktop_app.outlook.request import Request
from desktop_app.outlook.rows import band_rows, empty_rows, noted, outside
from desktop_app.outlook.surveillance.outlook import UNSEEN
from models.language import tr
from models.model_file import JointModel
from models.patient import Patient
from models.surveillance.assessment import Assessment, assess
from models.timeline import When
from models.withheld import Withheld


def estimates(
    patient: Patient, model: JointModel, as_of: When, request: Request
) -> tuple[list[Estimate], Withheld | None]:
    horizon, times = model.horizon_years, request.times
    grid = times or tuple(map(float, np.union1d(np.arange(0.5, horizon, 0.5), [horizon])))
    result = assess(patient, model, as_of, grid)
    if isinstance(result, Withheld):
        return empty_rows((("psa", ""), ("upgrading_risk", "")), times, result), result

    period = result.period
    if not times:
        times = tuple(sorted({period.now, *(time for time in grid if time > period.last_biopsy)}))
    alert = [UNSEEN, *result.triggers] if result.triggers else []
    forecast, why_not = result.forecast, outside(horizon, tr("his last biopsy"))
    rows = [
        *band_rows("psa", "", forecast.psa, times, why_not),
        *band_rows("psa_velocity", "", forecast.velocity, times, why_not),
        *band_rows(
            "upgrading_risk", "", forecast.risk, times, why_not, " ".join(model.disclosures)
        ),
        *_figures(result),
        *_schedules(result),
    ]
    return noted(rows, [*alert, *result.overdue, *result.cautions, *result.assumptions]), None


def _figures(assessment: Assessment) -> Iterator[Estimate]:
    last = assessment.period.psa[-1]
    if kinetics := assessment.kinetics:
        if math.isfinite(kinetics.doubling_years):
            yield Estimate("psa_doubling_years", "", last.time, kinetics.doubling_years)
        yield Estimate("psa_average_velocity", "", last.time, kinetics.velocity)
    if assessment.psa_density is not None and not last.side:
        yield Estimate("psa_density", "", last.time, assessment.psa_density)


def _schedules(assessment: Assessment) -> Iterator[Estimate]:
    clock = assessment.period.clock
    doubts = " ".join(assessment.schedule_cautions)
    for name, schedule in assessment.schedules.items():
        horizon = schedule.times[-1]
        for time in schedule.times:
            note = tr("On {}.", clock.when(time)) if clock.start else ""
            note += tr(" Marks the model's horizon, not the end of surveillance.") * (
                time == horizon
            )
            if schedule.due is not None:
                note += tr(" It falls due earlier, at {}.", clock.day(schedule.due))
            yield Estimate("biopsy", name, time, time, note=note)
        yield Estimate("planned_biopsies", name, horizon, len(schedule.times), note=doubts)
        yield Estimate("expected_biopsies", name, horizon, schedule.expected_biopsies, note=doubts)
        yield Estimate("expected_delay_years", name, horizon, schedule.expected_delay, note=doubts)
        if name == "automatic":
            yield Estimate("risk_threshold", name, horizon, schedule.threshold)
