"""His own page at diagnosis."""

from desktop_app.outlook.aid import Draft
from desktop_app.outlook.content import Lead, Notes, Prose, Table
from desktop_app.outlook.diagnosis import pictures
from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.wording import about, counted, men
from models.diagnosis.harms import treatment_harms

_DECISION = (
    "You have prostate cancer that has not been seen to spread. You can have it watched "
    "(conservative management) or treated now (radical treatment). The choice is yours."
)
_LIKE = {
    "Monitoring": "Blood tests and checks. You can still have treatment later.",
    "Surgery": "An operation takes out the whole prostate.",
    "Radiotherapy": "X-rays treat the prostate, often with hormone drugs.",
}
_HARMS = {
    "Erection problems": "Erections too soft for sex",
    "Leaking urine": "Need a pad for urine each day",
    "Bowel problems": "Blood in stools, half the time",
}
_QUESTIONS = (
    "Which of these options are open to me?",
    "How long can I take to choose?",
    "What help is there if I get side effects?",
)


def _both(count: int, other: str) -> str:
    return f"{men(count / 100)} ({men(1 - count / 100)} {other})"


def draft(counts: Counts, harm_years: int) -> Draft:
    known, years = treatment_harms(), counted(counts.year, "year", "years")
    watched, treated = counts.conservative.alive, counts.radical.alive
    rows = (
        ("What it is", *(_LIKE[name] for name in known.treatments)),
        (f"Alive after {years}", *(_both(n, "are not") for n in (watched, treated, treated))),
        *(
            (
                _HARMS[harm.name],
                *(
                    _both(harm.men_in_100[name][known.years.index(harm_years)], "do not")
                    for name in known.treatments
                ),
            )
            for harm in known.harms
        ),
    )
    lead = (
        f"Of 100 men like you, {about(watched / 100)} would be alive in {years} with monitoring. "
        f"With treatment, {about(treated / 100)} would be."
    )
    gain = f"{counts.least_gain} to {counts.most_gain}" if counts.most_gain else "fewer than 1"
    note = (
        f"Side effects are from a trial, {harm_years} years on, and are not worked out for you. "
        "Some men had trouble with erections before. Monitoring counts men who had no treatment."
    )
    return Draft(
        decision=[Prose((_DECISION,))],
        numbers=[Lead(lead), *pictures.hundred_men(counts, 118)],
        doubts=f"Treatment may keep {gain} more men in 100 alive that long. The numbers do not "
        "tell surgery and radiotherapy apart.",
        options=[
            Table("Your options", ("Out of 100 men", *known.treatments), rows),
            Notes((note,)),
        ],
        dates=(),
        questions=_QUESTIONS,
        sources=f"Side effects: {known.source}",
    )
