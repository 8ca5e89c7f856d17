"""Values of a model's named parameters: the estimates, or draws around them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.joint.part import Array

PARAMETER_DRAWS = 128


@dataclass(frozen=True, eq=False)
class Parameters:
    index: Mapping[str, int]
    values: Array  # (parameter, draw, 1): the last axis broadcasts over samples

    @classmethod
    def from_estimates(cls, estimates: Mapping[str, float]) -> "Parameters":
        index = {name: position for position, name in enumerate(estimates)}
        return cls(index, np.array(list(estimates.values()), dtype=float)[:, None, None])

    @property
    def draws(self) -> int:
        return int(self.values.shape[1])

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self.values[self.index[name]])

    def select(self, names: Sequence[str]) -> Array:
        return self.values[[self.index[name] for name in names]]

    def of_men(self, men: NDArray[np.intp]) -> "Parameters":
        """Where each man of a cohort has values of his own in place of a draw: these men's."""
        return self if self.draws == 1 else Parameters(self.index, self.values[:, men])

    def spread(self, names: Sequence[str], covariance: Array, count: int) -> "Parameters":
        """Fixed normal draws of the named parameters; the others keep their estimates.

        Mirrored, orthogonal scores match the mean and covariance exactly, so that few draws do.
        """
        pairs = count // 2
        while pairs < len(names):
            pairs *= 2
        scores, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((pairs, len(names))))
        offsets = np.linalg.cholesky(covariance) @ scores.T * np.sqrt(pairs)
        values = np.repeat(self.values, 2 * pairs, axis=1)
        values[[self.index[name] for name in names], :, 0] += np.hstack([offsets, -offsets])
        return Parameters(self.index, values)
