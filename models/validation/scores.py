"""Scores of predicted risks. Each keeps every man's influence, from which intervals follow."""

import math
from dataclasses import dataclass

import numpy as np

from models.fitting.estimates import Z_95, two_sided
from models.joint.part import Array
from models.validation.curves import uncensored


@dataclass(frozen=True, eq=False)
class Score:
    estimate: float
    influence: Array  # by man; its mean is the estimate's error

    @classmethod
    def mean(cls, values: Array) -> "Score":
        return cls(float(values.mean()), values - values.mean())

    @property
    def standard_error(self) -> float:
        return float(self.influence.std(ddof=1) / math.sqrt(len(self.influence)))

    @property
    def interval(self) -> tuple[float, float]:
        return (
            self.estimate - Z_95 * self.standard_error,
            self.estimate + Z_95 * self.standard_error,
        )

    @property
    def p(self) -> float:
        """That it is zero."""
        return float(two_sided(self.estimate / max(self.standard_error, 1e-300)))

    def __sub__(self, other: "Score") -> "Score":
        """For the same men."""
        return Score(self.estimate - other.estimate, self.influence - other.influence)


@dataclass(frozen=True, eq=False)
class Status:
    """How much each man counts as a case, and as a control."""

    cases: Array
    controls: Array

    @property
    def weights(self) -> Array:
        return self.cases + self.controls

    def mean(self, as_case: Array | float, as_control: Array | float) -> Score:
        return Score.mean(self.cases * as_case + self.controls * as_control)


def censoring_weighted(times: Array, events: Array, horizon: float, cause: int = 1) -> Status:
    """A man whose fate is known stands for those lost before him. Times are from the landmark."""
    followed = uncensored(times, events)
    struck, beyond = (events > 0) & (times <= horizon), times > horizon
    chances = np.where(struck, followed.just_before(times), followed.at(horizon))
    weights = (struck | beyond) / np.maximum(chances, 1e-300)
    is_case = struck & (events == cause)
    return Status(weights * is_case, weights * ~is_case)


def auc(risks: Array, status: Status) -> Score:
    """Ties count a half. A man who is partly both is not paired with himself."""
    _, ranks = np.unique(risks, return_inverse=True)
    cases, controls = status.cases, status.controls
    struck, spared = np.bincount(ranks, cases), np.bincount(ranks, controls)
    lower = (np.cumsum(spared) - spared / 2)[ranks] - controls / 2
    higher = (struck.sum() - np.cumsum(struck) + struck / 2)[ranks] - cases / 2
    pairs = cases * (controls.sum() - controls) + controls * (cases.sum() - cases)
    return concordant_share(cases * lower + controls * higher, pairs)


def concordant_share(right: Array, pairs: Array) -> Score:
    """From each man's pairs, and those of them that are in the right order."""
    share = float(right.sum() / pairs.sum())
    return Score(share, (right - share * pairs) / (pairs.mean() / 2))


def brier(risks: Array, status: Status) -> Score:
    return status.mean((1 - risks) ** 2, risks**2)


def scaled_brier(risks: Array, status: Status) -> Score:
    """The share of error saved, against giving every man the cohort's own risk."""
    own, null = brier(risks, status), brier(0 * risks + status.cases.mean(), status)
    ratio = own.estimate / null.estimate
    return Score(1 - ratio, (ratio * null.influence - own.influence) / null.estimate)


def absolute_error(risks: Array, status: Status) -> Score:
    return status.mean(1 - risks, risks)


def net_benefit(risks: Array, status: Status, thresholds: Array) -> Array:
    """True positives for each man, less false ones at the odds of each threshold."""
    acted = risks >= thresholds[:, None]
    odds = thresholds / (1 - thresholds)
    return np.asarray((acted @ status.cases - odds * (acted @ status.controls)) / len(risks))
