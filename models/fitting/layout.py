"""A structure's parameters as the vector that is maximised."""

from collections.abc import Mapping

import numpy as np

from models.fitting.cohort import FitError
from models.joint.covariate import Facts
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import tr


class Layout:
    """The vector holds the logarithms of the scales, and in place of the effects' covariance the
    inverse of its Cholesky factor. Everything else is as in a model file."""

    def __init__(self, structure: Structure) -> None:
        self.structure, markers = structure, structure.markers.values()
        means = [mean for marker in markers for mean in marker.means]
        terms = [(e, name, own) for e, mean in enumerate(means) for name, own in mean.items()]
        self.mean_effects = np.array([effect for effect, _, _ in terms])
        self._mean_covariates = [name for _, name, _ in terms]
        triangle = [
            (row, column, name)
            for row, names in enumerate(structure.effect_covariance)
            for column, name in enumerate(names)
            if name
        ]
        self.rows, self.columns = np.array([entry[:2] for entry in triangle]).T
        blocks = (
            [own for _, _, own in terms],
            [name for marker in markers for name in marker.noise.parameter_names()],
            [*structure.baseline.parameter_names(), *structure.hazard_covariates.values()],
            [link.coefficient for link in structure.links],
            [name for _, _, name in triangle],
        )
        self.names = [name for block in blocks for name in block]
        self.index = {name: place for place, name in enumerate(self.names)}
        self.means, self.scales, self.fixed, self.links, self.whitening = (
            np.array([self.index[name] for name in block], dtype=int) for block in blocks
        )
        pattern = self.lower(np.ones(len(self.names)))
        if (
            len(self.index) < len(self.names)
            or ((pattern @ pattern.T > 0) > pattern + pattern.T).any()
        ):
            raise FitError(tr("this model's parameters are tied in a way that cannot be fitted"))

    @property
    def hazard_names(self) -> list[str]:
        return [self.names[place] for place in (*self.fixed, *self.links)]

    def mean_design(self, facts: Facts, men: int) -> Array:
        """(term, man): the covariate of each of the effects' mean terms."""
        columns = (self.structure.covariate(name, facts) for name in self._mean_covariates)
        return np.array([np.broadcast_to(np.ravel(column), men) for column in columns])

    def lower(self, vector: Array) -> Array:
        """The lower triangle that a vector (..., parameter) holds."""
        lower = np.zeros((*vector.shape[:-1], *(self.structure.effect_count,) * 2))
        lower[..., self.rows, self.columns] = vector[..., self.whitening]
        return lower

    def vector(self, values: Mapping[str, float]) -> Array:
        vector = np.array([values[name] for name in self.names], dtype=float)
        vector[self.scales] = np.log(vector[self.scales])
        whitening = np.linalg.inv(np.linalg.cholesky(self.lower(vector)))
        vector[self.whitening] = whitening[self.rows, self.columns]
        return vector

    def natural(self, vector: Array) -> Array:
        """(..., parameter), as in a model file."""
        values, root = vector.copy(), np.linalg.inv(self.lower(vector))
        values[..., self.scales] = np.exp(vector[..., self.scales])
        values[..., self.whitening] = (root @ root.mT)[..., self.rows, self.columns]
        return values

    def parameters(self, vector: Array) -> Parameters:
        """From one vector, or from one for each man."""
        return Parameters(self.index, np.atleast_2d(self.natural(vector)).T[:, :, None])

    def jacobian(self, vector: Array) -> Array:
        """Of the natural values, by the vector."""
        nudges = np.diag(1e-6 * (np.abs(vector) + 1))
        changes = self.natural(vector + nudges) - self.natural(vector - nudges)
        return np.asarray(changes.T / (2 * np.diag(nudges)))
