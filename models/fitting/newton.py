"""Newton's method, for any likelihood that gives its scores and information."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np

from models.fitting.cohort import FitError
from models.joint.part import Array
from models.language import tr

NOT_CONVERGED = tr("the fit did not converge")
_FLAT = 1e-11
_MOST_STEPS, _MOST_HALVINGS, _MOST_IDLE_STEPS = 60, 20, 3


class Likelihood(Protocol):
    @property
    def log_likelihood(self) -> float: ...

    @property
    def gradient(self) -> Array: ...

    @property
    def information(self) -> Array: ...


Found = TypeVar("Found", bound=Likelihood)


def _bends(information: Array) -> tuple[Array, Array]:
    """Its eigenvalues and axes, with each parameter on its own scale."""
    scale = 1 / np.sqrt(np.maximum(np.abs(np.diag(information)), 1e-300))
    bends, axes = np.linalg.eigh(information * np.outer(scale, scale))
    return bends, scale[:, None] * axes


def is_concave(information: Array) -> bool:
    return bool(_bends(information)[0].min(initial=1) > _FLAT)


def newton_step(found: Likelihood) -> tuple[Array, bool]:
    """And whether the likelihood is concave here. If not, upward bends count as downward."""
    bends, axes = _bends(found.information)
    concave = bool(bends.min(initial=1) > _FLAT)
    return axes @ (
        axes.T @ found.gradient / np.maximum(np.abs(bends), 0 if concave else 1e-4)
    ), concave


def climb(
    likelihood: Callable[[Array], Found | None],
    vector: Array,
    enough: float = 0.01,
    blur: float = 0,
    most_steps: int = _MOST_STEPS,
) -> tuple[Array, Found, int | None]:
    """Until the squared distance to the peak, in standard errors, is `enough`, whence one last
    step lands on it. The count of steps is None for a stall. A step may lose up to `blur`."""
    if (found := likelihood(vector)) is None:
        raise FitError(tr("{}: the likelihood cannot be computed; check the units", NOT_CONVERGED))
    best, idle = (vector, found), 0
    for steps in range(most_steps):
        step, concave = newton_step(found)
        if concave and step @ found.gradient < enough:
            return vector + step, found, steps
        for _ in range(_MOST_HALVINGS):
            trial = likelihood(vector + step)
            if trial and trial.log_likelihood > found.log_likelihood - blur:
                vector, found = vector + step, trial
                break
            step /= 2
        gain = found.log_likelihood - best[1].log_likelihood
        best, idle = (vector, found) if gain > 0 else best, 0 if gain > 2 * enough else idle + 1
        if idle == _MOST_IDLE_STEPS:
            break
    return *best, None
