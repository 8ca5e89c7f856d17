"""Men drawn from a joint model, with their true curves and event times."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from models.joint.covariate import Facts
from models.joint.exposure import Exposure
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.structure import Structure

# Shares of the time left. They are closest at first, where a hazard may have a pole.
_STEPS = np.linspace(0, 1, 121)[:, None] ** 2


@dataclass(frozen=True, eq=False)
class SimulatedMen:
    structure: Structure
    theta: Parameters
    facts: Facts  # each (man, 1)
    effects: Array  # (effect, man, 1)
    event_times: Array  # infinite for a man who has no event by the horizon

    def measure(self, name: str, times: Array, rng: np.random.Generator) -> Array:
        """(time, man), at times (time,) or (time, man, 1)."""
        marker = self.structure.markers[name]
        truth = self.structure.value(name, times)(self.effects)
        return marker.transform.inverse(marker.noise.measure(truth, self.theta, rng))[:, :, 0]

    def treated(self, starts: Array, horizon: float, rng: np.random.Generator) -> Self:
        """With a second treatment from `starts`, for those who have had no event by then."""
        later = self._next_events(np.minimum(starts, horizon), horizon, starts, rng)
        return replace(
            self, event_times=np.where(starts < self.event_times, later, self.event_times)
        )

    def _next_events(
        self, starts: Array, horizon: float, treated_from: Array, rng: np.random.Generator
    ) -> Array:
        starts = np.maximum(starts, self.structure.baseline.from_years)
        edges = starts + _STEPS * (horizon - starts)
        spans = (edges[:-1], edges[1:])
        gains = Exposure(self.structure, self.facts, self.theta, spans, treated_from)(self.effects)
        gains = np.maximum(gains[..., 0], 1e-300)
        short = rng.exponential(size=len(starts)) - np.cumsum(gains, axis=0) + gains
        spent = np.clip(short, 0, gains) / gains * np.diff(edges, axis=0)
        return np.where(short[-1] > gains[-1], np.inf, starts + spent.sum(axis=0))


def simulate_men(
    structure: Structure,
    theta: Parameters,
    facts: Facts,
    horizon: float,
    rng: np.random.Generator,
    men: int = 1,
) -> SimulatedMen:
    """Each fact is one number, or one for each man."""
    facts = {name: np.reshape(values, (-1, 1)) for name, values in facts.items()}
    scores = rng.standard_normal((structure.effect_count, men))
    deviations = structure.effect_cholesky(theta)[0] @ scores
    effects = structure.effect_mean(facts, theta) + deviations[:, :, None]
    never = np.full(men, np.inf)
    drawn = SimulatedMen(structure, theta, facts, effects, never)
    return replace(drawn, event_times=drawn._next_events(np.zeros(men), horizon, never, rng))
