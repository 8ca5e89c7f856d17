"""Where one man stands, by the same rules and models as his consultation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from desktop_app.outlook.change import Change, KeyRisk, key_risk, latest_change
from desktop_app.outlook.evidence import model_name
from desktop_app.outlook.pathways import SERVICES, outlook_of
from desktop_app.outlook.request import Request
from desktop_app.outlook.wording import SIMULATED
from desktop_app.records.storage.approvals import Library
from models.language import tr
from models.metastatic.period import OnDocetaxel
from models.model_file import JointModel, ModelFile
from models.pathway import Pathway
from models.patient import DEATHS, TREATMENTS, Decision, Entry, Patient, PsaResult, Step
from models.period import Period, missing_start
from models.radiotherapy.guards import OFF_CURVE
from models.surveillance.assessment import Assessment, assess
from models.surveillance.cautions import overdue_biopsies
from models.surveillance.eligibility import reason_to_withhold
from models.surveillance.period import Surveillance
from models.timeline import When, order, spell


@dataclass(frozen=True, slots=True)
class Facts:
    """What needs no fitting, and so is known for a whole clinic in seconds."""

    pathway: Pathway | None = None
    last_psa: PsaResult | None = None
    overdue_psa: tuple[str, ...] = ()
    overdue_biopsy: tuple[str, ...] = ()
    no_outlook: str = ""  # why he has neither a risk nor a report


@dataclass(frozen=True, slots=True)
class Prediction:
    risk: KeyRisk | None = None
    change: Change | None = None
    triggers: tuple[str, ...] = ()
    reason: str = ""  # for having no risk
    urgent: bool = False  # he has none because his PSA is beyond what the model can follow
    basis: str = ""


def consultation_date(patient: Patient, today: date) -> When:
    """A record without dates has no place in the calendar, and stays at its last visit."""
    return today if patient.is_dated or patient.last_visit is None else patient.last_visit


def default_model(library: Library, pathway: Pathway) -> ModelFile:
    return library.named(library.defaults[pathway])


def facts_of(patient: Patient, library: Library, today: date) -> Facts:
    facts = _by_the_rules(patient, library, today)
    decision = facts.pathway and patient.decision_on(facts.pathway, today)
    if facts.no_outlook or not decision:
        return facts
    psa = _missed(decision, Step.PSA_TEST, patient.psa_results, today)
    treated = any(
        e.kind in TREATMENTS and order(e.when) >= order(decision.when) for e in patient.events
    )
    biopsy = () if treated else _missed(decision, Step.BIOPSY, patient.biopsies, today)
    return replace(
        facts, overdue_psa=facts.overdue_psa + psa, overdue_biopsy=facts.overdue_biopsy + biopsy
    )


def _missed(decision: Decision, step: Step, done: Sequence[Entry], today: date) -> tuple[str, ...]:
    """The first planned day gone by that no test since the decision answers for."""
    days = [each.when for each in decision.plan if each.step is step and each.when < today]
    # A test on the day itself is the one that he decided on, unless one was planned for that day.
    first = order(decision.when) + (decision.when not in days)
    missed = days[sum(order(each.when) >= first for each in done) :]
    return tuple(
        tr("The {} planned for {} is not in his record.", tr(step), spell(day))
        for day in missed[:1]
    )


def _by_the_rules(patient: Patient, library: Library, today: date) -> Facts:
    pathway, as_of = patient.latest_pathway, consultation_date(patient, today)
    last = next((r for r in reversed(patient.psa_results) if not r.excluded_reason), None)
    facts = Facts(pathway, last)
    if death := next((event for event in patient.events if event.kind in DEATHS), None):
        return replace(facts, no_outlook=tr("He has died ({}).", spell(death.when)))
    if pathway is None:
        return replace(facts, no_outlook=tr("His record has too little for any pathway."))
    if pathway is Pathway.DIAGNOSIS or missing_start(patient, pathway, as_of):
        return facts
    if pathway is not Pathway.SURVEILLANCE:
        kind = OnDocetaxel if pathway is Pathway.METASTATIC else Period
        return replace(facts, overdue_psa=_old_psa(kind.of(patient, pathway, as_of)))

    period, model = Surveillance.of(patient, pathway, as_of), default_model(library, pathway)
    if period.events(TREATMENTS):
        return facts  # the intervals of surveillance no longer apply to him
    if isinstance(model, JointModel) and not reason_to_withhold(period, model):
        facts = replace(facts, overdue_biopsy=tuple(overdue_biopsies(period)))
    return replace(facts, overdue_psa=_old_psa(period))


def _old_psa(period: Period) -> tuple[str, ...]:
    """Also where the risk is withheld: a man past the model's horizon still needs his tests."""
    return tuple(period.old_psa_caution()) if period.psa else ()


def prediction_of(patient: Patient, model: ModelFile, today: date) -> Prediction:
    as_of, triggers = consultation_date(patient, today), []
    if model.pathway is Pathway.SURVEILLANCE and isinstance(model, JointModel):
        assessment = assess(patient, model, as_of)
        triggers = assessment.triggers if isinstance(assessment, Assessment) else []
    risk = key_risk(patient, model, as_of)
    if risk is None:
        return replace(_without_risk(patient, model, as_of), triggers=tuple(triggers))
    undated = "" if isinstance(as_of, date) else tr("As of his last visit, at {}.", spell(as_of))
    notes = [undated, tr("Model: {}.", model_name(model)), *model.disclosures]
    basis = " ".join(filter(None, [*notes, f"{SIMULATED}." * patient.simulated]))
    return Prediction(
        risk, latest_change(patient, model, as_of, after=risk), tuple(triggers), basis=basis
    )


def _without_risk(patient: Patient, model: ModelFile, as_of: When) -> Prediction:
    ((_, withheld),) = SERVICES[model.pathway].estimates([(patient, as_of)], model, Request())
    if withheld:
        return Prediction(reason=str(withheld), urgent=withheld.advice == OFF_CURVE.advice)
    outlook = outlook_of(patient, model, as_of, Request("letter"))
    # On docetaxel the headline is then of PSA, and the explanation says why not of survival.
    on_docetaxel = model.pathway is Pathway.METASTATIC
    return Prediction(reason=outlook.explanation if on_docetaxel else outlook.headline)
