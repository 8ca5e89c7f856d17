"""Where to evaluate each man's density, so that a weighted sum is its integral."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np

from models.fitting.batch import Batch
from models.joint.climbing import Climb, Peaks
from models.joint.likelihood import Density
from models.joint.noise import Observed
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.proposal import log_kernel, standard_points
from models.joint.quadrature import hermite_rule
from models.joint.structure import Structure

_MOST_HERMITE_EFFECTS = 4
_SCRAMBLES, _ROTATIONS = 251, 509
_PILOTS, _PILOT_POINTS = 2, 6
_WINDOWS_KEPT = 40


@dataclass(frozen=True, eq=False)
class Nodes:
    effects: Array  # (effect, man, node)
    log_weights: Array  # (man, node)


def normalised(log_weights: Array) -> tuple[Array, Array]:
    """Each node's share of a man's total, and the logarithm of that total."""
    peaks = log_weights.max(axis=1, keepdims=True)
    shares = np.exp(np.maximum(log_weights - peaks, -60)) * (log_weights > peaks - 60)
    totals = shares.sum(axis=1, keepdims=True)
    return shares / totals, (peaks + np.log(totals))[:, 0]


def _from_results(search: Climb, men: int, trusted: list[Array] | None = None) -> Array:
    """A first guess, as if the results were exact and normal and nothing else were known."""
    density = search.density
    trusted = trusted or [np.ones((1, 1, 1))] * len(density.series)
    shape = (len(density.prior_mean), men, trusted[0].shape[2] if trusted else 1)
    effects = np.broadcast_to(density.prior_mean, shape)
    return np.asarray(effects + search.step(effects, trusted)[0])


def _roots(precision: Array) -> tuple[Array, Array]:
    """Matrices that turn standard scores into deviations, and their log determinants."""
    lower = np.linalg.cholesky(precision)
    return np.linalg.inv(lower).mT, -np.log(np.diagonal(lower, 0, -2, -1)).sum(axis=-1)


def moments(effects: Array, shares: Array) -> tuple[Array, Array]:
    """Each man's mean (man, effect) and covariance (man, effect, effect)."""
    own = effects.swapaxes(0, 1)
    means = own @ shares[..., None]
    return means[..., 0], ((own - means) * shares[:, None]) @ (own - means).mT


def _grid(centres: Array, precision: Array, points: int) -> Nodes:
    (roots, log_volumes), (scores, log_rule) = _roots(precision), hermite_rule(points, len(centres))
    deviations = np.ascontiguousarray((roots @ scores).swapaxes(0, 1))
    return Nodes(centres + deviations, log_rule + log_volumes[:, None])


@dataclass(frozen=True)
class Hermite:
    """A grid around the peak, for a posterior that is near normal."""

    is_random: ClassVar[bool] = False
    points: int  # on each effect

    def count(self, structure: Structure, is_skewed: bool) -> int:
        return int(self._points(is_skewed) ** structure.effect_count)

    def _points(self, is_skewed: bool) -> int:
        return 3 * self.points // 2 + 2 if is_skewed else self.points

    def place(self, men: Batch, density: Density) -> Nodes:
        search = Climb(density)
        peak = search.to_peaks(_from_results(search, len(men.men)), tolerance=1e-3)
        centres, precision = peak.effects, (search.prior_precision + peak.information)[:, 0]
        for _ in range(_PILOTS * men.is_skewed):
            # The peak of a one-sided posterior says little of where its mass lies.
            pilot = _grid(centres, precision * 0.8, _PILOT_POINTS)
            shares = normalised(density(pilot.effects) + pilot.log_weights)[0]
            means, spreads = moments(pilot.effects, shares)
            centres = means.T[..., None]
            precision = np.linalg.inv(0.9 * spreads + 0.1 * np.linalg.inv(precision))
        return _grid(centres, precision, self._points(men.is_skewed))


@dataclass(frozen=True)
class BestCurve:
    """The one curve that fits his results best, for a two-stage model."""

    is_random: ClassVar[bool] = False

    def count(self, structure: Structure, is_skewed: bool) -> int:
        return 1

    def place(self, men: Batch, density: Density) -> Nodes:
        alone = men.density(density.theta, with_event=False)
        search = Climb(alone)
        peak = search.to_peaks(_from_results(search, len(men.men)), tolerance=1e-6)
        return Nodes(peak.effects, -peak.log_heights)


@cache
def _rotations(size: int) -> Array:
    turned, upper = np.linalg.qr(np.random.default_rng(0).normal(size=(_ROTATIONS, size, size)))
    return np.asarray(turned * np.sign(np.diagonal(upper, 0, 1, 2))[:, None])


@cache
def _scores(size: int, slots: int, log2_count: int) -> Array:
    """(scramble, slot, effect, point), in mirrored pairs."""
    halves = [standard_points(size, log2_count - 1, seed, 0)[1] for seed in range(_SCRAMBLES)]
    half = np.array(halves, np.float32).reshape(_SCRAMBLES, size, slots, -1).swapaxes(1, 2)
    return np.concatenate([half, -half], axis=3)


