"""A man's surveillance as an outcome: upgrading, at some time between two biopsies."""

import math

from models.follow_up import (
    JOINED_LATE,
    NO_FOLLOW_UP,
    NOT_COVERED,
    Followed,
    joined_late,
    started,
    usable,
    whole_period,
)
from models.joint.likelihood import Measurement
from models.language import english
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import EventKind, Patient
from models.phrase import Phrase
from models.surveillance.eligibility import HARMLESS, reason_to_withhold
from models.surveillance.period import Surveillance


def follow(patient: Patient) -> Followed | str:
    """Treatment and death censor him, at his last biopsy."""
    period = whole_period(Surveillance, patient, Pathway.SURVEILLANCE)
    if isinstance(period, str):
        return period
    if period.age is None:
        return Phrase(english("no age"))
    endings = [time for time, _ in period.events(set(EventKind) - HARMLESS)]
    end = min([math.inf, *endings, *started(period, Pathway.RADIOTHERAPY, Pathway.METASTATIC)])
    biopsies = [(period.clock.years(b.when), b.grade_group) for b in period.patient.biopsies]
    found = min((time for time, grade in biopsies if grade > 1 and time <= end), default=math.inf)
    is_graver = (patient.least_grade_group or 1) > 1 or patient.metastasis or patient.nodes
    if is_graver or min(found, end) <= 0:
        return NOT_COVERED
    end = min(end, found)
    clear = max([0.0, *(time for time, grade in biopsies if grade <= 1 and time <= end)])
    examined: list[Measurement] = [m for m in period.history().measurements if m.marker == "dre"]
    results = usable(period, (*period.psa, *examined), end)
    last = found if math.isfinite(found) else max([clear, *(result.time for result in results)])
    if last <= 0:
        return NO_FOLLOW_UP
    if joined_late(period.psa, 1):
        return JOINED_LATE
    return Followed(period, {"age": period.age}, results, last, int(math.isfinite(found)), clear)


def is_withheld(period: Surveillance, model: JointModel, *_: object) -> bool:
    return reason_to_withhold(period, model) is not None
