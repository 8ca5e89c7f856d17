"""His own page on docetaxel. It speaks of survival only if he wants to know."""

from desktop_app.outlook.aid import Draft
from desktop_app.outlook.chart import Chart
from desktop_app.outlook.content import Charts, Lead, Notes, Part, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.metastatic import survival
from desktop_app.outlook.wording import about, men, per_hundred
from models.metastatic.assessment import Assessment
from models.timeline import months

_DECISION = (
    "Your prostate cancer has spread, and hormone therapy no longer holds it back. You are having "
    "a drug called docetaxel. You can help choose how to go on, and plan for what matters to you."
)
_OPTIONS = Table(
    "Your options",
    ("", "Go on with docetaxel", "Change treatment", "Care for symptoms alone"),
    (
        (
            "What it is",
            "A drip at the clinic, most often every 3 weeks.",
            "A new drug, or a place in a trial.",
            "Help with pain and daily life, without these drugs.",
        ),
        (
            "May help",
            "It may slow the cancer and ease symptoms.",
            "It may work when this drug does not.",
            "You are spared side effects and some visits.",
        ),
        (
            "May harm",
            "Feeling tired, numb hands and feet, hair loss, or a bad infection.",
            "Each drug has its own side effects, and may not work.",
            "The cancer may grow faster, and symptoms may come sooner.",
        ),
    ),
)
_NOTES = (
    "You can have care for symptoms with any option. Our numbers do not compare the options.",
    "If you get a fever or feel unwell on docetaxel, call your team at once.",
)
_OLD = "This is a rough guide. The men in the study were treated before today's newer drugs."
_QUESTIONS = (
    "How will we know if the drug is working?",
    "Which other treatments are open to me?",
    "Who can help me and those close to me?",
)


def draft(assessment: Assessment, psa: Chart, psa_answer: str) -> Draft:
    numbers: list[Part]
    if (time := survival.time_told(assessment)) is None:
        numbers = [Lead(psa_answer), Charts((psa,), 170)]
        doubts = f"Your PSA may stray from the line. {_OLD}"
    else:
        alive, lower, upper = survival.alive(assessment).at(time)
        ahead = months(time - assessment.period.now)
        lead = (
            f"Of 100 men like you, {about(alive)} would be alive in {ahead}. "
            f"{about(1 - per_hundred(alive) / 100).capitalize()} would have died."
        )
        title = f"100 men like you, in {assessment.period.clock.month(time)}"
        numbers = [Lead(lead), *would_and_would_not({title: alive}, "Alive", "Have died")]
        doubts = f"As few as {men(lower)} or as many as {men(upper)} may be alive. {_OLD}"
    return Draft(
        decision=[Prose((_DECISION,))],
        numbers=numbers,
        doubts=doubts,
        options=[_OPTIONS, Notes(_NOTES)],
        dates=[f"Your next treatment: {'_' * 16}"],
        questions=_QUESTIONS,
        sources="Side effects: Prostate Cancer UK, Chemotherapy.",
    )
