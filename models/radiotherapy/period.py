"""A man's time since radiotherapy ended, up to the consultation."""

import math
from functools import cached_property

from models.joint.likelihood import History, Measurement
from models.patient import DEATHS, EventKind
from models.period import Period
from models.radiotherapy.course import Course

ENDS_FOLLOW_UP = {
    EventKind.PROSTATECTOMY, EventKind.BRACHYTHERAPY, EventKind.FOCAL_THERAPY,
    EventKind.NEWER_HORMONAL_DRUG, EventKind.DOCETAXEL,
    EventKind.CHEMOTHERAPY, EventKind.OTHER_TREATMENT,
    EventKind.CLINICAL_RECURRENCE, EventKind.METASTASIS, *DEATHS,
}  # fmt: skip


class AfterRadiotherapy(Period):
    @cached_property
    def course(self) -> Course:
        return Course.of(self.patient)

    @cached_property
    def hormones_from(self) -> float:
        """Infinite where he has had none."""
        return min((time for time, _ in self.events({EventKind.HORMONE_THERAPY})), default=math.inf)

    @property
    def untreated_psa(self) -> tuple[Measurement, ...]:
        """A result of the day when hormone therapy starts counts."""
        return tuple(result for result in self.psa if result.time <= self.hormones_from)

    def history(self, dose_effect: bool = False, age_effect: bool = False) -> History:
        course = self.course
        facts = {
            "psa": course.psa.value if course.psa else math.nan,
            "t_stage": int(course.stage[1]),
            "grade_group": course.grade_group or math.nan,
            "eqd2": course.eqd2,
            "eqd2_if_asked": course.eqd2 if dose_effect else math.nan,
            "age_if_asked": self.age if age_effect and self.age else math.nan,
        }
        return History(tuple(facts.items()), self.fitted_psa, self.now, self.hormones_from)
