"""A man's years since diagnosis as an outcome: death from prostate cancer, or another cause."""

import math

from models.causes import CANCER, OTHER, RADICAL, UNKNOWN_CAUSE
from models.diagnosis.guards import OLDEST, PSA_LIMIT, YOUNGEST, incomplete, reason_to_withhold
from models.diagnosis.presentation import presentation
from models.diagnosis.risk_groups import risk_groups
from models.follow_up import NO_FOLLOW_UP, NOT_COVERED, Followed, lacking, started, whole_period
from models.language import english
from models.model_file import DiagnosisModel
from models.pathway import Pathway
from models.patient import DEATHS, EventKind, Patient
from models.period import Period
from models.phrase import Phrase

_RADICAL = {EventKind.PROSTATECTOMY, EventKind.RADIOTHERAPY, EventKind.BRACHYTHERAPY}
_CAUSES = {EventKind.PROSTATE_CANCER_DEATH: CANCER, EventKind.OTHER_DEATH: OTHER}
_COURSE_YEARS = 0.2  # radiotherapy that ends this long after the first year began within it


def follow(patient: Patient) -> Followed | str:
    """His treatment is that of his first year, as in the model."""
    period, man = whole_period(Period, patient, Pathway.DIAGNOSIS), presentation(patient)
    if isinstance(period, str):
        return period
    if withheld := incomplete(man):
        return lacking(withheld)
    facts = man.facts()
    spread = any(time <= 0 for time, _ in period.events({EventKind.METASTASIS}))
    usual = facts["psa"] < PSA_LIMIT and YOUNGEST <= int(facts["age"]) <= OLDEST
    if patient.metastasis or patient.nodes or spread or not usual:
        return NOT_COVERED
    treated = [time for time, _ in period.events(_RADICAL)]
    treated += [time - _COURSE_YEARS for time in started(period, Pathway.RADIOTHERAPY)]
    facts[RADICAL] = any(time <= 1 for time in treated)
    if not facts[RADICAL] and any(t <= 1 for t, _ in period.events({EventKind.HORMONE_THERAPY})):
        return Phrase(english("hormone therapy alone, which the model does not offer"))
    deaths = period.events(DEATHS)
    if (end := min([period.now, *(time for time, _ in deaths)])) <= 0:
        return NO_FOLLOW_UP
    causes = {_CAUSES[event.kind] for _, event in deaths if event.kind in _CAUSES}
    cause = causes.pop() if len(causes) == 1 else UNKNOWN_CAUSE * bool(deaths)
    # Where his record leaves a group open, the lowest stands, as in the paper.
    for grouping in risk_groups(man):
        facts[grouping.system.key] = math.nan if grouping.span[0] is None else grouping.span[0]
    facts["prostate_volume_ml"] = patient.prostate_volume_ml or math.nan
    return Followed(period, facts, (), end, cause, end)


def is_withheld(period: Period, model: DiagnosisModel) -> bool:
    known = period.patient
    return reason_to_withhold(known, presentation(known), period.as_of, model) is not None
