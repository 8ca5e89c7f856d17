"""Who gets no number at diagnosis, and the doubts that stand beside the others'."""

from collections.abc import Iterator
from datetime import date

from models.diagnosis.presentation import Presentation
from models.language import tr
from models.model_file import DiagnosisModel
from models.pathway import Pathway
from models.patient import DEATHS, TREATMENTS, Bound, EventKind, Patient, PsaResult
from models.timeline import DAYS_PER_YEAR, When, order, spell
from models.withheld import Withheld

YOUNGEST, OLDEST = 35, 95
PSA_LIMIT = 100
_HIGH_PSA = 50
_SIGNS_OF_SPREAD = {EventKind.METASTASIS, EventKind.DOCETAXEL, EventKind.CHEMOTHERAPY}
_USUAL = {
    "age": tr("age"),
    "psa": tr("PSA"),
    "t_stage": tr("T stage"),
    "grade_group": tr("grade group"),
}
_TEAM = tr("Discuss his options with the specialist team.")


def _happened(when: When | None, as_of: When) -> bool:
    if when is None:
        return False
    return isinstance(when, date) != isinstance(as_of, date) or order(when) <= order(as_of)


def has_spread(patient: Patient, as_of: When) -> bool:
    found = (event.when for event in patient.events if event.kind in _SIGNS_OF_SPREAD)
    if patient.docetaxel_start is None and (
        patient.castration_resistant or patient.latest_pathway is Pathway.METASTATIC
    ):
        return True
    return bool(patient.metastasis or patient.nodes) or any(
        _happened(when, as_of) for when in (patient.docetaxel_start, *found)
    )


def _latest_psa(patient: Patient, as_of: When) -> PsaResult | None:
    counted = (r for r in reversed(patient.psa_results) if not r.excluded_reason)
    return next((result for result in counted if _happened(result.when, as_of)), None)


def reason_to_withhold(
    patient: Patient, man: Presentation, as_of: When, model: DiagnosisModel
) -> Withheld | None:
    return _outside_model(patient, man, as_of) or incomplete(man) or _outside_cohort(man, model)


def _outside_cohort(man: Presentation, model: DiagnosisModel) -> Withheld | None:
    """A curve fitted in the clinic can go anywhere beyond the men that it has seen."""
    for name, spread in model.population.facts.items():
        if name in _USUAL and not spread.least <= man.facts()[name] <= spread.most:
            ends = tr("{:g} to {:g}", spread.least, spread.most)
            reason = tr(
                "The men that this model was fitted to ranged in {} from {}.", _USUAL[name], ends
            )
            return Withheld(reason, tr("Choose a published model for him."))
    return None


def _outside_model(patient: Patient, man: Presentation, as_of: When) -> Withheld | None:
    if has_spread(patient, as_of):
        reason = tr(
            "His cancer has spread to lymph nodes or beyond, which the model does not cover."
        )
        return Withheld(reason, _TEAM)
    if patient.intraductal:
        reason = tr(
            "He has intraductal or cribriform cancer, whose risk the model would understate."
        )
        return Withheld(reason, _TEAM)
    latest = _latest_psa(patient, as_of)
    results = filter(None, (man.psa, latest.psa if latest else None))
    if any(psa.value >= PSA_LIMIT and psa.bound is not Bound.BELOW for psa in results):
        reason = tr(
            "His PSA has been {} ng/mL or more; the model's cohort left such men out.", PSA_LIMIT
        )
        return Withheld(reason, tr("Look for spread. {}", _TEAM))
    if man.age and not YOUNGEST <= int(man.age) <= OLDEST:
        return Withheld(
            tr("The model covers only ages {} to {} at diagnosis.", YOUNGEST, OLDEST), _TEAM
        )
    if any(e.kind in DEATHS and _happened(e.when, as_of) for e in patient.events):
        return Withheld(
            tr("His record shows that he has died."), tr("Choose an earlier date to look back.")
        )
    return None


