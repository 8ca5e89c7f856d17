"""The three views of his risk: by scenario, by past visit and by model."""

import math

import numpy as np

from desktop_app.outlook.axes import HUNDRED
from desktop_app.outlook.chart import Chart, Line, Points, Reading, numbers
from desktop_app.outlook.content import Charts, Notes, Part, Table
from desktop_app.outlook.history import measured
from desktop_app.outlook.radiotherapy.charts import dated_axis, look
from desktop_app.outlook.wording import men, per_hundred, risk_range
from models.language import filled, tr
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.forecast import Comparison
from models.radiotherapy.scenarios import NONE, Scenario

CAVEATS = (
    tr(
        "The effect of hormone therapy is observational, not from a trial. It is "
        "an effect on recurrence, not on survival, and it assumes that he stays alive. It predates "
        "PSMA PET. Delayed starts were not validated."
    ),
    tr(
        "Restaging, and local salvage treatment such as surgery, are options that the model does "
        "not cover."
    ),
)


def _difference(untreated: Comparison, treated: Comparison, end: float) -> str:
    if treated.difference is None:
        return tr("withheld") * (treated is not untreated)
    # Of the whole numbers beside it, so that the table adds up.
    fewer = per_hundred(untreated.risk.at(end)[0]) - per_hundred(treated.risk.at(end)[0])
    _, lower, upper = treated.difference.at(end)
    if math.isnan(lower):
        return tr("{} (two models, so no range)", fewer)
    low, high = min(per_hundred(lower), fewer), max(per_hundred(upper), fewer)
    return tr("{} (range {} to {})", fewer, low, high) if (low, high) != (0, 0) else tr("under 1")


def scenario_table(assessment: Assessment, compared: list[Comparison]) -> list[Part]:
    clock, end = assessment.period.clock, assessment.end
    header = (
        tr("Hormone therapy"),
        tr("Recurrence by {},\nin 100", clock.month(end)),
        tr("No recurrence,\nin 100"),
    )
    rows = [
        (
            look(each.scenario, clock).text,
            f"{men(estimate)} ({risk_range(*limits)})",
            men(1 - per_hundred(estimate) / 100),
            _difference(compared[0], each, end),
        )
        for each in compared
        for estimate, *limits in [each.risk.at(end)]
    ]
    if len(compared) == 1:
        return [Table(tr("Scenarios"), header, (rows[0][:-1],)), Notes(CAVEATS)]
    table = Table(tr("Scenarios"), (*header, tr("Fewer recurrences\nthan without it")), tuple(rows))
    return [table, Notes(CAVEATS)]


def _risk(assessment: Assessment, scenario: Scenario) -> float | None:
    if assessment.withheld or assessment.forecast is None:
        return None
    return float(assessment.forecast.estimate(scenario, np.array([assessment.end]))[0])


def past_visits(assessment: Assessment) -> list[Part]:
    clock, visits = assessment.period.clock, assessment.at_past_visits()
    if assessment.scenarios[0] is NONE:
        visits.append(assessment)
    if not visits:
        return [Notes((tr("He has no result from year 1 on before hormone therapy."),))]
    risks = [_risk(visit, NONE) for visit in visits]
    rows = tuple(
        (
            clock.day(visit.period.now),
            measured(visit.period.psa[-1]),
            tr("withheld: {}", visit.withheld and visit.withheld.reason)
            if risk is None
            else men(risk),
        )
        for visit, risk in zip(visits, risks, strict=True)
    )
    readings = tuple(
        Reading(visit.period.now, 100 * risk, tr("{}: {} in 100", row[0], row[2]))
        for visit, risk, row in zip(visits, risks, rows, strict=True)
        if risk is not None
    )
    x, y = numbers(each.x for each in readings), numbers(each.y or 0 for each in readings)
    colour, years = look(NONE, clock).colour, filled("{:g}", assessment.window)
    chart = Chart(
        tr("The risk as it stood at each visit"),
        tr(
            "Of clinical recurrence in the {} years after that visit, without hormone therapy.",
            years,
        ),
        dated_axis(assessment),
        HUNDRED,
        (Line(x, y, colour, 1), Points(x, y, colour)) if x else (),
        readings,
    )
    header = (tr("Visit"), tr("Latest PSA"), tr("Recurrence within {} years, in 100", years))
    return [Charts((chart,), 150), Table(tr("Past visits"), header, rows)]


def model_table(assessment: Assessment) -> list[Part]:
    clock, others = assessment.period.clock, assessment.by_model()
    header = (tr("Model"), *(look(scenario, clock).text for scenario in assessment.scenarios))
    rows = tuple(
        (
            tr(other.model.title),
            *(
                tr("withheld") if (risk := _risk(other, scenario)) is None else men(risk)
                for scenario in assessment.scenarios
            ),
        )
        for other in others
    )
    names = [other.model.name for other in others]
    chosen = names.index(assessment.model.name) if assessment.model.name in names else None
    note = tr(
        "Men in 100 with a clinical recurrence by {}. M2b is the default, since M3 and M4 predict "
        "harm from treatment at low PSA, where few men began it. M1 ignores PSA. The authors pair "
        "M2c without treatment and M4b with it.",
        clock.month(assessment.end),
    )
    return [Table(tr("Models"), header, rows, chosen), Notes((note, *CAVEATS))]
