"""A first proposal, from the peaks of a man's posterior.

With heavy-tailed noise there can be several: his curve may follow a run of odd results, or
discount them. So the search starts from many guesses at which results to trust. A nonlinear curve
gives a bent posterior, which is fitted piece by piece.
"""

import numpy as np

from models.joint.climbing import LEAST_MASS, Climb
from models.joint.likelihood import JointDensity
from models.joint.part import Array
from models.joint.proposal import Proposal

_MAX_PEAKS = 4


def _trusted_subsets(values: Array) -> Array:
    """(measurement, guess): all, none, the high, the low, and all but a first or last run."""
    position = np.arange(len(values))
    late = position[::-1]
    subsets = [
        position >= 0,
        position < 0,
        values >= np.median(values),
        values <= np.median(values),
    ]
    for run in (1, 2, 4, len(values) / 4, len(values) / 2, len(values) * 3 / 4):
        subsets += [position >= run, late >= run]
    subsets += [(late == 0) | (late > run) for run in (1, 3)]
    return np.array(subsets, dtype=float).T


def _peaks(search: Climb, tolerance: float = 0.03) -> tuple[Array, Array, Array]:
    """One man's peaks (guess, effect), their log heights, and the information at each."""
    density, effects = search.density, search.centres
    if density.structure.is_heavy_tailed:
        trusted = [_trusted_subsets(s.observed.values[:, 0, 0])[:, None] for s in density.series]
        effects = np.repeat(density.prior_mean, _trusted_subsets(np.zeros(1)).shape[1], axis=2)
        effects += search.step(effects, trusted)[0]
    found = search.to_peaks(effects, tolerance)
    return found.effects[:, 0].T, found.log_heights[0], found.information[0]


def _window_by_window(search: Climb) -> Proposal:
    """The windows add up to a constant, so the normal fits within them add up to the posterior."""
    peaks, heights, information = _peaks(search, tolerance=0.1)
    precision = search.fixed_precision[0, 0] + information
    log_mass = heights - np.linalg.slogdet(precision)[1] / 2
    mass = np.exp(log_mass - log_mass.max())
    kept = np.argsort(-mass, kind="stable")[: (mass > LEAST_MASS).sum()]
    shares = mass[kept] ** 0.7
    narrow = Proposal(shares / shares.sum(), peaks[kept], 1.1 * np.linalg.inv(precision[kept]))
    # What the results say at a peak may not hold a little way off, so the tails are made wide.
    main = kept[: 1 + len(kept) // 3]
    wide = 2 * np.linalg.inv(search.fixed_precision[0, 0] + information[main] / 8)
    return narrow.blend(Proposal(mass[main] / mass[main].sum(), peaks[main], wide), 0.25)


def highest_peak(density: JointDensity) -> Array:
    """(effect, 1, 1)."""
    peaks, heights, _ = _peaks(Climb(density), tolerance=1e-8)
    return np.asarray(peaks[heights.argmax(), :, None, None])


def proposal_at_peaks(density: JointDensity) -> Proposal:
    """For a density at fixed parameters: a narrow and a wide component on each distinct peak."""
    search = Climb(density)
    if not density.structure.is_linear:
        return _window_by_window(search)
    peaks, heights, information = _peaks(search)
    if not density.structure.is_heavy_tailed:
        return Proposal(
            np.ones(1), peaks, np.linalg.inv(search.prior_precision[0, 0] + information)
        )
    # Reweighted least squares overstates how much heavy-tailed data know by about two.
    precision = search.prior_precision[0, 0] + information / 2
    log_mass = heights - np.linalg.slogdet(precision)[1] / 2
    mass = np.exp(log_mass - log_mass.max())

    kept: list[int] = []
    for guess in np.argsort(-heights, kind="stable"):
        gaps = peaks[kept] - peaks[guess]
        distances = np.einsum("ki,kij,kj->k", gaps, precision[kept], gaps)
        if mass[guess] > LEAST_MASS and (distances > 1.5).all() and len(kept) < _MAX_PEAKS:
            kept.append(int(guess))

    # The estimates of mass are rough, so small peaks get more than their due.
    shares = np.sqrt(mass[kept]) + 0.05
    shares /= shares.sum()
    narrow = Proposal(shares, peaks[kept], np.linalg.inv(precision[kept]))
    wide = np.linalg.inv(search.prior_precision[0, 0] + information[kept] / 12)
    proposal = narrow.blend(Proposal(shares, peaks[kept], wide), 0.3)
    if len(kept) == 1:
        return proposal
    # The ridge between peaks holds curves that follow only some of the results.
    centre = peaks[kept].mean(axis=0, keepdims=True)
    span = np.cov(peaks[kept].T, bias=True) + np.linalg.inv(search.prior_precision[0, 0])
    return proposal.blend(Proposal(np.ones(1), centre, span[None]), 0.2)
