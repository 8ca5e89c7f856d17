"""His own page on surveillance."""

from desktop_app.outlook.aid import Draft, true_number
from desktop_app.outlook.content import Alert, Lead, Notes, Part, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.surveillance.options import Option, listed_options, psa_tests, when
from desktop_app.outlook.wording import about, per_hundred
from models.language import tr
from models.surveillance.assessment import Assessment
from models.surveillance.period import Surveillance
from models.surveillance.schedules import MINIMUM_GAP
from models.timeline import months

_DECISION = tr(
    "Your prostate cancer is low grade, and is being watched. A biopsy checks if it has changed to "
    "a higher grade, which may need treatment. You can help choose when to have the next one."
)
_TRADE = tr(
    "More biopsies find a change sooner. With fewer, a change is found later, and has more time to "
    "grow. A biopsy takes bits of the prostate with a needle. It can hurt. It can cause blood in "
    "urine or semen, an infection, or trouble passing urine."
)
_QUESTIONS = (
    tr("Would a scan help us choose?"),
    tr("What happens if the grade is higher?"),
    tr("Could I have treatment now instead?"),
)
_NAMES = {
    "annual": tr("Every year"),
    "biennial": tr("Every 2 years"),
    "prias": tr("Set plan (PRIAS)"),
    "own": tr("Your own dates"),
}


def _row(period: Surveillance, option: Option) -> tuple[str, ...]:
    schedule, last = option.schedule, option.schedule.times[-1]
    level = (
        tr("At a risk of {:.3g} in 100", 100 * schedule.threshold)
        if schedule.threshold
        else tr("Yearly")
    )
    name = _NAMES.get(option.key, level + tr(" (set by the model)") * (option.key == "automatic"))
    # The biopsy at the horizon is there only so that schedules compare.
    first = next((time for time in (*schedule.times[:-1], schedule.due) if time is not None), None)
    return (
        name,
        tr("not before {}", when(period, last)) if first is None else when(period, first),
        str(len(schedule.times)),
        months(schedule.expected_delay),
    )


def _alerts(assessment: Assessment) -> list[Part]:
    alerts: list[Part] = []
    if assessment.triggers:
        unseen = tr("The numbers below do not take it into account. You may need a biopsy now.")
        alerts.append(Alert(tr("Your doctor needs to look at one of your tests."), (unseen,)))
    if assessment.overdue:
        alerts.append(Alert(tr("A biopsy is overdue."), (tr("Ask when you can have it."),)))
    return alerts


def draft(assessment: Assessment, times: list[float]) -> Draft:
    period, listed = assessment.period, listed_options(assessment)
    horizon = listed[0].schedule.times[-1]
    risk, lower, upper = assessment.forecast.risk.at(times[0])
    dated = {
        t: tr("now") if t == period.now else tr("by {}", period.clock.month(t)) for t in times[:2]
    }
    shares = {
        tr("100 men like you, {}", text): assessment.forecast.risk.at(t)[0]
        for t, text in dated.items()
    }
    lead = tr(
        "Of 100 men like you, {} would have a higher grade {}. {} would not.",
        about(risk),
        dated[times[0]],
        about(1 - per_hundred(risk) / 100).capitalize(),
    )
    return Draft(
        decision=[Prose((_DECISION,)), *_alerts(assessment)],
        numbers=[Lead(lead), *would_and_would_not(shares, tr("Higher grade"), tr("Same grade"))],
        doubts=[true_number(lower, upper), tr("A biopsy can miss a higher grade.")],
        options=[Prose((_TRADE,)), *_plans(period, listed, horizon)],
        questions=_QUESTIONS,
        sources=tr("Harms of a biopsy: Prostate Cancer UK, Prostate biopsy."),
        next_psa=when(period, psa_tests(period, horizon)[0]),
    )


def _plans(period: Surveillance, listed: list[Option], horizon: float) -> list[Part]:
    end, rows = period.clock.month(horizon), tuple(_row(period, option) for option in listed)
    header = (
        tr("When to have biopsies"),
        tr("Next biopsy"),
        tr("Biopsies by {},\nif nothing changes", end),
        tr("Average wait to\nfind a change"),
    )
    # Counted at the horizon, every plan would seem to wait as long as any other.
    if horizon - period.now < MINIMUM_GAP or any(each.schedule.due is not None for each in listed):
        note = tr(
            "Our numbers stop in {}, so they cannot compare the plans well. Checks go on after "
            "that.",
            end,
        )
        return [
            Table(tr("Your options"), header[:2], tuple(row[:2] for row in rows)),
            Notes((note,)),
        ]
    note = tr("Each count includes one biopsy in {}, to compare the plans.", end)
    return [Table(tr("Your options"), header, rows), Notes((note,))]
