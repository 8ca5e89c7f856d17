"""Climbing to the peaks of posteriors by Gauss-Newton, from several guesses for each man.

Effects are (effect, man, guess). A nonlinear curve gives a bent posterior, so each guess climbs
the density times a window of its own, within which it is near normal.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from models.joint.likelihood import Density
from models.joint.part import Array, Curve
from models.joint.structure import Structure

LEAST_MASS = 1e-5
_STEP_LENGTHS = np.array([0.0, 0.1, 0.4, 1.0, 1.8])
_REACH = 3
_WINDOW_WIDTH = 0.6  # of their spacing


def _with_gradient(curve: Curve, effects: Array) -> tuple[Array, Array]:
    """A curve (time, man, guess), and its gradient (man, guess, effect, time)."""
    size, men, guesses = effects.shape
    nudge = 2e-3 if effects.dtype == np.float32 else 1e-5
    nudged = effects[..., None] + nudge * np.eye(size, size + 1, 1, effects.dtype)[:, None, None]
    values = curve(nudged.reshape(size, men, -1)).reshape(-1, men, guesses, size + 1)
    gradient = (values[..., 1:] - values[..., :1]) / nudge
    return values[..., 0], gradient.transpose(1, 2, 3, 0)


def _windows(structure: Structure) -> tuple[Array, Array]:
    """A grid of overlapping normal windows: centres (effect, window), and each effect's width.

    Both are in prior standard deviations. A linear model has one, of infinite width.
    """
    counts = [n for marker in structure.markers.values() for n in marker.trajectory.windows]
    axes = [np.linspace(-_REACH, _REACH, count) if count > 1 else [0] for count in counts]
    widths = [_WINDOW_WIDTH * 2 * _REACH / (count - 1) if count > 1 else np.inf for count in counts]
    return np.array(list(product(*axes)), dtype=float).T, np.array(widths)


@dataclass(frozen=True, eq=False)
class Peaks:
    effects: Array
    log_heights: Array  # (man, guess)
    information: Array  # in the data, (man, guess, effect, effect)


class Climb:
    def __init__(self, density: Density) -> None:
        self.density = density
        whitening = density.prior_whitening[:, None]
        self.prior_precision = whitening.mT @ whitening
        spread = np.sqrt(np.diagonal(np.linalg.inv(self.prior_precision), 0, 2, 3))
        spread = spread.transpose(2, 0, 1)
        centres, widths = _windows(density.structure)
        self.centres = density.prior_mean + spread * centres[:, None]
        self._tether = 1 / (spread * widths[:, None, None]) ** 2
        tether = self._tether.transpose(1, 2, 0)[..., None] * np.eye(len(widths))
        self.fixed_precision = self.prior_precision + tether

    def keep(self, peaks: Peaks, guesses: NDArray[np.intp]) -> Array:
        """Go on with only these windows (man, guess), and give where they have got to."""
        centres = np.broadcast_to(self.centres, peaks.effects.shape)
        self.centres = np.take_along_axis(centres, guesses[None], axis=2)
        return np.take_along_axis(peaks.effects, guesses[None], axis=2)

    def step(self, effects: Array, trusted: list[Array] | None = None) -> tuple[Array, Array]:
        """And the information. `trusted` says which results of each series count, as if normal."""
        density, terms = self.density, []
        for number, series in enumerate(density.series):
            truth, gradient = _with_gradient(series.truth, effects)
            pull = series.noise.pull(truth, series.observed, density.theta, trusted is not None)
            used = series.observed.present * (1.0 if trusted is None else trusted[number])
            terms.append((gradient, used * pull.score, used * pull.weight))
        if density.event and trusted is None:
            for curve, pull_of in density.event.pulls():
                log_hazard, gradient = _with_gradient(curve, effects)
                pull = pull_of(log_hazard)
                terms.append((gradient, pull.score, pull.weight))

        size, men, guesses = effects.shape
        gaps, strain = density.prior_mean - effects, self._tether * (self.centres - effects)
        score = self.prior_precision @ gaps.transpose(1, 2, 0)[..., None]
        score += strain.transpose(1, 2, 0)[..., None]
        information = np.zeros((men, guesses, size, size))
        for gradient, slope, weight in terms:
            gradient = np.ascontiguousarray(gradient, float)
            score += gradient @ slope.transpose(1, 2, 0)[..., None]
            information += (gradient * weight.transpose(1, 2, 0)[:, :, None]) @ gradient.mT
        step = np.linalg.solve(information + self.fixed_precision, score)[..., 0]
        return step.transpose(2, 0, 1).astype(effects.dtype), information

    def to_peaks(self, effects: Array, tolerance: float = 0.03, most_steps: int = 30) -> Peaks:
        size, men, guesses = effects.shape
        for steps in range(most_steps):
            step, information = self.step(effects)
            tried = effects[..., None] + step[..., None] * _STEP_LENGTHS.astype(effects.dtype)
            heights = self.density(tried.reshape(size, men, -1)).reshape(men, guesses, -1)
            strain = self._tether[..., None] * (tried - self.centres[..., None]) ** 2
            heights -= strain.sum(axis=0) / 2
            chosen, best = heights.argmax(axis=2), heights.max(axis=2)
            effects = np.take_along_axis(tried, chosen[None, :, :, None], axis=3)[..., 0]
            gains = best - heights[..., 0]
            # A guess far below the best, and climbing too slowly to catch up, is not waited for.
            reach = best + gains * (most_steps - steps) - best.max(axis=1, keepdims=True)
            if gains[reach > np.log(LEAST_MASS)].max(initial=0) < tolerance:
                break
        return Peaks(effects, best, information)
