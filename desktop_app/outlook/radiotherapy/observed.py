"""The figures that stand above the model's: his nadir, doubling time and Phoenix status."""

import math
from dataclasses import replace

from desktop_app.outlook.content import Figure
from desktop_app.outlook.history import latest_psa, measured
from desktop_app.outlook.wording import doubling, men
from models.language import tr
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.nadir import Nadir
from models.timeline import Clock


def _phoenix(nadir: Nadir, clock: Clock) -> Figure:
    mark = tr("{:.3g} ng/mL", nadir.phoenix_level)
    if nadir.first_phoenix is None:
        return Figure(tr("Phoenix (nadir + 2)"), tr("not reached"), tr("the mark is {}", mark))
    first = clock.day(nadir.first_phoenix.time)
    if nadir.is_past_phoenix:
        return Figure(tr("Phoenix (nadir + 2)"), tr("reached"), tr("first on {}", first))
    return Figure(tr("Phoenix (nadir + 2)"), tr("below it again"), tr("reached on {}", first))


def observed(assessment: Assessment) -> tuple[Figure, ...]:
    period, nadir = assessment.period, assessment.nadir
    if nadir is None:
        return ()
    treated = math.isfinite(period.hormones_from) and bool(period.untreated_psa)
    doubled = Figure(
        tr("Doubling time"), tr("not known"), tr("needs 3 results over 6 months from the nadir")
    )
    if nadir.since:
        method = tr("log line, {} results from nadir", nadir.since.results)
        doubled = Figure(tr("Doubling time"), doubling(nadir.since.doubling_years), method)
    figures = [
        latest_psa(period),
        Figure(
            tr("Nadir"),
            measured(nadir.lowest),
            period.clock.day(nadir.lowest.time),
        ),
        doubled,
        _phoenix(nadir, period.clock),
    ]
    if treated:
        figures[1:] = [
            replace(each, label=tr("{} before hormones", each.label)) for each in figures[1:]
        ]
    if assessment.forecast and (by := assessment.phoenix_by):
        chance = assessment.forecast.phoenix_chance(nadir.lowest.value, by)
        label = tr("Reaching it by {}", period.clock.month(by))
        figures.append(
            Figure(label, tr("{} in 100", men(chance)), tr("the model, without treatment"))
        )
    return tuple(figures)
