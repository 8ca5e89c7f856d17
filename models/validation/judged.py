"""One model's risks for one set of men over one window, beside what became of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from models.fitting.cohort import Cohort, Mask, Places
from models.joint.part import Array
from models.validation import scores
from models.validation.concordance import harrell
from models.validation.scores import Score, Status, censoring_weighted

LEAST_EVENTS = 5  # and as many men without; our own limit


def since(cohort: Cohort, landmarks: Array | float) -> Cohort:
    """The outcomes alone. A man last seen as a window closes has got through it."""
    times = cohort.times - landmarks + 1e-9 * (cohort.events == 0)
    free_until = np.where(cohort.free_until < cohort.times, cohort.free_until - landmarks, times)
    return replace(cohort, times=times, free_until=free_until, visits={})


def status_at(outcomes: Cohort, horizon: float, cause: int = 1) -> Status:
    return censoring_weighted(outcomes.times, outcomes.events, horizon + 1e-12, cause)


def is_estimable(status: Status) -> bool:
    return bool(min(status.cases.sum(), status.controls.sum()) >= LEAST_EVENTS)


@dataclass(frozen=True, eq=False)
class Judged:
    scenario: str
    landmark: float | None  # none where each man has his own
    horizon: float
    men: Places
    outcomes: Cohort  # theirs, with times from the landmark
    risks: Array
    status: Status | None  # none where only calibration is judged
    expected: Array | None = None  # the hazard that each met in the window, for calibration
    cause: int = 1
    withheld: int | None = None  # men whom a consultation would have given no number
    more: dict[str, Score] = field(default_factory=dict)
    ranking: Array | None = None  # where the risks of different men cannot be compared

    @property
    def ranks(self) -> Array:
        return self.risks if self.ranking is None else self.ranking

    @property
    def events(self) -> float:
        if self.status and self.outcomes.is_interval_censored:
            return round(float(self.status.cases.sum()), 1)
        return int(self.struck.sum())

    @property
    def struck(self) -> Array:
        outcomes = self.outcomes
        in_time = outcomes.times <= self.horizon + 1e-12
        return np.asarray((outcomes.events == self.cause) & in_time, float)

    @property
    def fault(self) -> str:
        """Why there are no scores."""
        if not (self.outcomes.times > self.horizon).any():
            return "not estimable: no man was followed to the horizon"
        if self.status and not is_estimable(self.status):
            return f"not estimable: fewer than {LEAST_EVENTS} men had the event, or did not"
        return ""

    @cached_property
    def scores(self) -> dict[str, Score]:
        if self.status is None or self.fault:
            return {}
        found = {
            "auc": scores.auc(self.ranks, self.status),
            "brier": scores.brier(self.risks, self.status),
            "scaled_brier": scores.scaled_brier(self.risks, self.status),
            "absolute_error": scores.absolute_error(self.risks, self.status),
        }
        if not self.outcomes.is_interval_censored:
            found["harrell_c"] = self.concordance(self.ranks)
        return found | self.more

    def concordance(self, ranks: Array, among: Mask | slice = slice(None)) -> Score:
        """Other causes censor, as does the horizon."""
        times = np.minimum(self.outcomes.times, self.horizon)
        return harrell(times[among], self.struck[among], ranks[among])


def on_equal_terms(alike: Sequence[Judged]) -> Sequence[Judged]:
    """Between biopsies each model has its own cases, so to compare models those are averaged."""
    found = [each.status for each in alike if each.status]
    if len({len(each.men) for each in alike}) > 1 or not alike[0].outcomes.is_interval_censored:
        return alike
    cases, controls = np.mean([(each.cases, each.controls) for each in found], axis=0)
    return [replace(each, status=Status(cases, controls)) for each in alike]
