"""Doubts that stand beside a man's number, and tests that he is behind with."""

from collections.abc import Iterator

from models.language import tr
from models.model_file import JointModel
from models.patient import EventKind
from models.surveillance.period import Surveillance
from models.surveillance.protocol import next_protocol_year
from models.surveillance.schedules import CONFIRMATORY_YEAR, DELAY_LIMIT_YEARS
from models.timeline import DAY, least_gap, spell

PSA_INTERVAL_YEARS = 0.5
# Our own limits. Two interquartile ranges from the median take in 99% of a normal spread.
_USUAL_RANGES = 2
_HIGH_PSA = 20


def cautions(period: Surveillance, model: JointModel) -> list[str]:
    return [*_timing(period, model), *_unlike_cohort(period, model), *_record(period, model)]


def _timing(period: Surveillance, model: JointModel) -> Iterator[str]:
    if period.now < least_gap(CONFIRMATORY_YEAR):
        yield tr(
            "He is in his first year of surveillance. The model's authors advise using it only "
            "after the confirmatory biopsy at year 1."
        )
    yield from period.later_entries_caution()
    yield from period.old_psa_caution()
    windows = model.accuracy.windows
    if windows and (checked := windows[-1].years[1]) < model.horizon_years:
        yield tr("This model's accuracy was checked only to year {:g}.", checked)


def _unlike_cohort(period: Surveillance, model: JointModel) -> Iterator[str]:
    if period.age and model.population.age:
        low, median, high = model.population.age
        if abs(period.age - median) > _USUAL_RANGES * (high - low):
            yield tr("Few men in the model's cohort began surveillance aged {}.", int(period.age))
    if period.psa[-1].value > _HIGH_PSA:
        yield tr(
            "His PSA is over {} ng/mL, far above what was usual in the model's cohort. The "
            "model gives the level itself almost no weight.",
            _HIGH_PSA,
        )


def _record(period: Surveillance, model: JointModel) -> Iterator[str]:
    patient = period.patient
    scanned = {scan.when for scan in patient.scans}
    yield from period.disturbances()
    for time, event in period.events({EventKind.MRI}):
        if time > period.last_biopsy and event.when not in scanned:
            when = spell(event.when)
            yield tr("His MRI of {} has no finding recorded, and the model does not see MRI.", when)
    palpable = patient.examinations and patient.examinations[-1].palpable
    if palpable and "dre" not in model.structure.markers:
        yield tr("The cancer could be felt at his last examination, which this model does not use.")
    if patient.intraductal:
        yield tr("He has intraductal or cribriform cancer, which the model does not allow for.")
    if patient.t_stage[:2] in {"T3", "T4"}:
        yield tr("His stage is {}; the model's men had localised cancer.", patient.t_stage)


def assumptions(period: Surveillance) -> Iterator[str]:
    """What was taken for granted where the record is silent."""
    patient = period.patient
    if period.clock.start and not (patient.surveillance_start or patient.start_date):
        yield tr("Surveillance is taken to have begun at diagnosis.")
    graded = any(period.clock.years(b.when) <= 0 and b.grade_group for b in patient.biopsies)
    if not (graded or patient.least_grade_group):
        yield tr("Assumed: grade group 1 at diagnosis, and no treatment.")
    if period.last_biopsy == 0:
        yield tr("No repeat biopsy is recorded, so his risk counts from the start.")
    early = sum(period.clock.years(result.when) < 0 for result in patient.psa_results)
    if early:
        yield tr("PSA results from before the start are not used ({}).", early)


def overdue_biopsies(period: Surveillance) -> Iterator[str]:
    year = next_protocol_year(period.last_biopsy)
    due = max(year, period.last_biopsy + 1)
    if period.now > due + DAY:
        name = (
            tr("confirmatory biopsy")
            if year == CONFIRMATORY_YEAR
            else tr("PRIAS protocol's biopsy")
        )
        yield tr("The {} of year {:g} was due in {}.", name, year, period.clock.month(due))
    if period.now - period.last_biopsy > DELAY_LIMIT_YEARS + DAY:
        yield tr(
            "His last biopsy was over {} years ago, so an upgrading may already have waited "
            "longer than the paper's limit on delay.",
            DELAY_LIMIT_YEARS,
        )
