"""The words for each option, and a man's decisions gathered from several places."""

import re
from collections.abc import Iterable

from desktop_app.records.problems import InputError, quoted
from models.patient import Decision, Step
from models.timeline import spell

# None holds a date, which a pseudonymised export could not move.
WORDS = {
    "undecided": "Not decided yet",
    "monitoring": "Monitoring",
    "surgery": "Surgery",
    "radiotherapy": "Radiotherapy",
    "risk": "Biopsies at risk {}%",
    "automatic": "Biopsies at the automatic threshold ({}%)",
    "automatic-yearly": "Biopsies at the automatic threshold (yearly)",
    "annual": "Biopsies every year",
    "biennial": "Biopsies every 2 years",
    "prias": "Biopsies by the PRIAS protocol",
    "own": "Biopsies on own dates",
    "none": "No hormone therapy",
    "now": "Start hormone therapy now",
    "in-1y": "Start hormone therapy in 1 year",
    "in-2y": "Start hormone therapy in 2 years",
    "on-date": "Start hormone therapy on a set date",
    "at-psa": "Start hormone therapy at PSA {}",
    "started": "Continue hormone therapy",
    "continue": "Continue treatment",
    "change": "Change treatment",
    "stop": "Stop treatment",
}
_OURS = re.compile(
    "|".join(r"\d{1,4}(\.\d+)?".join(map(re.escape, each.split("{}"))) for each in WORDS.values())
)


def without_free_text(option: str) -> str:
    """An imported option may be anyone's words, and so may name him."""
    return option if _OURS.fullmatch(option) else "Another option"


def plan_in_words(decision: Decision) -> str:
    days = {step: [spell(x.when) for x in decision.plan if x.step is step] for step in Step}
    return " ".join(
        f"{step[0].upper()}{step[1:]}: {', '.join(found)}." for step, found in days.items() if found
    )


def in_words(decision: Decision) -> str:
    return f"{decision.option} ({decision.pathway}). {plan_in_words(decision)}".strip()


def united(held: Iterable[Decision], given: Iterable[Decision]) -> list[Decision]:
    """Raises InputError where both have one for the same day and pathway, and they differ."""
    found = {decision.occasion: decision for decision in held}
    for decision in given:
        if (other := found.setdefault(decision.occasion, decision)) != decision:
            cause = f"is {quoted(decision.option)} here, but {quoted(other.option)}"
            if decision.option == other.option:
                cause = "has other planned dates here than"
            raise InputError(f"his decision of {spell(decision.when)} {cause} in his record")
    return list(found.values())
