"""Who gets no number on docetaxel, and the doubts that stand beside the others'."""

from collections.abc import Iterator

from models.language import tr
from models.metastatic.period import BASELINE_YEARS, OnDocetaxel
from models.model_file import JointModel
from models.patient import DEATHS, TREATMENTS, Event, EventKind
from models.timeline import spell
from models.withheld import Withheld

_ONLY = tr("The model covers only first-line docetaxel for castration-resistant cancer.")
_EARLY_YEARS = 0.5
_COURSE_YEARS = 1  # our own limit: later docetaxel may be a second course
_DRUGS = {EventKind.DOCETAXEL, EventKind.CHEMOTHERAPY, EventKind.NEWER_HORMONAL_DRUG}


def reason_to_withhold(period: OnDocetaxel, model: JointModel, assume: bool) -> Withheld | None:
    """With `assume`, a question of eligibility that the record leaves open is answered yes."""
    return _not_covered(period, assume) or _timing(period, model)


def _not_covered(period: OnDocetaxel, assume: bool) -> Withheld | None:
    patient = period.patient
    if patient.castration_resistant is False:
        reason = tr("His cancer still responds to hormone therapy, so his outlook is far better.")
        return Withheld(reason, _ONLY)
    if patient.first_line_docetaxel is False:
        return Withheld(tr("Docetaxel is not his first treatment for resistant cancer."), _ONLY)
    if not (assume or (patient.castration_resistant and patient.first_line_docetaxel)):
        return Withheld(
            tr(
                "Confirm that his cancer is castration-resistant, and that docetaxel is first-line."
            ),
            tr(
                "A man on docetaxel whose cancer still responds to hormones has a far better "
                "outlook."
            ),
        )
    for _, event in (*later_treatments(period), *period.events(DEATHS)):
        hint = tr(" If it is his usual ADT, enter the day that began.")
        advice = _ONLY + hint * (event.kind is EventKind.HORMONE_THERAPY)
        return Withheld(tr("His record shows {} ({}).", tr(event.kind), spell(event.when)), advice)
    return None


def later_treatments(period: OnDocetaxel) -> list[tuple[float, Event]]:
    kinds = {*TREATMENTS} - {EventKind.DOCETAXEL}
    if any(time <= 0 for time, _ in period.events({EventKind.HORMONE_THERAPY})):
        kinds.remove(EventKind.HORMONE_THERAPY)  # his injections go on throughout
    return [(time, event) for time, event in period.events(kinds) if time > 0]


def _timing(period: OnDocetaxel, model: JointModel) -> Withheld | None:
    if period.now < -BASELINE_YEARS:
        reason = tr("Docetaxel begins on {}, after this consultation.", period.clock.day(0))
        return Withheld(reason, tr("Check both dates."))
    if period.is_past(model.horizon_years):
        reason = tr("He is past the model's horizon of {:g} months.", 12 * model.horizon_years)
        return Withheld(reason, tr("It knows too few men this long after the first docetaxel."))
    if not period.psa:
        reason = tr("A PSA result from his time on docetaxel is still needed.")
        return Withheld(reason, tr("One from up to 8 days before the first dose counts."), "psa")
    return period.psa_lowered(tr("Follow him without the model."))


def cautions(period: OnDocetaxel) -> Iterator[str]:
    patient = period.patient
    if not (patient.castration_resistant and patient.first_line_docetaxel):
        yield tr("Assumed: castration-resistant cancer, on first-line docetaxel.")
    if period.psa[-1].time < _EARLY_YEARS:
        yield tr("With under six months of results, the model's accuracy on real patients is poor.")
    for time, event in period.events(_DRUGS):
        if event.kind is not EventKind.DOCETAXEL or not -BASELINE_YEARS < time <= _COURSE_YEARS:
            shown = f"{tr(event.kind)} ({spell(event.when)})"
            yield tr(
                "His record shows {}. The model knows only a first course of docetaxel.", shown
            )
            break
    yield from period.later_entries_caution()
    yield from period.old_psa_caution()
    yield from period.disturbances()
