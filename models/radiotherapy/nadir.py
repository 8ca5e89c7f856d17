"""What his results say by themselves: the nadir, the rise since, and the Phoenix mark."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.joint.likelihood import Measurement
from models.joint.part import Array
from models.joint.structure import Structure
from models.kinetics import Kinetics, kinetics, slope_weights
from models.patient import Bound

PHOENIX_RISE = 2
BOUNCE_RISES = (0.2, 5.1)  # the range in Mazeron et al. 2012
BOUNCE_YEARS = 3  # our own limit
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Nadir:
    lowest: Measurement
    latest: Measurement
    since: Kinetics | None
    first_phoenix: Measurement | None  # the first result 2 ng/mL above all that came before

    @classmethod
    def of(cls, results: Sequence[Measurement]) -> "Nadir":
        lowest, crossed = results[0], None
        for result in results:
            if crossed is None and _rise(lowest, result) >= PHOENIX_RISE:
                crossed = result
            # Of equal results the last is the nadir, since the rise begins there.
            if result.side != Bound.ABOVE and (result.value, result.side) <= (
                lowest.value,
                lowest.side,
            ):
                lowest = result
        since = kinetics([result for result in results if result.time >= lowest.time])
        return cls(lowest, results[-1], since, crossed)

    @property
    def phoenix_level(self) -> float:
        return self.lowest.value + PHOENIX_RISE

    @property
    def is_past_phoenix(self) -> bool:
        return _rise(self.lowest, self.latest) >= PHOENIX_RISE

    @property
    def may_be_bounce(self) -> bool:
        least, most = BOUNCE_RISES
        return self.latest.time <= BOUNCE_YEARS and least <= _rise(self.lowest, self.latest) <= most


def _rise(lowest: Measurement, result: Measurement) -> float:
    """The least that it can be, where either is a bound."""
    return 0 if result.side == Bound.BELOW else result.value - lowest.value + _ROUNDING


def outruns(results: Sequence[Measurement], structure: Structure, effects: Array) -> bool:
    """Whether his last three results each rise, too steeply and on average above his curve.

    `effects` (effect, sample) are equally likely.
    """
    recent = results[-3:]
    if len(recent) < 3 or any(result.side for result in recent):
        return False
    times, values = np.array([(result.time, result.value) for result in recent]).T
    if (np.diff(values) <= 0).any():
        return False
    measured = structure.markers["psa"].transform.forward(values)
    curves, weights = structure.value("psa", times)(effects), slope_weights(times)
    steepest = np.quantile(weights @ curves, 0.975)
    return bool(measured.mean() > curves.mean() and weights @ measured > steepest)
