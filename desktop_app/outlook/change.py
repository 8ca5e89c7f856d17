"""The risk that leads a man's outlook, and what his latest result did to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.metastatic import survival
from desktop_app.outlook.radiotherapy.outlook import assessed
from desktop_app.outlook.request import Request
from desktop_app.outlook.surveillance.outlook import times_told
from desktop_app.outlook.wording import counted, men
from models.diagnosis.guards import reason_to_withhold, treatments_had
from models.diagnosis.presentation import presentation
from models.diagnosis.prognosis import prognosis
from models.language import tr
from models.metastatic import assessment as metastatic
from models.model_file import DiagnosisModel, JointModel, ModelFile
from models.pathway import Pathway
from models.patient import Biopsy, Entry, Examination, Patient, PsaResult
from models.period import missing_start
from models.surveillance import assessment as surveillance
from models.timeline import When, order, spell
from models.withheld import Withheld


@dataclass(frozen=True)
class KeyRisk:
    risk: float
    what: str
    time: float  # from the pathway's start


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    what: str
    sentence: str


def _at_diagnosis(
    patient: Patient, model: DiagnosisModel, as_of: When, request: Request, time: float | None
) -> KeyRisk | None:
    man = presentation(patient)
    if reason_to_withhold(patient, man, as_of, model) or treatments_had(patient, as_of):
        return None
    counts = Counts.by_year(prognosis(model, [man]))[: request.years + 1][-1]
    what = tr(
        "death from the cancer in {}, if monitored", counted(counts.year, tr("year"), tr("years"))
    )
    return KeyRisk(counts.conservative.prostate_cancer_deaths / 100, what, counts.year)


def _on_surveillance(
    patient: Patient, model: JointModel, as_of: When, request: Request, time: float | None
) -> KeyRisk | None:
    result = surveillance.assess(patient, model, as_of)
    if isinstance(result, Withheld) or result.forecast.plans is None:
        return None
    period, time = result.period, time or times_told(result)[0]
    when = tr("now") if time == period.now else tr("by {}", period.clock.month(time))
    return KeyRisk(result.forecast.risk.at(time)[0], tr("a higher grade {}", when), time)


def _after_radiotherapy(
    patient: Patient, model: JointModel, as_of: When, request: Request, time: float | None
) -> KeyRisk | None:
    if missing_start(patient, model.pathway, as_of):
        return None
    result = assessed(patient, model, as_of, request)
    if result.withheld or result.forecast is None:
        return None
    scenario = result.scenarios[0]
    risk = float(result.forecast.estimate(scenario, np.array([result.end]))[0])
    treatment = tr("without hormones") if scenario.is_untreated else tr("on hormones")
    what = tr("recurrence by {} {}", result.period.clock.month(result.end), treatment)
    return KeyRisk(risk, what, result.end)


def _on_docetaxel(
    patient: Patient, model: JointModel, as_of: When, request: Request, time: float | None
) -> KeyRisk | None:
    result = metastatic.assess(patient, model, as_of, request.model_named, survival.AHEAD_YEARS)
    if isinstance(result, Withheld) or (time := survival.time_told(result)) is None:
        return None
    what = tr("death by {}", result.period.clock.month(time))
    return KeyRisk(result.forecast.death_risk.at(time)[0], what, time)


_RISKS: dict[Pathway, Callable[[Patient, Any, When, Request, float | None], KeyRisk | None]] = {
    Pathway.DIAGNOSIS: _at_diagnosis,
    Pathway.SURVEILLANCE: _on_surveillance,
    Pathway.RADIOTHERAPY: _after_radiotherapy,
    Pathway.METASTATIC: _on_docetaxel,
}


def key_risk(
    patient: Patient, model: ModelFile, as_of: When, request: Request | None = None
) -> KeyRisk | None:
    """None where a consultation would give no risk."""
    return _RISKS[model.pathway](patient, model, as_of, request or Request(), None)


def results_of(patient: Patient, model: ModelFile) -> list[Entry]:
    """The entries that the model learns from."""
    if not isinstance(model, JointModel):
        return []
    return [
        *(result for result in patient.psa_results if not result.excluded_reason),
        *patient.biopsies * (model.pathway is Pathway.SURVEILLANCE),
        *patient.examinations * ("dre" in model.structure.markers),
    ]


def latest_change(
    patient: Patient,
    model: ModelFile,
    as_of: When,
    request: Request | None = None,
    after: KeyRisk | None = None,
) -> Change | None:
    """Both risks are for the same dates, so that passing time does not count as a change."""
    request = request or Request()
    known = [each for each in results_of(patient, model) if order(each.when) <= order(as_of)]
    if not known or not (after := after or key_risk(patient, model, as_of, request)):
        return None
    when = max((each.when for each in known), key=order)
    latest = [each for each in known if each.when == when]
    without = patient.with_entries(each for each in patient.entries() if each not in latest)
    if not (before := _RISKS[model.pathway](without, model, as_of, request, after.time)):
        return None
    if abs(after.risk - before.risk) < 1e-12:
        return None  # the model does not use this result, which is no reassurance
    names = {PsaResult: tr("PSA"), Biopsy: tr("biopsy"), Examination: tr("examination")}
    results = tr(" and ").join(dict.fromkeys(names[type(each)] for each in latest))
    old, new = men(before.risk), men(after.risk)
    facts = (results, spell(when), after.what, old, new)
    if old == new:
        sentence = tr("His {} of {} left the risk of {} at {} in 100.", *facts)
    elif after.risk > before.risk:
        sentence = tr("His {} of {} raised the risk of {} from {} to {} in 100.", *facts)
    else:
        sentence = tr("His {} of {} lowered the risk of {} from {} to {} in 100.", *facts)
    return Change(before.risk, after.risk, after.what, sentence)