@dataclass(frozen=True)
class Sampled:
    """Quasi-random points from a mixture over his peaks. They are scrambled and turned afresh for
    each man, so that the errors of different men cancel."""

    is_random: ClassVar[bool] = True
    log2_count: int

    def count(self, structure: Structure, is_skewed: bool) -> int:
        return int(2**self.log2_count)

    def place(self, men: Batch, density: Density) -> Nodes:
        centres, precision = (_linear if men.structure.is_linear else _windowed)(men, density)
        count, slots, size = centres.shape
        roots, log_volumes = _roots(precision)
        scores = _scores(size, slots, self.log2_count)[men.men % _SCRAMBLES]
        turned = roots @ _rotations(size)[men.men % _ROTATIONS, None]
        effects = turned.astype(np.float32) @ scores + centres[..., None].astype(np.float32)
        effects = effects.swapaxes(1, 2).reshape(count, 1, size, -1)

        whitening = np.linalg.inv(roots)
        offsets = (whitening @ centres[..., None]).astype(np.float32)
        distances = ((whitening.astype(np.float32) @ effects - offsets) ** 2).sum(axis=2)
        log_parts = log_kernel(distances, size) - log_volumes[..., None].astype(np.float32)
        log_mixture = np.log(np.exp(np.maximum(log_parts, -60)).mean(axis=1))
        log_weights = -log_mixture - np.float32(self.log2_count * np.log(2))
        return Nodes(np.ascontiguousarray(effects[:, 0].swapaxes(0, 1)), log_weights)


def _mixture(
    search: Climb, peaks: Peaks, slots: int, narrow: float, wide: float
) -> tuple[Array, Array]:
    """Centres (man, slot, effect) and precisions. Slots go to peaks by their mass. One in four is
    wide, and free of its window. `narrow` and `wide` are the shares of information believed."""
    precision = search.fixed_precision + narrow * peaks.information
    log_mass = peaks.log_heights - np.linalg.slogdet(precision)[1] / 2
    order = np.argsort(-log_mass, axis=1, kind="stable")
    man = np.arange(len(order))[:, None]
    edges = np.cumsum(normalised(0.7 * log_mass[man, order])[0], axis=1)
    marks = [(np.arange(count) + 0.5) / count for count in (slots - slots // 4, slots // 4)]
    near, far = (order[man, (edges[:, None] < each[:, None]).sum(axis=2)] for each in marks)
    loose = search.prior_precision * 0.8 + wide * peaks.information[man, far]
    centres = peaks.effects.transpose(1, 2, 0)[man, np.hstack([near, far])]
    return centres.astype(float), np.concatenate([precision[man, near], loose], axis=1)


def _trusted(observed: Observed) -> Array:
    """(time, man, guess): all results, all but the last two, and the half nearest the median."""
    present = observed.present > 0

    def median(values: Array) -> Array:
        middle = (present.sum(axis=0, keepdims=True) - 1).clip(0) // 2
        return np.take_along_axis(np.sort(np.where(present, values, np.inf), axis=0), middle, 0)

    gaps = np.abs(observed.values - median(observed.values))
    later = np.cumsum(present[::-1], axis=0)[::-1] - 1
    return np.concatenate([present, later >= 2, gaps <= median(gaps)], axis=2, dtype=float)


def _linear(men: Batch, density: Density) -> tuple[Array, Array]:
    """With heavy tails his curve may follow some odd results, or discount them."""
    search, heavy = Climb(density), men.structure.is_heavy_tailed
    trusted = [_trusted(series.observed) for series in density.series] * heavy
    first = _from_results(search, len(men.men), trusted).astype(np.float32)
    peaks = search.to_peaks(first, tolerance=0.1, most_steps=4)
    return _mixture(search, peaks, 4, *((0.55, 0.12) if heavy else (1, 0.4)))


def _windowed(men: Batch, density: Density) -> tuple[Array, Array]:
    """The windows add up to a constant, so the normal fits within them add up to the posterior."""
    search = Climb(men.density(density.theta, with_event=False))
    shape = (len(search.centres), len(men.men), search.centres.shape[2])
    rough = search.to_peaks(np.broadcast_to(search.centres, shape).astype(np.float32), 0.1, 3)
    kept = search.keep(rough, np.argsort(-rough.log_heights, axis=1)[:, :_WINDOWS_KEPT])
    peaks = search.to_peaks(kept, 0.1, 5)
    if density.event:
        heights = peaks.log_heights + density.event.log_likelihood(peaks.effects)
        peaks = Peaks(peaks.effects, heights, peaks.information)
    return _mixture(search, peaks, 32, 0.75, 0.06)


Rule = Hermite | BestCurve | Sampled


def is_near_normal(structure: Structure) -> bool:
    noises = {marker.noise.kind for marker in structure.markers.values()}
    small = structure.effect_count <= _MOST_HERMITE_EFFECTS
    return small and structure.is_linear and noises == {"normal"}


def predicting_rule(structure: Structure, plug_in: bool = False) -> Rule:
    if plug_in:
        return BestCurve()
    if is_near_normal(structure) and structure.effect_count < _MOST_HERMITE_EFFECTS:
        return Hermite(4)
    return Sampled(7 if structure.is_linear else 9)


def posterior(
    men: Batch, theta: Parameters, rule: Rule, with_event: bool = True
) -> tuple[Array, Array]:
    """Nodes (effect, man, node), and their shares of each man's posterior."""
    density = men.density(theta, with_event)
    nodes = rule.place(men, density)
    return nodes.effects, normalised(density(nodes.effects) + nodes.log_weights)[0]
