"""Who gets no risk after radiotherapy, and the doubts that stand beside the others'."""

from collections.abc import Iterator

from models.language import tr
from models.model_file import JointModel
from models.patient import DEATHS, Bound, EventKind
from models.period import psa_of
from models.radiotherapy.course import REFERENCE_DOSE_GY
from models.radiotherapy.nadir import Nadir
from models.radiotherapy.period import ENDS_FOLLOW_UP, AfterRadiotherapy
from models.timeline import least_gap, spell
from models.withheld import Withheld

HIGHEST_PSA = 20  # our own limit: above it the model's PSA term is flat
FIRST_YEAR = least_gap(1)
WELL_KNOWN_YEARS = 10
# From Table 1 of the 2008 paper. Fraction sizes follow from its crude and corrected doses.
_EQD2_GY = (58, 84)
_FRACTION_GY = (1.8, 2.1)
_ALONE = tr(
    "The model covers only external beam radiotherapy, alone, for cancer that had not spread."
)
_USE_PROTOCOL = tr("Follow him by the clinic's own protocol.")
_ASSESS = tr(
    "Repeat the test and assess him now, unless it is a typing slip. The model would understate "
    "his risk."
)
OFF_CURVE = Withheld(tr("His latest PSA lies above what the model's curve can follow."), _ASSESS)
OUTRUN = tr("His last three results rise faster than the model's curve can follow.")
PAST_PHOENIX_AND_OUTRUN = Withheld(OUTRUN, _ASSESS)


def reason_not_to_fit(period: AfterRadiotherapy, model: JointModel) -> Withheld | None:
    return (
        not_covered(period)
        or _treated_beyond(period, model)
        or _too_high(period)
        or _failing_on_hormones(period)
        or _outside_horizon(period, model)
        or period.psa_lowered(_USE_PROTOCOL)
        or incomplete(period)
    )


def reason_for_no_risk(period: AfterRadiotherapy) -> Withheld | None:
    """For a man whose PSA curve can still be drawn."""
    if period.now < FIRST_YEAR:
        reason = tr("The model gives no risk in the first year after radiotherapy.")
        return Withheld(reason, tr("Go on measuring PSA, which is expected to fall."))
    if not period.untreated_psa:
        reason = tr("A PSA result since radiotherapy is still needed.")
        return Withheld(
            reason, tr("Excluded results, and those on hormone therapy, are not used."), "psa"
        )
    return None


def not_covered(period: AfterRadiotherapy) -> Withheld | None:
    patient = period.patient
    if patient.metastasis or patient.nodes:
        return Withheld(tr("His cancer had spread beyond the prostate."), _ALONE)
    again = [event for time, event in period.events({EventKind.RADIOTHERAPY}) if time > 0]
    for event in (*(event for _, event in period.events(ENDS_FOLLOW_UP)), *again):
        shown = tr(
            "His record shows {}{} ({}).",
            tr("further ") * (event in again),
            tr(event.kind),
            spell(event.when),
        )
        ended = event.kind in (EventKind.CLINICAL_RECURRENCE, EventKind.METASTASIS, *DEATHS)
        return Withheld(
            shown, tr("The model predicts only a first recurrence.") if ended else _ALONE
        )
    began = patient.docetaxel_start
    if began and (period.clock.start is None or period.clock.years(began) <= period.now):
        return Withheld(tr("He began docetaxel on {}.", spell(began)), _ALONE)
    if patient.planned_hormones or period.hormones_from < FIRST_YEAR:
        reason = tr("He had hormone therapy with his radiotherapy, or within a year of it.")
        return Withheld(reason, _ALONE)
    return None


def _treated_beyond(period: AfterRadiotherapy, model: JointModel) -> Withheld | None:
    if model.structure.knows_treatment or period.hormones_from > period.now:
        return None
    return Withheld(
        tr("This model was fitted without hormone therapy."), tr("Choose another model.")
    )


