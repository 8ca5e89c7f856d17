"""A man's assessment in plain words."""

from dataclasses import replace

from desktop_app.outlook.aid import with_aid
from desktop_app.outlook.content import (
    Alert,
    Charts,
    Controls,
    Figure,
    Figures,
    Heading,
    Outlook,
    Part,
)
from desktop_app.outlook.frame import framed
from desktop_app.outlook.history import latest_psa, withheld_outlook
from desktop_app.outlook.request import Request
from desktop_app.outlook.surveillance import charts
from desktop_app.outlook.surveillance.aid import draft
from desktop_app.outlook.surveillance.options import options
from desktop_app.outlook.wording import (
    about,
    doubling,
    men,
    per_hundred,
    risk_range,
    signed,
)
from models.language import tr
from models.model_file import JointModel
from models.patient import Bound, Patient
from models.surveillance.assessment import Assessment, assess
from models.timeline import When
from models.withheld import Withheld

UNSEEN = tr("The model does not see this: consider a biopsy now.")
_TOO_SOON_YEARS = 0.2  # short of the first PSA test, at three months


def outlook(patient: Patient, model: JointModel, as_of: When, request: Request) -> Outlook:
    result = assess(patient, model, as_of)
    if isinstance(result, Withheld):
        return withheld_outlook(patient, model, as_of, result)

    alerts = (
        Alert(UNSEEN, tuple(result.triggers)),
        Alert(tr("A biopsy is overdue."), tuple(result.overdue)),
    )
    urgent = [alert for alert in alerts if alert.reasons]
    psa, velocity, risk = (
        chart(result) for chart in (charts.psa_chart, charts.velocity_chart, charts.risk_chart)
    )
    figures, schedules = Figures(_figures(result)), options(result)
    parts: list[Part]
    if request.medium == "screen":
        parts = [Charts((psa, velocity, risk), 150), figures, *urgent]
        if schedules:
            side_by_side = Charts((schedules.chart, schedules.trade_off), 196, (2, 1))
            parts += [Controls("schedules"), side_by_side, *schedules.words]
    else:
        parts = [*urgent, Charts((psa, risk), 180)]
        if schedules:
            timeline = Charts((schedules.chart,), 19 * len(schedules.chart.y.ticks) + 50)
            parts += [Heading(tr("Biopsy schedules")), timeline, *schedules.words]
        parts += [
            Charts((velocity, schedules.trade_off) if schedules else (velocity,), 170),
            figures,
        ]
    cohort = tr("{} cohort.", tr(model.population.cohort))
    whole = replace(
        framed(patient, result.period.patient, model, as_of, _answer(result)),
        basis=" ".join([cohort, *model.disclosures, *result.assumptions]),
        cautions=tuple(result.cautions),
        parts=tuple(parts),
    )
    return with_aid(whole, draft(result, times_told(result))) if schedules else whole


def times_told(assessment: Assessment) -> list[float]:
    period, horizon = assessment.period, float(assessment.forecast.risk.times[-1])
    ahead = dict.fromkeys([period.now, min(period.now + 1, horizon), horizon])
    # Soon after a biopsy, his risk so far is all but nil by construction, and says nothing.
    return [time for time in ahead if time > period.last_biopsy + _TOO_SOON_YEARS] or [horizon]


def _answer(assessment: Assessment) -> tuple[str, str]:
    period, risk = assessment.period, assessment.forecast.risk
    if assessment.forecast.plans is None:
        return (
            tr("His last biopsy found no upgrading, and he has reached the model's horizon."),
            tr("Surveillance goes on. Plan his next biopsies by the clinic's own protocol."),
        )
    first, *later = times_told(assessment)
    estimate, lower, upper = risk.at(first)
    when = tr("now") if first == period.now else tr("in {}", period.clock.month(first))
    headline = tr(
        "Of 100 men like you, {} would have a higher grade of cancer at a biopsy {} ({}).",
        about(estimate),
        when,
        risk_range(lower, upper),
    )
    others = 1 - per_hundred(estimate) / 100
    since = tr("your last biopsy") if period.last_biopsy else tr("the start of surveillance")
    sentences = [
        tr("{} would not.", about(others).capitalize()),
        tr("This counts from {} ({}).", since, period.clock.day(period.last_biopsy)),
    ]
    for time in later:
        estimate, lower, upper = risk.at(time)
        month = period.clock.month(time)
        sentences.append(
            tr("By {} it is {} in 100 ({}).", month, men(estimate), risk_range(lower, upper))
        )
    return headline, " ".join(sentences)


def _figures(assessment: Assessment) -> tuple[Figure, ...]:
    period, kinetics, density = assessment.period, assessment.kinetics, assessment.psa_density
    last, figures = period.psa[-1], [latest_psa(period)]
    if kinetics:
        count = tr(
            "{}{} results", kinetics.results, tr(" exact") * (kinetics.results < len(period.psa))
        )
        figures += [
            Figure(
                tr("Doubling time"),
                doubling(kinetics.doubling_years),
                tr("line through log of {}", count),
            ),
            Figure(
                tr("Velocity"),
                tr("{} ng/mL a year", signed(kinetics.velocity)),
                tr("line through {}", count),
            ),
        ]
    else:
        needs = tr("needs 3 results over 6 months")
        figures += [
            Figure(label, tr("not known"), needs) for label in (tr("Doubling time"), tr("Velocity"))
        ]
    if density is None:
        return (
            *figures,
            Figure(tr("PSA density"), tr("not known"), tr("needs the prostate volume")),
        )
    method = tr("latest PSA in {:g} mL", period.patient.prostate_volume_ml)
    return (
        *figures,
        Figure(tr("PSA density"), tr("{}{:.2g} ng/mL²", Bound(last.side).sign, density), method),
    )
