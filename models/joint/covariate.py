"""How a fact about a man enters a linear predictor."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from models.joint.part import Array, Part

# What is known at the start, such as age: one man's, or an array over men. NaN is unknown.
Facts = Mapping[str, float | Array]


class Covariate(Part):
    """((fact - centre) / scale) ** power - minus, where power 0 is the logarithm.

    With `times_log` the power is multiplied by that logarithm, as a fractional polynomial's
    repeated power is. With `at_least` or `below` it is instead 1 in that range, and 0 otherwise.
    """

    fact: str
    centre: float = 0
    scale: float = Field(default=1, gt=0)
    power: float = 1
    times_log: bool = False
    minus: float = 0
    at_least: float | None = None
    below: float | None = None
    if_unknown: float | None = None

    def value(self, facts: Facts) -> Array:
        fact = np.asarray(facts[self.fact], dtype=float)
        if self.if_unknown is not None:
            fact = np.where(np.isnan(fact), self.if_unknown, fact)
        if self.at_least is not None or self.below is not None:
            low = -np.inf if self.at_least is None else self.at_least
            high = np.inf if self.below is None else self.below
            return np.asarray((fact >= low) & (fact < high), dtype=float)
        scaled = (fact - self.centre) / self.scale
        raised = scaled**self.power if self.power else np.log(scaled)
        return np.asarray((raised * np.log(scaled) if self.times_log else raised) - self.minus)
