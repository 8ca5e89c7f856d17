"""His own page on surveillance."""

from desktop_app.outlook.aid import Draft
from desktop_app.outlook.content import Alert, Lead, Notes, Part, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.surveillance.options import Option, listed_options, psa_tests, when
from desktop_app.outlook.wording import about, men, per_hundred
from models.surveillance.assessment import Assessment
from models.surveillance.period import Surveillance
from models.timeline import months

_DECISION = (
    "Your prostate cancer is low grade, and is being watched. A biopsy checks if it has changed to "
    "a higher grade, which may need treatment. You can help choose when to have the next one."
)
_TRADE = (
    "More biopsies find a change sooner. With fewer, a change is found later, and has more time to "
    "grow. A biopsy takes bits of the prostate with a needle. It can hurt. It can cause blood in "
    "urine or semen, an infection, or trouble passing urine."
)
_QUESTIONS = (
    "Would a scan help us choose?",
    "What happens if the grade is higher?",
    "Could I have treatment now instead?",
)
_NAMES = {
    "annual": "Every year",
    "biennial": "Every 2 years",
    "prias": "Set plan (PRIAS)",
    "own": "Your own dates",
}


def _row(period: Surveillance, option: Option) -> tuple[str, ...]:
    schedule, last = option.schedule, option.schedule.times[-1]
    level = (
        f"At a risk of {100 * schedule.threshold:.3g} in 100" if schedule.threshold else "Yearly"
    )
    name = _NAMES.get(option.key, level + " (set by the model)" * (option.key == "automatic"))
    # The biopsy at the horizon is there only so that schedules compare.
    first = next((time for time in (*schedule.times[:-1], schedule.due) if time is not None), None)
    return (
        name,
        f"not before {when(period, last)}" if first is None else when(period, first),
        str(len(schedule.times)),
        months(schedule.expected_delay),
    )


def _alerts(assessment: Assessment) -> list[Part]:
    alerts: list[Part] = []
    if assessment.triggers:
        unseen = "The numbers below do not take it into account. You may need a biopsy now."
        alerts.append(Alert("Your doctor needs to look at one of your tests.", (unseen,)))
    if assessment.overdue:
        alerts.append(Alert("A biopsy is overdue.", ("Ask when you can have it.",)))
    return alerts


def draft(assessment: Assessment, times: list[float]) -> Draft:
    period, listed = assessment.period, listed_options(assessment)
    horizon = listed[0].schedule.times[-1]
    risk, lower, upper = assessment.forecast.risk.at(times[0])
    dated = {t: "now" if t == period.now else f"by {period.clock.month(t)}" for t in times[:2]}
    shares = {
        f"100 men like you, {text}": assessment.forecast.risk.at(t)[0] for t, text in dated.items()
    }
    lead = (
        f"Of 100 men like you, {about(risk)} would have a higher grade {dated[times[0]]}. "
        f"{about(1 - per_hundred(risk) / 100).capitalize()} would not."
    )
    header = (
        "When to have biopsies",
        "Next biopsy",
        f"Biopsies by {period.clock.month(horizon)},\nif nothing changes",
        "Average wait to\nfind a change",
    )
    table = Table("Your options", header, tuple(_row(period, option) for option in listed))
    counted = (
        f"Each count includes one biopsy in {period.clock.month(horizon)}, to compare the plans."
    )
    return Draft(
        decision=[Prose((_DECISION,)), *_alerts(assessment)],
        numbers=[Lead(lead), *would_and_would_not(shares, "Higher grade", "Same grade")],
        doubts=f"The true number may be as low as {men(lower)}, or as high as {men(upper)}.",
        options=[Prose((_TRADE,)), table, Notes((counted,))],
        dates=[f"Your next PSA blood test: {when(period, psa_tests(period, horizon)[0])}"],
        questions=_QUESTIONS,
        sources="Harms of a biopsy: Prostate Cancer UK, Prostate biopsy.",
    )
