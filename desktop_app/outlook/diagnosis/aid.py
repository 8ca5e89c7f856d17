"""His own page at diagnosis."""

from desktop_app.outlook.aid import Draft
from desktop_app.outlook.content import Alert, Lead, Notes, Prose, Table
from desktop_app.outlook.diagnosis import pictures
from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.wording import about, counted, men
from models.diagnosis.harms import treatment_harms
from models.diagnosis.presentation import Presentation
from models.diagnosis.risk_groups import risk_groups
from models.language import tr

_DECISION = tr(
    "You have prostate cancer that has not been seen to spread. You can have it watched "
    "(conservative management) or treated now (radical treatment). The choice is yours."
)
_HIGH_RISK = Alert(
    tr("Your cancer is in a high-risk group."),
    (tr("Monitoring may not be safe for you, and your risk may be higher than these numbers."),),
)
_LIKE = {
    "Monitoring": tr("Blood tests and checks. You can still have treatment later."),
    "Surgery": tr("An operation takes out the whole prostate."),
    "Radiotherapy": tr("X-rays treat the prostate, often with hormone drugs."),
}
_HARMS = {
    "Erection problems": tr("Erections too soft for sex"),
    "Leaking urine": tr("Need a pad for urine each day"),
    "Bowel problems": tr("Blood in stools, half the time"),
}
_QUESTIONS = (
    tr("Which of these options are open to me?"),
    tr("How long can I take to choose?"),
    tr("What help is there if I get side effects?"),
)


def _is_high_risk(man: Presentation) -> bool:
    """Cambridge groups 4 and 5, to whom NICE NG131 does not offer surveillance."""
    return any(g.system.key == "cambridge" and g.possible[0][0] >= 4 for g in risk_groups(man))


def _both(count: int, other: str) -> str:
    return f"{men(count / 100)} ({men(1 - count / 100)} {other})"


def draft(man: Presentation, counts: Counts, harm_years: int) -> Draft:
    known, years = treatment_harms(), counted(counts.year, tr("year"), tr("years"))
    watched, treated = counts.conservative.alive, counts.radical.alive
    rows = (
        (tr("What it is"), *(_LIKE[name] for name in known.treatments)),
        (
            tr("Alive after {}", years),
            *(_both(n, tr("are not")) for n in (watched, treated, treated)),
        ),
        *(
            (
                _HARMS[harm.name],
                *(
                    _both(harm.men_in_100[name][known.years.index(harm_years)], tr("do not"))
                    for name in known.treatments
                ),
            )
            for harm in known.harms
        ),
    )
    lead = tr(
        "Of 100 men like you, {} would be alive {} after diagnosis with monitoring. With "
        "treatment, {} would be.",
        about(watched / 100),
        years,
        about(treated / 100),
    )
    gain = (
        tr("{} to {}", counts.least_gain, counts.most_gain)
        if counts.most_gain
        else tr("fewer than 1")
    )
    note = tr(
        "Side effects are from a trial, {} years on, and are not worked out for you. Some men had "
        "trouble with erections before. Monitoring counts men who had no treatment.",
        harm_years,
    )
    return Draft(
        decision=[Prose((_DECISION,)), *[_HIGH_RISK] * _is_high_risk(man)],
        numbers=[Lead(lead), *pictures.hundred_men(counts, 118)],
        doubts=[
            tr(
                "Treatment may keep {} more men in 100 alive that long. The numbers do not tell "
                "surgery and radiotherapy apart.",
                gain,
            )
        ],
        options=[
            Table(tr("Your options"), (tr("Out of 100 men"), *map(tr, known.treatments)), rows),
            Notes((note,)),
        ],
        questions=_QUESTIONS,
        sources=tr("Side effects: {}", tr(known.source)),
    )
