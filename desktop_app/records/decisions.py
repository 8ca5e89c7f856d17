"""The words for each option, and a man's decisions gathered from several places."""

import re
from collections.abc import Iterable

from desktop_app.records.problems import InputError, capitalised, quoted
from models.language import english, spoken, tr
from models.pathway import Pathway
from models.patient import Decision, Step
from models.timeline import spell

# None holds a date, which a pseudonymised export could not move.
WORDS = {
    "undecided": english("Not decided yet"),
    "monitoring": english("Monitoring"),
    "surgery": english("Surgery"),
    "radiotherapy": english("Radiotherapy"),
    "risk": english("Biopsies at risk {}%"),
    "automatic": english("Biopsies at the automatic threshold ({}%)"),
    "automatic-yearly": english("Biopsies at the automatic threshold (yearly)"),
    "annual": english("Biopsies every year"),
    "biennial": english("Biopsies every 2 years"),
    "prias": english("Biopsies by the PRIAS protocol"),
    "own": english("Biopsies on own dates"),
    "none": english("No hormone therapy"),
    "now": english("Start hormone therapy now"),
    "in-1y": english("Start hormone therapy in 1 year"),
    "in-2y": english("Start hormone therapy in 2 years"),
    "on-date": english("Start hormone therapy on a set date"),
    "at-psa": english("Start hormone therapy at PSA {}"),
    "started": english("Continue hormone therapy"),
    "continue": english("Continue treatment"),
    "change": english("Change treatment"),
    "stop": english("Stop treatment"),
}
_ANOTHER = english("Another option")
_OURS = {
    words: re.compile(r"(\d{1,4}(?:\.\d+)?)".join(map(re.escape, words.split("{}"))))
    for words in (*WORDS.values(), _ANOTHER)
}
PATHWAY_NAMES = {
    Pathway.DIAGNOSIS: english("diagnosis"),
    Pathway.SURVEILLANCE: english("surveillance"),
    Pathway.RADIOTHERAPY: english("radiotherapy"),
    Pathway.METASTATIC: english("metastatic"),
}


def without_free_text(option: str) -> str:
    """An imported option may be anyone's words, and so may name him."""
    return option if any(each.fullmatch(option) for each in _OURS.values()) else _ANOTHER


def option_in_words(option: str) -> str:
    """An option is stored in English. Anyone else's words are shown as they are."""
    for words, pattern in _OURS.items():
        if found := pattern.fullmatch(option):
            return tr(words, *map(spoken().punctuated, found.groups()))
    return option


def plan_in_words(decision: Decision) -> str:
    days = {step: [spell(x.when) for x in decision.plan if x.step is step] for step in Step}
    return " ".join(
        f"{capitalised(tr(step))}: {', '.join(found)}." for step, found in days.items() if found
    )


def in_words(decision: Decision) -> str:
    option, pathway = option_in_words(decision.option), tr(PATHWAY_NAMES[decision.pathway])
    return f"{option} ({pathway}). {plan_in_words(decision)}".strip()


def united(held: Iterable[Decision], given: Iterable[Decision]) -> list[Decision]:
    """Raises InputError where both have one for the same day and pathway, and they differ."""
    found = {decision.occasion: decision for decision in held}
    for decision in given:
        if (other := found.setdefault(decision.occasion, decision)) != decision:
            day = spell(decision.when)
            if decision.option == other.option:
                raise InputError(
                    tr("his decision of {} has other planned dates here than in his record", day)
                )
            here, there = (quoted(option_in_words(each.option)) for each in (decision, other))
            raise InputError(
                tr("his decision of {} is {} here, but {} in his record", day, here, there)
            )
    return list(found.values())
