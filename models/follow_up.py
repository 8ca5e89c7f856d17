"""What became of a man on one pathway, as a cohort needs it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from models.joint.likelihood import Measurement
from models.language import english
from models.pathway import START_OF, Pathway
from models.patient import EventKind, Patient
from models.period import Period, missing_start
from models.phrase import Phrase
from models.withheld import Withheld

Own = TypeVar("Own", bound=Period)
NOT_COVERED = Phrase(english("outside the model's population"))
NO_FOLLOW_UP = Phrase(english("no follow-up"))
JOINED_LATE = Phrase(english("no PSA near the start, so he may have joined late"))


@dataclass(frozen=True, eq=False)
class Followed:
    period: Period  # his whole record
    facts: Mapping[str, float]
    measurements: tuple[Measurement, ...]
    time: float  # when the event was found, or follow-up ended
    event: int  # 0 for none, or the number of its cause
    free_until: float
    treated_from: float = math.inf

    @cached_property
    def _new_assays(self) -> list[tuple[float, float]]:
        """Each change of assay, with the time of the first result since."""
        times = [result.time for result in self.measurements if result.marker == "psa"]
        changes = (time for time, _ in self.period.events({EventKind.ASSAY_CHANGE}))
        return [(c, min((t for t in times if t >= c), default=math.inf)) for c in changes]

    def superseded(self, result: Measurement) -> float:
        later = (first for change, first in self._new_assays if result.time < change)
        return min(later, default=math.inf) if result.marker == "psa" else math.inf


def whole_period(kind: type[Own], patient: Patient, pathway: Pathway) -> Own | str:
    """Up to his last entry; or why he is left out."""
    if patient.last_visit is None:
        return NO_FOLLOW_UP
    if missing_start(patient, pathway, patient.last_visit):
        return Phrase(english("no start on this pathway"))
    return kind.of(patient, pathway, patient.last_visit)


def lacking(withheld: Withheld) -> str:
    return Phrase(english("no {}"), withheld.missing) if withheld.missing else NOT_COVERED


def usable(period: Period, results: Iterable[Measurement], end: float) -> tuple[Measurement, ...]:
    """Those up to `end`, less any PSA that a drug or an operation has moved."""
    moved = min((time for time, _ in period.psa_movers), default=math.inf)
    return tuple(r for r in results if r.time <= (min(end, moved) if r.marker == "psa" else end))


def joined_late(results: Iterable[Measurement], years: float) -> bool:
    """He had to stay well to join at all, so to count his earlier time would lower the hazard."""
    return not any(result.marker == "psa" and result.time <= years for result in results)


def started(period: Period, *pathways: Pathway) -> list[float]:
    """When he began these later pathways."""
    days = (getattr(period.patient, START_OF[pathway]) for pathway in pathways)
    return [period.clock.years(day) for day in days if day and period.clock.start]