def _too_high(period: AfterRadiotherapy) -> Withheld | None:
    if not period.psa or period.psa[-1].side == Bound.BELOW:
        return None
    latest = psa_of(period.psa[-1])
    if latest.value > HIGHEST_PSA:
        return Withheld(tr("His latest PSA, {}, is over {} ng/mL.", latest, HIGHEST_PSA), _ASSESS)
    if latest.bound is Bound.ABOVE:
        return Withheld(
            tr("His latest PSA, {}, may be over {} ng/mL.", latest, HIGHEST_PSA), _ASSESS
        )
    return None


def _failing_on_hormones(period: AfterRadiotherapy) -> Withheld | None:
    """The model sees no result on treatment, so it would give these men a responder's risk."""
    fitted = period.untreated_psa
    treated = period.psa[len(fitted) :]
    if treated and Nadir.of(treated).is_past_phoenix:
        return Withheld(tr("His PSA has risen by 2 ng/mL or more on hormone therapy."), _ASSESS)
    if treated and fitted and fitted[-1].value > HIGHEST_PSA:
        reason = tr("His PSA was over {} ng/mL when hormone therapy began.", HIGHEST_PSA)
        return Withheld(reason, tr("The model would understate his risk. Follow him without it."))
    return None


def _outside_horizon(period: AfterRadiotherapy, model: JointModel) -> Withheld | None:
    if period.now < 0:
        reason = tr("Radiotherapy ends on {}, after this consultation.", period.clock.day(0))
        return Withheld(reason, tr("Check both dates."))
    if period.now >= model.horizon_years:
        reason = tr("He has reached the model's horizon of {:g} years.", model.horizon_years)
        return Withheld(reason, _USE_PROTOCOL)
    return None


def incomplete(period: AfterRadiotherapy) -> Withheld | None:
    course = period.course
    return Withheld.unmeasured(course.psa, tr("before radiotherapy")) or Withheld.needing(
        (course.psa, "psa_at_diagnosis", tr("the PSA before radiotherapy")),
        (course.stage, "t_stage", tr("the T stage")),
        (course.grade_group, "grade_group", tr("the grade")),
    )


def cautions(period: AfterRadiotherapy, end: float) -> list[str]:
    found = [
        *period.later_entries_caution(),
        *period.old_psa_caution(),
        *_treatment(period),
        *_results(period),
        *period.disturbances(),
    ]
    if end > WELL_KNOWN_YEARS:
        found.append(tr("Few of the model's men were followed past year {}.", WELL_KNOWN_YEARS))
    return found


def _treatment(period: AfterRadiotherapy) -> Iterator[str]:
    patient, course = period.patient, period.course
    if patient.planned_hormones is None:
        yield tr("Hormone therapy with the radiotherapy is not answered: assumed none.")
    if (course.grade_group or 0) >= 4:
        yield tr("Few of the model's men had Gleason 8 to 10, and it may understate their risk.")
    if patient.dose_gy is None:
        yield tr("The dose is not given: assumed {} Gy.", REFERENCE_DOSE_GY)
    elif not _EQD2_GY[0] <= course.eqd2 <= _EQD2_GY[1]:
        yield tr("His dose is outside the cohorts' {} to {} Gy (EQD2).", *_EQD2_GY)
    each = round(course.dose_gy / course.fractions, 2)
    if not _FRACTION_GY[0] <= each <= _FRACTION_GY[1]:
        yield tr("His fractions of {:g} Gy are outside the cohorts' {} to {}.", each, *_FRACTION_GY)
    if patient.intraductal:
        yield tr("He has intraductal or cribriform cancer, which the model does not allow for.")


def _results(period: AfterRadiotherapy) -> Iterator[str]:
    fitted = period.fitted_psa
    if len(fitted) == 1:
        yield tr("His curve rests on one PSA result; the model's men had at least two.")
    if period.psa[-1].value > fitted[-1].value:
        yield tr("His PSA is higher than before hormone therapy, which the model does not see.")
