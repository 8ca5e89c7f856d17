"""Baseline hazards, per year."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from models.joint.parameters import Parameters
from models.joint.part import Array, Part, combine, combine_own, spread_over_samples
from models.joint.splines import b_spline_basis, check_knots

_NO_HAZARD = -1000.0  # its exponential is 0, yet differences of it stay finite


class _FromEntry(Part):
    """There is no hazard before `from_years`, since a cohort may admit only men who got so far."""

    from_years: float = Field(default=0, ge=0)

    def _from_entry(self, times: Array, log_hazard: Array) -> Array:
        return np.where(spread_over_samples(times) < self.from_years, _NO_HAZARD, log_hazard)


class LogSpline(_FromEntry):
    """The log hazard as a B-spline. At degree 1 the coefficients are its values at the knots."""

    kind: Literal["log_spline"]
    degree: int = Field(ge=1, le=3)
    knots: Annotated[tuple[float, ...], AfterValidator(check_knots)]
    coefficients: tuple[str, ...]

    @model_validator(mode="after")
    def _one_coefficient_for_each_function(self) -> Self:
        needed = len(self.knots) + self.degree - 1
        if len(self.coefficients) != needed:
            raise ValueError(f"these knots need {needed} coefficients")
        return self

    def parameter_names(self) -> list[str]:
        return list(self.coefficients)

    @property
    def levels(self) -> tuple[str, ...]:
        """The parameters that together move the whole log hazard."""
        return self.coefficients

    @property
    def last_time(self) -> float:
        return self.knots[-1]

    @property
    def kinks(self) -> tuple[float, ...]:
        """Times that a quadrature panel must not straddle."""
        return (self.from_years, *(self.knots if self.degree == 1 else ()))

    def log_hazard(self, times: Array, theta: Parameters) -> Array:
        inside = np.clip(times, self.knots[0], self.knots[-1])
        basis = b_spline_basis(np.array(self.knots), self.degree, inside.ravel())
        values = theta.select(self.coefficients)
        if times.ndim == 1:
            return self._from_entry(times, combine(basis, values))
        return self._from_entry(times, combine_own(basis.reshape(*times.shape[:2], -1), values))


class Weibull(_FromEntry):
    """exp(log_rate) * (t / reference_years) ** power."""

    kind: Literal["weibull"]
    log_rate: str
    power: str
    reference_years: float = Field(default=1, gt=0)

    def parameter_names(self) -> list[str]:
        return [self.log_rate, self.power]

    @property
    def levels(self) -> tuple[str, ...]:
        return (self.log_rate,)

    @property
    def last_time(self) -> float:
        return np.inf

    @property
    def kinks(self) -> tuple[float, ...]:
        return (self.from_years,)

    def log_hazard(self, times: Array, theta: Parameters) -> Array:
        log_times = np.log(spread_over_samples(times) / self.reference_years)
        return self._from_entry(times, theta[self.log_rate] + theta[self.power] * log_times)


Baseline = Annotated[LogSpline | Weibull, Field(discriminator="kind")]
