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
from models.model_file import JointModel
from models.patient import Bound, Patient
from models.surveillance.assessment import Assessment, assess
from models.timeline import DAY, When
from models.withheld import Withheld

UNSEEN = "The model does not see this: consider a biopsy now."


def outlook(patient: Patient, model: JointModel, as_of: When, request: Request) -> Outlook:
    result = assess(patient, model, as_of)
    if isinstance(result, Withheld):
        return withheld_outlook(patient, model, as_of, result)

    alerts = (
        Alert(UNSEEN, tuple(result.triggers)),
        Alert("A biopsy is overdue.", tuple(result.overdue)),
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
            parts += [Heading("Biopsy schedules"), timeline, *schedules.words]
        parts += [
            Charts((velocity, schedules.trade_off) if schedules else (velocity,), 170),
            figures,
        ]
    cohort = f"{model.population.cohort} cohort."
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
    # Straight after a biopsy, his risk so far is nil and says nothing.
    return [time for time in ahead if time > period.last_biopsy + DAY]


def _answer(assessment: Assessment) -> tuple[str, str]:
    period, risk = assessment.period, assessment.forecast.risk
    if assessment.forecast.plans is None:
        return (
            "His last biopsy found no upgrading, and he has reached the model's horizon.",
            "Surveillance goes on. Plan his next biopsies by the clinic's own protocol.",
        )
    first, *later = times_told(assessment)
    estimate, lower, upper = risk.at(first)
    when = "now" if first == period.now else f"in {period.clock.month(first)}"
    headline = (
        f"Of 100 men like you, {about(estimate)} would have a higher grade of cancer at a biopsy "
        f"{when} ({risk_range(lower, upper)})."
    )
    others = 1 - per_hundred(estimate) / 100
    since = "your last biopsy" if period.last_biopsy else "the start of surveillance"
    sentences = [
        f"{about(others).capitalize()} would not.",
        f"This counts from {since} ({period.clock.day(period.last_biopsy)}).",
    ]
    for time in later:
        estimate, lower, upper = risk.at(time)
        month = period.clock.month(time)
        sentences.append(f"By {month} it is {men(estimate)} in 100 ({risk_range(lower, upper)}).")
    return headline, " ".join(sentences)


def _figures(assessment: Assessment) -> tuple[Figure, ...]:
    period, kinetics, density = assessment.period, assessment.kinetics, assessment.psa_density
    last, figures = period.psa[-1], [latest_psa(period)]
    if kinetics:
        count = f"{kinetics.results}{' exact' * (kinetics.results < len(period.psa))} results"
        figures += [
            Figure(
                "Doubling time", doubling(kinetics.doubling_years), f"line through log of {count}"
            ),
            Figure(
                "Velocity", f"{signed(kinetics.velocity)} ng/mL a year", f"line through {count}"
            ),
        ]
    else:
        needs = "needs 3 results over 6 months"
        figures += [Figure(label, "not known", needs) for label in ("Doubling time", "Velocity")]
    if density is None:
        return (*figures, Figure("PSA density", "not known", "needs the prostate volume"))
    method = f"latest PSA in {period.patient.prostate_volume_ml:g} mL"
    return (*figures, Figure("PSA density", f"{Bound(last.side).sign}{density:.2g} ng/mL²", method))
