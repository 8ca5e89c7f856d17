"""The joint density of a man's effects and his data."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from models.joint.covariate import Facts
from models.joint.hazard import HazardIntegral
from models.joint.noise import Noise, Observed, Pull
from models.joint.parameters import Parameters
from models.joint.part import Array, Curve
from models.joint.structure import Structure


@dataclass(frozen=True, order=True)
class Measurement:
    marker: str
    time: float
    value: float  # as measured, such as ng/mL
    side: int = 0  # 0 exact; -1 the result lies below the value; +1 above it


@dataclass(frozen=True)
class History:
    """All that a joint model knows of a man. Times are years from his pathway's start."""

    facts: tuple[tuple[str, float], ...]
    measurements: tuple[Measurement, ...]
    event_free_until: float
    treated_from: float = math.inf  # the start of a second treatment


@dataclass(frozen=True)
class Series:
    """One marker's measurements in time order, with its true value at those times."""

    noise: Noise
    truth: Curve
    observed: Observed


class EventTerm(Protocol):
    """What is known of the event."""

    def log_likelihood(self, effects: Array) -> Array: ...

    def pulls(self) -> Iterable[tuple[Curve, Callable[[Array], Pull]]]:
        """Log hazards, each with how it pulls on the effects."""


def survival_pull(weights: Array, log_hazard: Array) -> Pull:
    exposure = weights * np.exp(np.minimum(log_hazard, 9))
    return Pull(-exposure, exposure)


@dataclass(frozen=True)
class _Survived:
    integral: HazardIntegral

    def log_likelihood(self, effects: Array) -> Array:
        return np.asarray(-self.integral(effects)[0])

    def pulls(self) -> Iterable[tuple[Curve, Callable[[Array], Pull]]]:
        weights = self.integral.weights[0, :, None, None]
        return [(self.integral.log_hazard, partial(survival_pull, weights))]


class Density:
    """Of one man or of many."""

    def __init__(
        self,
        structure: Structure,
        theta: Parameters,
        facts: Facts,
        series: Sequence[Series],
        event: EventTerm | None,
    ) -> None:
        self.structure, self.theta, self.series, self.event = structure, theta, series, event
        self.prior_mean = structure.effect_mean(facts, theta)
        self.prior_whitening = np.linalg.inv(structure.effect_cholesky(theta))
        log_diagonal = np.log(np.diagonal(self.prior_whitening, axis1=1, axis2=2))
        self._log_constant = (log_diagonal - math.log(2 * math.pi) / 2).sum(axis=1, keepdims=True)

    @property
    def is_censored(self) -> bool:
        return any(series.observed.sides.any() for series in self.series)

    def log_prior(self, effects: Array) -> Array:
        scores = self.prior_whitening @ (effects - self.prior_mean).swapaxes(0, 1)
        return np.asarray(self._log_constant - (scores**2).sum(axis=1) / 2)

    def __call__(self, effects: Array) -> Array:
        """The log density, (parameter draw or man, sample)."""
        total = self.log_prior(effects)
        if self.event:
            total += self.event.log_likelihood(effects)
        for series in self.series:
            total += series.noise.log_likelihood(series.truth(effects), series.observed, self.theta)
        return total


class JointDensity(Density):
    """Of one man."""

    def __init__(self, structure: Structure, theta: Parameters, history: History) -> None:
        facts, until, series = dict(history.facts), np.array([history.event_free_until]), []
        for name, marker in structure.markers.items():
            rows = [(m.time, m.value, m.side) for m in history.measurements if m.marker == name]
            if rows:
                times, values, sides = np.array(sorted(rows), dtype=float).T
                columns = (marker.transform.forward(values), sides, np.ones_like(sides))
                observed = Observed(*(column[:, None, None] for column in columns))
                series.append(Series(marker.noise, structure.value(name, times), observed))
        survived = HazardIntegral(structure, facts, theta, 0.0, until, history.treated_from)
        super().__init__(structure, theta, facts, series, _Survived(survived))
