"""What a cohort shows without a model: Kaplan-Meier, Aalen-Johansen and Turnbull."""

from dataclasses import dataclass

import numpy as np

from models.joint.part import Array

_MOST_TURNBULL_STEPS = 2000


@dataclass(frozen=True, eq=False)
class Steps:
    times: Array
    values: Array  # from each time on
    first: float  # before them all

    def at(self, times: Array | float) -> Array:
        return np.append(self.first, self.values)[np.searchsorted(self.times, times, "right")]

    def just_before(self, times: Array | float) -> Array:
        return np.append(self.first, self.values)[np.searchsorted(self.times, times, "left")]


def _counts(times: Array, *kinds: Array) -> tuple[Array, ...]:
    """The distinct times, the men at risk then, and how many of each kind end then."""
    distinct, places, ending = np.unique(times, return_inverse=True, return_counts=True)
    at_risk = np.cumsum(ending[::-1], dtype=float)[::-1]
    return distinct, at_risk, *(np.bincount(places, kind) for kind in kinds)


def kaplan_meier(times: Array, events: Array) -> Steps:
    distinct, at_risk, struck = _counts(times, 1.0 * (events > 0))
    return Steps(distinct, np.cumprod(1 - struck / at_risk), 1)


def uncensored(times: Array, events: Array) -> Steps:
    """The chance of still being followed. At a tie, events come before censoring."""
    distinct, at_risk, struck, lost = _counts(times, 1.0 * (events > 0), 1.0 * (events == 0))
    return Steps(distinct, np.cumprod(1 - lost / np.maximum(at_risk - struck, 1)), 1)


def aalen_johansen(times: Array, events: Array, cause: int = 1) -> Steps:
    """The cumulative incidence. With one cause it is one less Kaplan-Meier."""
    distinct, at_risk, own = _counts(times, 1.0 * (events == cause))
    alive = kaplan_meier(times, events).just_before(distinct)
    return Steps(distinct, np.cumsum(alive * own / at_risk), 0)


def incidence_error(times: Array, events: Array, cause: int, at: float) -> float:
    """The standard error of that incidence, by the delta method."""
    distinct, at_risk, own, struck = _counts(times, 1.0 * (events == cause), 1.0 * (events > 0))
    curve, early = aalen_johansen(times, events, cause), distinct <= at
    alive = kaplan_meier(times, events).just_before(distinct)
    later = (curve.at(at) - curve.values) * at_risk / np.maximum(at_risk - struck, 1)
    spread = later**2 * struck * (at_risk - struck) + alive**2 * own * (at_risk - own)
    spread -= 2 * later * alive * own * (at_risk - struck)
    return float(np.sqrt(max((spread / at_risk**3)[early].sum(), 0)))


@dataclass(frozen=True, eq=False)
class Turnbull:
    """Masses on intervals (left, right], within which the curve is not known."""

    left: Array
    right: Array
    mass: Array

    def risk(self, times: Array | float) -> Array:
        """Straight across each interval."""
        finite = np.isfinite(self.right)
        after = np.cumsum(self.mass)[finite]
        corners = np.column_stack([self.left[finite], self.right[finite]]).ravel()
        heights = np.column_stack([after - self.mass[finite], after]).ravel()
        return np.asarray(np.interp(times, np.append(0, corners), np.append(0, heights)))


def turnbull(left: Array, right: Array) -> Turnbull:
    """For events in (left, right]; infinite `right` for none, and `left` equal to it if exact.

    Self-consistency steps alternate with those of the convex minorant (Wellner and Zhan 1997).
    """
    from scipy.optimize import isotonic_regression

    left = np.where(left == right, np.nextafter(left, -np.inf), left)
    starts, ends = np.unique(left), np.unique(right)
    # The innermost intervals: a left end with a right end next.
    following = ends[np.searchsorted(ends, starts, "right")]
    innermost = np.append(starts[1:], np.inf) >= following
    starts, ends = starts[innermost], following[innermost]
    first, after = np.searchsorted(starts, left), np.searchsorted(ends, right, "right")
    size = len(starts) + 1

    def sums(at_first: Array, at_after: Array) -> Array:
        return np.asarray(np.bincount(first, at_first, size) + np.bincount(after, at_after, size))

    risk = np.linspace(0, 1, size)  # before each interval, and after the last
    for _ in range(_MOST_TURNBULL_STEPS):
        inverse = 1 / (risk[after] - risk[first])
        gain = np.cumsum(sums(inverse, -inverse))[:-1] / len(left)
        if gain.max() < 1 + 1e-10:
            break
        risk = np.append(0, np.cumsum(np.diff(risk) * gain))
        inverse = 1 / (risk[after] - risk[first])
        slope, bend = sums(-inverse, inverse)[1:-1], sums(inverse**2, inverse**2)[1:-1]
        target = isotonic_regression(risk[1:-1] + slope / bend, weights=bend).x.clip(0, 1)
        for share in (1, 0.5, 0.2, 0.05):
            tried = risk + share * (np.concatenate([[0], target, [1]]) - risk)
            chances = tried[after] - tried[first]
            if chances.min() > 0 and np.log(chances * inverse).sum() >= -1e-13:
                risk = tried
                break
    mass = np.diff(risk)
    return Turnbull(starts[mass > 1e-9], ends[mass > 1e-9], mass[mass > 1e-9])
