"""The hazard integral for many men at once, each over his own times."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from models.joint.baseline import Weibull
from models.joint.covariate import Facts
from models.joint.hazard import capped_hazard
from models.joint.parameters import Parameters
from models.joint.part import Array, Curve
from models.joint.structure import Structure

INSTANT = 1e-9
# From starts and ends (span, man), the times and weights (span, node, man) that integrate.
TimeRule = Callable[[Array, Array], tuple[Array, Array]]


@cache
def _legendre(count: int, power: int) -> tuple[Array, Array]:
    """On (0, 1), in the given root of time. A power of time at 0 is smooth in its cube root."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    root = (nodes[:, None] + 1) / 2
    return root**power, power * root ** (power - 1) * weights[:, None] / 2


def short_spans(starts: Array, ends: Array, count: int = 3, power: int = 1) -> tuple[Array, Array]:
    nodes, weights = _legendre(count, power)
    widths = (ends - starts)[..., None, :]
    return starts[..., None, :] + widths * nodes, widths * weights


def at_the_end(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Not an integral: the hazard itself, where a span has any length."""
    return ends[:, None], 1.0 * (ends > starts)[:, None]


def long_spans(structure: Structure) -> TimeRule:
    """With as few nodes as follow this baseline, since fitting pays for each many times."""
    baseline = structure.baseline
    if isinstance(baseline, Weibull):
        knots, count, power = np.array([0, np.inf]), 14, 3
    else:
        knots = np.array([0, *baseline.knots[1:-1], np.inf])
        count, power = (3 if len(knots) > 8 else 7 if len(knots) < 4 else 5), 1
        if structure.has_pole_at_treatment:
            count, power = 9, 3
    count *= 1 if structure.is_linear else 2

    def rule(starts: Array, ends: Array) -> tuple[Array, Array]:
        edges = np.clip(knots[:, None], starts[:, None], ends[:, None])
        used = (np.diff(edges, axis=1) > 0).any(axis=(0, 2))
        times, weights = short_spans(edges[:, :-1][:, used], edges[:, 1:][:, used], count, power)
        shape = (len(starts), used.sum() * count, starts.shape[1])
        return times.reshape(shape), weights.reshape(shape)

    return rule


@dataclass(frozen=True, eq=False)
class Phase:
    """Before the second treatment, or on it. Arrays are (node, man, 1)."""

    times: Array
    weights: Array
    treated_from: Array | None


class Exposure:
    """The cumulative hazard over spans (span, man), as (span, man, sample)."""

    def __init__(
        self,
        structure: Structure,
        facts: Facts,
        theta: Parameters,
        spans: tuple[Array, Array],
        treated_from: Array,
        rule: TimeRule = short_spans,
    ) -> None:
        self._structure, self._facts, self._theta = structure, facts, theta
        entry = structure.baseline.from_years
        starts, ends = np.maximum(np.atleast_2d(*spans), entry)
        self._spans, self.phases = len(starts), []
        cut = np.clip(treated_from, starts, ends)
        begun = np.minimum(treated_from, ends[-1])[None, :, None]
        for first, last, start in ((starts, cut, None), (cut, ends, begun)):
            times, weights = (x.reshape(-1, len(treated_from), 1) for x in rule(first, last))
            if weights.any():
                # Where a weight is 0, its time must still have a logarithm and a hazard.
                earliest = np.maximum(entry, 0 if start is None else start) + INSTANT / 2
                self.phases.append(Phase(np.maximum(times, earliest), weights, start))

    @cached_property
    def log_hazards(self) -> list[Curve]:
        """At the nodes of each phase."""
        return [
            self._structure.log_hazard(phase.times, self._facts, self._theta, phase.treated_from)
            for phase in self.phases
        ]

    def __call__(self, effects: Array) -> Array:
        total = np.zeros((self._spans, *effects.shape[1:]), effects.dtype)
        for phase, log_hazard in zip(self.phases, self.log_hazards, strict=True):
            hazard = capped_hazard(log_hazard(effects)).reshape(self._spans, -1, *total.shape[1:])
            weights = phase.weights.reshape(hazard.shape[:3]).astype(total.dtype)
            total += np.einsum("ptms,ptm->pms", hazard, weights)
        return total
