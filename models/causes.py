"""Death from prostate cancer and from other causes, as two proportional-hazards models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from models.joint.covariate import Covariate, Facts
from models.joint.part import Array, Part

DAYS = "days"
RADICAL = "radical"  # among a cohort's facts
CANCER, OTHER, UNKNOWN_CAUSE = 1, 2, 3  # among its events


class Cause(Part):
    """The log cumulative hazard: an intercept, and parameters times functions of time and facts."""

    intercept: str
    baseline: dict[str, Covariate] = Field(min_length=1)
    terms: dict[str, Covariate]

    @model_validator(mode="after")
    def _baseline_is_of_time(self) -> Self:
        if {covariate.fact for covariate in self.baseline.values()} != {DAYS}:
            raise ValueError(f"the baseline must be a function of '{DAYS}'")
        return self

    def parameter_names(self) -> list[str]:
        return [self.intercept, *self.baseline, *self.terms]

    def cumulative_hazard(self, facts: Facts, days: Array, values: Mapping[str, float]) -> Array:
        """(year, man)."""
        return np.outer(np.exp(self.log_baseline(days, values)), np.exp(self.index(facts, values)))

    def log_baseline(self, days: Array, values: Mapping[str, float]) -> Array:
        terms = (values[name] * c.value({DAYS: days}) for name, c in self.baseline.items())
        return np.asarray(values[self.intercept] + sum(terms))

    def index(self, facts: Facts, values: Mapping[str, float]) -> Array:
        """Each man's log hazard ratio."""
        none = np.zeros(np.broadcast_shapes(*map(np.shape, facts.values())))
        return sum((values[name] * c.value(facts) for name, c in self.terms.items()), none)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each is (year, man), from year 0. The three sum to 1."""

    prostate_cancer_death: Array
    other_death: Array
    survival: Array


@dataclass(frozen=True, eq=False)
class Hazards:
    """Cumulative hazards under conservative management, (year, man), from year 0."""

    prostate_cancer: Array
    other: Array
    shared_by_hazards: bool

    def survival(self, ratio: Array | float) -> Array:
        """With the hazard of prostate-cancer death multiplied by `ratio`."""
        return np.asarray(np.exp(-ratio * self.prostate_cancer - self.other))

    def outcomes(self, ratio: Array | float) -> Outcomes:
        """Each year's deaths are shared as the causes' risks grew that year, each acting alone.

        That is the authors' rule. Sharing by the hazards gives the textbook cumulative incidence.
        """
        cancer, other = (
            np.diff(hazard if self.shared_by_hazards else 0 - np.expm1(-hazard), axis=0, prepend=0)
            for hazard in (ratio * self.prostate_cancer, self.other)
        )
        survival = self.survival(ratio)
        share = np.diff(-survival, axis=0, prepend=-1) / np.maximum(cancer + other, 1e-300)
        return Outcomes(
            np.cumsum(share * cancer, axis=0), np.cumsum(share * other, axis=0), survival
        )


class CompetingCauses(Part):
    days_per_year: float = Field(gt=0)
    prostate_cancer: Cause
    other: Cause
    # Log hazard ratios of prostate-cancer death under radical treatment.
    radical: str
    radical_interval: tuple[str, str]
    shared_by_hazards: bool = False
    candidates: tuple[str, ...] = ()  # the facts that a local fit chose its terms from

    def parameter_names(self) -> list[str]:
        causes = [*self.prostate_cancer.parameter_names(), *self.other.parameter_names()]
        return [*causes, self.radical, *self.radical_interval]

    @property
    def facts(self) -> set[str]:
        return {
            c.fact for cause in (self.prostate_cancer, self.other) for c in cause.terms.values()
        }

    def index(self, cause: int, facts: Facts, values: Mapping[str, float]) -> Array:
        """The log hazard ratios of a cohort's men, under the treatment that each had."""
        if cause == OTHER:
            return self.other.index(facts, values)
        return self.prostate_cancer.index(facts, values) + values[self.radical] * facts[RADICAL]

    def hazards(self, facts: Facts, years: int, values: Mapping[str, float]) -> Hazards:
        days = self.days_per_year * np.arange(1.0, years + 1)
        cancer, other = (
            np.pad(cause.cumulative_hazard(facts, days, values), ((1, 0), (0, 0)))
            for cause in (self.prostate_cancer, self.other)
        )
        return Hazards(cancer, other, self.shared_by_hazards)
