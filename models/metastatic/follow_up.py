"""A man's time on docetaxel as an outcome: death from any cause."""

from models.follow_up import (
    JOINED_LATE,
    NO_FOLLOW_UP,
    NOT_COVERED,
    Followed,
    joined_late,
    usable,
    whole_period,
)
from models.metastatic.guards import later_treatments, reason_to_withhold
from models.metastatic.period import OnDocetaxel
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import DEATHS, Patient
from models.timeline import DAY

_TWO_CYCLES = 42 * DAY


def follow(patient: Patient) -> Followed | str:
    """A later treatment ends his PSA series but not his follow-up, as in the trial."""
    period = whole_period(OnDocetaxel, patient, Pathway.METASTATIC)
    if isinstance(period, str):
        return period
    if False in (patient.castration_resistant, patient.first_line_docetaxel):
        return NOT_COVERED
    deaths = [time for time, _ in period.events(DEATHS)]
    end = min([period.now, *deaths])
    if end <= 0:
        return NO_FOLLOW_UP
    if joined_late(period.psa, _TWO_CYCLES):
        return JOINED_LATE
    switched = min([end, *(time for time, _ in later_treatments(period))])
    return Followed(period, {}, usable(period, period.psa, switched), end, int(bool(deaths)), end)


def is_withheld(period: OnDocetaxel, model: JointModel, *_: object) -> bool:
    return reason_to_withhold(period, model, assume=True) is not None
