"""Who gets no number on surveillance, and why."""

from models.language import tr
from models.model_file import JointModel
from models.patient import EventKind
from models.period import MOVES_PSA
from models.surveillance.period import Surveillance
from models.timeline import spell
from models.withheld import Withheld

HARMLESS = MOVES_PSA | {EventKind.ASSAY_CHANGE, EventKind.MRI, EventKind.LAST_CONTACT}
_UNTREATED_ONLY = tr("The model covers only untreated cancer that is confined to the prostate.")
_USE_PROTOCOL = tr("Plan biopsies by the clinic's own protocol.")


def reason_to_withhold(period: Surveillance, model: JointModel) -> Withheld | None:
    return (
        _upgraded(period)
        or _treated(period)
        or _outside_horizon(period, model)
        or period.psa_lowered(_USE_PROTOCOL)
        or _incomplete(period)
    )


def _upgraded(period: Surveillance) -> Withheld | None:
    advice = tr("The model covers only grade group 1. Discuss treatment and follow-up with him.")
    if (period.patient.least_grade_group or 1) > 1:
        return Withheld(tr("He had grade group 2 or more at diagnosis."), advice)
    for biopsy in period.patient.biopsies:
        if biopsy.grade_group > 1:
            found = tr(
                "His biopsy of {} showed grade group {}.", spell(biopsy.when), biopsy.grade_group
            )
            return Withheld(found, advice)
    return None


def _treated(period: Surveillance) -> Withheld | None:
    patient = period.patient
    if patient.metastasis or patient.nodes:
        return Withheld(tr("His cancer has spread beyond the prostate."), _UNTREATED_ONLY)
    for event in patient.events:
        if event.kind not in HARMLESS:
            return Withheld(
                tr("His record shows {} ({}).", tr(event.kind), spell(event.when)), _UNTREATED_ONLY
            )
    for treatment, when in (
        (EventKind.RADIOTHERAPY, patient.radiotherapy_end),
        (EventKind.DOCETAXEL, patient.docetaxel_start),
    ):
        if when and (period.clock.start is None or period.clock.years(when) <= period.now):
            reason = tr("He was treated with {} ({}).", tr(treatment), spell(when))
            return Withheld(reason, _UNTREATED_ONLY)
    return None


def _outside_horizon(period: Surveillance, model: JointModel) -> Withheld | None:
    if period.now < 0:
        reason = tr("Surveillance began on {}, after this consultation.", period.clock.day(0))
        return Withheld(reason, tr("Check the start date and the consultation date."))
    if period.is_past(model.horizon_years):
        return Withheld(
            tr(
                "He is past the model's horizon of {:g} years on surveillance.", model.horizon_years
            ),
            tr(
                "Surveillance goes on, but the model knows too few men this late. {}", _USE_PROTOCOL
            ),
        )
    return None


def _incomplete(period: Surveillance) -> Withheld | None:
    if period.age is None:
        reason = tr("His age is still needed.")
        return Withheld(
            reason, tr("Give his birth date, or his age when surveillance began."), "age"
        )
    if not period.psa:
        reason = tr("A PSA result from his time on surveillance is still needed.")
        return Withheld(
            reason, tr("Results from before the start, or excluded, are not used."), "psa"
        )
    return None
