"""Cox's proportional-hazards model, with Breslow's treatment of ties."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from models.fitting.cohort import FitError, Places
from models.fitting.estimates import Estimates
from models.fitting.newton import NOT_CONVERGED, climb
from models.joint.part import Array
from models.language import tr

# From times (time,) and men, the values (term, time, man) of covariates that change.
Varying = Callable[[Array, Places], Array]
_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Partial:
    log_likelihood: float
    gradient: Array
    information: Array


class RiskSets:
    """Men in order of falling time, so that those at risk at an event are the first so many."""

    def __init__(self, times: Array, events: Array) -> None:
        self.order = np.argsort(-times, kind="stable")
        self.struck = events[self.order] > 0
        self.times, deaths = np.unique(times[events > 0], return_counts=True)
        self.deaths: Array = deaths.astype(float)
        self.sizes = np.searchsorted(-times[self.order], -self.times, side="right")
        # For each man, how many event times he lives to see.
        self.seen = np.searchsorted(self.times, times[self.order], side="right")

    def means(self, design: Array, ratios: Array) -> tuple[Array, Array]:
        """At each event time, the hazard ratios' sum and the mean (term, time) they weight."""
        totals = np.cumsum(ratios)[self.sizes - 1]
        return totals, np.cumsum(design * ratios, axis=1)[:, self.sizes - 1] / totals

    def information(self, design: Array, ratios: Array, weights: Array) -> Array:
        """The sum over event times of each weight times the covariates' covariance then."""
        totals, means = self.means(design, ratios)
        exposure = ratios * np.append(0, np.cumsum(weights / totals))[self.seen]
        return np.asarray((design * exposure) @ design.T - (means * weights) @ means.T)

    def partial(self, design: Array, index: Array) -> Partial:
        ratios = np.exp(index)
        totals, means = self.means(design, ratios)
        exposure = ratios * np.append(0, np.cumsum(self.deaths / totals))[self.seen]
        return Partial(
            float(index[self.struck].sum() - self.deaths @ np.log(totals)),
            design @ (self.struck - exposure),
            (design * exposure) @ design.T - (means * self.deaths) @ means.T,
        )


def _maximise(
    names: list[str], partial: Callable[[Array], Partial], start: Array, scales: Array, events: int
) -> Estimates:
    """`partial` takes coefficients of the covariates over their `scales`."""

    def guarded(beta: Array) -> Partial | None:
        with np.errstate(all="ignore"):
            found = partial(beta)
        return found if np.isfinite(found.information.sum() + found.log_likelihood) else None

    beta, found, steps = climb(guarded, start * scales, enough=1e-6)
    if steps is None:
        raise FitError(tr("{}: these data cannot tell {} apart", NOT_CONVERGED, ", ".join(names)))
    covariance = np.linalg.inv(found.information) / np.outer(scales, scales)
    return Estimates(names, beta / scales, covariance, found.log_likelihood, events)


def _standardised(design: Array) -> tuple[Array, Array]:
    scales = design.std(axis=1)
    scales[scales == 0] = 1
    return (design - design.mean(axis=1, keepdims=True)) / scales[:, None], scales


