"""Events seen against events expected, and risks given against risks found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, gammaincinv

from models.fitting.cohort import Cohort, Mask
from models.fitting.estimates import Z_95
from models.joint.part import Array
from models.language import english, tr
from models.phrase import Phrase
from models.validation.curves import aalen_johansen, incidence_error, turnbull
from models.validation.judged import Judged

Groups = Mapping[str, Mask]


@dataclass(frozen=True)
class Count:
    group: str
    men: int
    observed: int
    expected: float  # the sum of the hazards that its men met while they were followed

    @property
    def ratio(self) -> tuple[float, float, float]:
        """With its exact Poisson interval."""
        lower = gammaincinv(self.observed, 0.025) if self.observed else 0.0
        counts = (self.observed, lower, gammaincinv(self.observed + 1, 0.975))
        ratio, lower, upper = (float(count / self.expected) for count in counts)
        return ratio, lower, upper


def counts(groups: Groups, observed: Array, expected: Array) -> list[Count]:
    found = (
        Count(name, int(men.sum()), int(observed[men].sum()), float(expected[men].sum()))
        for name, men in groups.items()
    )
    return [count for count in found if count.expected > 1e-6]


def chi_squared(found: Sequence[Count]) -> tuple[float, float]:
    """And its p, with a degree of freedom for each group."""
    statistic = sum((count.observed - count.expected) ** 2 / count.expected for count in found)
    return statistic, float(chdtrc(len(found), statistic))


def fifths(risks: Array) -> Groups:
    """Men of equal risk stay together."""
    places = np.searchsorted(np.quantile(risks, [0.2, 0.4, 0.6, 0.8]), risks)
    return {
        Phrase(english("fifth {}"), int(place) + 1): places == place for place in np.unique(places)
    }


def estimator(cohort: Cohort) -> str:
    if cohort.is_interval_censored:
        return tr("Turnbull")
    return tr("Aalen-Johansen") if cohort.events.max() > 1 else tr("Kaplan-Meier")


def observed_risk(cohort: Cohort, times: Array, cause: int = 1) -> Array:
    if not cohort.is_interval_censored:
        return aalen_johansen(cohort.times, cohort.events, cause).at(times + 1e-12)
    return turnbull(cohort.free_until, np.where(cohort.events > 0, cohort.times, np.inf)).risk(
        times
    )


@dataclass(frozen=True)
class Fifth:
    count: Count
    predicted: float
    observed: float | None  # none where no man of it was followed to the horizon
    interval: tuple[float, float] | None


def by_fifths(judged: Judged) -> Iterator[Fifth]:
    if judged.expected is None or judged.fault:
        return
    horizon, groups, outcomes = judged.horizon, fifths(judged.ranks), judged.outcomes
    # No biopsy says on which side of the horizon an event fell, so there all of them count.
    struck = outcomes.events if outcomes.is_interval_censored else judged.struck
    for count in counts(groups, struck, judged.expected):
        own, interval = outcomes.where(groups[count.group]), None
        risk = float(observed_risk(own, np.array(horizon), judged.cause))
        if not outcomes.is_interval_censored and 1e-9 < risk < 1 - 1e-9:
            error = incidence_error(own.times, own.events, judged.cause, horizon + 1e-12)
            reach = np.exp(min(Z_95 * error / (risk * (1 - risk)), 30))  # on the odds
            lower, upper = (float(1 / (1 + (1 / risk - 1) * k)) for k in (reach, 1 / reach))
            interval = lower, upper
        is_known = own.times.max() >= horizon or own.events[own.times.argmax()] > 0
        predicted = float(judged.risks[groups[count.group]].mean())
        yield Fifth(count, predicted, *((risk, interval) if is_known else (None, None)))
