"""How measurements scatter around a marker's true value."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import expit, log_ndtr, stdtr

from models.joint.parameters import Parameters
from models.joint.part import Array, Part


@dataclass(frozen=True)
class Observed:
    """Measurements on the modelled scale, each array (time, 1, 1) or (time, man, 1)."""

    values: Array
    sides: Array  # 0 exact; -1 the result lies below the value; +1 above it
    present: Array  # 0 where a man with fewer results than others has none

    def total(self, terms: Array) -> Array:
        present = self.present[..., 0].astype(terms.dtype)
        return np.asarray(np.einsum("t...s,t...->...s", terms, present))

    def censored(self, residual: Array) -> tuple[NDArray[np.bool_], Array]:
        """Where those results are, and how far the truth lies on the side that each one states."""
        sides = np.broadcast_to(self.sides, (*residual.shape[:2], 1))
        where = sides[..., 0] != 0
        return where, residual[where] * sides[where].astype(residual.dtype)

    @property
    def exact_count(self) -> Array:
        return np.asarray((self.present * (self.sides == 0)).sum(axis=0))


@dataclass(frozen=True)
class Pull:
    """Slope and a positive curvature of the log-likelihood in the true value, for mode search."""

    score: Array
    weight: Array


class Scatter(Part):
    """A symmetric error with a scale. A result beyond a limit counts by the chance of that."""

    heavy_tailed: ClassVar[bool] = False
    scale: str

    def parameter_names(self) -> list[str]:
        return [self.scale]

    def log_likelihood(self, truth: Array, observed: Observed, theta: Parameters) -> Array:
        residual = self._residual(truth, observed, theta)
        terms = self._log_density(residual)
        if observed.sides.any():
            censored, beyond = observed.censored(residual)
            terms[censored] = self._log_cdf(beyond)
        return np.asarray(observed.total(terms) - observed.exact_count * np.log(theta[self.scale]))

    def by_scale(self, truth: Array, observed: Observed, theta: Parameters) -> Pull:
        """The score and the information for the logarithm of the scale."""
        residual = self._residual(truth, observed, theta)
        score, information = self._by_scale(residual)
        if observed.sides.any():
            censored, beyond = observed.censored(residual)
            gain = beyond * np.exp(self._log_density(beyond) - self._log_cdf(beyond))
            score[censored] = -gain
            information[censored] = gain * (self._weight(beyond) * beyond**2 + gain - 1)
        return Pull(observed.total(score) - observed.exact_count, observed.total(information))

    def _residual(self, truth: Array, observed: Observed, theta: Parameters) -> Array:
        residual = truth - observed.values.astype(truth.dtype)
        return np.asarray(residual / theta[self.scale].astype(truth.dtype))

    def pull(self, truth: Array, observed: Observed, theta: Parameters, trusted: bool) -> Pull:
        """A trusted measurement pulls as a normal one would, however far off it lies."""
        scale = theta[self.scale]
        residual = (observed.values - truth) / scale
        if trusted:
            return Pull(residual / scale, np.ones_like(residual) / scale**2)
        weight = self._weight(residual)
        score = weight * residual
        if observed.sides.any():
            shortfall = residual * observed.sides
            ratio = np.exp(self._log_density(residual) - self._log_cdf(-shortfall))
            score = np.where(observed.sides != 0, ratio * observed.sides, score)
            weight = np.where(observed.sides != 0, ratio / np.maximum(shortfall, 1), weight)
        return Pull(score / scale, weight / scale**2)

    def measure(self, truth: Array, theta: Parameters, rng: np.random.Generator) -> Array:
        return np.asarray(truth + theta[self.scale] * self._errors(truth.shape, rng))

    def chance_below(self, values: Array, truth: Array, theta: Parameters) -> Array:
        """That a measurement of `truth` would lie below `values`."""
        return np.asarray(np.exp(self._log_cdf((values - truth) / theta[self.scale].mean())))

    @abstractmethod
    def _log_density(self, residual: Array) -> Array: ...

    @abstractmethod
    def _log_cdf(self, residual: Array) -> Array: ...

    @abstractmethod
    def _weight(self, residual: Array) -> Array:
        """In reweighted least squares."""

    @abstractmethod
    def _by_scale(self, residual: Array) -> tuple[Array, Array]: ...

    @abstractmethod
    def _errors(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array: ...


class Normal(Scatter):
    kind: Literal["normal"]

    def _log_density(self, residual: Array) -> Array:
        return np.asarray(-(residual**2 + math.log(2 * math.pi)) / 2)

    def _log_cdf(self, residual: Array) -> Array:
        return np.asarray(log_ndtr(residual))

    def _weight(self, residual: Array) -> Array:
        return np.ones_like(residual)

    def _by_scale(self, residual: Array) -> tuple[Array, Array]:
        squares = residual**2
        return squares, 2 * squares

    def _errors(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return rng.standard_normal(shape)


class StudentT(Scatter):
    heavy_tailed: ClassVar[bool] = True
    kind: Literal["student_t"]
    df: float = Field(gt=0)

    def _log_density(self, residual: Array) -> Array:
        half = (self.df + 1) / 2
        constant = math.lgamma(half) - math.lgamma(self.df / 2) - math.log(self.df * math.pi) / 2
        return np.asarray(constant - half * np.log(1 + residual**2 / self.df))

    def _log_cdf(self, residual: Array) -> Array:
        if self.df == 3:  # the closed form is many times faster than the incomplete beta function
            x = residual / math.sqrt(3)
            chance = (np.arctan2(1, -x) + x / (1 + x * x)) / math.pi
        else:
            chance = stdtr(self.df, residual)
        return np.asarray(np.log(np.maximum(chance, np.finfo(residual.dtype).tiny)))

    def _weight(self, residual: Array) -> Array:
        return (self.df + 1) / (self.df + residual**2)

    def _by_scale(self, residual: Array) -> tuple[Array, Array]:
        share = self.df / (self.df + residual**2)
        score = (self.df + 1) * (1 - share)
        return score, 2 * score * share

    def _errors(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return rng.standard_t(self.df, shape)


class Bernoulli(Part):
    """A yes-or-no finding whose log-odds are the trajectory."""

    heavy_tailed: ClassVar[bool] = False
    kind: Literal["bernoulli"]

    def log_likelihood(self, truth: Array, observed: Observed, theta: Parameters) -> Array:
        against = np.minimum((1 - 2 * observed.values) * truth, 700)
        return -observed.total(np.log(1 + np.exp(against)))

    def pull(self, truth: Array, observed: Observed, theta: Parameters, trusted: bool) -> Pull:
        chance = expit(truth)
        # 1/4 bounds the curvature, so an unchecked first step cannot overshoot.
        weight = np.full_like(chance, 0.25) if trusted else chance * (1 - chance)
        return Pull(observed.values - chance, weight)

    def measure(self, truth: Array, theta: Parameters, rng: np.random.Generator) -> Array:
        return np.asarray(rng.random(truth.shape) < expit(truth), dtype=float)


Noise = Annotated[Normal | StudentT | Bernoulli, Field(discriminator="kind")]