class Cox:
    """With covariates that are fixed in time, and an optional part of the index that is known."""

    def __init__(self, times: Array, events: Array, offset: Array | float = 0.0) -> None:
        self.sets = RiskSets(times, events)
        self._offset = (offset + np.zeros(len(times)))[self.sets.order]

    def _design(self, covariates: Mapping[str, Array]) -> Array:
        design = np.array(list(covariates.values()), float).reshape(-1, len(self._offset))
        return design[:, self.sets.order]

    def fit(self, covariates: Mapping[str, Array], near: Mapping[str, float] = {}) -> Estimates:
        (design, scales), sets = _standardised(self._design(covariates)), self.sets
        start = np.array([near.get(name, 0.0) for name in covariates])
        return _maximise(
            list(covariates), lambda beta: sets.partial(design, beta @ design + self._offset),
            start, scales, int(sets.deaths.sum()),
        )  # fmt: skip

    def breslow(self, covariates: Mapping[str, Array], values: Array) -> Array:
        """The cumulative baseline hazard at `sets.times`."""
        design = self._design(covariates)
        totals, _ = self.sets.means(design, np.exp(values @ design + self._offset))
        return np.cumsum(self.sets.deaths / totals)

    def proportionality(
        self, covariates: Mapping[str, Array], found: Estimates, groups: Mapping[str, list[str]]
    ) -> dict[str, tuple[float, int, float]]:
        """Grambsch and Therneau's score test that each group's effects do not drift with the
        logarithm of time: chi-squared, its degrees of freedom, and p."""
        (design, scales), sets = _standardised(self._design(covariates)), self.sets
        ratios = np.exp(found.values * scales @ design + self._offset)
        clock = np.log(sets.times) - np.average(np.log(sets.times), weights=sets.deaths)
        score = design[:, sets.struck] @ clock[sets.seen[sets.struck] - 1]
        score -= sets.means(design, ratios)[1] @ (clock * sets.deaths)
        own, mixed, drift = (
            sets.information(design, ratios, sets.deaths * clock**power) for power in range(3)
        )
        variance, tests = drift - mixed @ np.linalg.solve(own, mixed), {}
        for group, names in groups.items():
            at = [found.names.index(name) for name in names]
            statistic = float(score[at] @ np.linalg.solve(variance[np.ix_(at, at)], score[at]))
            tests[group] = (statistic, len(at), float(chdtrc(len(at), statistic)))
        return tests


@dataclass(frozen=True, eq=False)
class _Stratum:
    sets: RiskSets
    men: Places  # in the order of the risk sets
    design: Array
    varying: Varying

    @cached_property
    def _blocks(self) -> list[slice]:
        step = max(_CELLS_AT_ONCE // len(self.men), 1)
        return [slice(first, first + step) for first in range(0, len(self.sets.times), step)]

    def partial(self, beta: Array) -> Partial:
        sets, count = self.sets, len(self.design)
        static, exposure = beta[:count] @ self.design, np.zeros(len(self.men))
        total, gradient = 0.0, np.zeros(len(beta))
        information = np.zeros((len(beta),) * 2)
        for block in self._blocks:
            sizes, deaths = sets.sizes[block], sets.deaths[block]
            design, present = self.design[:, : sizes[0]], slice(sizes[0])
            changing = self.varying(sets.times[block], self.men[present])
            index = static[present] + np.tensordot(beta[count:], changing, 1)
            shares = np.exp(index) * (np.arange(sizes[0]) < sizes[:, None])
            totals = shares.sum(axis=1)
            shares *= (deaths / totals)[:, None]
            weighted = changing * shares
            sums = np.vstack([design @ shares.T, weighted.sum(axis=2)])

            row = sets.seen[present] - 1 - block.start
            (struck,) = np.nonzero(sets.struck[present] & (row < len(sizes)))
            total += index[row[struck], struck].sum() - deaths @ np.log(totals)
            own = np.vstack([design[:, struck], changing[:, row[struck], struck]])
            gradient += own.sum(axis=1) - sums.sum(axis=1)
            exposure[present] += shares.sum(axis=0)
            information[count:, :count] += weighted.sum(axis=1) @ design.T
            information[count:, count:] += np.tensordot(weighted, changing, ((1, 2), (1, 2)))
            information -= sums / deaths @ sums.T
        information[:count, :count] += (self.design * exposure) @ self.design.T
        return Partial(total, gradient, np.tril(information) + np.tril(information, -1).T)


def fit_varying(
    times: Array,
    events: Array,
    strata: Places,
    covariates: Mapping[str, Array],
    names: list[str],
    varying: Varying,
    near: Mapping[str, float] = {},
) -> Estimates:
    """With a baseline for each stratum. `names` are those of the terms that `varying` gives."""
    design, scales = _standardised(np.array(list(covariates.values())).reshape(-1, len(times)))
    parts = []
    for stratum in np.unique(strata[events > 0]):
        men = np.flatnonzero(strata == stratum)
        sets = RiskSets(times[men], events[men])
        parts.append(_Stratum(sets, men[sets.order], design[:, men[sets.order]], varying))

    def partial(beta: Array) -> Partial:
        found = [vars(part.partial(beta)).values() for part in parts]
        return Partial(*map(sum, zip(*found, strict=True)))  # type: ignore[arg-type]

    names, scales = [*covariates, *names], np.append(scales, np.ones(len(names)))
    start = np.array([near.get(name, 0.0) for name in names])
    return _maximise(names, partial, start, scales, int(np.count_nonzero(events)))