def incomplete(man: Presentation) -> Withheld | None:
    return Withheld.unmeasured(man.psa, tr("at diagnosis")) or Withheld.needing(
        (man.age, "age", tr("his age at diagnosis")),
        (man.psa, "psa_at_diagnosis", tr("the PSA before biopsy")),
        (man.stage, "t_stage", tr("the T stage")),
        (
            man.grade_group,
            "grade_group",
            tr("whether 7 is 3+4 or 4+3") if man.gleason else tr("the grade"),
        ),
        (man.comorbidity is not None, "comorbidity", tr("his comorbidity")),
    )


def treatments_had(patient: Patient, as_of: When) -> list[tuple[EventKind, When]]:
    treated = [(e.kind, e.when) for e in patient.events if e.kind in TREATMENTS]
    if patient.radiotherapy_end:
        treated.append((EventKind.RADIOTHERAPY, patient.radiotherapy_end))
    return [(kind, when) for kind, when in treated if _happened(when, as_of)]


def cautions(patient: Patient, man: Presentation, as_of: When, facts: set[str]) -> list[str]:
    """`facts` are those that the model uses."""
    return [*_cancer(patient, man, facts), *_health(patient, man), *_since(patient, man, as_of)]


def _cancer(patient: Patient, man: Presentation, facts: set[str]) -> Iterator[str]:
    if patient.metastasis is None or patient.nodes is None:
        yield tr("Spread is not answered: assumed N0 and M0.")
    if patient.intraductal is None:
        yield tr("Histology is not answered: assumed not intraductal or cribriform.")
    grave = [tr("stage T4")] * (man.stage == "T4")
    grave += [tr("grade group {}", man.grade_group)] * (man.grade_group in (4, 5))
    grave += [tr("PSA over {}", _HIGH_PSA)] * (man.psa is not None and man.psa.value > _HIGH_PSA)
    if grave:
        yield tr(
            "The model is less tested for {}, and may understate his risk.", tr(" and ").join(grave)
        )
    if man.stage in ("T1a", "T1b"):
        yield tr("Stage {} is found at TURP, and the model was not built on such men.", man.stage)
    if man.cores_percent is None and (patient.cores_taken or patient.cores_positive):
        yield tr("Only one of the two core counts is given, so the cores count as unknown.")
    if ignored := [words for fact, words in _USUAL.items() if fact not in facts]:
        yield tr("This model ignores his {}.", tr(" and ").join(ignored))
    if man.brca and "brca" not in facts:
        yield tr("This model ignores his BRCA variant, and so may understate his risk.")


def _health(patient: Patient, man: Presentation) -> Iterator[str]:
    if patient.other_illness or (patient.charlson_condition and not man.comorbidity):
        yield tr(
            "He has a serious illness that the model's comorbidity misses, so it may overstate "
            "both his survival and his gain from treatment."
        )


def _since(patient: Patient, man: Presentation, as_of: When) -> Iterator[str]:
    start = patient.start_of(Pathway.DIAGNOSIS)
    if start and isinstance(as_of, date) and (as_of - start).days > DAYS_PER_YEAR + 1:
        yield tr(
            "These figures count from his diagnosis ({}), for treatment chosen in the first "
            "year. They do not allow for the time since.",
            spell(start),
        )
    for kind, when in treatments_had(patient, as_of)[:1]:
        yield tr(
            "His record already shows {} ({}); this is the choice before it.", tr(kind), spell(when)
        )
    latest = _latest_psa(patient, as_of)
    if latest and man.psa and latest.psa.value >= 2 * man.psa.value:
        yield tr(
            "His PSA was {} on {}; these figures use {}.", latest.psa, spell(latest.when), man.psa
        )
    graver = [b for b in patient.biopsies if b.grade_group > (man.grade_group or 5)]
    if graver and _happened(graver[0].when, as_of):
        yield tr(
            "His biopsy of {} showed grade group {}, but these figures use the grade at diagnosis.",
            spell(graver[0].when),
            graver[0].grade_group,
        )
