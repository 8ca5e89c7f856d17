"""The mixture of multivariate t distributions that the posterior is sampled from."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from models.joint.part import Array
from models.joint.points import MAX_DIMENSIONS, sobol

MAX_EFFECTS = MAX_DIMENSIONS - 2  # a point also picks its component and its radius
_DF = 30  # tails heavier than the normal prior's keep the importance weights bounded
_INERTIA = 12  # effective samples that a component's old shape counts for in a refit
_MAX_COMPONENTS = 8
_EXTRA_SHARE = 0.02
_SMALLEST_SHARE = 0.001
_LARGEST_CACHED_LOG2 = 13  # few men need more points, which would hold their memory all day


def standard_points(dimensions: int, log2_count: int, seed: int, skip: int) -> tuple[Array, Array]:
    """A uniform that picks the component, and standard t vectors (dimension, point)."""
    uniform = sobol(dimensions + 2, log2_count, seed)[:, skip:]
    normal = ndtri(uniform[1:])
    # Wilson and Hilferty's chi-squared: at this df it moves a risk by far less than the tolerance.
    spread = np.sqrt(2 / (9 * _DF))
    return uniform[0].copy(), normal[:-1] / (1 - spread**2 + spread * normal[-1]) ** 1.5


_cached_points = lru_cache(maxsize=64)(standard_points)


def log_kernel(distances: Array, dimensions: int) -> Array:
    """The log density of those vectors, at squared distances from the centre."""
    half = (_DF + dimensions) / 2
    constant = math.lgamma(half) - math.lgamma(_DF / 2) - dimensions * math.log(_DF * math.pi) / 2
    return np.asarray(constant - half * np.log(1 + distances / _DF))


@dataclass(frozen=True)
class Proposal:
    shares: Array  # (component,)
    means: Array  # (component, effect)
    scales: Array  # (component, effect, effect)

    @cached_property
    def _axes(self) -> Array:
        return np.linalg.cholesky(self.scales)

    @cached_property
    def _whitening(self) -> tuple[Array, Array]:
        return np.linalg.inv(self._axes), np.log(self.shares) - np.linalg.slogdet(self._axes)[1]

    def sample(self, log2_count: int, seed: int, skip: int = 0) -> Array:
        """(effect, sample). A larger sample begins with the smaller one of the same seed."""
        points = _cached_points if log2_count <= _LARGEST_CACHED_LOG2 else standard_points
        uniform, standard = points(self.means.shape[1], log2_count, seed, skip)
        component = np.searchsorted(np.cumsum(self.shares)[:-1], uniform)
        everywhere = self._axes @ standard + self.means[:, :, None]
        return np.take_along_axis(everywhere, component[None, None, :], axis=0).squeeze(0)

    def _densities(self, effects: Array) -> tuple[Array, Array]:
        """Each component's share of the density, and its squared distances."""
        whitening, log_heights = self._whitening
        distances = ((whitening @ (effects - self.means[:, :, None])) ** 2).sum(axis=1)
        return np.exp(log_heights[:, None] + log_kernel(distances, len(effects))), distances

    def log_density(self, effects: Array) -> Array:
        return np.asarray(np.log(self._densities(effects)[0].sum(axis=0)))

    def refit(self, effects: Array, weights: Array) -> "Proposal":
        """One weighted EM step towards the posterior (Cappe et al. 2008)."""
        densities, distances = self._densities(effects)
        membership = densities / densities.sum(axis=0) * weights
        mass = membership.sum(axis=1)
        kept = np.argsort(-mass, kind="stable")[
            : min(_MAX_COMPONENTS, (mass > _SMALLEST_SHARE).sum())
        ]
        membership, distances = membership[kept], distances[kept]
        shares = membership.sum(axis=1)
        membership /= shares[:, None]
        trust = 1 / (1 + _INERTIA * (membership**2).sum(axis=1))

        pull = membership * (_DF + len(effects)) / (_DF + distances)
        means = pull @ effects.T / pull.sum(axis=1, keepdims=True)
        centred = effects - means[:, :, None]
        scales = (centred * pull[:, None, :]) @ centred.swapaxes(1, 2)
        scales += (1 - trust)[:, None, None] * (self.scales[kept] - scales)
        # A small component may lie where the risk is quite different, so it is oversampled.
        shares += _EXTRA_SHARE
        return Proposal(shares / shares.sum(), means, scales)

    def blend(self, other: "Proposal", share: float) -> "Proposal":
        return Proposal(
            np.concatenate([self.shares * (1 - share), other.shares * share]),
            np.concatenate([self.means, other.means]),
            np.concatenate([self.scales, other.scales]),
        )
