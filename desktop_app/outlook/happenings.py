"""Everything in a man's record that happened at some time, in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from desktop_app.records import values
from desktop_app.records.decisions import WORDS, option_in_words, plan_in_words
from desktop_app.records.problems import capitalised
from models.language import english, tr
from models.pathway import AGE_AT, START_OF, Pathway
from models.patient import TREATMENTS, Patient, Psa
from models.timeline import When, order

_STARTS = {
    Pathway.DIAGNOSIS: tr("Diagnosed"),
    Pathway.SURVEILLANCE: tr("Surveillance began"),
    Pathway.RADIOTHERAPY: tr("Radiotherapy ended"),
    Pathway.METASTATIC: tr("Docetaxel began"),
}


class Lane(StrEnum):
    PSA = english("PSA")
    BIOPSY = english("Biopsies")
    TREATMENT = english("Treatments")
    EVENT = english("Scans and events")
    DECISION = english("Decisions")


@dataclass(frozen=True)
class Happening:
    when: When | None
    lane: Pathway | Lane
    what: str
    details: str = ""
    label: str = ""  # on the chart, where `what` would say too little
    psa: Psa | None = None
    excluded: bool = False
    at_diagnosis: bool = False


def pathway_starts(patient: Patient) -> dict[Pathway, When | None]:
    """Of those that he has been on, in their order; None where the record does not say when."""
    starts: dict[Pathway, When | None] = {}
    for pathway in Pathway:
        if patient.years_from is pathway and not patient.is_dated:
            starts[pathway] = 0.0
        elif (
            getattr(patient, START_OF[pathway])
            or getattr(patient, AGE_AT[pathway])
            or (pathway is Pathway.SURVEILLANCE and _was_watched(patient))
        ):
            starts[pathway] = patient.start_of(pathway)
    return starts


def _was_watched(patient: Patient) -> bool:
    """Surveillance need have no start of its own, but a man treated at once never had it."""
    if any(
        each.pathway is Pathway.SURVEILLANCE and each.option != WORDS["undecided"]
        for each in patient.decisions
    ):
        return True
    treated = any(event.kind in TREATMENTS for event in patient.events)
    chose_treatment = any(
        each.option in (WORDS["surgery"], WORDS["radiotherapy"]) for each in patient.decisions
    )
    day = patient.diagnosis_date
    followed = day and any(order(result.when) > order(day) for result in patient.psa_results)
    is_latest = patient.latest_pathway is Pathway.SURVEILLANCE
    return bool(is_latest and followed and not (treated or chose_treatment))


def happenings(patient: Patient) -> Iterator[Happening]:
    starts = pathway_starts(patient)
    for pathway, when in starts.items():
        yield Happening(when, pathway, _STARTS[pathway], _facts(patient, pathway))
    yield from _psa(patient, starts.get(Pathway.DIAGNOSIS))
    for biopsy in patient.biopsies:
        grade = tr("Grade group {}", biopsy.grade_group) if biopsy.grade_group else tr("No cancer")
        yield Happening(biopsy.when, Lane.BIOPSY, tr("Biopsy"), grade, grade)
    for examination in patient.examinations:
        finding = values.EXAMINATION.show(examination.palpable).capitalize()
        yield Happening(examination.when, Lane.EVENT, tr("Rectal examination"), finding, tr("DRE"))
    for scan in patient.scans:
        change = {None: "", True: tr("progression"), False: tr("no progression")}[scan.progression]
        found = _listed(scan.pirads and tr("PI-RADS {}", scan.pirads), change)
        yield Happening(scan.when, Lane.EVENT, tr("MRI"), found)
    for event in patient.events:
        lane = Lane.TREATMENT if event.kind in TREATMENTS else Lane.EVENT
        yield Happening(event.when, lane, _listed(tr(event.kind)))
    for decision in patient.decisions:
        planned = tr(" Planned that day: {}", plan_in_words(decision)) * bool(decision.plan)
        option = option_in_words(decision.option)
        yield Happening(decision.when, Lane.DECISION, tr("Decision"), f"{option}.{planned}", option)


def _psa(patient: Patient, diagnosed: When | None) -> Iterator[Happening]:
    first = patient.psa_at_diagnosis
    until = math.inf if diagnosed is None else order(diagnosed)
    if first and not any(x.psa == first and order(x.when) <= until for x in patient.psa_results):
        yield Happening(
            diagnosed,
            Lane.PSA,
            tr("PSA at diagnosis"),
            tr("{} ng/mL", first),
            psa=first,
            at_diagnosis=True,
        )
    for result in patient.psa_results:
        reason = values.REASON.show(result.excluded_reason)
        details = tr("{} ng/mL", result.psa) + tr(", excluded ({})", reason) * bool(reason)
        yield Happening(
            result.when, Lane.PSA, tr("PSA"), details, psa=result.psa, excluded=bool(reason)
        )


def _facts(patient: Patient, pathway: Pathway) -> str:
    if pathway is Pathway.DIAGNOSIS:
        return _listed(
            patient.t_stage,
            patient.grade_group and tr("grade group {}", patient.grade_group),
            patient.gleason and tr("Gleason {}", patient.gleason),
        )
    if pathway is Pathway.RADIOTHERAPY:
        before = patient.psa_before_radiotherapy
        return _listed(
            patient.dose_gy and tr("{:g} Gy", patient.dose_gy),
            patient.fractions and tr("{} fractions", patient.fractions),
            before and tr("PSA {} ng/mL before it", before),
        )
    return ""


def _listed(*facts: object) -> str:
    """Those that are known, beginning with a capital."""
    text = ", ".join(str(fact) for fact in facts if fact)
    return capitalised(text)
