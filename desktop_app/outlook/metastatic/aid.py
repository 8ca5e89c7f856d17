"""His own page on docetaxel. It speaks of survival only if he wants to know."""

from desktop_app.outlook.aid import BLANK, Draft
from desktop_app.outlook.chart import Chart
from desktop_app.outlook.content import Charts, Lead, Part, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.metastatic import survival
from desktop_app.outlook.wording import about, men, per_hundred
from models.language import tr
from models.metastatic.assessment import Assessment
from models.timeline import months

_DECISION = tr(
    "Your prostate cancer has spread, and hormone therapy no longer holds it back. You are having "
    "a drug called docetaxel. You can help choose how to go on, and plan for what matters to you."
)
_OPTIONS = Table(
    tr("Your options"),
    ("", tr("Go on with docetaxel"), tr("Change treatment"), tr("Care for symptoms alone")),
    (
        (
            tr("What it is"),
            tr("A drip at the clinic, most often every 3 weeks."),
            tr("A new drug, or a place in a trial."),
            tr("Help with pain and daily life, without these drugs."),
        ),
        (
            tr("May help"),
            tr("It may slow the cancer and ease symptoms."),
            tr("It may work when this drug does not."),
            tr("You are spared side effects and some visits."),
        ),
        (
            tr("May harm"),
            tr("Feeling tired, numb hands and feet, hair loss, or a bad infection."),
            tr("Each drug has its own side effects, and may not work."),
            tr("The cancer may grow faster, and symptoms may come sooner."),
        ),
    ),
)
_NOTES = (
    tr("You can have care for symptoms with any option. Our numbers do not compare the options."),
    tr("If you get a fever or feel unwell on docetaxel, call your team at once."),
)
_OLD = tr("This is a rough guide. The men in the study were treated before today's newer drugs.")
_QUESTIONS = (
    tr("How will we know if the drug is working?"),
    tr("Which other treatments are open to me?"),
    tr("Who can help me and those close to me?"),
)


def draft(assessment: Assessment, psa: Chart, psa_answer: str) -> Draft:
    numbers: list[Part]
    if (time := survival.time_told(assessment)) is None:
        numbers = [Lead(psa_answer), Charts((psa,), 170)]
        doubts = tr("Your PSA may stray from the line. {}", _OLD)
    else:
        alive, lower, upper = survival.alive(assessment).at(time)
        ahead = months(time - assessment.period.now)
        lead = tr(
            "Of 100 men like you, {} would be alive in {}. {} would have died.",
            about(alive),
            ahead,
            about(1 - per_hundred(alive) / 100).capitalize(),
        )
        title = tr("100 men like you, in {}", assessment.period.clock.month(time))
        numbers = [Lead(lead), *would_and_would_not({title: alive}, tr("Alive"), tr("Have died"))]
        doubts = tr("As few as {} or as many as {} may be alive. {}", men(lower), men(upper), _OLD)
    return Draft(
        decision=[Prose((_DECISION,))],
        numbers=numbers,
        doubts=[doubts],
        next_psa=BLANK,
        options=[_OPTIONS, Prose(_NOTES)],
        questions=_QUESTIONS,
        sources=tr("Side effects: Prostate Cancer UK, Chemotherapy."),
    )
