"""Shapes that a marker's true value can take over time, given a man's effects.

Times are (time,); or (time, man, 1) or (time, parameter draw, sample) where each has its own.
"""

from abc import abstractmethod
from functools import partial
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import AfterValidator, Field

from models.joint.biexponential import Biexponential
from models.joint.part import Array, Curve, Part, combine, combine_own
from models.joint.splines import check_knots, natural_spline_basis


class BasisTrajectory(Part):
    """A sum of fixed functions of time, with one effect for each."""

    is_linear: ClassVar[bool] = True

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    def windows(self) -> tuple[int, ...]:
        return (1,) * self.size

    @abstractmethod
    def basis(self, times: Array, derivative: int) -> Array: ...

    def value(self, times: Array, factor: Array | float = 1.0) -> Curve:
        """The true value, times a factor that is cheaper to apply here than afterwards."""
        return self._curve(times, 0, factor)

    def slope(self, times: Array, factor: Array | float = 1.0) -> Curve:
        """The change per year, times a factor."""
        return self._curve(times, 1, factor)

    def _curve(self, times: Array, derivative: int, factor: Array | float) -> Curve:
        basis = self.basis(times.ravel(), derivative)
        if times.ndim == 1:
            return partial(combine, basis, factor=factor)
        if times.shape[2] == 1:
            return partial(combine_own, basis.reshape(*times.shape[:2], -1), factor=factor)
        own = basis.T.reshape(self.size, *times.shape) * factor
        return lambda effects: (own * effects[:, None]).sum(axis=0)


class Polynomial(BasisTrajectory):
    kind: Literal["polynomial"]
    degree: int = Field(ge=0, le=3)

    @property
    def size(self) -> int:
        return self.degree + 1

    def basis(self, times: Array, derivative: int) -> Array:
        powers = np.arange(self.size, dtype=float)
        factors = powers if derivative else 1.0
        return np.asarray(factors * times[:, None] ** np.maximum(powers - derivative, 0))


class NaturalSpline(BasisTrajectory):
    """An intercept and a natural cubic spline. The first and last knots are the boundaries."""

    kind: Literal["natural_spline"]
    knots: Annotated[tuple[float, ...], AfterValidator(check_knots)]

    @property
    def size(self) -> int:
        return len(self.knots)

    def basis(self, times: Array, derivative: int) -> Array:
        intercept = np.full(len(times), 0.0 if derivative else 1.0)
        return np.column_stack([intercept, natural_spline_basis(self.knots, times, derivative)])


class TwoPhase(BasisTrajectory):
    """A level, the early fall (1 + t) ** exponent - 1, and the late t (t / (1 + t)) ** delay."""

    kind: Literal["two_phase"]
    exponent: float = Field(lt=0)
    delay: float = Field(default=0, ge=0)

    @property
    def size(self) -> int:
        return 3

    def basis(self, times: Array, derivative: int) -> Array:
        ones, fall = np.ones_like(times), (1 + times) ** self.exponent
        begun = (times / (1 + times)) ** self.delay
        if derivative:
            rise = begun * (1 + self.delay / (1 + times))
            return np.column_stack([0 * ones, self.exponent * fall / (1 + times), rise])
        return np.column_stack([ones, fall - 1, times * begun])


Trajectory = Annotated[
    Polynomial | NaturalSpline | TwoPhase | Biexponential, Field(discriminator="kind")
]
