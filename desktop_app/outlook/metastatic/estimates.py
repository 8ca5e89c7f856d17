"""A man's assessment on docetaxel as the rows of `predict`."""

import numpy as np

from desktop_app.outlook.content import Estimate
from desktop_app.outlook.metastatic.outlook import BASIS, ESCAPE
from desktop_app.outlook.request import Request
from desktop_app.outlook.rows import band_rows, empty_rows, noted, outside
from models.language import tr
from models.metastatic.assessment import assess
from models.model_file import JointModel
from models.patient import Patient
from models.timeline import When
from models.withheld import Withheld


def estimates(
    patient: Patient, model: JointModel, as_of: When, request: Request
) -> tuple[list[Estimate], Withheld | None]:
    horizon = model.horizon_years
    grid = request.times or tuple(np.union1d(np.arange(0.25, horizon, 0.25), [horizon]).tolist())
    result = assess(patient, model, as_of, request.model_named, times=grid)
    if isinstance(result, Withheld):
        return empty_rows((("psa", ""), ("death_risk", "")), request.times, result), result

    now, forecast, why_not = (
        result.period.now,
        result.forecast,
        outside(horizon, tr("the consultation")),
    )
    times = request.times or (now, *(time for time in grid if time > now))
    basis = " ".join([BASIS, *model.disclosures])
    rows = [
        *band_rows("psa", "", forecast.psa, times, why_not),
        *band_rows("death_risk", "", forecast.death_risk, times, why_not, basis),
    ]
    if forecast.escape_years:
        median, lower, upper = (time if time < np.inf else None for time in forecast.escape_years)
        rows.append(Estimate("escape_years", "", None, median, median, lower, upper, ESCAPE))
    for case, years in forecast.years_left.items():
        if years is None:
            rows.append(Estimate("survival_months", case, now, note=why_not(np.inf)))
        else:
            rows.append(Estimate("survival_months", case, now, 12 * years, note=basis))
    return noted(rows, result.cautions), None
