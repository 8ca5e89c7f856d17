"""A man's time after radiotherapy as an outcome: his first clinical recurrence."""

import math
from functools import cache

import numpy as np
from scipy.special import ndtri

from models.follow_up import (
    JOINED_LATE,
    NOT_COVERED,
    Followed,
    joined_late,
    lacking,
    started,
    usable,
    whole_period,
)
from models.joint.part import Array
from models.joint.points import sobol
from models.language import english
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import EventKind, Patient
from models.phrase import Phrase
from models.radiotherapy import guards
from models.radiotherapy.nadir import PHOENIX_RISE, Nadir, outruns
from models.radiotherapy.period import ENDS_FOLLOW_UP, AfterRadiotherapy

_RECURRENCES = {
    EventKind.CLINICAL_RECURRENCE, EventKind.METASTASIS, EventKind.PROSTATE_CANCER_DEATH,
    # These are given only for a recurrence, so they date one that was not recorded.
    EventKind.DOCETAXEL, EventKind.CHEMOTHERAPY, EventKind.PROSTATECTOMY,
    EventKind.BRACHYTHERAPY, EventKind.FOCAL_THERAPY,
}  # fmt: skip
_FIRST_RESULT_YEARS = 13 / 12


def follow(patient: Patient) -> Followed | str:
    """Death from another cause, and other drugs or further radiotherapy, censor him."""
    period = whole_period(AfterRadiotherapy, patient, Pathway.RADIOTHERAPY)
    if isinstance(period, str):
        return period
    if guards.not_covered(period.at(1)):
        return NOT_COVERED
    if withheld := guards.incomplete(period):
        return lacking(withheld)
    again = [time for time, _ in period.events({EventKind.RADIOTHERAPY}) if time > 0]
    endings = [time for time, _ in period.events(ENDS_FOLLOW_UP)]
    docetaxel = started(period, Pathway.METASTATIC)
    end = min([period.now, *again, *endings, *docetaxel])
    if end <= 1:
        return Phrase(english("followed for a year or less"))
    if joined_late(period.psa, _FIRST_RESULT_YEARS):
        return JOINED_LATE
    signs = [*(time for time, _ in period.events(_RECURRENCES)), *docetaxel]
    recurred = any(time <= end for time in signs)
    facts = dict(period.history().facts) | {"age": period.age or math.nan}
    treated_from = period.hormones_from if period.hormones_from < end else math.inf
    results = usable(period, period.untreated_psa, end)
    return Followed(period, facts, results, end, int(recurred), end, treated_from)


def is_withheld(
    period: AfterRadiotherapy, model: JointModel, latest_rank: float, mean: Array, spread: Array
) -> bool:
    """From the rank of his latest result about his curve, and the moments of his effects."""
    if guards.reason_not_to_fit(period, model) or guards.reason_for_no_risk(period):
        return True
    if latest_rank > 0.975:
        return True
    results = period.untreated_psa
    if results[-1].value < PHOENIX_RISE or not Nadir.of(results).is_past_phoenix:
        return False
    root = np.linalg.cholesky(spread + 1e-12 * np.eye(len(mean)))
    return outruns(results, model.structure, mean[:, None] + root @ _scores(len(mean)))


@cache
def _scores(size: int) -> Array:
    return np.asarray(ndtri(sobol(size, 9, seed=0)))
