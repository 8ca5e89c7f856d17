"""Men whose densities are worked out together. Arrays are (..., man, node)."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from models.fitting.cohort import Cohort, Mask, Places, Visits, ranks_within
from models.joint.exposure import INSTANT, Exposure, TimeRule, at_the_end, long_spans
from models.joint.likelihood import Density, Series, survival_pull
from models.joint.noise import Observed, Pull
from models.joint.parameters import Parameters
from models.joint.part import Array, Curve
from models.joint.structure import Structure

_NODES_AT_ONCE = 12_000  # over the men of a batch, which then stays in the cache
_MEN_AT_ONCE = (8, 400)
_TINY = 1e-30


class Outcome:
    """Each man's time free of the event from `start`; then the event, at once or in an interval."""

    def __init__(self, men: "Batch", theta: Parameters, start: Array | float = 0.0) -> None:
        cohort, rule = men.cohort, long_spans(men.structure)
        ends, free = cohort.times, np.maximum(cohort.free_until, start)
        self.in_interval = cohort.in_interval[:, None]
        exact = (cohort.events > 0) & ~cohort.in_interval
        self.survived = men.exposure(theta, np.zeros_like(free) + start, free, rule)
        self.within = men.exposure(theta, np.where(cohort.in_interval, free, ends), ends, rule)
        self.at_event = men.exposure(theta, ends - INSTANT * exact, ends, at_the_end)

    def log_likelihood(self, effects: Array) -> Array:
        total = -self.survived(effects)[0]
        for phase, log_hazard in zip(self.at_event.phases, self.at_event.log_hazards, strict=True):
            total += phase.weights[0] * log_hazard(effects)[0]
        if self.within.phases:
            total += self.log_chance(self.within(effects)[0])
        return np.asarray(total)

    def log_chance(self, gained: Array) -> Array:
        """Of an event in the interval, from the hazard gained over it."""
        return np.asarray(self.in_interval * np.log(-np.expm1(-gained - _TINY)))

    @staticmethod
    def log_chance_slope(gained: Array) -> Array:
        return np.asarray(1 / np.expm1(np.clip(gained, _TINY, 60)))

    def pulls(self) -> Iterator[tuple[Curve, Callable[[Array], Pull]]]:
        for exposure, pull in (
            (self.survived, survival_pull),
            (self.at_event, _event_pull),
            (self.within, self._interval_pull),
        ):
            for phase, log_hazard in zip(exposure.phases, exposure.log_hazards, strict=True):
                yield log_hazard, partial(pull, phase.weights)

    def _interval_pull(self, weights: Array, log_hazard: Array) -> Pull:
        exposure = survival_pull(weights, log_hazard).weight
        gained = exposure.sum(axis=0)
        score = exposure * self.log_chance_slope(gained)
        return Pull(score, score * np.minimum(gained, 60) / 2)


def _event_pull(weights: Array, log_hazard: Array) -> Pull:
    return Pull(weights + 0 * log_hazard, 0 * log_hazard)


class Batch:
    def __init__(self, structure: Structure, whole: Cohort, men: Places, is_skewed: bool) -> None:
        self.structure, self.men, self.is_skewed = structure, men, is_skewed
        self.cohort = whole.where(men)
        self.facts = {name: values[:, None] for name, values in self.cohort.facts.items()}
        self.results = {
            name: self._padded(name, visits)
            for name, visits in self.cohort.visits.items()
            if name in structure.markers and len(visits.men)
        }
        self.series = [
            Series(structure.markers[name].noise, structure.value(name, times), observed)
            for name, (times, observed) in self.results.items()
        ]

    def _padded(self, name: str, visits: Visits) -> tuple[Array, Observed]:
        values, rank = visits.values, ranks_within(visits.men)
        if not self.cohort.is_modelled:
            values = self.structure.markers[name].transform.forward(values)
        table = np.zeros((4, rank.max() + 1, len(self.men), 1))
        table[:, rank, visits.men, 0] = visits.times, values, visits.sides, np.ones(len(rank))
        return table[0], Observed(*table[1:])

    def exposure(self, theta: Parameters, starts: Array, ends: Array, rule: TimeRule) -> Exposure:
        treated_from = self.cohort.treated_from
        return Exposure(self.structure, self.facts, theta, (starts, ends), treated_from, rule)

    def density(self, theta: Parameters, with_event: bool = True) -> Density:
        outcome = Outcome(self, theta) if with_event else None
        return Density(self.structure, theta, self.facts, self.series, outcome)


def _skewed(structure: Structure, cohort: Cohort) -> Mask:
    """Men whose censored results leave their curves free on one side."""
    visits, men = cohort.visits["psa"], len(cohort)
    censored = np.bincount(visits.men[visits.sides != 0], minlength=men)
    exact = np.bincount(visits.men, minlength=men) - censored
    return np.asarray(censored > np.where(exact > structure.effect_count, 2, 0))


def batches(structure: Structure, cohort: Cohort, nodes: Callable[[bool], int]) -> Iterator[Batch]:
    """Like with like, so that little is padded. `nodes` is for a skewed man, or another."""
    skewed, treated = _skewed(structure, cohort), cohort.treated_from < cohort.times
    counts = np.bincount(cohort.visits["psa"].men, minlength=len(cohort))
    order = np.lexsort((cohort.times, counts, cohort.in_interval, treated))
    for is_skewed in (False, True):
        men = order[skewed[order] == is_skewed]
        size = int(np.clip(_NODES_AT_ONCE // nodes(is_skewed), *_MEN_AT_ONCE))
        for first in range(0, len(men), size):
            yield Batch(structure, cohort, men[first : first + size], is_skewed)
