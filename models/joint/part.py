"""What all parts of a model have in common.

Arrays are (..., parameter draw, sample) for one man, and (..., man, sample) for a cohort.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Array = NDArray[np.floating[Any]]

# A part bound to fixed times, so that its basis is built once for many effects.
Curve = Callable[[Array], Array]


class Part(BaseModel):
    """A schema-checked piece of a model file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def parameter_names(self) -> list[str]:
        return []


def combine(basis: Array, coefficients: Array, factor: Array | float = 1.0) -> Array:
    """(time, term) times (term, ...) gives (time, ...), in the coefficients' precision."""
    shape, precision = coefficients.shape, coefficients.dtype
    if isinstance(factor, np.ndarray) or factor != 1:
        coefficients = np.multiply(coefficients, factor, dtype=precision)
    flat = coefficients.reshape(shape[0], math.prod(shape[1:]))
    return (basis.astype(precision, copy=False) @ flat).reshape(len(basis), *shape[1:])


def spread_over_samples(times: Array) -> Array:
    """Times that all share, (time,), as (time, 1, 1). Others are left as they are."""
    return times[:, None, None] if times.ndim == 1 else times


def combine_own(basis: Array, coefficients: Array, factor: Array | float = 1.0) -> Array:
    """(time, man, term) times (term, man, sample) gives (time, man, sample)."""
    precision = coefficients.dtype
    own = np.multiply(basis, factor, dtype=precision).swapaxes(0, 1)
    return np.asarray(own @ coefficients.swapaxes(0, 1)).swapaxes(0, 1)
