"""One man on surveillance, from his record to his risk and schedules."""

from dataclasses import dataclass, replace

from models.joint.posterior import ImpreciseError
from models.kinetics import Kinetics, kinetics
from models.language import tr
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Patient
from models.period import FAR_BELOW, missing_start
from models.surveillance.cautions import assumptions, cautions, overdue_biopsies
from models.surveillance.eligibility import reason_to_withhold
from models.surveillance.forecast import Forecast, Plans, forecast
from models.surveillance.period import Surveillance, has_had_biopsy_of
from models.surveillance.schedules import CONFIRMATORY_YEAR, MINIMUM_GAP, Schedule, automatic
from models.surveillance.triggers import psa_worries, triggers
from models.timeline import DAY, When, spell
from models.withheld import IMPRECISE, Withheld

STANDARD_THRESHOLDS = (5, 10, 15)
_MONTH = 1 / 12


@dataclass(frozen=True)
class Assessment:
    period: Surveillance
    forecast: Forecast
    kinetics: Kinetics | None
    schedules: dict[str, Schedule]
    triggers: list[str]
    overdue: list[str]
    cautions: list[str]
    assumptions: list[str]
    schedule_cautions: list[str]

    @property
    def psa_density(self) -> float | None:
        """ng/mL per mL of prostate; a bound where the latest result is one."""
        volume = self.period.patient.prostate_volume_ml
        return self.period.psa[-1].value / volume if volume else None


def assess(
    patient: Patient, model: JointModel, as_of: When, times: tuple[float, ...] = ()
) -> Assessment | Withheld:
    """The bands hold exact values at the consultation, a year later, and at `times`."""
    if withheld := missing_start(patient, Pathway.SURVEILLANCE, as_of):
        return withheld
    period = Surveillance.of(patient, Pathway.SURVEILLANCE, as_of)
    if withheld := reason_to_withhold(period, model):
        return withheld

    horizon = model.horizon_years
    period = replace(period, now=min(period.now, horizon))
    try:
        numbers = forecast(model, period.history(), period.now, (period.now + 1, *times))
    except ImpreciseError:
        return IMPRECISE

    found, doubts = triggers(period, model, numbers.latest_off_curve), cautions(period, model)
    if period.psa[-1].time <= period.last_biopsy:
        doubts += psa_worries(period, numbers.latest_off_curve)
    if numbers.latest_off_curve < 0:
        doubts.append(FAR_BELOW)
    if not (numbers.latest_off_curve < 0 and numbers.stray == period.psa[-1]):
        doubts += period.slip_caution(numbers.stray)
    schedules, schedule_cautions = _schedules(period, numbers.plans) if numbers.plans else ({}, [])
    return Assessment(
        period=period,
        forecast=numbers,
        kinetics=kinetics(period.psa),
        schedules=schedules,
        triggers=found,
        overdue=list(overdue_biopsies(period)),
        cautions=doubts,
        assumptions=list(assumptions(period)),
        schedule_cautions=schedule_cautions,
    )


def _schedules(period: Surveillance, plans: Plans) -> tuple[dict[str, Schedule], list[str]]:
    patient, planner = period.patient, plans.planner
    percents: list[float] = [*STANDARD_THRESHOLDS]
    if patient.risk_threshold_percent is not None:
        percents = sorted({*percents, patient.risk_threshold_percent})
    by_risk = planner.by_risk([percent / 100 for percent in percents])
    schedules = {f"risk-{p:g}": schedule for p, schedule in zip(percents, by_risk, strict=True)}

    max_delay = None if patient.max_delay_months is None else patient.max_delay_months / 12
    best = automatic(plans.by_risk, max_delay, patient.max_biopsies)
    schedules |= {
        "automatic": best,
        "annual": planner.every(1),
        "biennial": planner.every(2),
        "prias": plans.protocol,
    }
    doubts = []
    if any(schedule.due is not None for schedule in schedules.values()):
        doubts.append(
            tr(
                "A biopsy that falls due in the model's last year is counted at the horizon, so "
                "that delays compare. It should not wait until then."
            )
        )
    if planner.visits.gaps[0, -1] < MINIMUM_GAP:
        doubts.append(
            tr(
                "The horizon comes under a year after his last biopsy, so the one shown there is "
                "not due. Plan his next biopsy by the clinic's own protocol."
            )
        )
    if max_delay is not None and best.expected_delay > max_delay:
        doubts.append(tr("No threshold meets the cap on delay; the automatic one comes nearest."))
    if patient.max_biopsies is not None and len(best.times) > patient.max_biopsies:
        doubts.append(
            tr("The cap on biopsies cannot be met; the automatic schedule comes nearest.")
        )
    if patient.own_biopsy_dates:
        own, own_doubts = _own_times(period, plans)
        schedules["own"] = planner.assess(own)
        doubts += own_doubts
    return schedules, doubts


def _own_times(period: Surveillance, plans: Plans) -> tuple[list[float], list[str]]:
    """The clinician's dates as given, with the horizon's biopsy so that delays compare."""
    visits = plans.planner.visits
    horizon = float(visits.times[-1])
    times, doubts = {horizon}, []
    for when in period.patient.own_biopsy_dates:
        time = period.clock.years(when)
        if period.now <= time <= horizon + DAY and time > period.last_biopsy:
            times.add(time if time < horizon - _MONTH else horizon)
        else:
            cause = tr("after the model's horizon") if time > horizon else tr("in the past")
            doubts.append(tr("Your date {} is {}, and is left out.", spell(when), cause))
    if visits.confirmatory is not None:
        due = float(visits.times[visits.confirmatory])
        if not any(has_had_biopsy_of(CONFIRMATORY_YEAR, t) and t < due + 3 * _MONTH for t in times):
            times.add(due)
            doubts.append(tr("The confirmatory biopsy was added to your own dates."))
    return sorted(times), doubts
