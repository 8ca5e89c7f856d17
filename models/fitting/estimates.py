"""What any fit gives."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from models.joint.part import Array

Z_95 = 1.959963984540054


def two_sided(z: Array | float) -> Array:
    return np.asarray(2 * ndtr(-np.abs(z)))


@dataclass(frozen=True, eq=False)
class Estimates:
    names: list[str]
    values: Array
    covariance: Array
    log_likelihood: float
    size: int  # that BIC counts: the men, or for a partial likelihood the events

    @property
    def standard_errors(self) -> Array:
        return np.sqrt(np.diag(self.covariance))

    @property
    def by_name(self) -> dict[str, float]:
        return dict(zip(self.names, self.values.tolist(), strict=True))

    @property
    def aic(self) -> float:
        return 2 * len(self.names) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.size) * len(self.names) - 2 * self.log_likelihood

    def wald(self, names: list[str]) -> float:
        """The chi-squared statistic for all of these being zero."""
        places = [self.names.index(name) for name in names]
        values = self.values[places]
        return float(values @ np.linalg.solve(self.covariance[np.ix_(places, places)], values))
